"""Jaccard+ and Cosine+ (ASAPP 2.0, equations 6 to 8).

Both count the stems that two texts share, and add gamma: for each remaining word, ALPHA if the
other text has a remaining word one relation away, or BETA if it has one two relations away.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lkb import KnowledgeBase
from sts.alignment.stems import ALPHA, BETA, DEFAULT_GRAPH, sources_graph
from sts.datasets.checks import Pair, checked_pair, checked_pairs
from sts.models.overlap.encoding import (
    NEGATION,
    STEM_BITS,
    encode_pairs,
    small_batches,
)
from sts.network import Network, open_network

if TYPE_CHECKING:
    from lkb.graph.adjacency import Adjacency

# Forms of one lemma whose stems differ (fez, fazer) are as close as a relation makes two words.
WEIGHTS = np.array([ALPHA, ALPHA, BETA])
_FAR = len(WEIGHTS)
_WORD_BITS, _ID_BITS = 22, 28


class Overlap(NamedTuple):
    """Counts of distinct stems, with a row for each pair. The second axis is the pair's texts."""

    shared: np.ndarray
    sizes: np.ndarray
    near: np.ndarray
    """How many unshared stems are at distance 0, 1 and 2 from the other text's."""
    negated: np.ndarray

    @property
    def gammas(self) -> np.ndarray:
        return np.asarray(self.near @ WEIGHTS)

    @property
    def matched(self) -> np.ndarray:
        """Taking the lesser gamma makes the measures symmetric, and keeps them within 1."""
        return np.asarray(self.shared + self.gammas.min(axis=1))

    @property
    def union(self) -> np.ndarray:
        return np.asarray(np.maximum(self.sizes.sum(axis=1) - self.shared, 1))

    @property
    def norm(self) -> np.ndarray:
        return np.asarray(np.sqrt(np.maximum(self.sizes.prod(axis=1), 1)))


def _run_starts(keys: np.ndarray) -> np.ndarray:
    starts = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def _distances(texts: np.ndarray, ids: np.ndarray, graph: "Adjacency") -> np.ndarray:
    """Return how far each word is from the nearest word of its pair's other text, up to _FAR.

    Each word claims its own node and its neighbours. Sorting brings together the claims on one
    node within one pair, and two claims from opposite texts are a path of at most two steps.
    """
    if not len(ids):
        return ids
    first = graph.starts[ids]
    degrees = graph.starts[ids + 1] - first
    ends = np.cumsum(degrees)
    neighbours = graph.targets[np.arange(ends[-1]) + np.repeat(first - ends + degrees, degrees)]
    # The bits of a claim: pair, node, side, whether it is on a neighbour, the claiming word.
    node_shift = _WORD_BITS + 2
    owners = (texts >> 1) << _ID_BITS + node_shift | (texts & 1) << _WORD_BITS + 1
    owners |= np.arange(len(ids))
    on_neighbours = np.repeat(owners | 1 << _WORD_BITS, degrees)
    on_neighbours |= neighbours.astype(np.int64) << node_shift
    claims = np.concatenate([owners | ids << node_shift, on_neighbours])
    claims.sort()

    alone = _run_starts(claims >> node_shift)
    alone[:-1] &= alone[1:].copy()
    claims = claims[~alone]
    starts = _run_starts(claims >> node_shift)
    node = np.cumsum(starts) - 1
    side, steps = claims >> _WORD_BITS + 1 & 1, claims >> _WORD_BITS & 1
    nearest = np.full((len(claims), 2), _FAR)
    np.minimum.at(nearest, (node, side), steps)
    distances = np.full(len(ids), _FAR)
    np.minimum.at(distances, claims & (1 << _WORD_BITS) - 1, steps + nearest[node, 1 - side])
    return distances


def _batch_overlaps(
    pairs: Sequence[Pair], kb: KnowledgeBase, graphs: Sequence[str]
) -> list[Overlap]:
    snapshot, count = kb.snapshot(), len(pairs)
    texts, stems, ids = encode_pairs(pairs, snapshot)
    negated = np.bincount(texts[ids == NEGATION], minlength=2 * count).reshape(count, 2) > 0

    keys = (texts >> 1) << STEM_BITS + 1 | stems << 1 | texts & 1
    order = np.argsort(keys)
    starts = _run_starts(keys[order])
    distinct, stem_texts = keys[order][starts], texts[order][starts]
    repeats = ~_run_starts(distinct >> 1)
    shared = np.bincount(stem_texts[repeats] >> 1, minlength=count)
    sizes = np.bincount(stem_texts, minlength=2 * count).reshape(count, 2)

    stem_of, ids = np.cumsum(starts) - 1, ids[order]
    unshared = ~repeats
    unshared[:-1] &= ~repeats[1:]
    remaining = unshared[stem_of] & (ids >= 0)
    # Once each, or a hub that a text repeats would claim its neighbours over and over.
    readings = np.sort(stem_of[remaining] << _ID_BITS | ids[remaining])
    stem_of, ids = np.divmod(readings[_run_starts(readings)], 1 << _ID_BITS)
    found = []
    for graph in graphs:
        adjacency, nearest = sources_graph(snapshot, graph), np.full(len(distinct), _FAR)
        np.minimum.at(nearest, stem_of, _distances(stem_texts[stem_of], ids, adjacency))
        near = np.bincount(stem_texts * (_FAR + 1) + nearest, minlength=2 * count * (_FAR + 1))
        found.append(Overlap(shared, sizes, near.reshape(count, 2, -1)[:, :, :_FAR], negated))
    return found


def overlaps(pairs: Sequence[Pair], kb: KnowledgeBase, graphs: Sequence[str]) -> list[Overlap]:
    """Return the overlap of one or more checked pairs on each graph, reading each text once."""
    batches = [_batch_overlaps(batch, kb, graphs) for batch in small_batches(pairs)]
    if len(batches) == 1:
        return batches[0]
    return [
        Overlap(*map(np.concatenate, zip(*parts, strict=True)))
        for parts in zip(*batches, strict=True)
    ]


def plus_measures(
    pairs: Iterable[Any], kb: Network = None, graph: str | Sequence[str] = DEFAULT_GRAPH
) -> np.ndarray:
    """Return [Jaccard+, Cosine+] for each pair or, given a list of graphs, each pair and graph."""
    checked, graphs = checked_pairs(pairs), [graph] if isinstance(graph, str) else graph
    values = np.zeros((len(checked), len(graphs), 2))
    for index, found in enumerate(overlaps(checked, open_network(kb), graphs)):
        values[:, index] = (found.matched / [found.union, found.norm]).T
    return values[:, 0] if isinstance(graph, str) else values


def jaccard_plus(a: str, b: str, kb: Network = None, graph: str = DEFAULT_GRAPH) -> float:
    """Return (shared stems + gamma) / all stems, from 0 to 1."""
    return float(plus_measures([checked_pair(a, b)], kb, graph)[0, 0])


def cosine_plus(a: str, b: str, kb: Network = None, graph: str = DEFAULT_GRAPH) -> float:
    """Return (shared stems + gamma) / the geometric mean of the texts' sizes, from 0 to 1."""
    return float(plus_measures([checked_pair(a, b)], kb, graph)[0, 1])
