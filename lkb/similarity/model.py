"""From what the network says about two words to one score."""

from typing import NamedTuple

import numpy as np

from lkb.similarity.profiles import ABOVE, FAR, KINDS, NEAR, OPPOSED


class Evidence(NamedTuple):
    """One row for each pair of words."""

    cosines: np.ndarray
    synonym_votes: np.ndarray
    synonym_confidence: np.ndarray
    """The geometric mean of its two directions, which is high only for each other's main sense."""
    antonym_votes: np.ndarray


class Weights(NamedTuple):
    """Fitted by `python -m benchmarks.quality.similarity --fit`."""

    near: float = 0.37
    far: float = 0.2
    above: float = 0.31
    kinds: float = 0.25
    synonym: float = 0.34
    antonym: float = 0.56
    opposed: float = 0.33


def likeness(evidence: Evidence, weights: Weights) -> np.ndarray:
    """Return scores from 0 to 1. Opposites share their surroundings, so they are marked down."""
    cosines, synonyms, confidence, antonyms = evidence
    # Cosines of sparse vectors crowd near 0, and their roots spread as people's ratings do.
    roots = np.cbrt(cosines)
    alike = (
        weights.near * roots[:, NEAR]
        + weights.far * roots[:, FAR]
        + weights.above * roots[:, ABOVE]
        + weights.kinds * roots[:, KINDS]
        + weights.synonym * confidence
    )
    directly = antonyms / (antonyms + synonyms + 0.3)
    through_others = cosines[:, OPPOSED] / (cosines[:, OPPOSED] + cosines[:, NEAR] + 0.02)
    scores: np.ndarray = np.tanh(alike) * (1 - weights.antonym * directly)
    scores *= 1 - weights.opposed * through_others
    return scores
