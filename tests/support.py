"""Paths and helpers that tests share."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from lkb.cli import main

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
TINY_SOURCES = FIXTURES / "sources"
SHARED_DATA = ROOT.parent / "shared" / "data"


def require(available, what):
    """Skip the test without `what`, but fail in CI, where everything must be there."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def run_lkb(*arguments, db=None, stdin=None):
    """Run the `lkb` command in this process. A traceback fails the test."""
    options = ["--db", str(db)] if db else []
    command = [*options, *map(str, arguments)]
    return CliRunner().invoke(main, command, input=stdin, catch_exceptions=False)
