from typing import Any

import click

from lkb.cli.options import open_database, query_options, variety_option
from lkb.cli.output import explain_empty, print_rows
from lkb.records import Link


@click.command("between")
@click.argument("a")
@click.argument("b")
@variety_option
@query_options
def command(a: str, b: str, output_format: str, **filters: Any) -> None:
    """List the relations from A to B."""
    kb = open_database()
    links = kb.between(a, b, **filters)
    print_rows(links, Link._fields, output_format)
    if not links:
        explain_empty(kb, [a, b], "No relation joins them directly. `lkb path` looks further.")
