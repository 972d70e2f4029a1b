"""Distances and paths in one selection of the network."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise

import numpy as np

from lkb.errors import InputError
from lkb.query import walk
from lkb.query.adjacency import Adjacency
from lkb.query.surest_path import REACHED, surest_path
from lkb.query.vocabulary import Vocabulary

_UNLIMITED = 1 << 30
_PAIRS_PER_TASK = 2000


class Routes:
    def __init__(self, adjacency: Adjacency, vocabulary: Vocabulary, pos: int) -> None:
        self.adjacency, self._vocabulary, self._pos = adjacency, vocabulary, pos
        self._arrays = (adjacency.starts, adjacency.targets)
        self._part = walk.components(*self._arrays)
        self._part_of = self._part.data
        self._scratch = self._new_scratch()
        self._id_by_word = vocabulary.id_by_word

    def _new_scratch(self) -> np.ndarray:
        return np.zeros((3, len(self._part) + 1), np.int32)

    def _node(self, text: str) -> int:
        """Return the word as written if this graph has it, else its likeliest reading here."""
        word = self._id_by_word.get(text, -1)
        if word >= 0 and self._part_of[word] >= 0:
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

    def _nodes(self, texts: Sequence[str]) -> np.ndarray:
        nodes = np.fromiter(map(self._id_by_word.get, texts, [-1] * len(texts)), np.int64)
        for place in np.flatnonzero((nodes < 0) | (self._part[nodes] < 0)).tolist():
            nodes[place] = self._node(texts[place])
        return nodes

    def distances(self, pairs: Iterable[Sequence[str]], most: int | None) -> np.ndarray:
        listed = pairs if isinstance(pairs, list) else list(pairs)
        try:
            if any(isinstance(pair, str) for pair in listed[:1]):
                raise TypeError
            a, b = self._nodes([a for a, _ in listed]), self._nodes([b for _, b in listed])
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError("each pair must be two words, as in [('cão', 'gato')]") from None
        joined = (self._part[a] == self._part[b]) & (self._part[a] >= 0) | (a == b)
        joined &= (a >= 0) & (b >= 0)
        steps = self._search(a[joined], b[joined], _UNLIMITED if most is None else most)
        found = np.full(len(a), np.inf)
        found[joined] = np.where(steps == walk.NO_PATH, np.inf, steps)
        return found

    def _search(self, a: np.ndarray, b: np.ndarray, most: int) -> np.ndarray:
        def search_part(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            return np.asarray(walk.search_each(*self._arrays, self._new_scratch(), a, b, most))

        tasks = min(len(a) // _PAIRS_PER_TASK, os.cpu_count() or 1)
        if tasks < 2:
            return search_part(a, b)
        with ThreadPoolExecutor(tasks) as pool:
            parts = pool.map(search_part, np.array_split(a, tasks), np.array_split(b, tasks))
            return np.concatenate(list(parts))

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
