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
@click.option(
    "--threshold",
    type=float,
    help="The least similarity of two duplicates, from 1 to 5. Default: 4.75.",
)
@click.option("--unique", is_flag=True, help="Keep only the first row of each group.")
@click.option("--model", metavar="NAME|DIR", help="As for `sts score`. Default: fast.")
@output_options()
@table_options("TEXT")
@database_option
def command(
    file: str,
    threshold: float | None,
    unique: bool,
    model: str | None,
    out: str | None,
    output_format: str | None,
    table: "TableOptions",
) -> None:
    """Group the rows of FILE whose texts say the same.

    Each row gains its group (the position of the group's first row, from 0), whether it is a
    duplicate, and its similarity to that first row.
    """
    from sts.search.duplicates import DEFAULT_MODEL, DEFAULT_THRESHOLD
    from sts.search.files import check_savable, dedupe_file

    check_output(out, output_format, [file])
    if out is not None:
        check_savable(out, output_format)
    least = DEFAULT_THRESHOLD if threshold is None else threshold
    found = dedupe_file(file, table, least, open_model(model or DEFAULT_MODEL), unique)
    deliver(found.rows, found.columns, out, output_format, found.arrow_types, found.like)
    for message in found.notes:
        note(message)
