from typing import Any

import click

from lkb.cli.options import database_option, format_option, graph_option, open_database, pos_option
from lkb.cli.output import explain_empty, note
from lkb.cli.sense_options import sense_a_option, sense_b_option
from lkb.cli.word_pairs import pair_inputs, print_measured


@click.command("similarity")
@pair_inputs
@click.option(
    "--measure",
    default="network",
    show_default=True,
    help="network, or one on senses: path, wu-palmer or leacock-chodorow.",
)
@sense_a_option
@sense_b_option
@pos_option
@graph_option
@format_option
@database_option
def command(
    a: str | None,
    b: str | None,
    pairs: str | None,
    table: Any,
    output_format: str,
    sense_a: str | None,
    sense_b: str | None,
    **filters: Any,
) -> None:
    """Score how alike A and B are in meaning, from 0 to 1."""
    if pairs is not None and (sense_a or sense_b):
        raise click.UsageError("--sense-a and --sense-b are for two words, not for --pairs")
    kb = open_database()
    unknown = 0

    def measure(batch: list[tuple[str, ...]]) -> list[float]:
        nonlocal unknown
        if pairs is None:
            scores = [kb.similarity(*batch[0], sense_a=sense_a, sense_b=sense_b, **filters)]
        else:
            scores = kb.similarities(batch, **filters).tolist()
        zeros = (pair for pair, score in zip(batch, scores, strict=True) if not score)
        unknown += sum(not all(map(kb.entries, pair)) for pair in zeros)
        return scores

    print_measured(a, b, pairs, table, "similarity", measure, output_format)
    if unknown and a is not None and b is not None:
        explain_empty(kb, [a, b], "")
    elif unknown:
        note(f"Pairs scored 0 for a word that is not in the network: {unknown:,}.")
