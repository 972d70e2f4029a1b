"""Saving a user's workbook with new columns.

Only the sheet's XML is rewritten, and all else is copied. Loading and saving with openpyxl would
lose charts, pictures and the saved values of formulas.
"""

import io
import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any
from xml.sax import ContentHandler, SAXException
from xml.sax.saxutils import XMLGenerator
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from defusedxml import DefusedXmlException
from defusedxml.sax import parse
from openpyxl.utils import get_column_letter, range_boundaries

from lkb.errors import InputError, LimitError
from lkb.io.tables.source import MAX_COLUMNS
from lkb.io.tables.write import Rows, flat_cell
from lkb.io.tables.xlsx import Sheet, column_of

Cells = dict[int, Any]
"""New values by column, from 1."""


def _local(tag: str) -> str:
    return tag.rpartition(":")[2]


class _LastColumn(ContentHandler):
    """Finds the last column that holds anything. A cell with only a style holds nothing."""

    last = _column = 0

    def startElement(self, name: str, attrs: Any) -> None:
        tag = _local(name)
        if tag == "row":
            self._column = 0
        elif tag == "c":
            self._column = column_of(attrs.get("r"), self._column)
        elif tag in ("v", "f", "is"):
            self.last = max(self.last, self._column)


class _Copy(XMLGenerator):
    """Copies XML with its prefixes as they are, widening the ranges that cover the table."""

    def __init__(self, out: io.TextIOBase, new: range, header_row: int | None) -> None:
        super().__init__(out, "utf-8", short_empty_elements=True)
        self._new, self._header_row = new, header_row

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        XMLGenerator.startElement(self, name, attributes)  # type: ignore[arg-type]

    def end(self, name: str) -> None:
        XMLGenerator.endElement(self, name)

    def widened(self, attributes: dict[str, str], always: bool = False) -> dict[str, str]:
        """Sorting by a filter that left the new columns out would part them from their rows."""
        left, top, right, bottom = range_boundaries(attributes.get("ref") or "A1")
        adjoins = top == self._header_row and right == self._new.start - 1
        if not (left and top and (always or adjoins)):
            return attributes
        first, last = map(get_column_letter, (left, max(right, self._new[-1])))
        return attributes | {"ref": f"{first}{top}:{last}{bottom}"}


class _SheetCopy(_Copy):
    def __init__(
        self,
        out: io.TextIOBase,
        new: range,
        header_row: int | None,
        rows: Iterator[tuple[int, Cells]],
    ) -> None:
        super().__init__(out, new, header_row)
        self._rows, self._next = rows, next(rows, (0, {}))
        self._row = self._column = self._skipped_depth = 0
        self._waiting: Cells = {}
        self._style: dict[str, str] = {}

    def _write_cell(self, prefix: str, column: int, value: Any) -> None:
        if (value := flat_cell(value)) is None:
            return
        attributes = {"r": f"{get_column_letter(column)}{self._row}"} | self._style
        if isinstance(value, bool):
            attributes["t"], inside, value = "b", ["v"], int(value)
        elif isinstance(value, int | float):
            inside = ["v"]
        else:  # Stored as text, so that it cannot run as a formula.
            attributes["t"], inside = "inlineStr", ["is", "t"]
        for tag in ("c", *inside):
            self.start(prefix + tag, attributes if tag == "c" else {})
        self.characters(str(value))
        for tag in (*reversed(inside), "c"):
            self.end(prefix + tag)

    def _write_waiting(self, prefix: str, last: int) -> None:
        for column in sorted(column for column in self._waiting if column <= last):
            self._write_cell(prefix, column, self._waiting.pop(column))

    def startElement(self, name: str, attrs: Any) -> None:
        tag, attributes = _local(name), dict(attrs.items())
        if self._skipped_depth:
            self._skipped_depth += 1
            return
        if tag == "c":
            self._column = column_of(attributes.get("r"), self._column)
            if self._row == self._header_row and self._column < self._new.start:
                self._style = {"s": attributes["s"]} if "s" in attributes else self._style
            replaced = self._column in self._waiting
            self._write_waiting(name.removesuffix(tag), self._column)
            if replaced:
                self._skipped_depth = 1
                return
        elif tag == "row":
            self._row, self._column, self._style = int(attributes.get("r", self._row + 1)), 0, {}
            attributes.pop("spans", None)
            if self._next[0] == self._row:
                self._waiting, self._next = self._next[1], next(self._rows, (0, {}))
        elif tag in ("dimension", "autoFilter"):
            attributes = self.widened(attributes, always=tag == "dimension")
        self.start(name, attributes)

    def characters(self, content: str) -> None:
        if not self._skipped_depth:
            super().characters(content)

    def endElement(self, name: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= 1
            return
        if _local(name) == "row":
            self._write_waiting(name.removesuffix("row"), MAX_COLUMNS)
        self.end(name)


class _TableCopy(_Copy):
    """For a range formatted as a table, whose list of columns must agree with its header."""

    def __init__(
        self, out: io.TextIOBase, new: range, header_row: int | None, header: Cells
    ) -> None:
        super().__init__(out, new, header_row)
        self._header, self._added = dict(header), 0
        self._column = self._last_id = 0

    def startElement(self, name: str, attrs: Any) -> None:
        tag, attributes = _local(name), dict(attrs.items())
        if tag == "table":
            left, top, _, _ = range_boundaries(attributes["ref"])
            self._column, attributes = left - 1, self.widened(attributes)
            self._added = len(self._new) * (attributes["ref"] != attrs["ref"])
            self._header = self._header if top == self._header_row else {}
        elif tag == "autoFilter":
            attributes = self.widened(attributes)
        elif tag == "tableColumns" and "count" in attributes:
            attributes["count"] = str(int(attributes["count"]) + self._added)
        elif tag == "tableColumn":
            self._column, self._last_id = self._column + 1, max(self._last_id, int(attrs["id"]))
            attributes["name"] = self._header.get(self._column, attributes["name"])
        self.start(name, attributes)

    def endElement(self, name: str) -> None:
        if _local(name) == "tableColumns":
            for number, column in enumerate(self._new[: self._added], self._last_id + 1):
                self.start(name[:-1], {"id": str(number), "name": self._header[column]})
                self.end(name[:-1])
        self.end(name)


def add_columns(
    sheet: Sheet, old_names: Sequence[str], names: Sequence[str], rows: Rows, path: Path
) -> None:
    """Write the workbook with the cells that `rows` has past `old_names`, right of all else."""
    archive, part, width = sheet.book.archive, sheet.book.parts[sheet.title], len(old_names)

    def read(name: str, handler: ContentHandler) -> None:
        try:
            with archive.open(name) as content:
                parse(content, handler, forbid_dtd=True)
        except (SAXException, DefusedXmlException) as error:
            raise InputError(f"{sheet.book.source.name} is damaged: {error}") from None

    read(part, used := _LastColumn())
    new = range(used.last + 1, used.last + 1 + len(names) - width)
    if new[-1] > MAX_COLUMNS:
        raise LimitError(f"the sheet {sheet.title!r} has no room for more columns; save as CSV")
    header = {
        sheet.margin + at + 1: name
        for at, name in enumerate(names[:width])
        if name != old_names[at]
    } | dict(zip(new, names[width:], strict=True))
    # Rows are numbered as they are read, which may be while this is writing.
    body = (
        (sheet.row_numbers[n], dict(zip(new, row[width:], strict=True)))
        for n, row in enumerate(rows)
    )
    cells = chain([(sheet.header_row, dict(header))] if sheet.header_row else [], body)
    tables = archive.links(part, "table").values()
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as saved:
        for member in archive.infolist():
            name = member.filename
            with saved.open(name, "w", force_zip64=member.file_size > ZIP64_LIMIT // 4) as out:
                if name != part and name not in tables:
                    with sheet.book.source.damage_reported("xlsx"), archive.open(name) as content:
                        shutil.copyfileobj(content, out)
                    continue
                with io.TextIOWrapper(out, "utf-8", newline="") as text:
                    if name == part:
                        read(name, _SheetCopy(text, new, sheet.header_row, cells))
                    else:
                        read(name, _TableCopy(text, new, sheet.header_row, header))
    path.write_bytes(packed.getbuffer())
