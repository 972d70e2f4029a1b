"""ASSIN's XML: <pair id= similarity= entailment=><t>…</t><h>…</h></pair>."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TextIO
from xml.parsers import expat

from lkb.errors import InputError, LimitError
from lkb.io.tables.read import SAMPLE_ROWS, Role, Table, TableOptions, keyed_table
from lkb.io.tables.save import NOT_IN_XML
from lkb.io.tables.source import MAX_LINE, InputFile

_MAX_DEPTH = 50
_USUAL_ORDER = ["id", "t", "h", "similarity", "entailment"]
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"})

Record = tuple[int, dict[str, str]]


class _PairParser:
    def __init__(self, name: str) -> None:
        self.found: list[Record] = []
        self._name = name
        self._pair: Record = (0, {})
        self._open: list[str] = []
        self._side: str | None = None
        self.parser = parser = expat.ParserCreate()
        # A default in the DOCTYPE would be copied to every pair.
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity

    def place(self) -> str:
        return f"{self._name}, line {self.parser.CurrentLineNumber}"

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > _MAX_DEPTH:
            raise LimitError(f"{self.place()}: elements are nested over {_MAX_DEPTH} deep")
        if tag == "pair":
            self._pair = (self.parser.CurrentLineNumber, {"t": "", "h": ""} | attributes)
        elif tag in ("t", "h") and self._open[-1:] == ["pair"]:
            self._side = tag
        self._open.append(tag)

    def _end(self, tag: str) -> None:
        self._open.pop()
        if tag == "pair":
            self.found.append(self._pair)
        elif tag == self._side:
            self._side = None

    def _text(self, text: str) -> None:
        if self._side:
            self._pair[1][self._side] += text

    def _refuse_entity(self, name: str, *_details: Any) -> None:
        raise InputError(f"{self.place()}: entities such as {name} can expand without bound")


def _records(source: InputFile) -> Iterator[Record]:
    pairs = _PairParser(source.name)
    since_a_pair = 0
    try:
        for text in source.blocks():
            # Nothing may come before the declaration, not even a blank line.
            pairs.parser.Parse(text.lstrip() if pairs.parser.CurrentByteIndex < 0 else text, False)
            since_a_pair = 0 if pairs.found else since_a_pair + len(text)
            if since_a_pair > MAX_LINE:
                raise LimitError(f"{pairs.place()}: no pair ends within {MAX_LINE:,} characters")
            yield from pairs.found
            pairs.found.clear()
        pairs.parser.Parse("", True)
    except expat.ExpatError as error:
        fault = expat.ErrorString(error.code)
        raise InputError(f"{source.name}, line {error.lineno}: bad XML: {fault}") from None
    yield from pairs.found


def read_assin(source: InputFile, roles: Sequence[Role], options: TableOptions) -> Table:
    records = _records(source)
    sample = list(islice(records, SAMPLE_ROWS))
    if not sample and "<entailment-corpus" not in source.head:
        raise source.not_a_table("XML with none of ASSIN's <pair> elements")
    present = dict.fromkeys(chain(("t", "h"), (key for _, pair in sample for key in pair)))
    keys = [key for key in _USUAL_ORDER if key in present]
    keys += [key for key in present if key not in keys]
    rows = ((line, list(map(pair.get, keys))) for line, pair in chain(sample, records))
    table = keyed_table(source.name, keys, rows, roles, options)
    table.notes += source.notes
    table.row_count = source.estimated_count("<pair")
    return table


def write_assin(pairs: Iterable[tuple[Any, str, str, Any, str | None]], stream: TextIO) -> None:
    """Write each (id, t, h, score, label) as ASSIN's evaluation script expects."""
    stream.write("<?xml version='1.0' encoding='utf-8'?>\n<entailment-corpus>\n")
    for pair_id, a, b, score, label in pairs:
        name, t, h = (str(value).translate(_ESCAPES) for value in (pair_id, a, b))
        if NOT_IN_XML.search(name + t + h):
            raise InputError(f"pair {pair_id}: XML cannot hold control characters; use JSON")
        entailment = f' entailment="{label.capitalize()}"' if label else ""
        similarity = "" if score is None else f' similarity="{score}"'
        stream.write(
            f'    <pair{entailment} id="{name}"{similarity}>\n'
            f"        <t>{t}</t>\n        <h>{h}</h>\n    </pair>\n"
        )
    stream.write("</entailment-corpus>\n")
