"""The one reader of users' tables: CSV, TSV, plain lists, JSON, JSON Lines, xlsx and Parquet.

with read_table("pairs.csv", [Role("a", "frase1"), Role("b", "frase2")]) as table:
    for line, (a, b), cells in table: ...
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from lkb.errors import InputError, LimitError, TableError
from lkb.io.tables.columns import ColumnChoice
from lkb.io.tables.delimited import read_delimited
from lkb.io.tables.header import extent, find_header, usual_extent
from lkb.io.tables.json_rows import read_json
from lkb.io.tables.parquet import read_parquet
from lkb.io.tables.roles import Role, cell_text, names_every_role
from lkb.io.tables.source import MAX_COLUMNS, InputFile, RawRow, TableOptions, open_source
from lkb.io.tables.write import Dialect
from lkb.paths import StrPath

if TYPE_CHECKING:
    from lkb.io.tables.xlsx import Sheet

__all__ = [
    "Role",
    "Row",
    "Table",
    "TableOptions",
    "keyed_table",
    "preview_table",
    "read_table",
    "table_of",
]

SAMPLE_ROWS = 200
_SKIPS_SHOWN = 10

Checked = TypeVar("Checked")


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
    """What was skipped or assumed, for the user to see. Reading the rows may add to them."""
    row_count: int | None = None
    """An estimate, for progress bars."""
    arrow_types: dict[str, Any] = field(default_factory=dict)
    unit: str = "line"
    keep_going: bool = False
    has_header: bool = False
    passed_over: list[int] = field(default_factory=list)
    """The other columns that could have served."""
    dialect: Dialect = field(default_factory=Dialect)
    sheet: "Sheet | None" = None
    _skipped: int = 0
    _last_skipped: int = 0
    _count_note: int = 0

    def __iter__(self) -> Iterator[Row]:
        return self.rows

    def place(self, line: int) -> str:
        """Return "pairs.csv, line 7", to begin a message."""
        return f"{self.name}, {self.unit} {line}"

    def skip(self, line: int, why: object) -> None:
        """Note that a row, or a part of it, is passed over. Past a few, only count them."""
        if line == self._last_skipped:
            return
        self._skipped, self._last_skipped = self._skipped + 1, line
        if self._skipped <= _SKIPS_SHOWN:
            self.notes.append(f"{self.place(line)}: {why}; skipped")
            return
        if self._skipped == _SKIPS_SHOWN + 1:
            self._count_note = len(self.notes)
            self.notes.append("")
        self.notes[self._count_note] = f"{self.name}: {self._skipped:,} rows skipped in all"

    def reject(self, line: int, error: InputError) -> None:
        """Raise `error` with its place or, with the option `keep_going`, skip the row."""
        if not self.keep_going:
            raise type(error)(
                f"{self.place(line)}: {error}. --keep-going skips such rows"
            ) from None
        self.skip(line, error)

    def checked(self, check: Callable[..., Checked]) -> Iterator[tuple[Row, Checked | None]]:
        """Yield each row with `check(*row.values)`, or with None if that fails and is skipped."""
        for row in self.rows:
            try:
                found = check(*row.values)
            except InputError as error:
                self.reject(row.line, error)
                found = None
            yield row, found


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
    named = [index for index, name in enumerate(header[margin:]) if cell_text(name)]
    headed = {*(named or range(width)), *table.positions.values()}
    for line, cells in rows:
        if cells == header and width > 1:  # Files joined with `cat` repeat it.
            continue
        fits = True
        if margin or len(cells) != width:
            outside = any(map(cell_text, cells[:margin] + cells[margin + width :]))
            if outside and table.sheet:
                table.skip(line, "a cell is outside the table")
            elif outside:
                advice = "put quotes around text that holds the delimiter, or give --delimiter"
                problem = f"more cells than the table's {width} columns; {advice}"
                table.reject(line, InputError(problem))
                # The row is kept for the output, with its surplus in the last cell.
                surplus = cells[margin + width - 1 :] + cells[:margin]
                last = table.dialect.delimiter.join(map(cell_text, surplus))
                cells, fits = [*cells[: margin + width - 1], last], False
            cells = cells[margin : margin + width]
            cells += [""] * (width - len(cells))
        if table.sheet:
            if not any(cell_text(cells[index]) for index in headed):  # A note beside the table.
                table.skip(line, "a cell is outside the table")
                continue
            table.sheet.row_numbers.append(line)
        picked = [cells[index] if fits and index is not None else "" for index in positions]
        try:
            values = tuple(map(str.strip, picked))
        except TypeError:
            if any(isinstance(cell, list | dict | bytes) for cell in picked):
                table.reject(line, InputError("expected text, not nested data"))
                picked = [""] * len(picked)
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
    table.keep_going = options.keep_going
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
            by_name = not all(column.isdecimal() for column in options.columns if column)
            if not (options.header or by_name or names_every_role(names, roles)):
                table.notes.append(f"{table.place(texts[0][0])}: read as the header")
            if table.sheet:  # No delimiter can go astray there, so a column may lack a header.
                table.sheet.header_row = texts[0][0]
                names += [""] * (max(len(cells) for _, cells in texts) - len(names))
            width = max(extent(cells[: len(names)]) for _, cells in texts) - margin
            names = names[margin : margin + width]
            sample, texts = sample[1:], texts[1:]
        else:
            if options.header is None and not plain:
                table.notes.append(
                    f"{table.place(texts[0][0])}: read as data; if not, give --header"
                )
            even = table.sheet or len({len(cells) for _, cells in texts}) == 1
            width = (max(extent(c) for _, c in texts) if even else usual_extent(texts)) - margin
    columns = [
        [cells[index] if index < len(cells) else "" for _, cells in texts]
        for index in range(margin, margin + width)
    ]
    if table.sheet:
        table.sheet.margin = margin
    choice = ColumnChoice(roles, names, columns, options.columns, table.name)
    table.positions, table.passed_over = choice.positions, choice.passed_over()
    table.has_header = bool(names)
    table.notes += choice.notes()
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


def table_of(source: InputFile, roles: Sequence[Role], options: TableOptions) -> Table:
    table = Table(source.name, [], {}, iter(()), source.notes)
    keys = None
    if source.kind == "xml":
        raise source.not_a_table("XML")
    if source.kind == "parquet":
        table.arrow_types, table.row_count, rows = read_parquet(source)
        keys, table.unit = list(table.arrow_types), "row"
    elif source.kind == "xlsx":
        from lkb.io.tables.xlsx import open_sheet

        table.sheet = sheet = open_sheet(source, roles, options.sheet)
        rows, table.unit = sheet.book.rows(sheet.title), "row"
    elif source.kind == "json":
        keys, rows = read_json(source)
    else:
        table.dialect, rows = read_delimited(source, roles, options.delimiter)
    if source.kind in ("text", "json"):
        table.row_count = source.estimated_count("\n")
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


class Preview(NamedTuple):
    """The top of a file, and what a person must still choose to have it read."""

    sheets: list[str]
    sheet: str | None
    header: bool
    columns: list[str]
    rows: list[list[str]]
    chosen: dict[str, int]
    """Each role's column, from 1, as `TableOptions.columns` takes it. Empty if they are asked."""
    ask: list[str]
    """Of sheet, header and columns. The preview assumes the first sheet, and a header."""
    notes: list[str]


def preview_table(
    path: StrPath,
    roles: Sequence[Role],
    options: TableOptions | None = None,
    rows: int = 8,
    read: Callable[[InputFile, Sequence[Role], TableOptions], Table] = table_of,
) -> Preview:
    """Show how a file would be read. Where reading would ask for a choice, this lists it."""
    options, ask = (options or TableOptions())._replace(keep_going=True), list[str]()
    while True:
        with open_source(path, options.encoding) as source:
            try:
                table = read(source, roles, options)
            except TableError as error:
                choice = "columns" if error.reason == "missing-column" else error.reason
                if choice in ask or not error.choices:
                    raise
                ask.append(choice)
                assumed: dict[str, Any] = {
                    "sheet": error.choices[0],
                    "header": True,
                    "columns": tuple("1" for role in roles if role.required),
                }
                options = options._replace(**{choice: assumed[choice]})
                continue
            shown = [list(map(cell_text, row.cells)) for row in islice(table.rows, rows)]
        numbers = [str(at + 1) for at in range(len(table.columns))]
        return Preview(
            table.sheet.book.visible if table.sheet else [],
            table.sheet.title if table.sheet else None,
            table.has_header,
            table.columns if table.has_header else numbers,
            shown,
            {} if "columns" in ask else {role: at + 1 for role, at in table.positions.items()},
            ask,
            table.notes,
        )
