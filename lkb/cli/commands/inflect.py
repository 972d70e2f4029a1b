import click

from lkb.cli.options import open_database
from lkb.cli.output import note, print_rows
from lkb.cli.sense_options import word_options


@click.command("inflect")
@click.argument("word")
@click.argument("features")
@word_options
def command(
    word: str, features: str, pos: str | None, variety: str | None, output_format: str
) -> None:
    """Give the form of the lemma WORD that has FEATURES, such as 'Gender=Fem|Number=Plur'."""
    form = open_database(variety).inflect(word, pos, features)
    if form and output_format == "table":
        click.echo(form)
    else:
        print_rows([(form,)] if form else [], ["form"], output_format)
    if not form:
        note(f"{word!r} has no such form.")
