import click

from lkb.cli.options import database_option, format_option, open_database
from lkb.cli.output import print_rows
from lkb.records import Edit


@click.command("add")
@click.argument("a")
@click.argument("relation")
@click.argument("b")
@format_option
@database_option
def command(a: str, relation: str, b: str, output_format: str) -> None:
    """Add a relation to every graph, as in `lkb add pix hypernym pagamento`."""
    print_rows([open_database().add(a, relation, b)], Edit._fields, output_format)
