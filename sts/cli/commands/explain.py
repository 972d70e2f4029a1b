from typing import TYPE_CHECKING

import click

from lkb.cli.options import database_option, format_option
from lkb.cli.output import print_rows
from sts.cli.options import model_option, open_model

if TYPE_CHECKING:
    from sts.results import Explanation


def _show(found: "Explanation") -> None:
    label = found.entailment.label if found.entailment else None
    chances = found.entailment.probabilities if found.entailment else None
    denied = found.entailment.contradiction if found.entailment else None
    heading = ("score", "relation", "entailment", "probabilities", "contradiction")
    print_rows([(found.score, found.relation, label, chances, denied)], heading, "table")
    links = [
        (
            link.a,
            link.b,
            f"{link.relation}, via {link.via}" if link.via else link.relation,
            link.weight,
            link.votes or None,
            link.sources,
        )
        for link in found.links
    ]
    unmatched = [row for row in (("a", found.unmatched_a), ("b", found.unmatched_b)) if row[1]]
    for rows, columns in (
        (links, ("a", "b", "relation", "weight", "votes", "sources")),
        (unmatched, ("side", "unmatched")),
        (found.factors, ("factor", "effect", "detail")),
    ):
        if rows:
            click.echo()
            print_rows(rows, columns, "table")


@click.command("explain")
@click.argument("a")
@click.argument("b")
@model_option
@format_option
@database_option
def command(a: str, b: str, model: str, output_format: str) -> None:
    """Show the words that were matched, the relations behind them, and what moved the score."""
    found = open_model(model).explain(a, b)
    if output_format == "table":
        _show(found)
    else:
        fields = found.as_dict()
        print_rows([list(fields.values())], list(fields), output_format)
