import click

from lkb.cli.options import database_option, format_option, open_database, variety_option
from lkb.cli.output import explain_empty, print_rows
from lkb.records import Substitute


@click.command("substitutes")
@click.argument("text")
@click.argument("word")
@click.option("--limit", type=click.IntRange(0), default=10, show_default=True)
@variety_option
@format_option
@database_option
def command(text: str, word: str, limit: int, variety: str | None, output_format: str) -> None:
    """List the synonyms that can replace WORD in TEXT, best first, each with the new text."""
    kb = open_database(variety)
    found = kb.substitutes(text, word, limit)
    print_rows(found, Substitute._fields, output_format)
    if limit and not found:
        explain_empty(kb, [word], f"No synonym of {word!r} fits there.")
