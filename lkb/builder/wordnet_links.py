"""Link the shipped core's senses to WordNet 3.0, by their English words.

python -m lkb.builder.wordnet_links SOURCES_DIR    # rewrites data/core/wordnet.tsv

The links are shipped, so that a build without WordNet has them too.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log1p
from pathlib import Path

from lkb.builder.core import POS_BITS
from lkb.morphology.normal_form import unaccented
from lkb.relations import HYPERNYM
from lkb.sources.catalogue import WORDNET, catalogue
from lkb.sources.core import LINKS_FILE, SHIPPED, CoreSense, link_key, read_core
from lkb.sources.gather import gather
from lkb.sources.locate import Missing, locate
from lkb.sources.parsed import ParsedSource, Synset
from lkb.sources.wordnet import read_wordnet

_ALIGNED = ("own-pt", "pulo", "wiktionary")
_WORD = re.compile(r"[^\W\d_]{4,}")
_CLEAR_LEAD = 0.4
_STEPS_UP = 4


def _stem(word: str) -> str:
    """Return a start that Portuguese and English cognates share: instituição, institution."""
    return unaccented(word.lower()).replace("ph", "f").replace("th", "t").replace("y", "i")[:5]


class _Linker:
    def __init__(self, sources_dir: Path, core: dict[str, list[CoreSense]]) -> None:
        files = locate([catalogue()[WORDNET]], sources_dir, True, False)[WORDNET]
        if isinstance(files, Missing):
            raise SystemExit(files.reason)
        wordnet = read_wordnet(files, None)
        self._synsets = {synset.key: synset for synset in wordnet.synsets}
        self._by_word: dict[tuple[str, int], list[Synset]] = defaultdict(list)
        for synset in wordnet.synsets:
            for word in synset.english:
                self._by_word[word.lower(), synset.pos].append(synset)
        self._above: dict[str, list[str]] = defaultdict(list)
        self._links = Counter(key for a, _, b in wordnet.synset_links for key in (a, b))
        for lower, relation, higher in wordnet.synset_links:
            if relation == HYPERNYM:
                self._above[lower].append(higher)
        self._portuguese: dict[str, Counter[str]] = defaultdict(Counter)
        self._english: dict[str, set[str]] = defaultdict(set)
        for parsed in gather(_ALIGNED, sources_dir, True).values():
            for synset in parsed.synsets if isinstance(parsed, ParsedSource) else ():
                for word in (parsed.words[member].lower() for member in synset.members):  # type: ignore[union-attr]
                    self._portuguese[synset.key][word] += 1
                    known = self._synsets.get(synset.key)
                    self._english[word].update(map(_stem, known.english[:1] if known else ()))
        for lemma, senses in core.items():
            self._english[lemma] = {_stem(word) for sense in senses for word in sense.english}

    def _ancestors(self, key: str) -> Iterator[Synset]:
        level = [key]
        for _ in range(_STEPS_UP):
            level = [higher for lower in level for higher in self._above[lower]]
            yield from map(self._synsets.__getitem__, level)

    def _merit(self, sense: CoreSense, synset: Synset) -> float:
        english, members = [word.lower() for word in synset.english], self._portuguese[synset.key]
        above = list(self._ancestors(synset.key))
        gloss = {_stem(word) for word in _WORD.findall(synset.definition or "")}
        gloss |= {_stem(word) for other in [synset, *above[:2]] for word in other.english}
        gloss -= set(map(_stem, sense.english))
        defining = set(_WORD.findall(f"{sense.definition} {' '.join(sense.labels)}".lower()))
        shared = sum(
            not gloss.isdisjoint(self._english[word] | self._english[word[:-1]] | {_stem(word)})
            for word in defining
        )
        hypernym = (sense.hypernym or "").lower().partition(" ")[0]
        is_below = any(
            hypernym in self._portuguese[other.key]
            or _stem(other.english[0]) in self._english[hypernym]
            for other in above
        )
        return (
            3 * sum(word.lower() in english for word in sense.english)
            + 0.8 * members[sense.lemma.lower()]
            + 0.6 * min(3, sum(term.word in members for term in sense.synonyms))
            + 1.5 * is_below
            + 0.7 * min(shared, 3)
            + 0.4 * (english[0] == sense.english[0].lower())
            + 0.25 * log1p(self._links[synset.key])
            - 3
            * (
                synset.english[0][0].isupper()
                and len(english[0]) > 3
                and sense.english[0].islower()
            )
        )

    def link(self, senses: list[CoreSense]) -> dict[CoreSense, str]:
        """Give each of a word's senses its clearly best synset, and no synset to two of them."""
        claims = []
        for sense in senses:
            pos = POS_BITS[sense.pos]
            rivals = {s.key: s for word in sense.english for s in self._by_word[word.lower(), pos]}
            merits = sorted((self._merit(sense, s), key) for key, s in rivals.items())[::-1]
            if merits and (len(merits) == 1 or merits[0][0] >= merits[1][0] + _CLEAR_LEAD):
                claims.append((*merits[0], sense))
        taken: dict[str, CoreSense] = {}
        for _, key, sense in sorted(claims, key=lambda claim: -claim[0]):
            taken.setdefault(key, sense)
        return {sense: key for key, sense in taken.items()}


def main(sources_dir: Path) -> None:
    core = read_core(SHIPPED).senses
    linker = _Linker(sources_dir, core)
    links = {sense: key for senses in core.values() for sense, key in linker.link(senses).items()}
    lines = sorted(f"{link_key(sense)}\t{key}\n" for sense, key in links.items())
    (SHIPPED / LINKS_FILE).write_text("".join(lines), encoding="utf-8", newline="\n")
    named = sum(bool(sense.english) for senses in core.values() for sense in senses)
    print(f"Linked {len(links):,} of the {named:,} senses that have English words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
