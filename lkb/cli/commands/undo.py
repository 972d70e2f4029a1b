import click

from lkb.cli.options import database_option, format_option, open_database
from lkb.cli.output import note, print_rows
from lkb.records import Edit


@click.command("undo")
@click.argument("ids", metavar="[ID]...", type=int, nargs=-1)
@format_option
@database_option
def command(ids: tuple[int, ...], output_format: str) -> None:
    """Take back the edits with these ids, or your last command's: one edit or a whole import."""
    undone = open_database().undo(*ids)
    print_rows(undone, Edit._fields, output_format)
    note(f"Edits undone: {len(undone)}")
