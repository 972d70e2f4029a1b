"""Reading an xlsx workbook in flat memory.

openpyxl's reader keeps every text of a workbook, and python-calamine a cell for each place up to
the furthest one, so the rows are streamed here. openpyxl gives the dates and the escapes.
"""

import io
import posixpath
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import IO, Any
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import ARC_CONTENT_TYPES, REL_NS, SHEET_MAIN_NS, XLSX

from lkb.errors import LimitError, TableError
from lkb.io.files import naming
from lkb.io.tables.roles import Role, cell_text, is_number, is_prose, names_every_role
from lkb.io.tables.source import MAX_LINE, XLSX_ROWS, InputFile, RawRow, without_half_pairs

_KIND = "an xlsx workbook"
_BLOCK_BYTES = 1 << 16
_LONGEST_FORMAT = 255
_ROWS_TO_CHOOSE_BY = 30
_ROWS, _RUN, _TEXT, _VALUE, _INLINE, _FORMULA, _FORMATS, _STYLES, _SHEET, _SETTINGS = (
    f"{{{SHEET_MAIN_NS}}}{tag}"
    for tag in ("sheetData", "r", "t", "v", "is", "f", "numFmts", "cellXfs", "sheet", "workbookPr")
)


def column_of(reference: str | None, previous: int) -> int:
    """Return 3 for C7. A cell that gives no reference follows the previous one."""
    return column_index_from_string(reference.rstrip("0123456789")) if reference else previous + 1


class _Tree(TreeBuilder):
    def doctype(self, *_details: Any) -> None:
        raise ValueError("it has a DOCTYPE, whose entities could expand without bound")


class Archive(ZipFile):
    def whole(self, name: str) -> Element:
        """Return the root of a small part."""
        with self.open(name) as file:
            if len(content := file.read(MAX_LINE)) == MAX_LINE:
                raise ValueError(f"its {name} is over {MAX_LINE:,} bytes")
        parser = XMLParser(target=_Tree())
        parser.feed(content)
        root: Element = parser.close()
        return root

    def links(self, part: str, kind: str) -> dict[str, str]:
        """Return the parts of one kind that `part` refers to, by their ids."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.namelist():
            return {}
        return {
            link.attrib["Id"]: posixpath.normpath(
                posixpath.join(folder, link.attrib["Target"])
            ).lstrip("/")
            for link in self.whole(listing)
            if link.attrib["Type"].endswith(f"/{kind}")
        }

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


def _time_styles(items: Iterable[tuple[str, Element]]) -> tuple[set[int], set[int]]:
    """Return the styles that show a number as a date, and those that show it as a duration."""
    codes, styles = dict(BUILTIN_FORMATS), []
    for tag, item in items:
        if tag == _FORMATS:
            codes[int(item.get("numFmtId", 0))] = item.get("formatCode", "")[:_LONGEST_FORMAT]
        elif tag == _STYLES:
            styles.append(codes.get(int(item.get("numFmtId", 0))))
    return (
        {style for style, code in enumerate(styles) if is_date_format(code)},
        {style for style, code in enumerate(styles) if is_timedelta_format(code)},
    )


def _text_of(item: Element) -> str:
    """A text with mixed fonts comes in runs."""
    return "".join([part.findtext(_TEXT, "") for part in (item, *item.findall(_RUN))])


class _SharedTexts:
    """The texts that cells refer to by number, kept in a temporary file."""

    def __init__(self, items: Iterable[tuple[str, Element]], file: IO[bytes]) -> None:
        self._file, self._starts = file, array("Q", [0])
        for _, item in items:
            self._starts.append(self._starts[-1] + file.write(_text_of(item).encode()))

    def __getitem__(self, number: int) -> str:
        self._file.seek(start := self._starts[number])
        return self._file.read(self._starts[number + 1] - start).decode()


class Workbook:
    def __init__(self, source: InputFile) -> None:
        self.source = source
        # Held in memory, still packed, so that it can be saved with new columns after it is closed.
        self.archive = archive = Archive(io.BytesIO(source.seekable_bytes().read()))
        source.check_unpacked(sum(member.file_size for member in archive.infolist()))
        # zipfile unpacks other methods with no bound on one read, and spreadsheets use none.
        if any(member.compress_type > ZIP_DEFLATED for member in archive.infolist()):
            raise ValueError("it is compressed by a method other than deflate")
        main = next(iter(archive.links("", "officeDocument").values()), "")
        if "workbook" not in main or not main.endswith(".xml"):
            raise source.not_a_table("a document or a zip file, not an xlsx workbook")
        types = {
            item.get("PartName") or item.get("Extension"): item.get("ContentType")
            for item in archive.whole(ARC_CONTENT_TYPES)
        }
        self.is_plain = types.get(f"/{main}", types.get("xml")) == XLSX
        """False for a template or one with macros, which Excel refuses under the name .xlsx."""
        layout, parts = archive.whole(main), archive.links(main, "worksheet")
        sheets = [s for s in layout.iter(_SHEET) if s.get(f"{{{REL_NS}}}id") in parts]
        self.parts = {s.attrib["name"]: parts[s.attrib[f"{{{REL_NS}}}id"]] for s in sheets}
        self.visible = [s.attrib["name"] for s in sheets if s.get("state", "visible") == "visible"]
        from_1904 = any(s.get("date1904") in ("1", "true") for s in layout.iter(_SETTINGS))
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        styles = archive.links(main, "styles").values()
        self._dates, self._durations = _time_styles(i for s in styles for i in archive.items(s))
        texts = archive.links(main, "sharedStrings").values()
        items = (item for part in texts for item in archive.items(part, within_lists=False))
        with naming(tempfile.gettempdir()):
            self._texts = _SharedTexts(items, source.temporary_file())

    def _number(self, stored: str, style: int) -> Any:
        number = int(stored) if stored.lstrip("-").isdecimal() else float(stored)
        if style not in self._dates:
            return number
        try:
            return from_excel(number, self._epoch, timedelta=style in self._durations)
        except (OverflowError, ValueError):
            return number

    def _value(self, cell: Element) -> Any:
        kind, stored = cell.get("t", "n"), cell.findtext(_VALUE)
        if kind == "inlineStr":
            stored = None if (inline := cell.find(_INLINE)) is None else _text_of(inline)
        if not stored:
            # Never calculated: pandas stores any text that begins with = so.
            return "=" + formula if kind == "n" and (formula := cell.findtext(_FORMULA)) else None
        if kind == "n":
            return self._number(stored, int(cell.get("s") or 0))
        if kind == "b":
            return stored in ("1", "true")
        if kind == "d":
            return from_ISO8601(stored)
        text = self._texts[int(stored)] if kind == "s" else stored
        # Excel stores a carriage return as _x000D_.
        return without_half_pairs(unescape(text)).replace("\r\n", "\n") if "_x" in text else text

    def rows(self, title: str) -> Iterator[RawRow]:
        """Yield each row that has a value, up to its last."""
        rows = (item for tag, item in self.archive.items(self.parts[title]) if tag == _ROWS)
        number = 0
        with self.source.damage_reported(_KIND):
            for row in rows:
                if (number := int(row.get("r", number + 1))) > XLSX_ROWS:
                    raise LimitError(f"{self.source.name} has over {XLSX_ROWS:,} rows")
                values: list[Any] = []
                column = 0
                for cell in row:
                    column = column_of(cell.get("r"), column)
                    if (value := self._value(cell)) is not None:
                        values += [None] * (column - len(values))
                        values[column - 1] = value
                if values:
                    yield number, values


@dataclass
class Sheet:
    """Where a table lies in its workbook. The reader fills this in as it goes."""

    book: Workbook
    title: str
    margin: int = 0
    header_row: int | None = None
    row_numbers: "array[int]" = field(default_factory=lambda: array("I"))


def _has_texts(rows: list[list[Any]], roles: Sequence[Role]) -> bool:
    """Whether a sheet with no known header could be the table, rather than a few notes."""
    columns = [list(map(cell_text, cells)) for cells in zip_longest(*rows)]
    if any(role.sentences for role in roles):
        columns = [cells for cells in columns if is_prose(cells[1:])]
    texts = [cells for cells in columns if sum(bool(c) and not is_number(c) for c in cells) > 1]
    return len(texts) >= sum(role.required for role in roles)


def _choose_sheet(book: Workbook, roles: Sequence[Role]) -> str:
    name = book.source.name
    tops = {
        t: [cells for _, cells in islice(book.rows(t), _ROWS_TO_CHOOSE_BY)] for t in book.visible
    }
    filled = [title for title, rows in tops.items() if rows]
    named = [title for title in filled if any(names_every_role(row, roles) for row in tops[title])]
    # Beside a table with a known header, a shorter run of lone cells is a note on it.
    longest = max((len(tops[title]) - 1 for title in named), default=0)
    notes = [t for t in filled if len(tops[t]) < longest and max(map(len, tops[t])) == 1]
    tables = [t for t in filled if t in named or (t not in notes and _has_texts(tops[t], roles))]
    if len(candidates := tables or filled or list(book.parts)[:1]) > 1:
        message = f"{name} has several sheets ({', '.join(candidates)}); choose one with --sheet"
        raise TableError(message, "sheet", candidates)
    if not candidates:
        raise book.source.not_a_table("a workbook with no sheet that can be read")
    if len(filled) > 1:
        book.source.notes.append(
            f"{name}: read the sheet {candidates[0]!r}; --sheet chooses another"
        )
    return candidates[0]


def open_sheet(source: InputFile, roles: Sequence[Role], title: str | None) -> Sheet:
    with source.damage_reported(_KIND):
        book = Workbook(source)
    if title is not None and title not in book.parts:
        message = f"{source.name} has no sheet {title!r}; it has: {', '.join(book.parts)}"
        raise TableError(message, "sheet", book.visible)
    return Sheet(book, title or _choose_sheet(book, roles))
