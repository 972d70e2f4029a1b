import click

from lkb.cli.options import database_option, format_option, open_database
from lkb.cli.output import print_rows
from lkb.records import SourceInfo


@click.command("sources")
@format_option
@database_option
def command(output_format: str) -> None:
    """List the sources, their licences, and the credit that this database owes them."""
    sources = open_database().sources()
    if output_format != "table":
        print_rows(sources, SourceInfo._fields, output_format)
        return
    rows = [(source.name, source.status, source.relations, source.licence) for source in sources]
    print_rows(rows, ("source", "status", "relations", "licence"), output_format)
    click.echo("\nWherever you share this database or its exports, credit:")
    for source in sources:
        if source.status != "absent":
            click.echo(f"- {source.attribution}")
