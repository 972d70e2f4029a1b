"""The user's rows: a text with its other columns, kept compactly."""

import json
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from lkb.errors import InputError
from lkb.io.tables.read import SAMPLE_ROWS, Role, TableOptions, distinct_names, read_table
from lkb.io.tables.roles import cell_text, header_key, is_prose, named_positions
from lkb.paths import StrPath
from sts.datasets import pair_files
from sts.datasets.checks import checked_text

TEXT = pair_files.TEXT._replace(
    aliases=f"{pair_files.TEXT.aliases} mensagem message query consulta descrição description"
)
ANY_TEXT = TEXT._replace(aliases=f"{TEXT.aliases} assunto subject produto product nome name")
"""For duplicates, which are compared in every such column."""

Rows = Iterable[str] | Iterable[Mapping[Any, Any]]
Row = tuple[str, dict[str, Any]]
"""A text, and the row's other columns."""


def hit_columns(others: Iterable[str]) -> list[str]:
    return distinct_names(["text", "score", "position", *others, "mismatch"])


@dataclass(frozen=True)
class Hit:
    """A row that matches a query. Its other columns are in `fields`, and also attributes."""

    text: str
    score: float
    """From 0 to 1: the chance that it is the right entry for the query."""
    position: int
    """Its place among the indexed rows, from 0."""
    fields: dict[str, Any]
    mismatch: str | None = None
    """Why it is no answer, though it looks like one: "opposite", "reversed" or "different"."""

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dict__.get("fields", ()):
            raise AttributeError(f"the hit has no column {name!r}")
        return self.fields[name]

    def __getitem__(self, name: str) -> Any:
        return self.fields[name] if name in self.fields else self.as_dict()[name]

    def as_dict(self) -> dict[str, Any]:
        """Return one flat row. A column of the user's called `score` becomes `score_2`."""
        values = (self.text, self.score, self.position, *self.fields.values(), self.mismatch)
        return dict(zip(hit_columns(self.fields), values, strict=True))


class Strings(NamedTuple):
    """Many strings as one array of UTF-8, which loads at once."""

    data: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        data, starts = bytearray(), [0]
        for string in strings:
            data += string.encode()
            starts.append(len(data))
        return cls(np.frombuffer(data, np.uint8), np.array(starts, np.int64))

    @classmethod
    def joined(cls, parts: Sequence["Strings"]) -> "Strings":
        sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return cls(np.concatenate([part.data for part in parts]), np.cumsum(sizes))

    def taken(self, rows: np.ndarray) -> "Strings":
        return Strings.of(map(self.at, rows.tolist()))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def at(self, place: int) -> str:
        return str(self.data.data[self.starts.item(place) : self.starts.item(place + 1)], "utf-8")

    def each(self) -> Iterator[str]:
        return map(self.at, range(self.size))


def parse_fields(stored: str) -> dict[str, Any]:
    """NaN, which is how pandas marks an empty cell, comes back as None."""
    return json.loads(stored, parse_constant=lambda _: None) if stored else {}


def group_key(label: Any) -> str:
    """Return a group's name in one form, however its accents and spaces were saved."""
    return unicodedata.normalize("NFC", " ".join(cell_text(label).split()))


def _text_column(names: list[Any], column: str | None) -> Any:
    if column is None:
        named = named_positions(names, [TEXT])
        if named or len(names) == 1:
            return names[named.get(TEXT.name, 0)]
    elif column in names:
        return column
    problem = (
        "say which column holds the text" if column is None else f"there is no column {column!r}"
    )
    raise InputError(f"{problem}; give column= one of: {', '.join(map(repr, names))}")


def column_named(name: str, columns: Sequence[str]) -> str:
    """Return the column that `name` means, whatever its case and accents."""
    alike = (column for column in columns if header_key(column) == header_key(name))
    if (found := name if name in columns else next(alike, None)) is None:
        others = ", ".join(map(repr, columns)) or "none"
        raise InputError(f"there is no column {name!r}; beside the text, the rows have: {others}")
    return found


def _each(rows: Rows) -> Iterator[Any]:
    if hasattr(rows, "columns") and hasattr(rows, "to_dict"):
        rows = rows.to_dict("records")
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(
            "give a list of texts or of dicts, or a DataFrame; `Index.from_file` reads a file"
        )
    return iter(rows)


def named_as_texts(columns: Sequence[Any]) -> list[int]:
    headers = ANY_TEXT.headers()
    return [at for at, name in enumerate(columns) if header_key(name) in headers]


def text_columns(
    rows: Rows, column: str | Sequence[str] | None, one: bool = False
) -> tuple[list[tuple[str, ...]], list[str] | None]:
    """Return each row's checked texts, which may be empty, and the names of their columns.

    Without `column`, these are the usual text column and all the others that hold sentences,
    unless only `one` is wanted.
    """
    listed = list(_each(rows))
    if not listed or not isinstance(listed[0], Mapping):
        return [(checked_text(text, f"texts[{n}]"),) for n, text in enumerate(listed)], None
    if not all(isinstance(row, Mapping) for row in listed):
        raise InputError("give only texts, or only dicts")
    keys = list(listed[0])
    if column is None and not one:
        cells = {key: [row.get(key) for row in listed[:SAMPLE_ROWS]] for key in keys}
        prose = [k for k in keys if is_prose([c if isinstance(c, str) else "" for c in cells[k]])]
        named = [
            keys[at] for at in (*named_positions(keys, [TEXT]).values(), *named_as_texts(keys))
        ]
        names = list(dict.fromkeys(named + prose)) or [_text_column(keys, None)]
    else:
        wanted: Any = column if isinstance(column, list | tuple) else [column]
        names = [_text_column(keys, name) for name in wanted]
    return [
        tuple(optional_text(row.get(name), f"texts[{n}][{name!r}]") for name in names)
        for n, row in enumerate(listed)
    ], names


def optional_text(cell: Any, name: str = "the text") -> str:
    text = cell_text(cell)
    return text and checked_text(text, name)


def split_rows(rows: Rows, column: str | None) -> Iterator[Row]:
    """Yield the text and the other columns of each string, dict or row of a DataFrame."""
    remaining = _each(rows)
    first = next(((row,) for row in remaining), ())
    key = _text_column(list(first[0]), column) if first and isinstance(first[0], Mapping) else None
    for place, row in enumerate(chain(first, remaining)):
        text: object = row
        fields = {}
        if key is not None and isinstance(row, Mapping):
            text, fields = row.get(key), {str(name): row[name] for name in row if name != key}
        checked_text(text, f"texts[{place}]")
        yield str(text), fields


def file_rows(
    path: StrPath, options: TableOptions, notes: list[str], known: Sequence[str] = ()
) -> Iterator[Row]:
    """Yield the text and the other columns of each row of a file that has a text.

    The `known` columns have another use, so the text is not looked for in them.
    """
    roles = [Role(f"column {name}", header_key(name), required=False) for name in known]
    with read_table(path, [TEXT, *roles], options) as table:
        others = [
            (n, name) for n, name in enumerate(table.columns) if n != table.positions[TEXT.name]
        ]
        blank = []
        for (line, (text, *_), cells), fit in table.checked(
            lambda text, *_: text and checked_text(text)
        ):
            if fit:
                yield text, {name: cells[n] for n, name in others}
            elif not text:
                blank.append(line)
        notes += table.notes
        if blank:
            notes.append(
                f"Rows skipped for having no text: {len(blank):,}, from {table.place(blank[0])}"
            )
