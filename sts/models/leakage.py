"""Which pairs the shipped models were trained on, and so cannot be judged by."""

from collections.abc import Iterable

import numpy as np

from sts.alignment.lexicon import MODELS
from sts.arrays import read_arrays
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.shipped.adjustment import LEARNED, fingerprint
from sts.models.systems import SHIPPED

# Training these starts from the shipped weights. jaccard+ and cosine+ are fitted afresh.
_PRETRAINED = {name for name in SHIPPED if not name.endswith("+")}


def already_learned(systems: Iterable[str], data: LabelledPairs) -> np.ndarray:
    """Return a mask of the pairs that one of `systems` knows before it is trained on `data`."""
    if _PRETRAINED.isdisjoint(systems):
        return np.zeros(len(data), bool)
    prints = [
        (fingerprint(a, b, score), fingerprint(a, b))
        for (a, b), score in zip(data.pairs, data.scores, strict=True)
    ]
    learned = read_arrays(MODELS / "fast", LEARNED)["pairs"]
    return np.asarray(np.isin(np.reshape(prints, (-1, 2)), learned).any(axis=1))
