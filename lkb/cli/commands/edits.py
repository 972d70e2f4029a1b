import click

from lkb.cli.options import database_option, format_option, open_database
from lkb.cli.output import note, print_rows
from lkb.records import Edit


@click.command("edits")
@format_option
@database_option
def command(output_format: str) -> None:
    """List your edits, oldest first. `lkb undo` takes them back."""
    edits = open_database().edits()
    print_rows(edits, Edit._fields, output_format)
    if not edits:
        note("You have made no edits.")
