from typing import Any

import click

from lkb.cli.options import open_database
from lkb.cli.output import explain_empty, print_rows
from lkb.cli.sense_options import sense_option, word_options
from lkb.senses.records import Step


@click.command("is-a")
@click.argument("a")
@click.argument("b")
@sense_option
@word_options
def command(a: str, b: str, output_format: str, **filters: Any) -> None:
    """Show the steps that make A a kind of B. No steps means no."""
    kb = open_database()
    steps = kb.is_a(a, b, **filters)
    print_rows(steps, Step._fields, output_format)
    if not steps:
        explain_empty(kb, [a, b], f"No: nothing shows {a!r} to be a kind of {b!r}.")
