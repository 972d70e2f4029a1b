"""From what the network says about two words to one score."""

from typing import NamedTuple

import numpy as np

from lkb.similarity.profiles import FAR, KINDS, NEAR, OPPOSED


class Evidence(NamedTuple):
    """One row for each pair of words."""

    cosines: np.ndarray
    synonym_votes: np.ndarray
    antonym_votes: np.ndarray


class Weights(NamedTuple):
    """Fitted by `python -m benchmarks.quality.similarity --fit`."""

    near: float = 0.6
    far: float = 0.3
    kinds: float = 0.3
    synonym: float = 0.1
    antonym: float = 0.8
    opposed: float = 0.5


def likeness(evidence: Evidence, weights: Weights = Weights()) -> np.ndarray:  # noqa: B008
    """Return scores from 0 to 1. Opposites share their surroundings, so they are marked down."""
    # Cosines of sparse vectors crowd near 0, and their roots spread as people's ratings do.
    roots = np.sqrt(evidence.cosines.clip(0, 1))
    alike = (
        weights.near * roots[:, NEAR]
        + weights.far * roots[:, FAR]
        + weights.kinds * roots[:, KINDS]
        + weights.synonym * np.log1p(evidence.synonym_votes)
    )
    against = evidence.antonym_votes / (evidence.antonym_votes + evidence.synonym_votes + 0.3)
    opposed = roots[:, OPPOSED] ** 2 / (roots[:, OPPOSED] ** 2 + roots[:, NEAR] ** 2 + 0.02)
    scores: np.ndarray = np.tanh(alike) * (1 - weights.antonym * against)
    return scores * (1 - weights.opposed * opposed)
