"""Jaccard+ and Cosine+: stem overlap that also credits words related in the network."""

from sts.arrays import Floats
from sts.models.overlap.measures import plus_measures
from sts.papers.family import Batch, Family


def _measure(batch: Batch) -> Floats:
    texts = [(a.text, b.text) for a, b in batch.pairs]
    return plus_measures(texts, batch.resources.kb, batch.resources.graph)


family = Family(["jaccard", "cosine"], _measure, graphs=lambda resources: [resources.graph])
