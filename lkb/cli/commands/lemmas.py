import click

from lkb.cli.options import (
    database_option,
    format_option,
    open_database,
    pos_option,
    variety_option,
)
from lkb.cli.output import explain_empty, print_rows


@click.command("lemmas")
@click.argument("word")
@pos_option
@variety_option
@format_option
@database_option
def command(word: str, pos: str | None, variety: str | None, output_format: str) -> None:
    """List the dictionary forms of WORD, the likeliest first."""
    kb = open_database(variety)
    lemmas = kb.lemmas(word, pos)
    print_rows([(lemma,) for lemma in lemmas], ["lemma"], output_format)
    if not lemmas:
        explain_empty(kb, [word], f"{word!r} has no lemma with that part of speech.")
