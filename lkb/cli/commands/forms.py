import click

from lkb.cli.options import open_database
from lkb.cli.output import explain_empty, print_rows
from lkb.cli.sense_options import word_options
from lkb.records import Form


@click.command("forms")
@click.argument("word")
@word_options
def command(word: str, pos: str | None, variety: str | None, output_format: str) -> None:
    """List every form of WORD, with its features."""
    kb = open_database(variety)
    forms = kb.forms(word, pos)
    print_rows(forms, Form._fields, output_format)
    if not forms:
        explain_empty(kb, [word], f"{word!r} has no forms with that part of speech.")
