"""The cosine of the word vectors summed with TF-IDF weights."""

import numpy as np

from sts.arrays import Floats
from sts.papers.analysis import Sentence
from sts.papers.bags import vector_cosine
from sts.papers.family import Family, Resources, counted, each_pair


def _weighted_sum(sentence: Sentence, resources: Resources) -> Floats:
    words, vectors = resources.vectors.of(sentence.words)
    weights = list(map(resources.frequencies["words"].idf, words))
    return np.array(weights, dtype=np.float32) @ vectors


family = Family(
    ["cosine"],
    each_pair(lambda a, b, r: [vector_cosine(_weighted_sum(a, r), _weighted_sum(b, r))]),
    needs={"vectors"},
    counted=counted("words"),
)
