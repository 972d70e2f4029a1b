"""Saving rows as a file, whole or not at all."""

import datetime
import gzip
import io
import re
import tempfile
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from lkb.errors import InputError, LimitError
from lkb.extras import import_extra
from lkb.io.files import library_writing, naming, replacing_file
from lkb.io.tables.read import Table
from lkb.io.tables.source import XLSX_ROWS
from lkb.io.tables.write import Dialect, Rows, flat_cell, write_rows
from lkb.paths import StrPath

FILE_FORMATS = ("csv", "tsv", "json", "jsonl", "xlsx", "parquet")
XLSX_CHARACTERS = 32_767
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PARQUET_GROUP = 20_000


def named_format(path: StrPath) -> str:
    """Return the format that a file's name asks for: csv for out.CSV or out.csv.gz."""
    ending = Path(Path(path).name.lower().removesuffix(".gz")).suffix.lstrip(".")
    return "jsonl" if ending == "ndjson" else ending


def open_text_output(draft: Path, final: StrPath) -> TextIO:
    """Open `draft` for UTF-8 text, through gzip if the final name ends in .gz."""
    if Path(final).suffix.lower() == ".gz":
        return gzip.open(draft, "wt", compresslevel=4, encoding="utf-8", newline="")
    return draft.open("w", encoding="utf-8", newline="")


def _write_xlsx(rows: Rows, columns: Sequence[str], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def stored(value: Any, number: int) -> Any:
        value = flat_cell(value)
        # A spreadsheet keeps 15 digits of a number, and no time zone.
        exact = not isinstance(value, int) or abs(value) < 10**15
        native = isinstance(value, int | float | Decimal | datetime.date | datetime.time | None)
        if native and exact and getattr(value, "tzinfo", None) is None:
            return value
        text = str(value)
        if len(text) > XLSX_CHARACTERS or NOT_IN_XML.search(text):
            raise InputError(
                f"row {number}: xlsx cannot hold control characters, or over "
                f"{XLSX_CHARACTERS:,} characters in a cell; save as CSV or Parquet"
            )
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # Else text that begins with = is stored as a formula.
        return cell

    with naming(scratch := tempfile.gettempdir()):  # openpyxl keeps the rows there.
        try:
            for number, row in enumerate(chain([columns], rows), 1):
                if number > XLSX_ROWS:
                    raise LimitError(f"xlsx holds {XLSX_ROWS:,} rows; save as CSV or Parquet")
                cells = [stored(value, number) for value in row]
                with library_writing(scratch):
                    sheet.append(cells)
        finally:
            with library_writing(scratch):
                sheet.close()
    # Through memory: a zip file that meets a full disk prints a traceback when it is collected.
    book.save(packed := io.BytesIO())
    path.write_bytes(packed.getbuffer())


def _write_parquet(
    rows: Rows, columns: Sequence[str], path: Path, types: Mapping[str, Any]
) -> None:
    pa, parquet = (import_extra(name, "interop") for name in ("pyarrow", "pyarrow.parquet"))
    misfit = (pa.ArrowException, OverflowError)

    def inferred(cells: Sequence[Any]) -> Any:
        try:
            kind = pa.array(cells).type
        except misfit:
            return pa.string()
        # Objects may gain keys further down, which a struct would drop; they go as JSON text.
        return pa.string() if pa.types.is_null(kind) or "struct" in str(kind) else kind

    def array(cells: Sequence[Any], column: Any) -> Any:
        if pa.types.is_string(column.type):
            cells = [cell if cell is None else str(flat_cell(cell)) for cell in cells]
        try:
            if pa.types.is_integer(column.type):
                return pa.array(cells).cast(column.type)  # Unlike conversion, it never rounds.
            return pa.array(cells, column.type)
        except misfit as error:
            raise InputError(
                f"the column {column.name!r} mixes types, which Parquet cannot hold ({error}); "
                "save as JSON Lines or CSV"
            ) from None

    remaining = iter(rows)
    group = list(zip(*islice(remaining, _PARQUET_GROUP), strict=True))
    schema = pa.schema(
        (name, types[name] if name in types else inferred(group[index] if group else ()))
        for index, name in enumerate(columns)
    )
    with parquet.ParquetWriter(path, schema) as writer:
        while group:
            writer.write_table(pa.table(list(map(array, group, schema)), schema=schema))
            group = list(zip(*islice(remaining, _PARQUET_GROUP), strict=True))


def save_table(
    rows: Rows,
    columns: Sequence[str],
    path: StrPath,
    output_format: str | None = None,
    arrow_types: Mapping[str, Any] | None = None,
    *,
    like: Table | None = None,
    raw: bool = False,
) -> None:
    """Stream `rows` to `path`, in `output_format` or else the format that its name ends in.

    `like` is the table that the rows came from. A CSV file keeps its dialect, unless it is `raw`:
    for programs, with no apostrophe before a formula. If `columns` has new ones after the table's,
    `rows` must be the table's in order, and a workbook is saved whole with those columns added.
    """
    output_format = output_format or named_format(path)
    if output_format not in FILE_FORMATS:
        raise InputError(f"cannot tell the format of {path}; end it in .{', .'.join(FILE_FORMATS)}")
    with replacing_file(path) as draft:
        if output_format == "parquet":
            _write_parquet(rows, columns, draft, arrow_types or {})
        elif output_format != "xlsx":
            dialect = like.dialect if like and not raw else Dialect(raw=raw)
            with open_text_output(draft, path) as stream:
                write_rows(rows, columns, output_format, stream, dialect)
        elif like and like.sheet and like.sheet.book.is_plain and len(columns) > len(like.columns):
            from lkb.io.tables.xlsx_columns import add_columns

            add_columns(like.sheet, like.columns, columns, rows, draft)
        else:
            _write_xlsx(rows, columns, draft)
