from typing import Any

import click

from lkb.cli.options import database_option, format_option, open_database
from lkb.cli.output import note, print_rows
from lkb.cli.table_options import table_options
from lkb.records import Edit


@click.command("import")
@click.argument("file")
@click.option(
    "--relation", default="synonym", show_default=True, help="For rows that name no relation."
)
@table_options("A,RELATION,B")
@format_option
@database_option
def command(file: str, relation: str, table: Any, output_format: str) -> None:
    """Add a glossary: a table of word, relation, word, or of two words a row.

    It also takes a marked sheet from `lkb export review`.

    If a row is wrong, nothing is added, unless --keep-going skips it.
    """
    edits = open_database().import_glossary(file, relation, table, say=note)
    print_rows(edits, Edit._fields, output_format)
    note(f"Relations imported: {len(edits)}")
