import click

from lkb.cli.options import database_option, format_option, open_database
from lkb.cli.output import print_rows
from lkb.records import GraphStats


@click.command("stats")
@format_option
@database_option
def command(output_format: str) -> None:
    """Show how many words and relations each graph has."""
    print_rows(open_database().stats(), GraphStats._fields, output_format)
