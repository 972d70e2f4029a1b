"""How many relations of each group join the words of one text to those of the other."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from lkb import KnowledgeBase
from lkb.graph.snapshot import Snapshot, per_snapshot
from lkb.relations import BY_CODE, GROUPS
from lkb.text.tokens import words
from sts.datasets.checks import checked_pair
from sts.models.overlap.encoding import network_ids, sources_graph
from sts.network import Network, open_network

_GROUP_OF_CODE = np.zeros(256, np.int8)
_GROUP_OF_CODE[list(BY_CODE)] = [GROUPS.index(kind.group) for kind in BY_CODE.values()]
_BATCH = 512

WordLists = tuple[Iterable[str], Iterable[str]]


@per_snapshot
def _group_matrices(snapshot: Snapshot, graph: str) -> list[Any]:
    """Return, for each group, a matrix with 1 where a relation of that group joins two words."""
    from scipy.sparse import csr_array

    adjacency = sources_graph(snapshot, graph)
    size, groups = len(adjacency.starts) - 1, _GROUP_OF_CODE[adjacency.relation]
    matrices = []
    for group in range(len(GROUPS)):
        places = np.flatnonzero(groups == group)
        starts = np.searchsorted(places, adjacency.starts).astype(np.int32)
        ones = np.ones(len(places), bool)
        matrix = csr_array((ones, adjacency.targets[places], starts), shape=(size, size))
        matrix.sum_duplicates()
        matrices.append(matrix.astype(np.int32))
    return matrices


def _bags(texts: Iterable[Iterable[str]], snapshot: Snapshot, size: int) -> Any:
    from scipy.sparse import csr_array

    ids: list[int] = []
    starts = [0]
    for text in texts:
        ids += sorted(
            {found for word in text for found in network_ids(snapshot.vocabulary, word)[:1]}
        )
        starts.append(len(ids))
    layout = np.ones(len(ids), np.int32), np.array(ids, np.int32), np.array(starts, np.int32)
    return csr_array(layout, shape=(len(starts) - 1, size))


def count_relations(
    pairs: Sequence[WordLists], kb: KnowledgeBase, graphs: Sequence[str]
) -> np.ndarray:
    """Count related word pairs by pair, graph and group (in the order of lkb.relations.GROUPS).

    Each pair is two lists of lower-case words or lemmas. Function words are left out.
    """
    snapshot = kb.snapshot()
    matrices = [_group_matrices(snapshot, graph) for graph in graphs]
    counts = np.zeros((len(pairs), len(graphs), len(GROUPS)), np.int32)
    for start in range(0, len(pairs) if graphs else 0, _BATCH):
        batch, size = pairs[start : start + _BATCH], matrices[0][0].shape[0]
        first, second = (_bags(side, snapshot, size) for side in zip(*batch, strict=True))
        for graph, group in np.ndindex(counts.shape[1:]):
            joined = (first @ matrices[graph][group]).sorted_indices().multiply(second)
            counts[start : start + _BATCH, graph, group] = joined.sum(axis=1)
    return counts


def relation_counts(a: str, b: str, kb: Network = None, graph: str = "redun3") -> dict[str, int]:
    """Return how many pairs of words are joined by synonymy, hypernymy, antonymy and other."""
    a, b = checked_pair(a, b)
    counts = count_relations([(words(a), words(b))], open_network(kb), [graph])
    return dict(zip(GROUPS, counts[0, 0].tolist(), strict=True))
