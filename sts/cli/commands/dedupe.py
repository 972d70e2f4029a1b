from typing import TYPE_CHECKING

import click

from lkb.cli.options import FORMATS, database_option
from lkb.cli.output import note, print_rows
from lkb.cli.table_options import table_options
from sts.cli.options import open_model

if TYPE_CHECKING:
    from lkb.tables.source import TableOptions


@click.command("dedupe")
@click.argument("file")
@click.option(
    "--threshold",
    type=float,
    help="The least similarity of two duplicates, from 1 to 5. Default: 4.75.",
)
@click.option("--unique", is_flag=True, help="Keep only the first row of each group.")
@click.option("--model", metavar="NAME|DIR", help="As for `sts score`. Default: fast.")
@click.option("--out", metavar="FILE", help="Save here.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Default: as the name of --out ends, else table.",
)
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
    from lkb.tables.save import save_table
    from sts.search.duplicates import DEFAULT_MODEL, DEFAULT_THRESHOLD
    from sts.search.files import check_output, dedupe_file

    scorer = open_model(model or DEFAULT_MODEL)
    out = None if out == "-" else out
    if out is not None:
        check_output(out, output_format, file, scorer)
    least = DEFAULT_THRESHOLD if threshold is None else threshold
    found = dedupe_file(file, table, least, scorer, unique)
    if out is None:
        print_rows(found.rows, found.columns, output_format or "table")
    else:
        save_table(found.rows, found.columns, out, output_format)
    for message in found.notes:
        note(message)
