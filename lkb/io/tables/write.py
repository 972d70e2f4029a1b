"""Streaming rows as CSV, TSV, JSON or JSON Lines, with the standard library alone."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TextIO

from lkb.errors import InputError

Rows = Iterable[Sequence[Any]]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[+-](?:[0-9]+(?:[.,][0-9]+)*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?%?")


class Dialect(NamedTuple):
    """How a CSV file is written. A TSV file takes all but the delimiter."""

    delimiter: str = ","
    decimal: str = "."
    byte_order_mark: bool = False
    newline: str = "\n"
    raw: bool = False
    """Leave text that a spreadsheet would run as a formula as it is."""


def _plain(value: Any) -> Any:
    """Return what JSON holds for a NumPy value, a date or anything else that it lacks."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain, allow_nan=False).encode


def to_json(value: Any) -> str:
    try:
        return _encode(value)
    except ValueError:  # JSON has no NaN or infinity.
        return _encode(json.loads(json.dumps(value, default=_plain), parse_constant=lambda _: None))


def flat_cell(value: Any) -> Any:
    """Return `value` as one cell: a list of words is joined, and other nested data is JSON."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return to_json(value) if isinstance(value, list | tuple | dict) else value


def _inert_cell(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        value = flat_cell(value)
        if not isinstance(value, str):
            return value
    if value.startswith(FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(value):
        return "'" + value
    return value


class _Lines:
    """Ends rows with `newline`. Told to use LF itself, `csv` leaves a lone CR unquoted."""

    def __init__(self, stream: TextIO, newline: str) -> None:
        self._write, self._newline = stream.write, newline

    def write(self, line: str) -> None:
        self._write(line[:-2] + self._newline)


def _write_delimited(rows: Rows, columns: Sequence[str], stream: TextIO, dialect: Dialect) -> None:
    shown = flat_cell if dialect.raw else _inert_cell

    def with_decimal(value: Any) -> Any:
        value = shown(value)
        return str(value).replace(".", dialect.decimal) if isinstance(value, float) else value

    cell = shown if dialect.decimal == "." else with_decimal
    stream.write("\ufeff" * dialect.byte_order_mark)
    writer = csv.writer(_Lines(stream, dialect.newline), delimiter=dialect.delimiter)
    writer.writerow(map(shown, columns))
    writer.writerows(map(cell, row) for row in rows)


def _json_objects(rows: Rows, columns: Sequence[str]) -> Iterator[str]:
    return (to_json(dict(zip(columns, row, strict=True))) for row in rows)


def write_rows(
    rows: Rows,
    columns: Sequence[str],
    output_format: str,
    stream: TextIO,
    dialect: Dialect | None = None,
) -> None:
    """Write `rows` to `stream` as they come, as csv, tsv, json or jsonl."""
    dialect = dialect or Dialect()
    if output_format == "csv":
        _write_delimited(rows, columns, stream, dialect)
    elif output_format == "tsv":
        _write_delimited(rows, columns, stream, dialect._replace(delimiter="\t"))
    elif output_format == "jsonl":
        for line in _json_objects(rows, columns):
            stream.write(line + "\n")
    elif output_format == "json":
        opening = "[\n"
        for line in _json_objects(rows, columns):
            stream.write(opening + line)
            opening = ",\n"
        stream.write("[]\n" if opening == "[\n" else "\n]\n")
    else:
        raise InputError(f"unknown format {output_format!r}; use csv, tsv, json or jsonl")
