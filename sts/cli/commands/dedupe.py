from typing import TYPE_CHECKING

import click

from lkb.cli.options import database_option
from lkb.cli.output import note
from lkb.cli.table_options import table_options
from sts.cli.options import open_model
from sts.cli.outputs import check_output, deliver, output_options

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("dedupe")
@click.argument("file")
@click.option("--unique", is_flag=True, help="Keep only the rows that repeat none.")
@click.option("--against", metavar="FILE", help="Look for the rows in this file instead.")
@click.option("--review", metavar="FILE", help="Save the near misses, with the words that differ.")
@click.option("--loose", is_flag=True, help="Let the model pass rewordings too. It can be wrong.")
@click.option(
    "--threshold",
    type=float,
    help="The least score, from 1 to 5, where the model decides. Default: 4.5.",
)
@click.option("--model", metavar="NAME|DIR", help="As for `sts score`. Default: fast.")
@output_options()
@table_options("TEXT[,TEXT...]")
@database_option
def command(
    file: str,
    unique: bool,
    against: str | None,
    review: str | None,
    loose: bool,
    threshold: float | None,
    model: str | None,
    out: str | None,
    output_format: str | None,
    table: "TableOptions",
) -> None:
    """Group the rows of FILE whose texts say the same.

    Each row gains its group (the position of the group's first row, from 0), whether it is a
    duplicate, and its similarity to that first row. Every word that differs must be accounted for.
    """
    from sts.search.duplicate_files import dedupe_file
    from sts.search.duplicates import DEFAULT_MODEL, Criteria
    from sts.search.files import check_savable

    check_output(out, output_format, [file, against])
    check_savable(out, output_format)
    if review is not None:
        if review == out:
            raise click.UsageError("give --review and --out different files")
        check_output(review, None, [file, against, out])
        check_savable(review, None)
    criteria = Criteria(open_model(model or DEFAULT_MODEL), threshold, loose)
    found, misses = dedupe_file(file, table, criteria, unique, against, review is not None)
    deliver(found.rows, found.columns, out, output_format, found.arrow_types, found.like)
    if review is not None:
        deliver(misses.rows, misses.columns, review, None)
    for message in found.notes + misses.notes * (review is not None):
        note(message)
