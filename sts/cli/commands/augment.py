from collections.abc import Iterable, Iterator

import click

from lkb.cli.options import database_option, format_option, open_database, variety_option
from lkb.cli.output import note, print_rows
from lkb.cli.text_options import text_input
from sts.cli.options import model_option, open_model


@click.command("augment")
@text_input
@click.option(
    "--limit", type=click.IntRange(0), default=5, show_default=True, help="The most for each text."
)
@variety_option
@model_option
@format_option
@database_option
def command(
    lines: Iterable[str], limit: int, variety: str | None, model: str, output_format: str
) -> None:
    """Reword TEXT, or each line of a file, in ways that keep its meaning."""
    from sts.augmentation import augment

    kb, scorer, unchanged = open_database(variety), open_model(model), 0

    def rows() -> Iterator[tuple[str, str]]:
        nonlocal unchanged
        for text in filter(str.strip, lines):
            found = augment(text, limit, kb=kb, model=scorer)
            unchanged += not found
            yield from ((text, new) for new in found)

    print_rows(rows(), ("text", "rewording"), output_format)
    if unchanged and limit:
        note(f"No safe rewording was found for {unchanged} of the texts.")
