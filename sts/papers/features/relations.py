"""Relations of each group between the two sentences, per open-class word, in each graph."""

import numpy as np

from lkb.relations import GROUPS
from sts.arrays import Floats
from sts.models.overlap.relation_counts import count_relations
from sts.papers.family import Batch, Family, grid


def _measure(batch: Batch) -> Floats:
    lemmas = [(a.parse.open_class_lemmas, b.parse.open_class_lemmas) for a, b in batch.pairs]
    counts = count_relations(lemmas, batch.resources.kb, batch.resources.relation_graphs)
    sizes = np.array([[max(len(a) + len(b), 1)] for a, b in lemmas])
    shares: Floats = counts.reshape(len(lemmas), -1) / sizes
    return shares


family = Family(
    lambda resources: grid(resources.relation_graphs, GROUPS),
    _measure,
    needs={"parse"},
    graphs=lambda resources: resources.relation_graphs,
)
