from typing import Any

import click

from lkb.cli.options import open_database, query_options, variety_option
from lkb.cli.output import explain_empty, note, print_rows
from lkb.cli.sense_options import sense_option
from lkb.records import Related

_ROWS_IN_A_TABLE = 25


@click.command("related")
@click.argument("word")
@click.option("--limit", type=click.IntRange(0), help="Default: all, but 25 in a table.")
@sense_option
@variety_option
@query_options
def command(word: str, limit: int | None, output_format: str, **filters: Any) -> None:
    """List the words related to WORD, best first."""
    kb = open_database()
    found = kb.related(word, limit=limit, **filters)
    shown = found[:_ROWS_IN_A_TABLE] if limit is None and output_format == "table" else found
    print_rows(shown, Related._fields, output_format)
    if len(shown) < len(found):
        note(f"The best {len(shown)} of {len(found)}. --limit shows more.")
    elif not found and limit != 0:
        explain_empty(kb, [word], f"{word!r} has no such relation.")
