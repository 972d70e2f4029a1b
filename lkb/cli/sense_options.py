"""The options that choose among a word's senses."""

from collections.abc import Callable

import click

from lkb.cli.options import database_option, format_option, pos_option, variety_option

_HOW = "a number, a WordNet offset or a word, as `lkb senses` lists them"

sense_option = click.option("--sense", help=f"Keep to one sense: {_HOW}.")
context_option = click.option("--context", metavar="TEXT", help="A sentence that shows the sense.")
sense_a_option = click.option("--sense-a", metavar="SENSE", help=f"The sense of A: {_HOW}.")
sense_b_option = click.option("--sense-b", metavar="SENSE", help="The sense of B.")


def word_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of every query on senses."""
    for option in (database_option, format_option, variety_option, pos_option):
        command = option(command)
    return command
