"""Lines of `word RELATION word`, with PAPEL's relation names. PT-LKB adds a tab and a count."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from lkb.relations import BY_NAME, PAPEL_NAMES
from lkb.sources.collector import MALFORMED, OTHER_RELATION, Collector, attestations
from lkb.sources.files import SourceFile

_UNKNOWN = 255
_RESOURCES = 10
_COUNTS = {str(count): count for count in range(1, _RESOURCES + 1)}
_BLANKS = re.compile(rb"[ \t]+")


def _meanings() -> dict[str, tuple[int, int, int]]:
    meanings = {}
    for name, (relation, first_pos, second_pos, inverse_name) in PAPEL_NAMES.items():
        kind = BY_NAME[relation]
        meanings[name] = (kind.code, first_pos, second_pos)
        if inverse_name:
            meanings[inverse_name] = (kind.inverse, second_pos, first_pos)
    return meanings


_MEANINGS = _meanings()


def _parse(content: bytes, columns: Sequence[str]) -> tuple[Any, list[bytes]]:
    """Return the rows that have one value for each column, and the text of those that do not."""
    irregular: list[bytes] = []

    def set_aside(row: Any) -> str:
        irregular.append(row.text.encode())
        return "skip"

    table = csv.read_csv(
        pa.BufferReader(b"\n" + content.replace(b"\t", b" ")),
        # One block, so that each column has one dictionary and no line is too long for its block.
        csv.ReadOptions(column_names=columns, block_size=len(content) + 2, use_threads=False),
        csv.ParseOptions(delimiter=" ", quote_char=False, invalid_row_handler=set_aside),
        csv.ConvertOptions(
            column_types=dict.fromkeys(columns, pa.dictionary(pa.int32(), pa.string()))
        ),
    )
    return table, irregular


def _converted(column: Any, convert: Callable[[list[str]], Any]) -> np.ndarray:
    """Convert each distinct value of a column once."""
    values = column.combine_chunks()
    distinct = np.asarray(convert(values.dictionary.to_pylist()))
    # Arrow's own to_numpy would import pandas.
    indices: np.ndarray = np.from_dlpack(values.indices)
    converted: np.ndarray = distinct[indices]
    return converted


def _add(table: Any, collector: Collector) -> None:
    if not table.num_rows:
        return
    relation, pos_a, pos_b = _converted(
        table["relation"],
        lambda names: np.array([_MEANINGS.get(name, (_UNKNOWN, 0, 0)) for name in names], np.uint8),
    ).T
    a, b = _converted(table["a"], collector.numbers), _converted(table["b"], collector.numbers)
    rows = attestations(a, relation, b, pos_a, pos_b)
    if "count" in table.column_names:
        rows["count"] = _converted(table["count"], lambda ns: [_COUNTS.get(n, 0) for n in ns])
    counted = rows["count"] > 0
    usable = counted & (relation != _UNKNOWN)
    collector.count(len(rows))
    collector.skip(MALFORMED, len(rows) - counted.sum())
    collector.skip(OTHER_RELATION, counted.sum() - usable.sum())
    collector.extend(rows if usable.all() else rows[usable])


def add_triples(content: bytes, columns: Sequence[str], collector: Collector) -> None:
    """Add the rows of valid UTF-8 text."""
    table, irregular = _parse(content, columns)
    _add(table, collector)
    tidied = (_BLANKS.sub(b" ", line).strip() for line in irregular)
    table, malformed = _parse(b"\n".join(tidied), columns)
    _add(table, collector)
    collector.count(len(malformed))
    collector.skip(MALFORMED, len(malformed))


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    for file in files:
        content = file.content()
        file.decoded(content)  # Names the line of a bad byte, which Arrow does not.
        add_triples(content, ("a", "relation", "b", "count"), collector)
