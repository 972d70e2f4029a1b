import click

from lkb.cli.options import database_option, format_option, open_database
from lkb.cli.output import print_rows
from lkb.records import Edit


@click.command("block")
@click.argument("a")
@click.argument("relation")
@click.argument("b")
@format_option
@database_option
def command(a: str, relation: str, b: str, output_format: str) -> None:
    """Hide a relation from every graph, as in `lkb block carro synonym vagão`."""
    print_rows([open_database().block(a, relation, b)], Edit._fields, output_format)
