"""Wordnets aligned to WordNet 3.0: the Open Multilingual Wordnet's tab files, and PULO's.

Only their synsets are read here. lkb.sources.wordnet adds the relations between them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from lkb.pos import parse_pos
from lkb.sources.collector import MALFORMED, Collector
from lkb.sources.files import SourceFile, rows_of
from lkb.sources.parsed import Synset

Sense = tuple[str, str, float | None]
"""A synset's key, a word, and the source's confidence that the word belongs there."""

_KEY = re.compile(r"[0-9]{8}-[nvasr]")
_POS = {letter: parse_pos(letter) for letter in "nvar"}
# Some contributors put several words in one cell: "eternamente, perpetuamente", "Sinal/Sintoma".
_ALTERNATIVES = re.compile(r"[,;] (?=[a-zà-ú])|(?<=[a-zà-ú]{3}) ?/ ?(?=[^\W\d]{3})")


def synset_key(text: str) -> str | None:
    """Return `offset-pos`, with satellite adjectives as plain ones, or None if it is no key."""
    return text.replace("s", "a") if _KEY.fullmatch(text) else None


def add_senses(senses: Iterable[Sense], definitions: dict[str, str], collector: Collector) -> None:
    members: dict[str, list[int]] = {}
    weights: dict[str, list[float]] = {}
    for key, cell, weight in senses:
        for word in (cell,) if cell.isalpha() or "(" in cell else _ALTERNATIVES.split(cell):
            members.setdefault(key, []).append(collector.number(word))
            if weight is not None:
                weights.setdefault(key, []).append(weight)
    for key, words in members.items():
        confidences = tuple(weights.get(key, ()))
        collector.add_synset(
            Synset(key, _POS[key[-1]], tuple(words), confidences, definitions.get(key))
        )


def _senses(rows: list[str], definitions: dict[str, str], collector: Collector) -> Iterator[Sense]:
    collector.count(len(rows))
    for row in rows:
        fields = row.split("\t")
        if len(fields) < 3 or not (key := synset_key(fields[0])):
            collector.skip(MALFORMED)
        elif fields[1] in ("lemma", "por:lemma"):
            yield key, fields[2], None
        elif fields[1] in ("def", "por:def"):
            definitions.setdefault(key, fields[-1])
        else:
            collector.skip("neither a Portuguese word nor a definition")


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    definitions: dict[str, str] = {}
    rows = [row for file in files for row in rows_of(file.text())]
    add_senses(_senses(rows, definitions, collector), definitions, collector)
