"""Duplicates among the rows of a file, or of one file in another, for the command and the route."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lkb.errors import InputError
from lkb.io.tables.read import Role, Table, TableOptions, distinct_names, read_table
from lkb.paths import StrPath
from sts.search.duplicates import Criteria, NearMiss, Record, find_duplicates
from sts.search.files import Output, no_text
from sts.search.rows import ANY_TEXT, named_as_texts, optional_text

_REVIEW_COLUMNS = ["position", "other_position", "text", "other_text", "only_here", "only_there"]


class _Read(NamedTuple):
    records: list[Record]
    cells: list[list[Any]]
    table: Table
    compared: list[str]


def text_roles(options: TableOptions) -> list[Role]:
    """Return a role for each column that the user named, and at least one."""
    more = range(2, len(options.columns) + 1)
    return [ANY_TEXT, *(Role(f"text{number}", sentences=True) for number in more)]


def _read(path: StrPath, options: TableOptions) -> _Read:
    """Rows that differ in any column of text are no duplicates, so all are read by default."""
    with read_table(path, text_roles(options), options) as table:
        chosen, records, cells = list(table.positions.values()), [], []
        named = [] if options.columns else named_as_texts(table.columns)
        more = sorted({*table.passed_over, *named} - {*chosen})
        for row in table:
            try:
                read = row.values + tuple(row.cells[at] for at in more)
                records.append(tuple(map(optional_text, read)))
            except InputError as error:
                table.reject(row.line, error)
                records.append(("",) * len(chosen + more))
            cells.append(row.cells)
    compared = [table.columns[at] for at in chosen + more]
    if records and not any(map(any, records)):
        table.notes.append(no_text(table))
    if more:
        table.notes[:] = [note for note in table.notes if "--columns chooses others" not in note]
        names = ", ".join(map(repr, compared))
        table.notes.append(f"{table.name}: compared {names}; --columns chooses others")
    return _Read(records, cells, table, compared)


def _review(misses: list[NearMiss], records: list[Record], known: int) -> Output:
    rows = (
        [
            miss.row - known,
            miss.first,
            *(" | ".join(records[place]) for place in (miss.row, miss.first)),
            ", ".join(miss.only_row),
            ", ".join(miss.only_first),
            round(miss.score, 3),
        ]
        for miss in misses
    )
    return Output([*_REVIEW_COLUMNS, "score"], rows, [f"{len(misses):,} near misses to review."])


def dedupe_file(
    path: StrPath,
    options: TableOptions,
    criteria: Criteria,
    unique: bool = False,
    against: StrPath | None = None,
    review: bool = False,
    progress: Callable[[int, int], None] = lambda _done, _total: None,
) -> tuple[Output, Output]:
    """Add each row's group to it or, if `unique`, keep only the rows that repeat none.

    The second output has the near misses, if `review` asks for them.
    """
    records, rows, table, compared = _read(path, options)
    notes, known = table.notes, 0
    if against is not None:
        named = options._replace(columns=tuple(compared), sheet=None)
        other = _read(against, named if len(compared) > 1 and table.has_header else options)
        others = [record[: len(compared)] for record in other.records]
        if not others:
            raise InputError(f"{other.table.name} has no rows to compare with")
        if len(others[0]) < len(compared):
            raise InputError(f"{other.table.name} has fewer columns of text; give --columns")
        records, known, notes = others + records, len(others), notes + other.table.notes
    found = find_duplicates(records, criteria, known, review, show_progress=True, progress=progress)
    groups, scores = found.groups[known:].tolist(), found.scores[known:].round(3).tolist()
    repeats = [first < (known or place) for place, first in enumerate(groups)]
    what = f"are in {against}" if known else "repeat an earlier one"
    notes = [*notes, f"{sum(repeats):,} of {len(rows):,} rows {what}."]
    misses = _review(found.near_misses, records, known)
    if unique:
        kept = (row for row, repeated in zip(rows, repeats, strict=True) if not repeated)
        return Output(table.columns, kept, notes, table.arrow_types, table), misses

    def grouped() -> Iterator[list[Any]]:
        for cells, first, repeated, score in zip(rows, groups, repeats, scores, strict=True):
            group = first if repeated or not known else None
            yield [*cells, group, repeated, score if repeated else None]

    added = {"match" if known else "group": "int64", "duplicate": "bool", "score": "double"}
    columns = distinct_names([*table.columns, *added])
    types = table.arrow_types | dict(zip(columns[-len(added) :], added.values(), strict=True))
    return Output(columns, grouped(), notes, types, table), misses
