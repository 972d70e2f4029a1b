"""Reading xlsx and Parquet."""

import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lkb.errors import InputError, LimitError, LkbError
from lkb.tables.roles import Role, names_every_role
from lkb.tables.source import RawRow, Source

MAX_UNPACKED = 1 << 30


@contextmanager
def _damage_reported(source: Source, kind: str) -> Iterator[None]:
    try:
        yield
    except LkbError:
        raise
    except Exception as error:  # On a damaged file, these libraries raise errors of every type.
        raise InputError(f"{source.name} is damaged, or is not {kind}: {error}") from None


def _sheet_rows(source: Source, sheet: Any) -> Iterator[RawRow]:
    with _damage_reported(source, "an xlsx workbook"):
        sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, list(cells)


def _choose_sheet(source: Source, sheets: list[Any], roles: Sequence[Role]) -> Any:
    tops = {
        sheet: [cells for _, cells in islice(_sheet_rows(source, sheet), 30) if any(cells)]
        for sheet in sheets
        if sheet.sheet_state == "visible"
    }
    filled = [sheet for sheet, rows in tops.items() if rows]
    named = [sheet for sheet in filled if any(names_every_role(row, roles) for row in tops[sheet])]
    candidates = named or filled or sheets[:1]
    if len(candidates) > 1:
        titles = ", ".join(sheet.title for sheet in candidates)
        raise InputError(f"{source.name} has several sheets ({titles}); choose one with --sheet")
    return candidates[0]


def read_xlsx(source: Source, roles: Sequence[Role], title: str | None) -> Iterator[RawRow]:
    import openpyxl

    file = source.seekable_bytes(MAX_UNPACKED)
    with _damage_reported(source, "an xlsx workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
        if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED:
            raise LimitError(f"{source.name} unpacks to over 1 GiB; save it as CSV or Parquet")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        if title is not None and title not in book.sheetnames:
            titles = ", ".join(book.sheetnames)
            raise InputError(f"{source.name} has no sheet {title!r}; it has: {titles}")
        sheet = book[title] if title else _choose_sheet(source, book.worksheets, roles)
    return _sheet_rows(source, sheet)


def read_parquet(source: Source) -> tuple[dict[str, Any], int, Iterator[RawRow]]:
    """Return each column's Arrow type, the number of rows, and the rows."""
    import pyarrow.parquet

    with _damage_reported(source, "Parquet"):
        file = pyarrow.parquet.ParquetFile(
            source.seekable_bytes(MAX_UNPACKED), buffer_size=1 << 20, pre_buffer=False
        )
        # pandas stores the row numbers of a filtered frame under this name.
        types = {f.name: f.type for f in file.schema_arrow if f.name != "__index_level_0__"}

    def rows() -> Iterator[list[Any]]:
        with _damage_reported(source, "Parquet"):
            for batch in file.iter_batches(4096, use_threads=False):
                columns = [batch.column(name).to_pylist() for name in types]
                yield from map(list, zip(*columns, strict=True))

    return types, file.metadata.num_rows, enumerate(rows(), 1)
