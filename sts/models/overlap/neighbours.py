"""The words of one pair of texts, and the relations that join them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lkb.graph.snapshot import Snapshot, per_snapshot
from lkb.memo import Memo
from lkb.text.tokens import plain_stem
from sts.models.overlap.encoding import network_ids, sources_graph


class Step(NamedTuple):
    """A relation to a neighbour. Of two steps, the greater is the surer.

    Votes decide that, as confidence depends on the core lexicon and the papers' measures must not.
    """

    sureness: int
    precedence: int
    votes: int
    relation: int
    sources: int


_USERS_SURENESS = 255
Neighbours = Callable[[int], dict[int, Step]]


@per_snapshot
def neighbours_in(snapshot: Snapshot, graphs: tuple[str, ...], code: int | None) -> Neighbours:
    """Return a function from a word's id to its surest step to each neighbour in the graphs."""
    adjacencies = [sources_graph(snapshot, graph) for graph in graphs]

    def look_up(word: int) -> dict[int, Step]:
        rows: list[tuple[int, ...]] = []
        for graph in adjacencies:
            places = np.arange(*graph.starts[word : word + 2])
            places = places if code is None else places[graph.relation[places] == code]
            sureness = np.where(graph.by_user(places), _USERS_SURENESS, graph.votes[places])
            columns = graph.votes, graph.relation, graph.sources, graph.targets
            edges = zip(*(column[places].tolist() for column in columns), strict=True)
            rows += ((n, -edge[1], *edge) for n, edge in zip(sureness.tolist(), edges, strict=True))
        return {row[-1]: Step(*row[:-1]) for row in sorted(rows)}

    return Memo(look_up, capacity=10_000).__getitem__


class Unshared:
    """The content words of two texts whose stems the other text lacks, named by those stems."""

    def __init__(self, snapshot: Snapshot, a: Sequence[str], b: Sequence[str]) -> None:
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

    def joined(self, side: int, neighbours: Neighbours) -> dict[tuple[str, str], Step]:
        """Return the surest step from each stem of `side` to each stem of the other text."""
        theirs, steps = self.stems_by_id[1 - side], []
        for word, stems in self.stems_by_id[side].items():
            near = neighbours(word)
            for target in near.keys() & theirs.keys():
                steps += [(near[target], (own, other)) for own in stems for other in theirs[target]]
        return {ends: step for step, ends in sorted(steps)}
