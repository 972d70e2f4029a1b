"""Answering a question about each pair of words in a user's table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lkb.errors import InputError, LimitError
from lkb.io.tables.read import Role, Table, TableOptions, distinct_names, read_table
from lkb.io.tables.roles import numbered
from lkb.paths import StrPath

_NAMES = "word palavra term termo w"
_ROLES = (
    Role("a", f"{numbered(_NAMES, 1)} source origem from first"),
    Role("b", f"{numbered(_NAMES, 2)} target destino to second"),
)
_ROWS_AT_A_TIME = 20_000

Measure = Callable[[list[tuple[str, ...]]], Sequence[Any]]


def _answered(table: Table, measure: Measure) -> Iterator[list[Any]]:
    while rows := list(islice(table.rows, _ROWS_AT_A_TIME)):
        for row in rows:
            if not all(row.values):
                raise InputError(f"{table.place(row.line)}: a word is missing")
        try:
            answers = measure([row.values for row in rows])
        except LimitError as error:
            longest = max(rows, key=lambda row: max(map(len, row.values)))
            raise LimitError(f"{table.place(longest.line)}: {error}") from None
        yield from ([*row.cells, answer] for row, answer in zip(rows, answers, strict=True))


@contextmanager
def measured_pairs(
    file: StrPath, options: TableOptions | None, column: str, measure: Measure
) -> Iterator[tuple[Iterator[list[Any]], list[str], list[str]]]:
    """Yield the file's rows with `measure` in a new last column, the columns, and any notes."""
    with read_table(file, _ROLES, options) as table:
        yield _answered(table, measure), distinct_names([*table.columns, column]), table.notes
