"""Distances and paths in one selection of the network."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, pairwise, repeat

import numpy as np

from lkb.errors import InputError
from lkb.query import walk
from lkb.query.adjacency import Adjacency
from lkb.query.surest_path import REACHED, surest_path
from lkb.query.vocabulary import Vocabulary

_UNLIMITED = 1 << 30
_LEAST_PAIRS_PER_TASK = 2500
_TASKS = 16


class Routes:
    def __init__(self, adjacency: Adjacency, vocabulary: Vocabulary, pos: int) -> None:
        self.adjacency, self._vocabulary, self._pos = adjacency, vocabulary, pos
        self._arrays = (adjacency.starts, adjacency.targets)
        self._part = walk.components(*self._arrays)
        self._part_of = self._part.data
        self._scratch = self._new_scratch()
        nodes = np.flatnonzero(self._part >= 0).tolist()
        self._node_of = dict(zip(map(vocabulary.words.__getitem__, nodes), nodes, strict=True))

    def _new_scratch(self) -> np.ndarray:
        return np.zeros((3, len(self._part) + 1), np.int32)

    def _node(self, text: str) -> int:
        """Return the word as written if this graph has it, else its likeliest reading here."""
        if (word := self._node_of.get(text)) is not None:
            return word
        readings = [entry.id for entry in self._vocabulary.entries(text, self._pos)] or [-1]
        return next((word for word in readings if word >= 0 <= self._part_of[word]), readings[0])

    def distance(self, first: str, second: str, most: int | None) -> int | None:
        a, b = self._node(first), self._node(second)
        if a < 0 or b < 0 or (a != b and not 0 <= self._part_of[a] == self._part_of[b]):
            return None
        steps = walk.search(
            *self._arrays, self._scratch, a, b, _UNLIMITED if most is None else most
        )
        return None if steps == walk.NO_PATH else steps

    def _nodes(self, pairs: list[Sequence[str]]) -> np.ndarray:
        try:
            texts = list(chain.from_iterable(pairs))
            if set(map(len, pairs)) - {2} or any(isinstance(pair, str) for pair in pairs[:1]):
                raise TypeError
            nodes = np.fromiter(map(self._node_of.get, texts, repeat(-1)), np.int64, len(texts))
        except TypeError:
            raise InputError("each pair must be two words, as in [('cão', 'gato')]") from None
        for place in np.flatnonzero(nodes < 0).tolist():
            nodes[place] = self._node(texts[place])
        return nodes.reshape(-1, 2).T

    def _search(self, nodes: np.ndarray, most: int | None) -> np.ndarray:
        a, b = nodes
        joined = (self._part[a] == self._part[b]) & (self._part[a] >= 0) | (a == b)
        joined &= (a >= 0) & (b >= 0)
        limit = _UNLIMITED if most is None else most
        steps = walk.search_each(*self._arrays, self._new_scratch(), a[joined], b[joined], limit)
        found = np.full(len(a), np.inf)
        found[joined] = np.where(steps == walk.NO_PATH, np.inf, steps)
        return found

    def distances(self, pairs: Iterable[Sequence[str]], most: int | None) -> np.ndarray:
        listed = pairs if isinstance(pairs, list) else list(pairs)
        size = max(_LEAST_PAIRS_PER_TASK, len(listed) // _TASKS)
        if len(listed) < 2 * size:
            return self._search(self._nodes(listed), most)
        # Other threads search one part while this one finds the words of the next.
        parts = (self._nodes(listed[start : start + size]) for start in range(0, len(listed), size))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.concatenate(list(pool.map(self._search, parts, repeat(most))))

    @cached_property
    def _reached(self) -> np.ndarray:
        return np.zeros(len(self._part), REACHED)

    def path(self, first: str, second: str, most: int | None) -> list[tuple[int, int]] | None:
        """Return a shortest path, favouring sure steps, as (word, place in the adjacency)."""
        length = self.distance(first, second, most)
        if not length:
            return None if length is None else []
        ends, confidence = (self._node(first), self._node(second)), self.adjacency.thousandths
        words = surest_path(*self._arrays, confidence, self._reached, *ends)
        return [(word, self._surest_relation(word, target)) for word, target in pairwise(words)]

    def _surest_relation(self, word: int, target: int) -> int:
        starts, targets = self.adjacency.starts.data, self.adjacency.targets.data
        row = starts[word], starts[word + 1]
        places = range(bisect_left(targets, target, *row), bisect_right(targets, target, *row))
        return max(places, key=self.adjacency.thousandths.item)
