"""Matching a dictionary's definitions to senses, by the words that they share."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from lkb.morphology.lists import stop_words
from lkb.relations import HYPERNYM, HYPONYM
from lkb.senses.concepts import Concepts, Definition, stem
from lkb.senses.meaning import Meaning
from lkb.senses.ties import CACHED_WORDS, Ties

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_USAGE_MARK = re.compile(r"^\([^)]*\)")
_OUT_OF_USE = re.compile(r"Antig[oa] |\((?:Ant|Des)\b")
_TOKENS_READ, _LINKS_READ = 10, 20
_LEAST_SCORE = 1.1
_CLEAR_LEAD, _AS_GOOD = 1.2, 0.75
_LEAST_COGNATE_LENGTH = 6
_LEAST_ENGLISH_LENGTH = 3
_ENGLISH_HYPERNYMS_READ = 3
_ENGLISH_FILLERS = frozenset(
    "and are for from has have make not one out person something that the thing use with".split()  # noqa: SIM905
)
# Concepts nearer the top than this, such as objeto, fit any definition.
_LEAST_TELLING_DEPTH = 5
_SENSES_FROM_DEFINITIONS = 5
_TRANSLATIONS = """
    SELECT DISTINCT wordnet.english FROM spelling
    JOIN synset_member USING (word)
    JOIN synset AS own ON own.id = synset_member.synset
    JOIN synset AS wordnet ON wordnet.key = own.key
    WHERE form IN (?, ?) AND wordnet.english IS NOT NULL
"""


class _Line(NamedTuple):
    """One definition in a word's entry."""

    pos: int
    definition: Definition
    source: int
    tokens: list[str]
    order: int
    """Among the lines with its part of speech, from 0."""

    @property
    def is_marked(self) -> bool:
        """Whether it is labelled as figurative, regional, technical or the like."""
        return self.definition.text.startswith("(")


class _Match(NamedTuple):
    score: float
    line: _Line
    meaning: Meaning

    @property
    def claim(self) -> float:
        return self.score * math.sqrt(self.meaning.weight)


def _singular(token: str) -> str:
    return token.removesuffix("s")


def _gloss_words(meaning: Meaning) -> frozenset[str]:
    gloss = meaning.concepts[0].gloss if meaning.concepts else None
    return _english_words(gloss.text if gloss else "")


@lru_cache(256)
def _english_words(text: str) -> frozenset[str]:
    tokens = (token for token in _TOKEN.findall(text) if len(token) >= _LEAST_ENGLISH_LENGTH)
    return frozenset(map(_singular, tokens)) - _ENGLISH_FILLERS


def _assign(matches: list[_Match]) -> None:
    """Pair off the best matches. A definition that fits two senses alike goes to neither."""
    matches.sort(key=lambda match: -match.claim)
    while matches:
        top = matches[0]
        # Of lines that fit a sense about as well, the dictionary's first is the general one.
        close = (m for m in matches if m.meaning is top.meaning and m.score >= _AS_GOOD * top.score)
        _, line, meaning = best = min(close, key=lambda match: match.line.order)
        rival = next((m.claim for m in matches if m.line is line and m is not best), 0.0)
        if best.score >= _LEAST_SCORE and best.claim >= _CLEAR_LEAD * rival:
            meaning.definition = line.definition
            meaning.sources |= 1 << line.source
            meaning.weight += 0 if line.is_marked else 1 / (1 + line.order)
            matches = [match for match in matches if match.meaning is not meaning]
        matches = [match for match in matches if match.line is not line]


class Dictionary:
    def __init__(self, snapshot: "Snapshot", ties: Ties, concepts: Concepts) -> None:
        self._database, self._ties, self._concepts = snapshot.database, ties, concepts
        self._source_names = {source.id: source.name for source in self._database.sources}
        self._in_english = lru_cache(CACHED_WORDS)(self._translations)

    def _translations(self, token: str) -> frozenset[str]:
        rows = self._database.rows(_TRANSLATIONS, (token, _singular(token)))
        return frozenset(_singular(english.partition("\t")[0]) for (english,) in rows)

    def _lines(self, word: int) -> list[_Line]:
        own, lines = self._ties.word(word).text, list[_Line]()
        for pos, text, source in self._database.rows(
            "SELECT pos, text, source FROM definition WHERE word = ? ORDER BY id", (word,)
        ):
            tokens = _TOKEN.findall(_USAGE_MARK.sub("", text).lower())
            # A line that opens with the word itself defines a phrase: carro de mão.
            if tokens[:2] != [own, "de"]:
                telling = dict.fromkeys(t for t in tokens if t != own and t not in stop_words())
                order = sum(line.pos == pos for line in lines)
                definition = Definition(text, self._source_names[source])
                lines.append(_Line(pos, definition, source, list(telling)[:_TOKENS_READ], order))
        return lines

    def _expected_words(self, meaning: Meaning) -> dict[str, float]:
        """Return the words that a definition of this sense would use, with the worth of each."""
        worth = dict.fromkeys(meaning.hypernyms, 0.5)
        for key, steps in reversed(meaning.ancestors.items()):
            if steps < 2 or self._concepts.depth(key) >= _LEAST_TELLING_DEPTH:
                worth.update(dict.fromkeys(self._concepts.names(key), 0.9**steps))
        for concept in meaning.concepts[:1]:
            for relation, key in self._concepts.links(concept.key)[:_LINKS_READ]:
                if relation not in (HYPERNYM, HYPONYM):
                    worth.update(dict.fromkeys(self._concepts.get(key).members, 0.6))
        worth.update(dict.fromkeys(meaning.parents, 1.0))
        for word, support in meaning.members.items():
            worth[word] = max(worth.get(word, 0.0), min(1.0, 0.2 + support / 2))
        return {_singular(self._ties.word(word).text): value for word, value in worth.items()}

    def _matches(self, meaning: Meaning, lines: list[_Line]) -> Iterator[_Match]:
        lines = [line for line in lines if line.pos in (0, meaning.pos)]
        if meaning.offset:  # Its sense is today's, whatever it shares with a coin of 1450.
            lines = [line for line in lines if not _OUT_OF_USE.match(line.definition.text)]
        if not lines:
            return
        expected = self._expected_words(meaning)
        english = _gloss_words(meaning)
        for key, steps in meaning.ancestors.items():
            if 0 < steps <= _ENGLISH_HYPERNYMS_READ:
                english |= set(self._concepts.get(key).english) - _ENGLISH_FILLERS
        cognates = {stem(word) for word in english if len(word) >= _LEAST_COGNATE_LENGTH}

        for line in lines:
            score = 0.0
            for place, token in enumerate(line.tokens):
                # The first word of a definition is its genus.
                value = expected.get(_singular(token), 0.0) * (0.6 if place else 1.2)
                if english and (stem(token) in cognates or self._in_english(token) & english):
                    value += 0.3 if value else 0.6
                score += value
            if score:
                # Main senses come first in a dictionary, and carry no mark of usage.
                prior = (0.95 + 0.35 / (1 + line.order)) * (0.9 if line.is_marked else 1.0)
                yield _Match(score * prior, line, meaning)

    def mentions(self, meaning: Meaning, word: int) -> bool:
        """Tell whether a sense's definition has a word, or its English gloss a translation."""
        text = self._ties.word(word).text
        defining = meaning.definition.text.lower() if meaning.definition else ""
        if text in defining and text in _TOKEN.findall(defining):
            return True
        gloss = _gloss_words(meaning)
        return bool(gloss) and not self._in_english(text).isdisjoint(gloss)

    def define(self, word: int, meanings: list[Meaning]) -> list[Meaning]:
        """Give senses their definitions, and return the senses that only the dictionary has."""
        if lines := self._lines(word):
            _assign([m for meaning in meanings for m in self._matches(meaning, lines)])
        for meaning in meanings:
            for concept in meaning.concepts[:1]:
                meaning.definition = concept.definition or meaning.definition or concept.gloss
        known = {0, *(meaning.pos for meaning in meanings)} if meanings else set()
        return [
            Meaning(word, pos, 1 / (1 + order / 10), 1 << source, definition=definition)
            for pos, definition, source, _, order in lines
            if pos not in known and order < _SENSES_FROM_DEFINITIONS
        ]
