"""Distances and paths in one selection of the network."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from lkb.errors import InputError
from lkb.query import walk
from lkb.query.adjacency import Adjacency
from lkb.query.vocabulary import Vocabulary

_UNLIMITED = 1 << 30
_PAIRS_PER_TASK = 2000
_PATHS_KEPT = 4


class Routes:
    def __init__(self, adjacency: Adjacency, vocabulary: Vocabulary, pos: int) -> None:
        self.adjacency, self._vocabulary, self._pos = adjacency, vocabulary, pos
        self._arrays = (adjacency.starts, adjacency.targets)
        self._part = walk.components(*self._arrays)
        self._part_of = memoryview(self._part)  # type: ignore[arg-type]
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
        nodes = np.fromiter(map(self._id_by_word.get, texts, [-1] * len(texts)), np.int32)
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
            return walk.search_each(*self._arrays, self._new_scratch(), a, b, most)

        tasks = min(len(a) // _PAIRS_PER_TASK, os.cpu_count() or 1)
        if tasks < 2:
            return search_part(a, b)
        with ThreadPoolExecutor(tasks) as pool:
            parts = pool.map(search_part, np.array_split(a, tasks), np.array_split(b, tasks))
            return np.concatenate(list(parts))

    def path(self, first: str, second: str, most: int | None) -> list[tuple[int, int]] | None:
        """Return a shortest path, favouring sure steps, as (word, place in the adjacency)."""
        length = self.distance(first, second, most)
        if length is None:
            return None
        goal = self._node(second)
        # For each word reached so far: the confidence and the steps of the best path to it.
        best: dict[int, tuple[float, list[tuple[int, int]]]] = {self._node(first): (1.0, [])}
        for left in reversed(range(length)):
            longer = [
                (confidence * (1 + int(self.adjacency.thousandths[place])), [*steps, (word, place)])
                for word, (confidence, steps) in best.items()
                for place in self._steps_towards(word, goal, left)
            ]
            best = {}
            for confidence, steps in sorted(longer, reverse=True):
                if len(best) < _PATHS_KEPT:
                    best.setdefault(int(self.adjacency.targets[steps[-1][1]]), (confidence, steps))
        return best[goal][1]

    def _steps_towards(self, word: int, goal: int, left: int) -> list[int]:
        """Return the surest relations of `word` that end `left` steps from `goal`."""
        start, end = self.adjacency.starts[word : word + 2]
        places = start + np.argsort(self.adjacency.thousandths[start:end], kind="stable")[::-1]
        found = []
        for place, target in zip(
            places.tolist(), self.adjacency.targets[places].tolist(), strict=True
        ):
            if walk.search(*self._arrays, self._scratch, target, goal, left) == left:
                found.append(place)
                if len(found) == _PATHS_KEPT:
                    break
        return found
