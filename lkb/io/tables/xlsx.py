"""Reading an xlsx workbook in flat memory.

openpyxl reads the workbook's layout and each cell. Its own loop over a sheet is not used, as that
keeps every text of the workbook and a part of every row.
"""

import tempfile
import warnings
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS, SHEET_MAIN_NS

from lkb.errors import InputError, LimitError
from lkb.io.files import naming
from lkb.io.tables.roles import Role, names_every_role
from lkb.io.tables.save import XLSX_ROWS
from lkb.io.tables.source import MAX_LINE, RawRow, Source, without_half_pairs

_KIND = "an xlsx workbook"
_BLOCK_BYTES = 1 << 16
_LONGEST_FORMAT = 255
_ROWS, _RUN, _TEXT, _FORMULA, _FORMATS, _STYLES = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("sheetData", "r", "t", "f", "numFmts", "cellXfs")
)


class _Tree(TreeBuilder):
    def doctype(self, *_details: Any) -> None:
        raise ValueError("it has a DOCTYPE, whose entities could expand without bound")


class _Archive(ZipFile):
    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """openpyxl reads the list of sheets whole, with this."""
        with self.open(name) as file:
            if len(content := file.read(MAX_LINE)) == MAX_LINE:
                raise ValueError(f"its {name} is over {MAX_LINE:,} bytes")
        return content

    def items(self, name: str, within_lists: bool = True) -> Iterator[tuple[str, Element]]:
        """Yield the root's grandchildren, or else its children, each with its parent's tag."""
        tree = _Tree()
        holder, parser = tree.start("holder", {}), XMLParser(target=tree)
        waiting, ended = 0, False
        with self.open(name) as file:
            while not ended:
                parser.feed(block := file.read(_BLOCK_BYTES))
                if ended := not block:
                    parser.close()
                outer = holder[0] if within_lists and len(holder) else holder
                for parent in outer:
                    if whole := parent[: None if ended or parent is not outer[-1] else -1]:
                        del parent[: len(whole)]
                        waiting = 0
                        yield from ((parent.tag, item) for item in whole)
                del outer[:-1]
                if (waiting := waiting + len(block)) > MAX_LINE:
                    raise ValueError(f"it has a row or a text of over {MAX_LINE:,} bytes")


def _time_styles(archive: _Archive) -> tuple[set[int], set[int]]:
    """Return the styles that show a number as a date, and those that show it as a duration."""
    codes, styles = dict(BUILTIN_FORMATS), []
    for tag, item in archive.items(ARC_STYLE) if ARC_STYLE in archive.namelist() else ():
        if tag == _FORMATS:
            codes[int(item.get("numFmtId", 0))] = item.get("formatCode", "")[:_LONGEST_FORMAT]
        elif tag == _STYLES:
            styles.append(codes.get(int(item.get("numFmtId", 0))))
    return (
        {style for style, code in enumerate(styles) if is_date_format(code)},
        {style for style, code in enumerate(styles) if is_timedelta_format(code)},
    )


class _SharedTexts:
    """The texts that cells refer to by number, kept in a temporary file."""

    def __init__(self, items: Iterable[tuple[str, Element]], file: IO[bytes]) -> None:
        self._file, self._starts = file, array("Q", [0])
        for _, item in items:
            # A text with mixed fonts comes in runs.
            text = "".join([part.findtext(_TEXT, "") for part in (item, *item.findall(_RUN))])
            self._starts.append(self._starts[-1] + file.write(text.encode()))

    def __getitem__(self, number: int) -> str:
        self._file.seek(start := self._starts[number])
        return self._file.read(self._starts[number + 1] - start).decode()


class _Workbook:
    def __init__(self, source: Source) -> None:
        self._source = source
        reader = ExcelReader(file := source.seekable_bytes(), keep_links=False)
        self._archive = reader.archive = _Archive(file)
        source.check_unpacked(sum(member.file_size for member in self._archive.infolist()))
        # zipfile unpacks other methods with no bound on one read, and spreadsheets use none.
        if any(member.compress_type > ZIP_DEFLATED for member in self._archive.infolist()):
            raise ValueError("it is compressed by a method other than deflate")
        reader.read_manifest()
        reader.read_workbook()
        self._times = reader.wb.epoch, *_time_styles(self._archive)
        part = reader.package.find(SHARED_STRINGS)
        items = self._archive.items(part.PartName[1:], within_lists=False) if part else ()
        with naming(tempfile.gettempdir()):
            self._texts = _SharedTexts(items, source.temporary_file())
        found = [pair for pair in reader.parser.find_sheets() if "worksheet" in pair[1].Type]
        self.paths: dict[str, str] = {sheet.name: link.target for sheet, link in found}
        self.visible: list[str] = [sheet.name for sheet, _ in found if sheet.state == "visible"]

    def rows(self, title: str) -> Iterator[RawRow]:
        """Yield each row that has a value, up to its last."""
        parser = WorkSheetParser(None, self._texts, True, *self._times)
        rows = (item for tag, item in self._archive.items(self.paths[title]) if tag == _ROWS)
        with self._source.damage_reported(_KIND):
            for row in rows:
                number, cells = parser.parse_row(row)
                if number > XLSX_ROWS:
                    raise LimitError(f"{self._source.name} has over {XLSX_ROWS:,} rows")
                parser.row_dimensions.clear()
                values: list[Any] = []
                for cell, element in zip(cells, row, strict=True):
                    if (value := _value(cell, element)) is not None:
                        values += [None] * (cell["column"] - len(values))
                        values[cell["column"] - 1] = value
                if values:
                    yield number, values


def _value(cell: dict[str, Any], element: Element) -> Any:
    value = cell["value"]
    if isinstance(value, str):
        # Excel stores a carriage return as _x000D_.
        return without_half_pairs(unescape(value)).replace("\r\n", "\n") if "_x" in value else value
    if value is None and cell["data_type"] == "n" and (formula := element.findtext(_FORMULA)):
        return "=" + formula  # Never calculated: pandas stores any text that begins with = so.
    return value


def _choose_sheet(book: _Workbook, roles: Sequence[Role], name: str) -> str:
    tops = {title: [cells for _, cells in islice(book.rows(title), 30)] for title in book.visible}
    filled = [title for title, rows in tops.items() if rows]
    named = [title for title in filled if any(names_every_role(row, roles) for row in tops[title])]
    if len(candidates := named or filled or list(book.paths)[:1]) > 1:
        titles = ", ".join(candidates)
        raise InputError(f"{name} has several sheets ({titles}); choose one with --sheet")
    if not candidates:
        raise InputError(f"{name} has no sheet that can be read; save it as plain xlsx or CSV")
    return candidates[0]


def read_xlsx(source: Source, roles: Sequence[Role], title: str | None) -> Iterator[RawRow]:
    with source.damage_reported(_KIND), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
        book = _Workbook(source)
    if title is not None and title not in book.paths:
        raise InputError(f"{source.name} has no sheet {title!r}; it has: {', '.join(book.paths)}")
    return book.rows(title or _choose_sheet(book, roles, source.name))
