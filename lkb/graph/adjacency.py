"""The network as arrays, for walks and other work on many words at once."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from lkb.graph.graphs import Graph
from lkb.relations import BY_CODE
from lkb.storage.layout import FULL_CONFIDENCE, USER_BIT, Fact, new_fact

Edges = np.ndarray | slice
_EVERY = slice(None)


@dataclass(frozen=True)
class Adjacency:
    """Compressed sparse rows: word w's relations are at `starts[w]:starts[w + 1]`, by target.

    Each relation stands under both of its words. Other fields are as in `Fact`.
    """

    starts: np.ndarray
    relation: np.ndarray
    targets: np.ndarray
    sources: np.ndarray
    thousandths: np.ndarray
    votes: np.ndarray
    pos: np.ndarray
    own_pos: np.ndarray
    core_bit: int = 0
    """The core lexicon's bit of `sources`."""

    def __post_init__(self) -> None:
        for array in (self.starts, *self.columns()):
            array.flags.writeable = False

    @cached_property
    def confidence(self) -> np.ndarray:
        return np.asarray(self.thousandths / np.float32(FULL_CONFIDENCE))

    def columns(self) -> list[np.ndarray]:
        return [
            self.relation,
            self.targets,
            self.sources,
            self.thousandths,
            self.votes,
            self.pos,
            self.own_pos,
        ]

    def row_words(self) -> np.ndarray:
        """Return the word that each relation stands under."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def _pair_keys(self) -> np.ndarray:
        rows = np.arange(len(self.starts) - 1, dtype=np.int64) << 32
        keys: np.ndarray = np.repeat(rows, np.diff(self.starts))
        keys |= self.targets
        return keys

    def edges(self, words: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Look up many pairs of word ids at once. An id below 0 has no edges.

        Returns two arrays with an item for each edge found: the index of its pair, and its own
        place in the columns. A pair may have several edges.
        """
        keys, wanted = self._pair_keys, np.asarray(words, np.int64) << 32 | targets
        asked, edges = np.arange(len(wanted)), keys.searchsorted(wanted)
        found = [(asked[:0], edges[:0])]
        # The edges of one pair lie side by side.
        while len(asked) and len(keys):
            hit = (keys.take(edges, mode="clip") == wanted[asked]) & (edges < len(keys))
            found.append((asked[hit], edges[hit]))
            asked, edges = asked[hit], edges[hit] + 1
        return np.concatenate([f[0] for f in found]), np.concatenate([f[1] for f in found])

    def between(self, word: int, target: int) -> range:
        """Return the places of one pair's edges, which `edges` would be slow for."""
        targets, (start, end) = self._cells[1], self.starts.data[word : word + 2]
        first = bisect_left(targets, target, start, end)
        return range(first, bisect_right(targets, target, first, end))

    def by_user(self, edges: Edges = _EVERY) -> np.ndarray:
        """Tell which of these edges, or of all, the user added."""
        return np.asarray(self.sources[edges] >= USER_BIT)

    def in_core(self, edges: Edges = _EVERY) -> np.ndarray:
        """Tell which edges the core lexicon has. They are right, however few their votes."""
        return np.asarray(self.sources[edges] & self.core_bit != 0)

    def core_only(self, edges: Edges = _EVERY) -> np.ndarray:
        """Tell which edges come from the core lexicon and from nowhere else."""
        return np.asarray(self.sources[edges] == self.core_bit)

    @cached_property
    def _cells(self) -> list[memoryview]:
        """The columns again, as one cell of an array is slow to read."""
        return [column.data for column in self.columns()]

    def step(self, place: int) -> tuple[int, Fact]:
        """Return the relation at one place, and its fact."""
        relation, target, sources, confidence, votes, pos, own_pos = self._cells
        return relation[place], new_fact(
            (
                target[place],
                sources[place],
                confidence[place],
                votes[place],
                pos[place],
                own_pos[place],
            )
        )

    def with_arrays(self, starts: np.ndarray, columns: list[np.ndarray]) -> "Adjacency":
        names = [field.name for field in fields(self)]
        arrays: dict[str, Any] = dict(zip(names, [starts, *columns], strict=False))
        return replace(self, **arrays)

    def where(self, keep: np.ndarray) -> "Adjacency":
        places = np.flatnonzero(keep)
        if len(places) == len(keep):
            return self
        starts = np.searchsorted(places, self.starts).astype(np.int32)
        return self.with_arrays(starts, [column[places] for column in self.columns()])

    def select(self, graph: Graph, codes: frozenset[int] | None, pos: int) -> "Adjacency":
        """Keep to a graph, to relations (with their inverses) and to words of one class."""
        keep = graph.holds(self.votes, self.sources)
        if codes is not None:
            wanted = np.zeros(256, bool)
            wanted[[*codes, *(BY_CODE[code].inverse for code in codes)]] = True
            keep &= wanted[self.relation]
        if pos:
            users_own = (self.pos == 0) & (self.sources & USER_BIT != 0)
            keep &= (self.pos & self.own_pos & pos != 0) | users_own
        return self.where(keep)
