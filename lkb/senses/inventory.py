"""Each word's senses, and which of them another word goes with."""

import math
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from lkb.pos import NAMES, NOUN, VERB
from lkb.relations import BY_CODE, HYPERNYM, HYPONYM, SYNONYM
from lkb.senses.clues import Clues
from lkb.senses.concepts import Concepts
from lkb.senses.definitions import Dictionary
from lkb.senses.hypernyms import place_hypernyms
from lkb.senses.meaning import Meaning
from lkb.senses.merging import from_synsets
from lkb.senses.synonyms import place_synonyms
from lkb.senses.ties import CACHED_WORDS, USER_VOTES, Ties
from lkb.storage.layout import USER_BIT

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

_LEAST_WEIGHT = 1.0
_LEAST_VOTES = 2
_SHARE_OF_THE_BEST = 0.6
_SHARE_OF_A_SECOND_CLASS = _SHARE_OF_A_BARE_HYPERNYM = 0.8
_WORTH_OF_A_CLUE = 6.0
_LEAST_CLUE, _DECISIVE_CLUE = 0.3, 10.0
# How far the likeliest sense of a middle word must lead. A side sense that comes from one stray
# relation (cobre, condutor) often means a side sense of the hypernym too, so it needs more, and
# so does a word of many senses that no wordnet has told apart (meio).
_CLEAR_LEAD, _WIDE_LEAD = 1.3, 3.0
_MANY_SENSES = 6
_CACHED_LINKS = 64  # Few, as tens of thousands of words are below a sense of coisa.


class Inventory:
    def __init__(self, snapshot: "Snapshot") -> None:
        self.ties = Ties(snapshot)
        self.concepts = Concepts(snapshot, self.ties)
        self._clues = Clues(self.ties, self.concepts)
        self.dictionary = Dictionary(snapshot, self.ties, self.concepts)
        self.meanings = lru_cache(CACHED_WORDS)(self._meanings)
        self._in_use, self._lock = WeakValueDictionary[tuple[int, int], Meaning](), threading.Lock()
        self._signature = lru_cache(CACHED_WORDS)(self._clues.signature)
        self._linked = lru_cache(_CACHED_LINKS)(self._linked_words)

    def _meanings(self, word: int) -> list[Meaning]:
        """Return a word's senses, the best attested first.

        Senses are told apart by identity, so one that is worked out twice must stay one object.
        """
        found = self._work_out(word)
        with self._lock:
            return [self._in_use.setdefault((word, n), meaning) for n, meaning in enumerate(found)]

    def _work_out(self, word: int) -> list[Meaning]:
        main_pos = self.ties.word(word).main_pos
        listed, found = from_synsets(word, self.concepts, self.ties), []
        for meaning in listed:
            meaning.pos = meaning.pos or main_pos
        for pos in NAMES if main_pos else {0, *(meaning.pos for meaning in listed)}:
            meanings = [meaning for meaning in listed if meaning.pos == pos]
            place_synonyms(word, pos, meanings, self.ties, self.concepts)
            if pos in (NOUN, VERB, 0):
                place_hypernyms(word, pos, meanings, self.ties, self.concepts)
            for meaning in meanings:
                meaning.weight *= 1 + 0.25 * math.log1p(meaning.kinds)
                meaning.weight *= 1 if pos == main_pos else _SHARE_OF_A_SECOND_CLASS
            found += meanings
        found += self.dictionary.define(word, found)
        for meaning in found:
            if not (meaning.members or meaning.definition or meaning.kinds):
                meaning.weight *= _SHARE_OF_A_BARE_HYPERNYM
        found.sort(key=lambda meaning: -meaning.weight)
        found = [meaning for meaning in found if self._is_kept(meaning, found[0])]
        for relation in (SYNONYM, HYPERNYM):
            for other in self.ties.edited(word, relation, added=True):
                self._place_addition(word, relation, other, found)
        return found

    def _is_kept(self, meaning: Meaning, best: Meaning) -> bool:
        """One stray relation or one doubtful synset is noise, unless the word has little else."""
        if meaning.weight >= _SHARE_OF_THE_BEST * best.weight:
            return True
        hypernyms = self.ties.votes(meaning.word, HYPERNYM, 0)
        votes = [*meaning.members.values(), *(hypernyms[w] for w in meaning.hypernyms)]
        if max(votes, default=0) >= _LEAST_VOTES:
            return True
        is_described = bool(meaning.concepts or meaning.definition)
        return meaning.weight >= _LEAST_WEIGHT and (is_described or sum(votes) >= _LEAST_VOTES)

    def _place_addition(self, word: int, relation: int, other: int, found: list[Meaning]) -> None:
        """Give what the user added to the sense that it fits, or else to the first."""
        pos = self.ties.word(other).main_pos
        if not found:
            found.append(Meaning(word, pos, USER_VOTES))

        def fit(meaning: Meaning) -> tuple[bool, bool, float]:
            clues = self._clues.towards(self._clues.signature(meaning), other)
            odds = meaning.weight * (1 + _WORTH_OF_A_CLUE * clues)
            return other in meaning.members, pos in (0, meaning.pos), odds

        best = max(found, key=fit)
        best.sources |= USER_BIT
        if relation == SYNONYM:
            best.members[other] = max([USER_VOTES, *best.members.values()])
        else:
            best.hypernyms[other] = USER_VOTES
            best.parents.insert(0, other)
            best.handed_down.insert(0, other)

    def _rivals(self, word: int, pos: int) -> list[Meaning]:
        return [meaning for meaning in self.meanings(word) if not pos or meaning.pos in (pos, 0)]

    def sense_above(self, lower: Meaning, relation: int, word: int) -> tuple[Meaning | None, float]:
        """Return the sense in which `word` is a hypernym or a synonym of `lower`, and how surely.

        The sense is None if it is in doubt, and a climb then ends at the word.
        """
        context = (lower.hypernyms.keys() | lower.members.keys() | {lower.word}) - {word}

        def clues(meaning: Meaning) -> float:
            if any(concept.key in lower.ancestors for concept in meaning.concepts):
                return _DECISIVE_CLUE
            signature = self._signature(meaning)
            return sum(signature[other] for other in context & signature.keys())

        odds = _odds(self._rivals(word, lower.pos), clues, relation == HYPERNYM)
        if not odds:
            return None, 1.0
        best = max(odds, key=odds.__getitem__)
        if word in self.ties.edited(lower.word, relation, added=True):
            return best, 1.0
        second = max((odds[m] for m in odds if m is not best and _leads_away(m, best)), default=0)
        is_main = self._rivals(lower.word, lower.pos)[0].weight <= lower.weight
        is_safe = is_main and (best.in_hierarchy or len(odds) < _MANY_SENSES)
        if odds[best] < second * (_CLEAR_LEAD if is_safe else _WIDE_LEAD):
            return None, 1.0
        return best, 1 - second / (odds[best] + second) / 2

    def _linked_words(self, word: int, pos: int, relation: int) -> dict[Meaning, set[int]]:
        return {rival: self._clues.linked(rival, relation) for rival in self._rivals(word, pos)}

    def goes_with(self, meaning: Meaning, relation: int, other: int) -> bool:
        """Tell whether one of the word's relations holds for this sense of it."""
        rivals = self._rivals(meaning.word, meaning.pos)
        if relation == SYNONYM and any(other in rival.members for rival in rivals):
            return other in meaning.members
        if relation == HYPERNYM and any(other in rival.hypernyms for rival in rivals):
            return other in meaning.hypernyms
        if len(rivals) == 1:
            return True
        linked = self._linked(meaning.word, meaning.pos, relation)
        if holders := [rival for rival, words in linked.items() if other in words]:
            return meaning in holders
        # A part of a carro is often listed as a part of an automóvel too.
        echoes = self.ties.votes(other, BY_CODE[relation].inverse, 0).keys()

        def clues(rival: Meaning) -> float:
            towards = self._clues.towards(self._signature(rival), other)
            if relation != HYPONYM:
                towards += self.dictionary.mentions(rival, other)
            return towards + len(echoes & rival.members.keys())

        odds = _odds(rivals, clues, relation == HYPONYM)
        if max(odds, key=odds.__getitem__) is not meaning:
            return False
        added = other in self.ties.edited(meaning.word, relation, added=True)
        return added or relation == HYPONYM or clues(meaning) >= _LEAST_CLUE


def _odds(
    rivals: list[Meaning], clues: Callable[[Meaning], float], as_hypernym: bool
) -> dict[Meaning, float]:
    """Weigh each reading of a word. As a hypernym, it most often has the sense with most kinds."""
    return {
        m: (math.sqrt(m.weight) * (0.5 + m.kinds) if as_hypernym else m.weight)
        * (1 + _WORTH_OF_A_CLUE * clues(m))
        for m in rivals
    }


def _leads_away(rival: Meaning, best: Meaning) -> bool:
    """Two senses with one parent leave no doubt that matters, nor does one with none."""
    near = (key for key, steps in rival.ancestors.items() if steps <= 1)
    if any(best.ancestors.get(key, 2) <= 1 for key in near):
        return False
    if not best.hypernyms.keys().isdisjoint(rival.parents):
        return False
    return rival.in_hierarchy or bool(rival.parents)
