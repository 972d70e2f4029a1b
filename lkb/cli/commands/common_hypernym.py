from typing import Any

import click

from lkb.cli.options import open_database
from lkb.cli.output import explain_empty, print_rows
from lkb.cli.sense_options import sense_a_option, sense_b_option, word_options
from lkb.senses.records import CommonHypernym


@click.command("common-hypernym")
@click.argument("a")
@click.argument("b")
@sense_a_option
@sense_b_option
@word_options
def command(a: str, b: str, output_format: str, **filters: Any) -> None:
    """Show the most specific thing that A and B both are."""
    kb = open_database()
    common = kb.common_hypernym(a, b, **filters)
    print_rows([common] if common else [], CommonHypernym._fields, output_format)
    if not common:
        explain_empty(kb, [a, b], "They have no hypernym in common.")
