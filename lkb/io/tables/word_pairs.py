"""Answering a question about each pair of words in a user's table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lkb.errors import InputError
from lkb.io.tables.read import Role, Table, TableOptions, distinct_names, read_table
from lkb.io.tables.roles import numbered
from lkb.paths import StrPath

_NAMES = "word palavra term termo w"
_ROLES = (
    Role("a", f"{numbered(_NAMES, 1)} source origem from first"),
    Role("b", f"{numbered(_NAMES, 2)} target destino to second"),
)
_ROWS_AT_A_TIME = 20_000

Check = Callable[[str], str]
Measure = Callable[[list[tuple[str, ...]]], Sequence[Any]]


def _answered(table: Table, measure: Measure, check: Check) -> Iterator[list[Any]]:
    def checked_words(*words: str) -> tuple[str, ...]:
        if not all(map(check, words)):
            raise InputError("a word is missing")
        return words

    checked = table.checked(checked_words)
    while rows := list(islice(checked, _ROWS_AT_A_TIME)):
        answers = iter(measure([pair for _, pair in rows if pair]))
        yield from ([*row.cells, next(answers) if pair else None] for row, pair in rows)


@contextmanager
def measured_pairs(
    file: StrPath, options: TableOptions | None, column: str, measure: Measure, check: Check
) -> Iterator[tuple[Iterator[list[Any]], list[str], list[str]]]:
    """Yield the file's rows with `measure` in a new last column, the columns, and the notes."""
    with read_table(file, _ROLES, options) as table:
        yield (
            _answered(table, measure, check),
            distinct_names([*table.columns, column]),
            table.notes,
        )
