"""The Euclidean distance between the first principal components of the word vectors."""

import numpy as np

from sts.arrays import Floats
from sts.papers.analysis import Sentence
from sts.papers.family import Family, Resources, each_pair


def _first_component(sentence: Sentence, resources: Resources) -> Floats:
    """Return a unit vector. The words are not centred, so a one-word sentence has one too."""
    vectors = resources.vectors.of(sorted(set(sentence.content_words)))[1].astype(np.float64)
    if not vectors.any():
        return np.zeros(vectors.shape[1])
    if len(vectors) < vectors.shape[1]:  # decompose the smaller of the two products
        component = np.linalg.eigh(vectors @ vectors.T)[1][:, -1] @ vectors
    else:
        component = np.linalg.eigh(vectors.T @ vectors)[1][:, -1]
    unit: Floats = component / np.linalg.norm(component)
    return unit


def _measure(a: Sentence, b: Sentence, resources: Resources) -> list[float]:
    first, second = _first_component(a, resources), _first_component(b, resources)
    # A component's sign is arbitrary.
    return [float(min(np.linalg.norm(first - second), np.linalg.norm(first + second)))]


family = Family(["distance"], each_pair(_measure), needs={"vectors"}, after_substitution=True)
