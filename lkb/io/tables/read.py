"""The one reader of users' tables: CSV, TSV, plain lists, JSON, JSON Lines, xlsx and Parquet.

with read_table("pairs.csv", [Role("a", "frase1"), Role("b", "frase2")]) as table:
    for line, (a, b), cells in table: ...
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from lkb.errors import InputError, LimitError
from lkb.io.tables.columns import assign_columns
from lkb.io.tables.delimited import read_delimited
from lkb.io.tables.header import extent, find_header, usual_extent
from lkb.io.tables.json_rows import read_json
from lkb.io.tables.parquet import read_parquet
from lkb.io.tables.roles import Role, cell_text, names_every_role
from lkb.io.tables.source import RawRow, Source, TableOptions, open_source
from lkb.paths import StrPath

__all__ = ["Role", "Row", "Table", "TableOptions", "keyed_table", "read_table", "table_of"]

SAMPLE_ROWS = 200
MAX_COLUMNS = 16_384


class Row(NamedTuple):
    line: int
    values: tuple[str, ...]
    """Trimmed text for each role, in order; "" where the cell is empty or the column absent."""
    cells: list[Any]
    """The whole row, one cell for each of the table's columns, as the file has it."""


@dataclass
class Table:
    """Iterate over it once. Blank rows are left out."""

    name: str
    columns: list[str]
    """The header's names. Without a header, the roles' names and column3, column4 and so on."""
    positions: dict[str, int]
    """The column of each role that the table has."""
    rows: Iterator[Row]
    notes: list[str] = field(default_factory=list)
    """What was skipped or assumed, for the user to see."""
    row_count: int | None = None
    """An estimate, for progress bars."""
    arrow_types: dict[str, Any] = field(default_factory=dict)
    unit: str = "line"

    def __iter__(self) -> Iterator[Row]:
        return self.rows

    def place(self, line: int) -> str:
        """Return "pairs.csv, line 7", to begin a message."""
        return f"{self.name}, {self.unit} {line}"


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number the repeats: score, score_2."""
    distinct: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in distinct:
            repeats[name] = repeats.get(name, 1) + 1
            candidate = f"{name or 'column'}_{repeats[name]}"
        distinct[candidate] = None
    return list(distinct)


def _kept(rows: Iterable[RawRow], table: Table, keep_blank: bool) -> Iterator[RawRow]:
    for row in rows:
        if len(row[1]) > MAX_COLUMNS:
            raise LimitError(f"{table.place(row[0])}: more than {MAX_COLUMNS:,} columns")
        if keep_blank or any(map(cell_text, row[1])):
            yield row


def _shaped(
    rows: Iterable[RawRow], table: Table, roles: Sequence[Role], margin: int, header: list[Any]
) -> Iterator[Row]:
    width = len(table.columns)
    positions = [table.positions.get(role.name) for role in roles]
    for line, cells in rows:
        if cells == header and width > 1:  # Files joined with `cat` repeat it.
            continue
        if margin or len(cells) != width:
            if any(map(cell_text, cells[:margin] + cells[margin + width :])):
                raise InputError(
                    f"{table.place(line)}: more cells than the table's {width} columns; "
                    "put quotes around text that holds the delimiter, or give --delimiter"
                )
            cells = cells[margin : margin + width]
            cells += [""] * (width - len(cells))
        picked = ["" if index is None else cells[index] for index in positions]
        try:
            values = tuple(map(str.strip, picked))
        except TypeError:
            if any(isinstance(cell, list | dict | bytes) for cell in picked):
                raise InputError(f"{table.place(line)}: expected text, not nested data") from None
            values = tuple(map(cell_text, picked))
        yield Row(line, values, cells)


def _lay_out(
    table: Table,
    keys: list[str] | None,
    rows: Iterator[RawRow],
    roles: Sequence[Role],
    options: TableOptions,
    plain: bool = False,
) -> None:
    """Find the header and the roles' columns from the first rows, and set `table.rows` going."""
    rows = _kept(rows, table, keep_blank=keys is not None)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample and not keys:
        table.columns = [role.name for role in roles if role.required]
        table.positions = {name: index for index, name in enumerate(table.columns)}
        table.notes.append(f"{table.name} is empty")
        return
    texts = [(line, list(map(cell_text, cells))) for line, cells in sample]
    names, header, margin, width = keys or [], [], 0, len(keys or ())
    if keys is None:
        titles, has_header = find_header(texts, roles, options, table.place, plain)
        table.notes += [f"{table.place(line)}: skipped as a title" for line, _ in texts[:titles]]
        sample, texts = sample[titles:], texts[titles:]
        margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in texts)
        if has_header:
            header, names = sample[0][1], texts[0][1]
            if not (options.header or options.columns or names_every_role(names, roles)):
                table.notes.append(f"{table.place(texts[0][0])}: read as the header")
            width = max(extent(cells[: len(names)]) for _, cells in texts) - margin
            names = names[margin : margin + width]
            sample, texts = sample[1:], texts[1:]
        else:
            if options.header is None and not plain:
                table.notes.append(
                    f"{table.place(texts[0][0])}: read as data; if not, give --header"
                )
            even = len({len(cells) for _, cells in texts}) == 1
            width = (max(extent(c) for _, c in texts) if even else usual_extent(texts)) - margin
    columns = [
        [cells[index] if index < len(cells) else "" for _, cells in texts]
        for index in range(margin, margin + width)
    ]
    table.positions = assign_columns(roles, names, columns, options.columns, table.name)
    role_at = {index: name for name, index in table.positions.items()}
    table.columns = distinct_names(
        names or (role_at.get(index, f"column{index + 1}") for index in range(width))
    )
    table.rows = _shaped(chain(sample, rows), table, roles, margin, header)


def keyed_table(
    name: str, keys: list[str], rows: Iterator[RawRow], roles: Sequence[Role], options: TableOptions
) -> Table:
    """Make a table from the rows of a format that another module reads."""
    table = Table(name, [], {}, iter(()))
    _lay_out(table, keys, rows, roles, options)
    return table


def table_of(source: Source, roles: Sequence[Role], options: TableOptions) -> Table:
    table = Table(source.name, [], {}, iter(()))
    keys = None
    if source.kind == "xml":
        raise InputError(f"{source.name} is XML; give CSV, TSV, JSON, xlsx or Parquet")
    if source.kind == "parquet":
        table.arrow_types, table.row_count, rows = read_parquet(source)
        keys, table.unit = list(table.arrow_types), "row"
    elif source.kind == "xlsx":
        from lkb.io.tables.xlsx import read_xlsx

        rows, table.unit = read_xlsx(source, roles, options.sheet), "row"
    elif source.kind == "json":
        keys, rows = read_json(source)
    else:
        rows = read_delimited(source, roles, options.delimiter)
    if source.kind in ("text", "json"):
        table.row_count = source.estimated_count("\n")
        if source.assumed_windows:
            table.notes.append(f"{source.name} is not UTF-8; read as Windows-1252")
    plain = source.kind != "xlsx" and source.suffix not in (".csv", ".tsv")
    _lay_out(table, keys, rows, roles, options, plain)
    return table


@contextmanager
def read_table(
    path: StrPath, roles: Sequence[Role], options: TableOptions | None = None
) -> Iterator[Table]:
    """Open a file, or standard input for "-", and stream its rows."""
    options = options or TableOptions()
    with open_source(path, options.encoding) as source:
        yield table_of(source, roles, options)
