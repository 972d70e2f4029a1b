"""Running the `sts` command in tests."""

import json

from click.testing import CliRunner

from sts.cli import main
from tests.support import ROOT

EXAMPLES = ROOT / "examples" / "pairs.csv"


def run_sts(*arguments, db, stdin=None):
    """Run the command in this process. A traceback fails the test."""
    command = ["--db", str(db), *map(str, arguments)]
    return CliRunner().invoke(main, command, input=stdin, catch_exceptions=False)


def sts_json(*arguments, db, stdin=None):
    result = run_sts(*arguments, "--format", "json", db=db, stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
