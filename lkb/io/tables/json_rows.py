"""JSON and JSON Lines, read a record at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from lkb.errors import InputError, LimitError
from lkb.io.tables.source import MAX_LINE, InputFile, RawRow, open_source, without_half_pairs

MAX_VALUE = 64_000_000
MAX_DEPTH = 50
SAMPLE_RECORDS = 1000

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_LINE_OF_CELLS = re.compile(r"\s*\[[ \t]*[^\s\[{\]][^\n]*\][ \t\r]*(\n\s*\[)?")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_OPEN_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*+\\?\Z')
_decode = json.JSONDecoder().raw_decode

Record = tuple[int, Any]


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        nested = (v.values() if type(v) is dict else v for v in level if type(v) in (dict, list))
        if not (level := list(chain.from_iterable(nested))):
            return False
    return True


class _Values:
    """Decodes one value after another from a stream, keeping only the current one in memory."""

    def __init__(self, source: InputFile) -> None:
        self._name = source.name
        self._blocks = source.blocks()
        self._text, self._at, self.line = "", 0, 1

    def _read_more(self) -> bool:
        """Multiply what is waiting, so that a long value is decoded only a few times."""
        parts, size = [self._text[self._at :]], 0
        # No row is that long, so it is the whole table, and is measured before it is decoded.
        is_whole_table = len(parts[0]) > MAX_LINE
        for block in self._blocks:
            parts.append(block)
            size += len(block)
            if len(parts[0]) + size > MAX_VALUE:
                raise LimitError(
                    f"{self._name}, line {self.line}: one JSON value is over {MAX_VALUE:,} "
                    "characters; save the rows as JSON Lines"
                )
            if not is_whole_table and size > min(3 * len(parts[0]), MAX_LINE - len(parts[0])):
                break
        self._text, self._at = "".join(parts), 0
        return size > 0

    def _advance(self, end: int) -> None:
        self.line += self._text.count("\n", self._at, end)
        self._at = end

    def peek(self) -> str:
        """Return the next character that is not a blank or a comma, or "" at the end."""
        while True:
            if between := _BETWEEN_VALUES.match(self._text, self._at):
                self._advance(between.end())
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def skip(self) -> None:
        self._at += 1

    def _too_deep(self) -> LimitError:
        return LimitError(
            f"{self._name}, line {self.line}: a value is too deep (over {MAX_DEPTH} levels), "
            "or a number too long"
        )

    def take(self) -> Record:
        while True:
            line = self.line
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                line += self._text.count("\n", self._at, error.pos)
                cut = error.pos > len(self._text) - 12 or _OPEN_STRING.match(self._text, error.pos)
                if cut and self._read_more():
                    continue
                raise InputError(f"{self._name}, line {line}: bad JSON: {error.msg}") from None
            except (RecursionError, ValueError):
                raise self._too_deep() from None
            brackets = self._text.count("[", self._at, end) + self._text.count("{", self._at, end)
            if brackets >= MAX_DEPTH and _is_too_deep(value):
                raise self._too_deep()
            if _SURROGATE_ESCAPE.search(self._text, self._at, end):
                value = json.loads(without_half_pairs(json.dumps(value, ensure_ascii=False)))
            self._advance(end)
            return line, value


def _unwrapped(document: Any) -> Iterable[Any]:
    """Return the records of {"rows": [...]}, or of a table stored column by column."""
    if not isinstance(document, dict) or not document:
        return [document]
    lists = [value for value in document.values() if isinstance(value, list) and value]
    if len(lists) == 1 and (len(document) == 1 or isinstance(lists[0][0], dict)):
        return list(lists[0])
    columns = [list(c.values()) if isinstance(c, dict) else c for c in document.values()]
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    return [document]


def _records(source: InputFile) -> Iterator[Record]:
    values = _Values(source)
    cells = _LINE_OF_CELLS.match(source.head)
    lines_of_cells = cells and (cells.group(1) or source.suffix in (".jsonl", ".ndjson"))
    if values.peek() == "[" and not lines_of_cells:
        while values.peek() == "[":
            values.skip()
            while values.peek() != "]":
                if not values.peek():
                    raise InputError(f"{source.name} ends before its closing ]; it is cut off")
                yield values.take()
            values.skip()
    elif values.peek():
        line, first = values.take()
        yield from ((line, record) for record in ([first] if values.peek() else _unwrapped(first)))
    while values.peek():
        yield values.take()


def _keys(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(key for _, row in records if isinstance(row, dict) for key in row))


def read_json(source: InputFile) -> tuple[list[str] | None, Iterator[RawRow]]:
    """Return the keys, if the records are objects, and the rows."""
    records = _records(source)
    sample = list(islice(records, SAMPLE_RECORDS))
    keys = _keys(sample)
    if keys and len(sample) == SAMPLE_RECORDS and source.is_file:
        # Any record may bring a new key, and output must keep it.
        with open_source(source.path, source.encoding) as again:
            keys = _keys(_records(again))
    return keys or None, _rows(chain(sample, records), keys, source.name)


def _rows(records: Iterable[Record], keys: list[str], name: str) -> Iterator[RawRow]:
    known = set(keys)
    for line, record in records:
        if not keys:
            yield line, record if isinstance(record, list) else [record]
        elif not isinstance(record, dict):
            raise InputError(f"{name}, line {line}: expected an object like the others")
        elif not known.issuperset(record):
            raise InputError(
                f"{name}, line {line}: the first {SAMPLE_RECORDS:,} records lack the key "
                f"{min(record.keys() - known)!r}; read this from a file, not a pipe"
            )
        else:
            yield line, list(map(record.get, keys))
