"""The network as arrays, for walks and other work on many words at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lkb.graph.graphs import Graph
from lkb.graph.overlay import Overlay, endorsed
from lkb.relations import BY_CODE
from lkb.storage.database import Database
from lkb.storage.layout import (
    ARRAY_TYPES,
    FULL_CONFIDENCE,
    USER_BIT,
    Fact,
    adjacency_keys,
    new_fact,
)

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

    def where(self, keep: np.ndarray) -> "Adjacency":
        places = np.flatnonzero(keep)
        if len(places) == len(keep):
            return self
        starts = np.searchsorted(places, self.starts).astype(np.int32)
        return Adjacency(starts, *(column[places] for column in self.columns()), self.core_bit)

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


def _edited(stored: Adjacency, overlay: Overlay) -> Adjacency:
    word, target, relation, added = np.array(
        sorted(
            (word, target, code, text is not None)
            for word, changes in overlay.changes.items()
            for (code, target), text in changes.items()
        )
    ).T
    words = stored.row_words()
    keys = adjacency_keys(words, stored.targets, stored.relation)
    changed = adjacency_keys(word, target, relation)
    places = np.searchsorted(keys, changed)
    present = np.append(keys, -1)[places] == changed

    rows = [
        (
            relation[i],
            *endorsed(stored.step(places[i])[1] if present[i] else Fact(target[i], *[0] * 5)),
        )
        for i in np.flatnonzero(added)
    ]
    inserted = np.array(rows, np.int64).reshape(-1, len(stored.columns())).T
    keep = np.ones(len(keys), bool)
    keep[places[present]] = False
    at = places[added == 1]
    words, keep = np.insert(words, at, word[added == 1]), np.insert(keep, at, True)
    columns = [np.insert(old, at, new) for old, new in zip(stored.columns(), inserted, strict=True)]
    starts = np.searchsorted(words, np.arange(len(stored.starts) + len(overlay.new_words)))
    return Adjacency(starts.astype(np.int32), *columns, stored.core_bit).where(keep)


def load_adjacency(database: Database, overlay: Overlay) -> Adjacency:
    arrays = {name: np.frombuffer(database.array(name), kind) for name, kind in ARRAY_TYPES.items()}
    core_bit = sum(1 << source.id for source in database.sources if source.name == "core")
    stored = Adjacency(*arrays.values(), core_bit)
    return _edited(stored, overlay) if overlay.changes else stored
