"""Each word's senses, and which of them another word goes with."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from lkb.pos import NAMES, NOUN, VERB
from lkb.relations import BY_CODE, HYPERNYM, HYPONYM, SYNONYM
from lkb.senses.concepts import Concepts
from lkb.senses.definitions import Dictionary
from lkb.senses.induction import place_hypernyms, place_synonyms
from lkb.senses.meaning import Meaning
from lkb.senses.merging import from_synsets
from lkb.senses.ties import CACHED_WORDS, USER_VOTES, Ties
from lkb.storage.layout import USER_BIT

if TYPE_CHECKING:
    from lkb.query.snapshot import Snapshot

# A sense with less evidence than this is noise, unless the word has nothing much better.
_LEAST_WEIGHT = 1.0
_SHARE_OF_THE_BEST = 0.6
# With nothing else to go by, a word is read in its first sense if that leads by this factor.
_CLEAR_LEAD = 1.2
_WORTH_OF_A_CLUE = 6.0
_LEAST_CLUE = 0.3


class Inventory:
    def __init__(self, snapshot: "Snapshot") -> None:
        self.ties = Ties(snapshot)
        self.concepts = Concepts(snapshot, self.ties)
        self._dictionary = Dictionary(snapshot, self.ties, self.concepts)
        self.meanings = lru_cache(CACHED_WORDS)(self._meanings)
        self._signature = lru_cache(CACHED_WORDS)(self._words_about)

    def _meanings(self, word: int) -> list[Meaning]:
        """Return a word's senses, the best attested first."""
        listed, main_pos = (
            from_synsets(word, self.concepts, self.ties),
            self.ties.word(word).main_pos,
        )
        found = []
        for pos in NAMES if main_pos else [0]:
            meanings = [
                meaning for meaning in listed if (meaning.pos or main_pos) == pos or not pos
            ]
            place_synonyms(word, pos, meanings, self.ties)
            if pos in (NOUN, VERB, 0):
                place_hypernyms(word, pos, meanings, self.ties, self.concepts)
            found += meanings
        for meaning in found:
            meaning.pos = meaning.pos or main_pos
            if meaning.pos != main_pos:
                meaning.weight *= 0.8
        found += self._dictionary.define(word, found)
        found.sort(key=lambda meaning: -meaning.weight)
        least = min(_LEAST_WEIGHT, _SHARE_OF_THE_BEST * found[0].weight) if found else 0
        found = [meaning for meaning in found if meaning.weight >= least]
        self._place_additions(word, found)
        return found

    def _place_additions(self, word: int, meanings: list[Meaning]) -> None:
        """Give what the user added to the sense that it fits, or else to the first."""
        for relation in (SYNONYM, HYPERNYM):
            for other in self.ties.edited(word, relation, added=True):
                pos = self.ties.word(other).main_pos
                if not meanings:
                    meanings.append(Meaning(word, pos, USER_VOTES))
                best = max(
                    meanings,
                    key=lambda meaning: (
                        other in meaning.members,
                        pos in (0, meaning.pos),
                        meaning.weight
                        * (1 + _WORTH_OF_A_CLUE * self._clues(meaning, other, False)),
                    ),
                )
                best.sources |= USER_BIT
                if relation == SYNONYM:
                    best.members[other] = max(USER_VOTES, *best.members.values(), 0)
                else:
                    best.hypernyms[other] = USER_VOTES
                    best.parents.insert(0, other)

    def _words_about(self, meaning: Meaning) -> dict[int, float]:
        """Return the words that point to a sense, each with how surely."""
        words: dict[int, float] = {}
        for key, steps in reversed(meaning.ancestors.items()):
            words.update(dict.fromkeys(self.concepts.names(key), 0.8**steps))
        words.update(dict.fromkeys(meaning.hypernyms, 0.6))
        words.update(dict.fromkeys(meaning.parents, 0.8))
        words.update((word, min(1.0, support)) for word, support in meaning.members.items())
        words.pop(meaning.word, None)
        return {
            word: sureness / math.log10(10 + self.ties.kinds(word) / 10)
            for word, sureness in words.items()
        }

    def _clues(self, meaning: Meaning, other: int, cached: bool = True) -> float:
        """Return how much `other`, its synonyms and its hypernyms point to a sense."""
        words = self._signature(meaning) if cached else self._words_about(meaning)
        clues = 2 * words.get(other, 0.0)
        for relation in (SYNONYM, HYPERNYM):
            near = self.ties.of(other, relation, 0)
            clues += (
                sum(words[word] for word in near.keys() & words.keys())
                / (1 + len(near) / 10) ** 0.5
            )
        return clues

    def _likeliest(self, word: int, pos: int, clues: Callable[[Meaning], float]) -> Meaning | None:
        """Return the sense that the clues and the senses' weights agree on, or None if in doubt."""
        meanings = [m for m in self.meanings(word) if not pos or m.pos in (pos, 0)]
        if len(meanings) < 2:
            return meanings[0] if meanings else None
        odds = {m: m.weight * (1 + _WORTH_OF_A_CLUE * clues(m)) for m in meanings}
        best, second = sorted(meanings, key=odds.__getitem__, reverse=True)[:2]
        return best if odds[best] >= _CLEAR_LEAD * odds[second] else None

    def sense_above(self, lower: Meaning, word: int) -> Meaning | None:
        """Return the sense in which `word` is a hypernym or a synonym of `lower`."""
        context = (lower.hypernyms.keys() | lower.members.keys() | {lower.word}) - {word}

        def clues(meaning: Meaning) -> float:
            if any(concept.key in lower.ancestors for concept in meaning.concepts):
                return 10.0
            words = self._signature(meaning)
            return sum(words[other] for other in context & words.keys())

        return self._likeliest(word, lower.pos, clues)

    def goes_with(self, meaning: Meaning, relation: int, other: int) -> bool:
        """Tell whether one of the word's relations holds for this sense of it."""
        rivals = [m for m in self.meanings(meaning.word) if m.pos == meaning.pos]
        if relation == SYNONYM and any(other in rival.members for rival in rivals):
            return other in meaning.members
        if relation == HYPERNYM and any(other in rival.hypernyms for rival in rivals):
            return other in meaning.hypernyms
        if holders := [rival for rival in rivals if self._linked(rival, relation, other)]:
            return meaning in holders
        if len(rivals) == 1:
            return True

        def clues(rival: Meaning) -> float:
            # A part of a carro is often listed as a part of an automóvel too.
            echoes = self.ties.of(other, BY_CODE[relation].inverse, 0).keys() & rival.members.keys()
            return self._clues(rival, other) + len(echoes)

        if self._likeliest(meaning.word, meaning.pos, clues) is not meaning:
            return False
        added = other in self.ties.edited(meaning.word, relation, added=True)
        return added or relation == HYPONYM or clues(meaning) >= _LEAST_CLUE

    def _linked(self, meaning: Meaning, relation: int, other: int) -> bool:
        """Tell whether a synset of `other` has this relation with a synset of the sense."""
        own = {concept.key for concept in meaning.concepts}
        keys = self.concepts.keys_of(other) if own else []
        if relation == HYPONYM:
            return any(own & self.concepts.ancestors(key).keys() for key in keys)
        return any((relation, key) in self.concepts.links(mine) for mine in own for key in keys)
