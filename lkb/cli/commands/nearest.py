from typing import Any

import click

from lkb.cli.options import graph_option, open_database
from lkb.cli.output import explain_empty, print_rows
from lkb.cli.sense_options import word_options
from lkb.senses.records import Neighbour


@click.command("nearest")
@click.argument("word")
@click.option("--limit", type=click.IntRange(0), default=10, show_default=True)
@graph_option
@word_options
def command(word: str, limit: int, output_format: str, **filters: Any) -> None:
    """List the words most like WORD in meaning."""
    kb = open_database()
    found = kb.nearest(word, limit, **filters)
    print_rows(found, Neighbour._fields, output_format)
    if not found and limit:
        explain_empty(kb, [word], f"No word is near {word!r}.")
