"""TeP: `N. [Category] {a, b} <M>`, where M is the synset of antonyms."""

import re
from collections.abc import Sequence

from lkb import pos
from lkb.relations import ANTONYM
from lkb.sources.collector import MALFORMED, Collector
from lkb.sources.files import SourceFile, rows_of
from lkb.sources.parsed import Synset

_ROW = re.compile(r"(\d+)\.\s*\[([^\]]*)\]\s*\{([^}]*)\}([\d\s<>,]*)")
_NUMBER = re.compile(r"\d+")
_CATEGORIES = {
    "substantivo": pos.NOUN,
    "verbo": pos.VERB,
    "adjetivo": pos.ADJECTIVE,
    "advérbio": pos.ADVERB,
}


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    opposites: dict[tuple[str, str], None] = {}
    for row in (row for file in files for row in rows_of(file.text_in_any_encoding())):
        collector.count()
        if not (match := _ROW.fullmatch(row)):
            collector.skip(MALFORMED)
            continue
        key, category, words, antonyms = match.groups()
        members = tuple(map(collector.number, map(str.strip, words.split(","))))
        collector.add_synset(Synset(key, _CATEGORIES.get(category.lower(), pos.UNKNOWN), members))
        for other in _NUMBER.findall(antonyms):
            if other != key and (other, key) not in opposites:
                opposites[key, other] = None
    for key, other in opposites:
        collector.link(key, ANTONYM, other)
