"""What commands share that measure two words, or each pair in a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from lkb.cli.output import note, print_rows
from lkb.cli.table_options import table_options

if TYPE_CHECKING:
    from lkb.io.tables.read import TableOptions
    from lkb.io.tables.word_pairs import Measure


def pair_inputs(command: Callable[..., Any]) -> Callable[..., Any]:
    """Take A and B, or --pairs, as `a`, `b`, `pairs` and `table`."""
    for add in (
        table_options("A,B"),
        click.option("--pairs", metavar="FILE", help="A table of word pairs, or - for stdin."),
        click.argument("b", required=False),
        click.argument("a", required=False),
    ):
        command = add(command)
    return command


def print_measured(
    a: str | None,
    b: str | None,
    pairs: str | None,
    table: "TableOptions",
    column: str,
    measure: "Measure",
    output_format: str,
) -> Any:
    """Print `measure` for the two words, and return it, or print it for each row of the file."""
    if pairs is None and a is not None and b is not None:
        [value] = measure([(a, b)])
        print_rows([(a, b, value)], ("a", "b", column), output_format)
        return value
    if pairs is None or a is not None:
        raise click.UsageError("give two words, or --pairs FILE")
    from lkb.graph.vocabulary import checked_word
    from lkb.io.tables.word_pairs import measured_pairs

    with measured_pairs(pairs, table, column, measure, checked_word) as (rows, columns, notes):
        print_rows(rows, columns, output_format)
    for message in notes:
        note(message)
    return None
