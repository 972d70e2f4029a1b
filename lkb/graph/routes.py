"""Distances and paths in one selection of the network."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import chain, repeat

import numpy as np

from lkb.errors import InputError
from lkb.graph import walk
from lkb.graph.adjacency import Adjacency
from lkb.graph.vocabulary import Vocabulary
from lkb.kernels import compiled
from lkb.processes import usable_cores
from lkb.storage.layout import Fact

Pairs = Sequence[Sequence[str]]
Steps = Iterable[tuple[int, Fact]]
_UNLIMITED = 1 << 30
_LEAST_PAIRS_PER_TASK = 1000
_TASKS = 16


class Routes:
    """`prepared` compiles the searches and indexes the words, which pays from some hundred pairs.

    Without it the same searches run as plain Python, and threads must not share the object.
    """

    def __init__(
        self, adjacency: Adjacency, vocabulary: Vocabulary, pos: int, prepared: bool
    ) -> None:
        self.adjacency, self._vocabulary, self._pos = adjacency, vocabulary, pos
        self._kernel = compiled if prepared else lambda kernel, *calls, nogil=False: kernel
        self._graph = (adjacency.starts, adjacency.targets)
        self._marks, self._queues = walk.scratch(len(adjacency.starts) - 1)
        self._node_of: dict[str, int] = {}
        self._threads = min(usable_cores(), _TASKS) if prepared else 1
        # Words in different parts have no path. Those in part -1 have no relation here.
        if prepared:
            self._part = compiled(walk.components)(*self._graph)
            nodes = np.flatnonzero(self._part >= 0).tolist()
            self._node_of = dict(zip(map(vocabulary.words.__getitem__, nodes), nodes, strict=True))
        else:
            self._part = np.where(np.diff(adjacency.starts), 0, -1)
        self._part_of = self._part.data

    # A compiled search holds the GIL, so threads can share its marks and queues.
    @cached_property
    def _search(self) -> Callable[[int, int, int], int]:
        return partial(self._kernel(walk.search), *self._graph, self._marks, self._queues)

    @cached_property
    def _surest_path(self) -> Callable[[int, int, int], list[int]]:
        search = self._kernel(walk.surest_path, walk.surest_relation)
        scratch = self._marks, self._queues, walk.records(len(self._part))
        return partial(search, *self._graph, self.adjacency.thousandths, *scratch)

    def _node(self, text: str) -> int:
        """Return the word as written if this graph has it, else its likeliest reading here."""
        if (word := self._node_of.get(text)) is not None:
            return word
        meant = self._vocabulary.correction(text) or text
        readings = [entry.id for entry in self._vocabulary.entries(meant, self._pos)] or [-1]
        choices = readings if self._node_of else [self._vocabulary.id_of(text), *readings]
        return next((word for word in choices if word >= 0 <= self._part_of[word]), readings[0])

    def distance(self, first: str, second: str, most: int | None) -> int | None:
        a, b = self._node(first), self._node(second)
        if a < 0 or b < 0 or self._part_of[a] != self._part_of[b]:
            return None
        steps = self._search(a, b, _UNLIMITED if most is None else most)
        return None if steps == walk.NO_PATH else steps

    def path(self, first: str, second: str, most: int | None) -> tuple[int, Steps] | None:
        """Return the first word of the surest shortest path, and its steps."""
        a, b = self._node(first), self._node(second)
        if a < 0 or b < 0 or self._part_of[a] != self._part_of[b]:
            return None
        if a == b:
            return a, []
        places = self._surest_path(a, b, _UNLIMITED if most is None else most)
        return (a, map(self.adjacency.step, places)) if places else None

    def _ends(self, pairs: Pairs) -> np.ndarray:
        try:
            if set(map(len, pairs)) - {2} or not {str, dict}.isdisjoint(map(type, pairs)):
                raise TypeError
            found = map(self._node_of.get, chain.from_iterable(pairs), repeat(-1))
            ends = np.fromiter(found, np.int64, 2 * len(pairs))
        except (TypeError, ValueError):
            raise InputError("each pair must be two words, as in [('cão', 'gato')]") from None
        for place in np.flatnonzero(ends < 0).tolist():
            ends[place] = self._node([*pairs[place // 2]][place % 2])
        return ends

    def distances(self, pairs: Pairs, most: int | None) -> np.ndarray:
        search_each = self._kernel(walk.search_each, walk.search, nogil=True)
        limit = _UNLIMITED if most is None else most

        def search(some: Pairs) -> np.ndarray:
            scratch, ends = walk.scratch(len(self._part)), self._ends(some)
            return search_each(*self._graph, *scratch, self._part, ends, limit)

        size = max(_LEAST_PAIRS_PER_TASK, len(pairs) // _TASKS)
        if len(pairs) < 2 * size or self._threads == 1:
            return search(pairs)
        # Searches let go of the GIL, so one thread finds its words while the others search.
        parts = [pairs[start : start + size] for start in range(0, len(pairs), size)]
        with ThreadPoolExecutor(self._threads) as pool:
            return np.concatenate(list(pool.map(search, parts)))
