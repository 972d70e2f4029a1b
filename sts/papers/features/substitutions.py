"""How many words were replaced by a synonym, and how many by a hypernym."""

import numpy as np

from sts.arrays import Floats
from sts.papers.family import Batch, Family

_RELATIONS = ("synonym", "hypernym")


def _measure(batch: Batch) -> Floats:
    counts = [[made.count(name) for name in _RELATIONS] for _, made in batch.substitutions]
    return np.array(counts, dtype=np.float64)


family = Family(
    _RELATIONS,
    _measure,
    graphs=lambda given: () if given.substitution == "none" else given.substitution_graphs,
)
