import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lkb.cli.options import database_option
from lkb.cli.output import note, print_rows, wants_raw
from lkb.cli.table_options import table_options
from sts.cli.options import jobs_option, model_option, open_model
from sts.cli.outputs import check_output, output_options

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions
    from sts.batch.rows import ScoredTable


def _deliver(scored: "ScoredTable", out: str | None, output_format: str | None) -> None:
    if out is not None:
        scored.save(out, output_format)
    elif output_format == "xml":
        scored.write_xml(sys.stdout)
    else:
        print_rows(scored.rows, scored.columns, output_format or "table")


@click.command("score")
@click.argument("texts", metavar="[A B]", nargs=-1)
@click.option(
    "--pairs", metavar="FILE", help="A table or ASSIN XML; - for standard input; or 'parts/*.csv'."
)
@model_option
@output_options("xml", metavar="FILE|DIR")
@click.option(
    "--probabilities",
    is_flag=True,
    help="Add each label's probability, and the relation, which can be contradiction.",
)
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Score on this Dask cluster.")
@table_options("A,B")
@database_option
def command(
    texts: tuple[str, ...],
    pairs: str | None,
    model: str,
    out: str | None,
    output_format: str | None,
    probabilities: bool,
    jobs: int | None,
    scheduler: str | None,
    table: "TableOptions",
) -> None:
    """Score two sentences, or a file of pairs, from 1 to 5, and say whether A implies B."""
    if pairs and texts and Path(texts[0]).is_file():
        raise click.UsageError("put quotes around the pattern: --pairs 'parts/*.csv'")
    if len(texts) != (0 if pairs else 2):
        raise click.UsageError("give two sentences, each in quotes, or --pairs FILE")
    check_output(out, output_format, [pairs])

    from sts.batch import parts
    from sts.batch.rows import Job, score_file, score_one

    job = Job(open_model(model), table, probabilities, jobs, scheduler, note, True, wants_raw())
    if pairs is not None and parts.writes_a_folder(pairs, out):
        if out is None:
            raise click.UsageError("for several files, name a folder with --out DIR")
        parts.score_parts(pairs, out, job, output_format)
        return
    if pairs is None:
        _deliver(score_one(texts[0], texts[1], job), out, output_format)
        return
    # A bar and rows would write over each other in one terminal.
    job = job._replace(show_progress=out is not None or not sys.stdout.isatty())
    with score_file(pairs, job) as scored:
        _deliver(scored, out, output_format)
