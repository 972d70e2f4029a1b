"""Climbing from a sense to all that it is a kind of, without changing sense on the way."""

import heapq
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lkb.relations import HYPERNYM, SYNONYM
from lkb.senses.inventory import Inventory
from lkb.senses.meaning import Meaning
from lkb.senses.ties import CACHED_WORDS, Tie
from lkb.storage.layout import USER_BIT

Node = str | Meaning | int
"""A concept's key, a sense that has no concept, or a word whose sense is in doubt."""

_WORDNET_STEP = 0.99
_LEAST_CONFIDENCE = 0.3


class Rung(NamedTuple):
    """A place in the hierarchy, with the surest way up to it."""

    node: Node
    names: tuple[int, ...]
    """Its words, the most fitting first. WordNet has concepts with none."""
    meaning: Meaning | None
    relation: int
    sources: int
    confidence: float
    """Of the way from the first sense, taking that sense as given."""
    steps: int
    below: "Rung | None"

    @property
    def offset(self) -> str | None:
        return self.node if isinstance(self.node, str) and "-" in self.node else None

    def way(self) -> "list[Rung]":
        """Return the rungs from the first sense up to this one."""
        return [*self.below.way(), self] if self.below else [self]


def _sureness(tie: Tie) -> float:
    return 1.0 if tie.added else 1 - 0.25 / tie.votes


class Hierarchy:
    def __init__(self, inventory: Inventory, wordnet_source: int) -> None:
        self._inventory, self._ties, self._concepts = inventory, inventory.ties, inventory.concepts
        self._wordnet_source = wordnet_source
        self.above = lru_cache(CACHED_WORDS // 4)(self._above)

    def _at_sense(self, meaning: Meaning) -> tuple[Node, tuple[int, ...], Meaning]:
        members = meaning.members
        least = min(1.0, max(members.values(), default=0))
        sure = sorted((w for w in members if members[w] >= least), key=lambda w: -members[w])
        keyed = meaning.offset or meaning.in_hierarchy
        return meaning.concepts[0].key if keyed else meaning, (meaning.word, *sure), meaning

    def _edited_senses(self, key: str) -> Iterator[Meaning]:
        """Yield the senses with this concept that the user added to."""
        for word in self._concepts.get(key).members:
            if any(self._ties.edited(word, code, added=True) for code in (SYNONYM, HYPERNYM)):
                for meaning in self._inventory.meanings(word):
                    if meaning.concepts and meaning.concepts[0].key == key:
                        yield meaning

    def _concept_names(self, key: str) -> tuple[int, ...]:
        names = self._concepts.names(key)
        blocked = self._ties.edited(names[0], SYNONYM, added=False) if names else []
        added = [word for sense in self._edited_senses(key) for word in self._added(sense, SYNONYM)]
        return tuple(word for word in dict.fromkeys(names + added) if word not in blocked)

    def _added(self, meaning: Meaning, relation: int) -> list[int]:
        placed = meaning.members if relation == SYNONYM else meaning.hypernyms
        return [w for w in self._ties.edited(meaning.word, relation, added=True) if w in placed]

    def _by_word(self, rung: Rung, lower: Meaning, relation: int, word: int, climb: bool) -> Rung:
        tie = self._ties.of(lower.word, relation, 0)[word]
        sense = self._inventory.sense_above(lower, word) if climb else None
        place = self._at_sense(sense) if sense else (word, (word,), None)
        confidence, steps = rung.confidence * _sureness(tie), rung.steps + (relation == HYPERNYM)
        return Rung(*place, relation, tie.sources, confidence, steps, rung)

    def _next(self, rung: Rung) -> Iterator[Rung]:
        senses = [rung.meaning] if rung.meaning else []
        if isinstance(rung.node, str):
            for key in self._concepts.parents(rung.node):
                sources = self._concepts.get(key).sources | self._wordnet_source * ("-" in key)
                confidence, names = rung.confidence * _WORDNET_STEP, self._concept_names(key)
                yield Rung(key, names, None, HYPERNYM, sources, confidence, rung.steps + 1, rung)
            senses += [sense for sense in self._edited_senses(rung.node) if sense not in senses]
        for sense in senses:
            for word in sense.parents:
                yield self._by_word(rung, sense, HYPERNYM, word, True)
        if (sense := rung.meaning) and rung.relation != SYNONYM:
            for word in self._stand_ins(sense):
                yield self._by_word(rung, sense, SYNONYM, word, True)

    def _stand_ins(self, meaning: Meaning) -> list[int]:
        """Return the synonyms whose place in the hierarchy a sense takes."""
        added = self._added(meaning, SYNONYM)
        if added or meaning.in_hierarchy or meaning.parents or meaning.offset:
            return added
        return sorted(meaning.members, key=lambda word: -meaning.members[word])[:1]

    def _unblocked(self, rung: Rung) -> Rung | None:
        """Drop the names that the user blocked as hypernyms of a word below, or the whole rung."""
        blocked = {
            word
            for lower in rung.way()[:-1]
            for name in lower.names[:1]
            for word in self._ties.edited(name, HYPERNYM, added=False)
        }
        if blocked.isdisjoint(rung.names):
            return rung
        names = tuple(word for word in rung.names if word not in blocked)
        return None if rung.names[0] in blocked else rung._replace(names=names)

    def _above(self, meaning: Meaning) -> dict[Node, Rung]:
        """Return the sense's own rung and every one above it, the surest first."""
        reached: dict[Node, Rung] = {}
        waiting = [(-1.0, 0, Rung(*self._at_sense(meaning), HYPERNYM, 0, 1.0, 0, None))]
        pushed = 0
        while waiting:
            rung = heapq.heappop(waiting)[2]
            if rung.node in reached:
                continue
            reached[rung.node] = rung
            for higher in filter(None, map(self._unblocked, self._next(rung))):
                if higher.confidence >= _LEAST_CONFIDENCE and not self._turns_back(higher):
                    pushed += 1
                    heapq.heappush(waiting, (-higher.confidence, pushed, higher))
        return reached

    def _turns_back(self, rung: Rung) -> bool:
        """A word met again, in whatever sense, means that the sources go round in a circle."""
        by_word = rung.meaning or isinstance(rung.node, int)
        return bool(by_word) and any(rung.names[:1] == low.names[:1] for low in rung.way()[:-1])

    def direct(self, meaning: Meaning, word: int) -> Rung | None:
        """Return the rung of a hypernym that holds for the sense but is not handed down."""
        if word not in meaning.hypernyms:
            return None
        return self._by_word(
            next(iter(self.above(meaning).values())), meaning, HYPERNYM, word, False
        )

    def chain(self, meaning: Meaning) -> list[Rung]:
        """Return the way to the top by each rung's first hypernym, the longest where several tie."""
        way = [next(iter(self.above(meaning).values()))]
        while True:
            seen = {rung.node for rung in way}
            higher = [
                rung
                for rung in filter(None, map(self._unblocked, self._next(way[-1])))
                if rung.node in self.above(meaning)
                and rung.node not in seen
                and not self._turns_back(rung)
            ]
            if not higher:
                return way
            way.append(max(higher, key=self._preference))

    def _preference(self, rung: Rung) -> tuple[bool, bool, int]:
        depth = 0 if rung.meaning else self.depth(rung)
        return rung.relation == HYPERNYM, bool(rung.sources & USER_BIT), depth

    def depth(self, rung: Rung) -> int:
        """Count the rungs from this one to the top, both included."""
        if isinstance(rung.node, str):
            return self._concepts.depth(rung.node)
        return self.chain(rung.meaning)[-1].steps + 1 if rung.meaning else 1
