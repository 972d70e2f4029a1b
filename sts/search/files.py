"""Indexing, searching and joining the rows of files, for the commands."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lkb.errors import InputError
from lkb.io.files import refuse_overwriting
from lkb.io.tables.read import Table, TableOptions, distinct_names, read_table
from lkb.io.tables.save import FILE_FORMATS, named_format
from lkb.paths import StrPath
from sts.datasets.checks import checked_text
from sts.search import storage
from sts.search.index import MAX_QUERY_CHARACTERS, Index
from sts.search.rows import TEXT, Hit, hit_columns


class Output(NamedTuple):
    columns: list[str]
    rows: Iterator[Sequence[Any]]
    notes: list[str]
    arrow_types: Mapping[str, Any] | None = None
    like: Table | None = None


def index_files(
    index: Index, files: Sequence[StrPath], folder: StrPath, table: TableOptions
) -> list[str]:
    """Add the files' rows to an index and save it. Return notes on what was skipped."""
    refuse_overwriting(storage.index_file(folder), files)
    notes: list[str] = []
    for file in files:
        index.add_file(file, table, show_progress=True, say=notes.append)
    if not len(index):
        raise InputError("there is no text to index")
    index.save(folder)
    return notes


def _hit_row(index: Index, hit: Hit) -> list[Any]:
    return [hit.text, hit.score, hit.position, *map(hit.fields.get, index.columns), hit.mismatch]


def listed(index: Index, hits: Sequence[Hit | None]) -> Output:
    rows = [_hit_row(index, hit) for hit in hits if hit]
    return Output(hit_columns(index.columns), iter(rows), [] if rows else ["No match."])


def no_text(table: Table) -> str:
    return f"{table.name}: the column {table.columns[table.positions[TEXT.name]]!r} has no text"


class Queries(NamedTuple):
    """A table of queries. A row's query may be empty."""

    texts: list[str]
    cells: list[list[Any]]
    table: Table

    @classmethod
    def read(cls, path: StrPath, options: TableOptions) -> "Queries":
        with read_table(path, [TEXT], options) as table:
            read = list(table.checked(lambda t: t and checked_text(t, limit=MAX_QUERY_CHARACTERS)))
        if read and not any(text for _, text in read):
            table.notes.append(no_text(table))
        return cls([text or "" for _, text in read], [row.cells for row, _ in read], table)

    def beside(self, index: Index, found: Iterable[Sequence[Hit | None]]) -> Output:
        """Repeat each row for each of its hits. One with no hit stays, with empty cells."""
        added = ["match", *hit_columns(index.columns)[1:]]

        def rows() -> Iterator[list[Any]]:
            for cells, hits in zip(self.cells, found, strict=True):
                for more in [_hit_row(index, hit) for hit in hits if hit] or [[None] * len(added)]:
                    yield cells + more

        columns = distinct_names(self.table.columns + added)
        return Output(columns, rows(), self.table.notes, None, self.table)


def check_savable(out: StrPath | None, output_format: str | None) -> None:
    """Refuse before the work what could not be saved after it."""
    if out is not None and (output_format or named_format(out)) not in FILE_FORMATS:
        raise InputError(f"cannot tell the format of {out}; end it in .{', .'.join(FILE_FORMATS)}")
