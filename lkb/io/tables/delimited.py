"""CSV, TSV and plain lists: choosing the delimiter, and splitting lines into cells."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from lkb.errors import InputError
from lkb.io.tables.header import MAX_TITLE_ROWS
from lkb.io.tables.roles import Role, is_number, names_every_role
from lkb.io.tables.source import MAX_LINE, InputFile, RawRow
from lkb.io.tables.write import FORMULA_STARTS, Dialect

# Rarest in prose first, which settles ties: `a;b;3,5` splits evenly on both ; and a comma.
DELIMITERS = ("\t", ";", "|", ",")
ONE_COLUMN = "\x1f"
"""A delimiter that text never holds, for a CSV file of one column, which may still have quotes."""
PLAIN_LINES = ""

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_CODE_FENCE = re.compile(r"```\w*\s*")
_ESCAPED_FORMULAS = tuple("'" + start for start in FORMULA_STARTS)
_SAMPLE_ROWS = 200
# 1.234 and 1,234 may be thousands, so three decimals say nothing.
_DECIMAL = re.compile(r"[+-]?\d+(?:[.,]\d{3})*([.,])(?:\d{1,2}|\d{4,})")

# csv has one limit for the whole process. A long cell is for its row's check to refuse.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


class _Lines:
    """Lines that remember what the current row took, and can take some of it back."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self.waiting: deque[str] = deque()
        self.taken: list[str] = []
        self.room = MAX_LINE
        """How many more characters the current row may take."""

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.taken and self.room <= 0:
            raise StopIteration
        line = self.waiting.popleft() if self.waiting else next(self._lines)
        self.room -= len(line)
        self.taken.append(line)
        return line


def _unfenced(text: Iterable[str]) -> Iterator[str]:
    """Blank the lines of Markdown's code fence around a table that was copied from a chat."""
    lines = iter(text)
    if _CODE_FENCE.fullmatch(first := next(lines, "\n")):
        return chain(["\n"], ("\n" if _CODE_FENCE.fullmatch(line) else line for line in lines))
    return chain([first], lines)


def split_rows(text: Iterable[str], delimiter: str, name: str) -> Iterator[RawRow]:
    text = _unfenced(text)
    if delimiter == PLAIN_LINES:
        yield from ((number, [line.rstrip("\n")]) for number, line in enumerate(text, 1))
        return
    lines = _Lines(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    # Many programs write TSV with no quoting at all, so that a quote is just a character.
    may_be_unquoted = delimiter in ("\t", ONE_COLUMN)
    number, room = 1, MAX_LINE
    while True:
        lines.taken.clear()
        lines.room = room
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if not may_be_unquoted:
                raise InputError(
                    f"{name}, line {number}: a quote is not closed, or the row is too long "
                    f'({error}); inside a quoted cell, write " as ""'
                ) from None
            cells = None
        if cells is None or (
            may_be_unquoted and len(lines.taken) > 1 and any("\t" in cell for cell in cells)
        ):
            lines.waiting.extendleft(reversed(lines.taken[1:]))
            del lines.taken[1:]
            room = 0  # From here on, each line is a row.
            cells = lines.taken[0].rstrip("\n").split(delimiter)
        if "'" in lines.taken[0] or len(lines.taken) > 1:
            cells = [cell[1:] if cell.startswith(_ESCAPED_FORMULAS) else cell for cell in cells]
        yield number, cells
        number += len(lines.taken)


def _sample(head: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    lines = io.StringIO(head, newline=None)
    with suppress(InputError):
        for _, cells in islice(split_rows(lines, delimiter, ""), _SAMPLE_ROWS):
            if any(map(str.strip, cells)):
                rows.append(cells)
    return rows


def _evenness(rows: list[list[str]]) -> int:
    """Count the rows that have the usual number of cells, if that is more than one."""
    return max(Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=0)


def _is_table(rows: list[list[str]], delimiter: str, head: str, roles: Sequence[Role]) -> bool:
    """Whether rows that split on a delimiter are a table, rather than a list that has it too."""
    titles = next((n for n, cells in enumerate(rows[:MAX_TITLE_ROWS]) if len(cells) > 1), 0)
    body = rows[titles:]
    unspaced = re.findall(rf"(\d?){re.escape(delimiter)}(?! )(\d?)", head)
    # `Cabo 1,5 m` splits as evenly as a table does, so the lines above it may be of the list.
    in_numbers = delimiter == "," and unspaced and all(map(all, unspaced))
    if in_numbers or len(body) < 3 or any(names_every_role(top, roles) for top in rows[:titles]):
        body = rows
    if not _evenness(body) >= 0.9 * len(body) > 0:
        return False
    columns = zip(*(cells for cells in body[1:] if len(cells) == len(body[0])), strict=True)
    numbers = [len(column) > 1 and all(map(is_number, column)) for column in columns]
    # Prose has a space after its commas. `Rua do Sol, 12` has too, but under no header.
    headed = any(numbers) and not any(map(is_number, body[0]))
    return bool(unspaced) or headed


def choose_delimiter(source: InputFile, roles: Sequence[Role]) -> str:
    samples = {delimiter: _sample(source.head, delimiter) for delimiter in DELIMITERS}
    one_role = sum(role.required for role in roles) < 2
    top = 1 if one_role and source.suffix == ".txt" else 10
    for delimiter, rows in samples.items():
        if any(len(cells) > 1 and names_every_role(cells, roles) for cells in rows[:top]):
            return delimiter
    best = max(DELIMITERS, key=lambda delimiter: _evenness(samples[delimiter]))
    most = _evenness(samples[best])
    # A title row can tip the count by one, so the rarer delimiter gets that much leeway.
    enough = most - 1 if most > 2 else most
    best = next(delimiter for delimiter in DELIMITERS if _evenness(samples[delimiter]) >= enough)
    if source.suffix == ".tsv" and "\t" in source.head:
        return "\t"
    if not one_role:
        spaced = not most and not any(role.sentences for role in roles)
        return " " if spaced else best
    if source.suffix not in (".csv", ".tsv"):
        return "\t" if best == "\t" and most >= 0.9 * len(samples[best]) > 0 else PLAIN_LINES
    return best if _is_table(samples[best], best, source.head, roles) else ONE_COLUMN


def _dialect(source: InputFile, delimiter: str) -> Dialect:
    cells = (cell.strip() for row in _sample(source.head, delimiter) for cell in row)
    marks = Counter(found[1] for cell in cells if (found := _DECIMAL.fullmatch(cell)))
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    comma = marks[","] > marks["."] or (delimiter == ";" and not marks["."])
    if delimiter not in DELIMITERS or (delimiter == "\t" and source.suffix != ".csv"):
        delimiter = ","
    return Dialect(
        delimiter,
        "," if comma else ".",
        # Excel takes a file with no byte-order mark for Windows-1252.
        source.encoding not in ("ascii", "utf-8"),
        "\r\n" if source.head.partition("\n")[0].endswith("\r") else "\n",
    )


def read_delimited(
    source: InputFile, roles: Sequence[Role], delimiter: str | None
) -> tuple[Dialect, Iterator[RawRow]]:
    hint = _EXCEL_HINT.match(source.head[:20].partition("\n")[0])
    if delimiter is not None:
        delimiter = {"tab": "\t", "\\t": "\t", "none": PLAIN_LINES}.get(delimiter, delimiter)
    else:
        delimiter = hint.group(1) if hint else choose_delimiter(source, roles)
    if len(delimiter) > 1 or delimiter in ('"', "\n", "\r"):
        raise InputError(f"the delimiter must be one character, tab or none, not {delimiter!r}")
    rows = split_rows(source.lines(), delimiter, source.name)
    return _dialect(source, delimiter), islice(rows, 1, None) if hint else rows
