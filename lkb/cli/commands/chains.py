from typing import Any

import click

from lkb.cli.options import open_database
from lkb.cli.output import explain_empty, print_rows
from lkb.cli.sense_options import sense_option, word_options
from lkb.senses.records import Chain


@click.command("chains")
@click.argument("word")
@sense_option
@word_options
def command(word: str, output_format: str, **filters: Any) -> None:
    """Show ever more general words for each sense of WORD."""
    kb = open_database()
    chains = kb.hypernym_chains(word, **filters)
    if output_format == "table":
        rows = [(chain.sense, chain.confidence, " > ".join(chain.words)) for chain in chains]
        print_rows(rows, ("sense", "confidence", "words"), output_format)
    else:
        print_rows(chains, Chain._fields, output_format)
    if not chains:
        explain_empty(kb, [word], f"{word!r} has no hypernym.")
