"""Streaming rows as CSV, TSV, JSON or JSON Lines, with the standard library alone."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from lkb.errors import InputError

Rows = Iterable[Sequence[Any]]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[+-](?:[0-9]+(?:[.,][0-9]+)*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?%?")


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


class _UnixLines:
    """Ends rows with LF. Told to do so itself, `csv` leaves a cell with a lone CR unquoted."""

    def __init__(self, stream: TextIO) -> None:
        self._write = stream.write

    def write(self, line: str) -> None:
        self._write(line[:-2] + "\n")


def _json_objects(rows: Rows, columns: Sequence[str]) -> Iterator[str]:
    return (to_json(dict(zip(columns, row, strict=True))) for row in rows)


def write_rows(rows: Rows, columns: Sequence[str], output_format: str, stream: TextIO) -> None:
    """Write `rows` to `stream` as they come, as csv, tsv, json or jsonl."""
    if output_format in ("csv", "tsv"):
        writer = csv.writer(_UnixLines(stream), delimiter="," if output_format == "csv" else "\t")
        writer.writerow(map(_inert_cell, columns))
        writer.writerows(map(_inert_cell, row) for row in rows)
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
