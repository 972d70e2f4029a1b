"""Matching a dictionary's definitions to senses, by the words that they share."""

import re
from typing import TYPE_CHECKING

from lkb.relations import HYPERNYM, HYPONYM
from lkb.senses.concepts import Concepts, Definition, stem
from lkb.senses.meaning import Meaning
from lkb.senses.ties import Ties
from lkb.words.lists import stop_words

if TYPE_CHECKING:
    from lkb.query.snapshot import Snapshot

_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_USAGE_MARK = re.compile(r"^\([^)]*\)")
_LEAST_SCORE = 1.0
_CLEAR_LEAD = 1.25
_LEAST_COGNATE_LENGTH = 6
_SENSES_FROM_DEFINITIONS = 5


def _singular(token: str) -> str:
    return token.removesuffix("s")


class Dictionary:
    def __init__(self, snapshot: "Snapshot", ties: Ties, concepts: Concepts) -> None:
        self._database, self._ties, self._concepts = snapshot.database, ties, concepts
        self._source_names = {source.id: source.name for source in self._database.sources}

    def _expected_words(self, meaning: Meaning) -> dict[str, float]:
        """Return the words that a definition of this sense would use, with the worth of each."""
        worth: dict[int, float] = {}
        for key, steps in reversed(meaning.ancestors.items()):
            if len(self._concepts.ancestors(key)) > 4 or steps < 2:
                worth.update(dict.fromkeys(self._concepts.names(key), 0.9**steps))
        for concept in meaning.concepts[:1]:
            for relation, key in self._concepts.links(concept.key):
                if relation not in (HYPERNYM, HYPONYM):
                    worth.update(dict.fromkeys(self._concepts.names(key), 0.6))
        for word in meaning.hypernyms:
            worth.setdefault(word, 0.5)
        worth.update(dict.fromkeys(meaning.parents, 1.0))
        worth.update(
            (word, min(1.0, 0.3 + support / 2)) for word, support in meaning.members.items()
        )
        worth.pop(meaning.word, None)
        return {_singular(self._ties.word(word).text): value for word, value in worth.items()}

    def _scores(self, meaning: Meaning, texts: list[list[str]]) -> list[float]:
        expected = self._expected_words(meaning)
        gloss = meaning.concepts[0].gloss if meaning.concepts else None
        english = _TOKEN.findall(gloss.text) if gloss else []
        cognates = {stem(token) for token in english if len(token) >= _LEAST_COGNATE_LENGTH}
        scores = []
        for tokens in texts:
            # A definition opens with its genus, and its later words are often incidental.
            score = sum(
                expected.get(_singular(token), 0.0) * (1.2 if place == 0 else 0.6)
                + 0.6 * (len(token) >= _LEAST_COGNATE_LENGTH and stem(token) in cognates)
                for place, token in enumerate(tokens)
            )
            scores.append(score)
        return scores

    def define(self, word: int, meanings: list[Meaning]) -> list[Meaning]:
        """Give senses their definitions, and return the senses that only the dictionary has."""
        rows = self._database.rows(
            "SELECT pos, text, source FROM definition WHERE word = ? ORDER BY id", (word,)
        )
        skipped = stop_words() | {self._ties.word(word).text} if rows else frozenset()
        tokens = (_TOKEN.findall(_USAGE_MARK.sub("", text).lower()) for _, text, _ in rows)
        texts = [list(dict.fromkeys(t for t in text if t not in skipped)) for text in tokens]
        matches = []
        for meaning in meanings if rows else ():
            for place, score in enumerate(self._scores(meaning, texts)):
                pos, text, _ = rows[place]
                if score and pos in (0, meaning.pos):
                    # Main senses come first in a dictionary, and carry no mark of usage.
                    order = sum(row[0] == pos for row in rows[:place])
                    prior = (0.9 + 0.4 / (1 + order)) * (0.85 if text[0] == "(" else 1.0)
                    matches.append((score * prior, place, order, meaning))
        self._assign(matches, rows)
        for meaning in meanings:
            for concept in meaning.concepts[:1]:
                meaning.definition = concept.definition or meaning.definition or concept.gloss
        known = {meaning.pos for meaning in meanings}
        return [
            Meaning(
                word, pos, 1 / (1 + place / 10), 1 << source, definition=self._text(text, source)
            )
            for place, (pos, text, source) in enumerate(rows[:_SENSES_FROM_DEFINITIONS])
            if not meanings or pos not in {0, *known}
        ]

    def _text(self, text: str, source: int) -> Definition:
        return Definition(text, self._source_names[source])

    def _assign(
        self, matches: list[tuple[float, int, int, Meaning]], rows: list[tuple[int, str, int]]
    ) -> None:
        """Pair off the best matches. A definition that fits two senses alike goes to neither."""
        matches = sorted(matches, key=lambda match: -match[0] * match[3].weight ** 0.3)
        while matches:
            score, place, order, meaning = matches[0]
            claim = score * meaning.weight**0.3
            rivals = (s * m.weight**0.3 for s, p, _, m in matches[1:] if p == place)
            if score >= _LEAST_SCORE and claim >= _CLEAR_LEAD * next(rivals, 0.0):
                meaning.definition = self._text(*rows[place][1:])
                meaning.sources |= 1 << rows[place][2]
                meaning.weight += 1.0 / (1 + order)
                matches = [match for match in matches if match[3] is not meaning]
            matches = [match for match in matches if match[1] != place]
