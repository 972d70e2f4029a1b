"""The antonyms between the two sentences, in the graphs used for substitution."""

from lkb.relations import GROUPS
from sts.arrays import Floats
from sts.models.overlap.relation_counts import count_relations
from sts.papers.family import Batch, Family


def _measure(batch: Batch) -> Floats:
    # Two sentences that both say "sobe e desce" do not oppose each other.
    unshared = [({*a.words} - {*b.words}, {*b.words} - {*a.words}) for a, b in batch.pairs]
    counts = count_relations(unshared, batch.resources.kb, batch.resources.substitution_graphs)
    most: Floats = counts[:, :, [GROUPS.index("antonymy")]].max(axis=1).astype(float)
    return most


family = Family(["count"], _measure, graphs=lambda resources: resources.substitution_graphs)
