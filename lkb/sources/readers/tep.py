"""TeP: `N. [Category] {a, b} <M>`, where M is the synset of antonyms."""

import re
from collections.abc import Sequence

from lkb import pos
from lkb.relations import ANTONYM
from lkb.sources.collector import MALFORMED, Collector
from lkb.sources.files import SourceFile, rows_of
from lkb.sources.harvest import Synset

_ROW = re.compile(r"(\d+)\.\s*\[([^\]]*)\]\s*\{([^}]*)\}([\d\s<>,]*)")
_NUMBER = re.compile(r"\d+")
_CATEGORIES = {
    "substantivo": pos.NOUN,
    "verbo": pos.VERB,
    "adjetivo": pos.ADJECTIVE,
    "advérbio": pos.ADVERB,
}


def _text(file: SourceFile) -> str:
    """The makers' file is Latin-1, and the copies in circulation are UTF-8."""
    content = file.content()
    try:
        return content.decode()
    except UnicodeDecodeError:
        # One bad byte in a UTF-8 copy must be an error, not garble every accent in the file.
        return file.decoded(content, "utf-8" if "ã".encode() in content else "latin-1")


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    opposites: dict[tuple[str, str], None] = {}
    for row in (row for file in files for row in rows_of(_text(file))):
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
