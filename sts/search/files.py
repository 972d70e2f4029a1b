"""Indexing, searching and grouping the rows of files, for the commands."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

from lkb.errors import InputError
from lkb.io.files import refuse_overwriting
from lkb.io.tables.read import Table, TableOptions, distinct_names, read_table
from lkb.io.tables.save import FILE_FORMATS, named_format
from lkb.paths import StrPath
from sts.datasets.checks import checked_text
from sts.datasets.pair_files import TEXT
from sts.search import storage
from sts.search.index import MAX_QUERY_CHARACTERS, Index
from sts.search.rows import HIT_COLUMNS, Hit


class Output(NamedTuple):
    columns: list[str]
    rows: Iterator[Sequence[Any]]
    notes: list[str]
    arrow_types: Mapping[str, Any] | None = None
    like: Table | None = None


def index_files(
    files: Sequence[StrPath], folder: StrPath, add: bool, table: TableOptions
) -> tuple[Index, list[str]]:
    """Save an index of the files' rows, after those of the index in `folder` if `add`."""
    refuse_overwriting(storage.index_file(folder), files)
    with storage.taking_turns(folder) if add and storage.revision(folder) else nullcontext():
        index = Index.load(folder) if add else Index()
        notes = [note for file in files for note in index.add_file(file, table, True)]
        if not len(index):
            raise InputError("there is no text to index")
        index.save(folder)
    return index, notes


def _hit_columns(index: Index) -> list[str]:
    return distinct_names([*HIT_COLUMNS, *index.columns])


def _hit_row(index: Index, hit: Hit) -> list[Any]:
    return [hit.text, hit.score, hit.position, *map(hit.fields.get, index.columns)]


def _texts_and_cells(
    path: StrPath, options: TableOptions, limit: int
) -> tuple[list[str], list[list[Any]], Table]:
    """Return each row's text, which may be empty, and cells, and the table that was read."""
    with read_table(path, [TEXT], options) as table:
        texts, rows = [], []
        for row, text in table.checked(lambda text: text and checked_text(text, limit=limit)):
            texts.append(text or "")
            rows.append(row.cells)
        return texts, rows, table


def search_one(index: Index, query: str, limit: int, threshold: float) -> Output:
    rows = [_hit_row(index, hit) for hit in index.search(query, limit, threshold)]
    return Output(_hit_columns(index), iter(rows), [] if rows or not limit else ["No match."])


def search_file(
    index: Index, path: StrPath, options: TableOptions, limit: int, threshold: float
) -> Output:
    """Repeat each row of queries for each of its hits. One with no hit stays, with empty cells."""
    queries, rows, table = _texts_and_cells(path, options, MAX_QUERY_CHARACTERS)
    added = ["match", *_hit_columns(index)[1:]]

    def answered() -> Iterator[list[Any]]:
        for query, cells in zip(queries, rows, strict=True):
            hits = index.search(query, limit, threshold) if query else []
            for found in [_hit_row(index, hit) for hit in hits] or [[None] * len(added)]:
                yield cells + found

    return Output(distinct_names(table.columns + added), answered(), table.notes)


def check_savable(out: StrPath | None, output_format: str | None) -> None:
    """Refuse before the work what could not be saved after it."""
    if out is not None and (output_format or named_format(out)) not in FILE_FORMATS:
        raise InputError(f"cannot tell the format of {out}; end it in .{', .'.join(FILE_FORMATS)}")
