from typing import TYPE_CHECKING

import click

from lkb.cli.options import database_option
from lkb.cli.output import note
from lkb.cli.table_options import table_options

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("index")
@click.argument("files", metavar="FILE...", nargs=-1)
@click.option("--out", metavar="DIR", required=True, help="The index's folder.")
@click.option("--add", is_flag=True, help="Add to the index in DIR instead of replacing it.")
@table_options("TEXT")
@database_option
def command(files: tuple[str, ...], out: str, add: bool, table: "TableOptions") -> None:
    """Index the texts of tables or lists for `sts search`. Their other columns are kept."""
    if not files and not add:
        raise click.UsageError("name a FILE to index, or - for standard input")
    from sts.search.files import index_files

    index, notes = index_files(files, out, add, table)
    for message in notes:
        note(message)
    note(f"The index in {out} has {len(index):,} texts.")
