"""Lines of `word RELATION word`, with PAPEL's relation names. PT-LKB adds a tab and a count."""

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from lkb.relations import BY_NAME, PAPEL_NAMES
from lkb.sources.collector import MALFORMED, OTHER_RELATION, Collector, attestations
from lkb.sources.files import SourceFile, rows_of

_UNKNOWN = 255
_RESOURCES = 10
_COUNTS = {str(count): count for count in range(1, _RESOURCES + 1)}
_FIELD, _ROWS_IN_A_BLOCK = r"([^ \t\r\n]+)", 20_000


def _meanings() -> dict[str, tuple[int, int, int]]:
    meanings = {}
    for name, (relation, first_pos, second_pos, inverse_name) in PAPEL_NAMES.items():
        kind = BY_NAME[relation]
        meanings[name] = (kind.code, first_pos, second_pos)
        if inverse_name:
            meanings[inverse_name] = (kind.inverse, second_pos, first_pos)
    return meanings


_MEANINGS = _meanings()


def _add(found: list[tuple[str, ...]], collector: Collector) -> None:
    a, names, b, *counts = zip(*found, strict=True)
    numbers = {name: number for number, name in enumerate(_MEANINGS)}
    meanings = np.array([*_MEANINGS.values(), (_UNKNOWN, 0, 0)], np.uint8)
    relation, pos_a, pos_b = meanings[list(map(numbers.get, names, repeat(-1)))].T
    rows = attestations(collector.numbers(a), relation, collector.numbers(b), pos_a, pos_b)
    if counts:
        rows["count"] = list(map(_COUNTS.get, counts[0], repeat(0)))
    counted = rows["count"] > 0
    usable = counted & (relation != _UNKNOWN)
    collector.skip(MALFORMED, len(rows) - counted.sum())
    collector.skip(OTHER_RELATION, counted.sum() - usable.sum())
    collector.extend(rows[usable])


def add_triples(text: str, collector: Collector, counted: bool) -> None:
    fields = r"[ \t]+".join([_FIELD] * (3 + counted))
    pattern, lines = re.compile(rf"^[ \t]*{fields}[ \t\r]*$", re.M), rows_of(text)
    collector.count(len(lines))
    for start in range(0, len(lines), _ROWS_IN_A_BLOCK):
        block = lines[start : start + _ROWS_IN_A_BLOCK]
        if found := pattern.findall("\n".join(block)):
            _add(found, collector)
        collector.skip(MALFORMED, len(block) - len(found))


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    for file in files:
        add_triples(file.text(), collector, counted=True)
