"""How many relations of each group join the words of one text to those of the other."""

from collections.abc import Iterable, Sequence

import numpy as np

from lkb import KnowledgeBase
from lkb.graph.vocabulary import Vocabulary
from lkb.relations import BY_CODE, GROUPS
from lkb.text.tokens import words
from sts.alignment.matching import Words, edges_between
from sts.alignment.stems import network_ids, sources_graph
from sts.datasets.checks import checked_pair
from sts.network import Network, open_network

_GROUP_OF_CODE = np.zeros(256, np.int8)
_GROUP_OF_CODE[list(BY_CODE)] = [GROUPS.index(kind.group) for kind in BY_CODE.values()]

WordLists = tuple[Iterable[str], Iterable[str]]


def _words(texts: Iterable[Iterable[str]], vocabulary: Vocabulary) -> Words:
    found = [
        (number, word_id)
        for number, text in enumerate(texts)
        for word_id in {first for word in text for first in network_ids(vocabulary, word)[:1]}
    ]
    numbers, ids = np.array(found, int).reshape(-1, 2).T
    return numbers, ids


def count_relations(
    pairs: Sequence[WordLists], kb: KnowledgeBase, graphs: Sequence[str]
) -> np.ndarray:
    """Count related word pairs by pair, graph and group (in the order of lkb.relations.GROUPS).

    Each pair is two lists of lower-case words or lemmas. Function words are left out.
    """
    snapshot = kb.snapshot()
    a, b = (_words([pair[side] for pair in pairs], snapshot.vocabulary) for side in (0, 1))
    counts = np.zeros((len(pairs), len(graphs), len(GROUPS)), np.int32)
    for number, name in enumerate(graphs):
        left, right, edges = edges_between(graph := sources_graph(snapshot, name), a, b)
        # Two words count once in each group, however many of its relations join them.
        left, _, groups = np.unique([left, right, _GROUP_OF_CODE[graph.relation[edges]]], axis=1)
        np.add.at(counts[:, number], (a[0][left], groups), 1)
    return counts


def relation_counts(a: str, b: str, kb: Network = None, graph: str = "redun3") -> dict[str, int]:
    """Return how many pairs of words are joined by synonymy, hypernymy, antonymy and other."""
    a, b = checked_pair(a, b)
    counts = count_relations([(words(a), words(b))], open_network(kb), [graph])
    return dict(zip(GROUPS, counts[0, 0].tolist(), strict=True))
