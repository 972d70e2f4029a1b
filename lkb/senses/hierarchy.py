"""Climbing from a sense to all that it is a kind of, and how near two senses are."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from lkb.pos import VERB
from lkb.records import maker
from lkb.relations import HYPERNYM
from lkb.senses.inventory import CACHED_WORDS, Inventory, split
from lkb.storage.database import Database
from lkb.storage.layout import FULL_CONFIDENCE, PARENT, USER_BIT, WORD_SEPARATOR, StoredSense

_LEAST_CONFIDENCE = 0.2
_MARKED = frozenset({"informal", "dated", "vulgar", "offensive"})
_SHARE_IN_USE = 0.7
# The depths of WordNet 3.0's hierarchies, so that figures compare with other tools'.
_NOUN_DEPTH, _VERB_DEPTH = 19, 13

MEASURES: dict[str, Callable[[int, int, int], float]] = {
    "path": lambda steps, _depth, _pos: 1 / (1 + steps),
    "wu-palmer": lambda steps, depth, _pos: 2 * depth / (2 * depth + steps),
    "leacock-chodorow": lambda steps, _depth, pos: max(
        0.0, math.log(2 * (_VERB_DEPTH if pos == VERB else _NOUN_DEPTH) / (1 + steps))
    ),
}
"""Each takes the steps between two senses, the depth of where they meet, and their class."""


class Node(NamedTuple):
    """A sense, or a word whose sense is in doubt, at which a climb ends."""

    id: int
    names: tuple[str, ...]
    """The words that can stand for it, its own first."""
    offset: str | None
    parents: tuple[tuple[int, int, int, int], ...]
    """As in `PARENT`."""


class Ancestor(NamedTuple):
    """A node, with the way up to it from the first sense."""

    node: Node
    relation: int
    sources: int
    confidence: float
    steps: int
    below: "Ancestor | None"

    def way(self) -> "list[Ancestor]":
        way = [self]
        while way[-1].below:
            way.append(way[-1].below)
        return way[::-1]


_new_node, _new_ancestor = maker(Node), maker(Ancestor)


def _node(inventory: Inventory, number: int) -> Node:
    word, place = number >> 8, (number & 255) - 1
    senses = inventory.senses(word) if place >= 0 else []
    if not 0 <= place < len(senses):
        return Node(number, (inventory.texts([word])[word],), None, ())
    sense = senses[place]
    names = sense.members.split(WORD_SEPARATOR, sense.names)[: sense.names]
    offset = sense.offsets and sense.offsets.partition(WORD_SEPARATOR)[0]
    return _new_node((number, tuple(names), offset, tuple(PARENT.iter_unpack(sense.parents))))


def _names_from(node: Callable[[int], Node], first: int) -> frozenset[str]:
    """Return the names of a node and of all above it, however unsure the way."""
    queue, seen = [node(first)], {first}
    for lower in queue:
        queue += [node(link[0]) for link in lower.parents if link[0] not in seen]
        seen.update(link[0] for link in lower.parents)
    return frozenset(name for step in queue for name in step.names)


class Hierarchy:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self.node = lru_cache(4 * CACHED_WORDS)(partial(_node, inventory))
        self._names_from = lru_cache(CACHED_WORDS)(partial(_names_from, self.node))

    def may_reach(self, sense: int, names: set[str]) -> bool:
        """Rule out a climb cheaply, as parents are shared between many senses."""
        own = self.node(sense)
        above = (self._names_from(link[0]) for link in own.parents)
        return not names.isdisjoint(own.names) or not all(map(names.isdisjoint, above))

    def first(self, sense: int) -> Ancestor:
        return _new_ancestor((self.node(sense), HYPERNYM, 0, 1.0, 0, None))

    def _unblocked(self, lower: Ancestor, node: Node) -> Node | None:
        """Drop the names that the user blocked as hypernyms of a word below, or the whole node."""
        below = (self._inventory.blocked_hypernyms(step.node.id >> 8) for step in lower.way())
        blocked = frozenset[str]().union(*below)
        if node.names[0].lower() in blocked:
            return None
        return node._replace(names=tuple(n for n in node.names if n.lower() not in blocked))

    def parents(self, lower: Ancestor) -> Iterator[Ancestor]:
        is_further = False
        for number, sources, sureness, relation in lower.node.parents:
            # A further hypernym that names no sense may be about another sense of the lower word.
            if is_further and lower.steps and not number & 255:
                continue
            is_further = is_further or not sources & USER_BIT
            confidence = lower.confidence * sureness / FULL_CONFIDENCE
            if confidence >= _LEAST_CONFIDENCE:
                node: Node | None = self.node(number)
                if node and self._inventory.has_edits:
                    node = self._unblocked(lower, node)
                if node:
                    steps = lower.steps + (relation == HYPERNYM)
                    yield _new_ancestor((node, relation, sources, confidence, steps, lower))

    def ancestors(self, sense: int) -> Iterator[Ancestor]:
        """Yield the sense itself and every node above it, the nearest first."""
        queue, seen, own = [self.first(sense)], {sense}, sense >> 8
        for lower in queue:
            yield lower
            for higher in self.parents(lower):
                if (number := higher.node.id) not in seen and number >> 8 != own:
                    seen.add(number)
                    queue.append(higher)

    def chain(self, sense: int) -> list[Ancestor]:
        """Return the way to the top by each node's first parent."""
        way, seen = [self.first(sense)], {sense >> 8}
        for lower in way:
            for higher in self.parents(lower):
                if (word := higher.node.id >> 8) not in seen:
                    seen.add(word)
                    way.append(higher)
                    break
        return way


def _wordnet_ancestors(hypernyms: Callable[[str], list[str]], offset: str) -> dict[str, int]:
    """Return the steps up to each synset above one, from itself at 0."""
    steps, queue = {offset: 0}, [offset]
    for lower in queue:
        for higher in hypernyms(lower):
            if higher not in steps:
                steps[higher] = steps[lower] + 1
                queue.append(higher)
    return steps


Places = dict[str | int, tuple[int, int]]
"""By offset or sense id: the steps up to it, and its depth."""


class Taxonomy:
    """WordNet's own hierarchy, with the senses that it lacks hung below their hypernyms."""

    def __init__(self, database: Database, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._hypernyms = lru_cache(CACHED_WORDS)(database.synset_hypernyms)
        self._above = lru_cache(CACHED_WORDS)(partial(_wordnet_ancestors, self._hypernyms))
        self._depths: dict[str, int] = {}

    def _depth(self, offset: str) -> int:
        """Count the synsets on the longest way to the top, both included."""
        if offset not in self._depths:
            # A parent on a cycle has the same ancestors as its child, and is passed over.
            size = len(self._above(offset))
            higher = (key for key in self._hypernyms(offset) if len(self._above(key)) < size)
            self._depths[offset] = 1 + max(map(self._depth, higher), default=0)
        return self._depths[offset]

    def places(self, sense: int) -> Places:
        way, places = self._hierarchy.chain(sense), Places()
        depth = way[-1].steps + 1
        for count, step in enumerate(way):
            if (offset := step.node.offset) and self._hypernyms(offset):
                above = self._above(offset).items()
                places = {key: (step.steps + up, self._depth(key)) for key, up in above}
                way, depth = way[: count + 1], step.steps + self._depth(offset)
                break
        for step in way:
            for key in filter(None, [step.node.id, step.node.offset]):
                places.setdefault(key, (step.steps, depth - step.steps))
        return places


def is_in_use(sense: StoredSense, first: StoredSense) -> bool:
    """Tell a plain sense from a figure of speech or a faint one: to most, a gato is no person."""
    if sense is first or sense.sources & USER_BIT:
        return True
    is_marked = not _MARKED.isdisjoint(split(sense.labels))
    return not is_marked and sense.confidence >= _SHARE_IN_USE * first.confidence
