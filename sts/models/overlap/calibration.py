"""Fitting the few numbers that turn an overlap into a score and a label."""

import numpy as np
from scipy.optimize import lsq_linear, minimize
from scipy.special import softmax

from sts.datasets.labelled_pairs import LabelledPairs
from sts.results import HIGHEST, LOWEST, PARAPHRASE

_SEGMENTS = 5
_LEAST_RISE = 0.1
_PIN = 1000.0
_PENALTY = 0.1


def fit_curve(measure: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the scores at evenly spaced measures, for a rising curve from (0, 1) to (1, 5)."""
    ramps = np.clip(measure[:, None] * _SEGMENTS - np.arange(_SEGMENTS), 0, 1)
    # The identity rows pull a segment with no data towards the straight line.
    design = np.vstack([ramps, np.eye(_SEGMENTS), np.full(_SEGMENTS, _PIN)])
    span = HIGHEST - LOWEST
    target = np.concatenate([scores - LOWEST, np.full(_SEGMENTS, span / _SEGMENTS), [span * _PIN]])
    rises = np.cumsum([0, *lsq_linear(design, target, bounds=(_LEAST_RISE, np.inf)).x])
    return np.asarray(LOWEST + span * rises / rises[-1])


def fit_label_weights(features: np.ndarray, data: LabelledPairs) -> np.ndarray:
    """Fit a softmax, with no paraphrase column if the data has no such label.

    A two-way file's entailment allows either of the last two labels, which scikit-learn's
    logistic regression cannot express.
    """
    allowed = data.allowed_labels
    if PARAPHRASE not in data.labels:
        allowed = allowed[:, :PARAPHRASE]
    shape = features.shape[1], allowed.shape[1]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = softmax(features @ flat.reshape(shape), axis=1)
        mass = (probabilities * allowed).sum(axis=1, keepdims=True) + 1e-12
        gradient = features.T @ (probabilities - probabilities * allowed / mass)
        return _PENALTY * flat @ flat / 2 - np.log(mass).sum(), gradient.ravel() + _PENALTY * flat

    best = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B")
    return np.asarray(best.x).reshape(shape)
