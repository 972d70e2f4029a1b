"""The papers' view of two texts: their stems, and the sources' relations between those."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lkb.graph.adjacency import Adjacency
from lkb.graph.snapshot import Snapshot, per_snapshot
from lkb.graph.vocabulary import MAX_WORD_LENGTH, Vocabulary
from lkb.morphology.lists import stop_words
from lkb.text.tokens import NEGATIONS, plain_stem
from sts.alignment.matching import edges_between

DEFAULT_GRAPH = "redun3"
ALPHA, BETA = 0.75, 0.05
"""What a word counts for when it is one relation away from the other text, and two."""
_READINGS = 2
_USERS_SURENESS = 255


@per_snapshot
def sources_graph(snapshot: Snapshot, graph: str) -> Adjacency:
    """Return a graph as the papers define it, on the sources alone, unless the core is named."""
    edges = snapshot.adjacency(graph, None, None)
    return edges.where(~edges.core_only()) if snapshot.graphs.named(graph).name == "all" else edges


def network_ids(vocabulary: Vocabulary, word: str) -> list[int]:
    """Return the ids of a content word's likeliest lemmas: for meninas, menino and menina."""
    if word in stop_words() or word in NEGATIONS or len(word) > MAX_WORD_LENGTH:
        return []
    return [entry.id for entry in vocabulary.entries_without_core(word)[:_READINGS]]


def sureness(graph: Adjacency, edges: np.ndarray) -> np.ndarray:
    """Votes decide it, as confidence depends on the core lexicon, and the papers must not."""
    return np.where(graph.by_user(edges), _USERS_SURENESS, graph.votes[edges])


class Step(NamedTuple):
    """A relation from one stem to another. Of two steps, the greater is the surer."""

    sureness: int
    precedence: int
    votes: int
    relation: int
    sources: int


class Unshared:
    """The content words of two texts whose stems the other text lacks, named by those stems."""

    def __init__(self, snapshot: Snapshot, a: Sequence[str], b: Sequence[str]) -> None:
        self._snapshot = snapshot
        sides = [[word.lower() for word in side] for side in (a, b)]
        stems = [list(map(plain_stem, side)) for side in sides]
        self.positions: list[dict[str, list[int]]] = [{}, {}]
        self.stems_by_id: list[dict[int, set[str]]] = [{}, {}]
        for side in (0, 1):
            other = set(stems[1 - side])
            for position, (word, stem) in enumerate(zip(sides[side], stems[side], strict=True)):
                if stem not in other and (ids := network_ids(snapshot.vocabulary, word)):
                    self.positions[side].setdefault(stem, []).append(position)
                    for reading in ids:
                        self.stems_by_id[side].setdefault(reading, set()).add(stem)

    def joined(
        self, side: int, graphs: Sequence[str], code: int | None = None
    ) -> dict[tuple[str, str], Step]:
        """Return the surest step from each stem of `side` to each stem of the other text."""
        own, theirs = (list(self.stems_by_id[n].values()) for n in (side, 1 - side))
        a, b = (np.array(list(self.stems_by_id[n]), int) for n in (side, 1 - side))
        steps = []
        for name in graphs:
            graph = sources_graph(self._snapshot, name)
            left, right, edges = edges_between(graph, (0 * a, a), (0 * b, b))
            relations = graph.relation[edges].astype(int)
            fields = (
                sureness(graph, edges),
                -relations,
                graph.votes[edges],
                relations,
                graph.sources[edges],
            )
            for i, j, *values in zip(
                *(column.tolist() for column in (left, right, *fields)), strict=True
            ):
                if code in (None, (step := Step(*values)).relation):
                    steps += [(step, (one, other)) for one in own[i] for other in theirs[j]]
        return {ends: step for step, ends in sorted(steps)}
