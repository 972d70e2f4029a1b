"""Joining the answers of an ensemble's members: by their mean, or with the paper's MLP."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.steps import Clip, Linear, Rescale, Softmax, Step, run
from sts.results import LABELS, Predictions

HIDDEN_LAYERS = (64, 64)
_RELU = Clip(np.array([0.0, np.inf]))
_NEVER = -1e4


def average(answers: Sequence[Predictions]) -> Predictions:
    labelled = [found.probabilities for found in answers if found.probabilities is not None]
    scores = np.mean([found.scores for found in answers], axis=0)
    return Predictions(scores, np.mean(labelled, axis=0) if labelled else None)


def table_of(answers: Sequence[Predictions]) -> np.ndarray:
    """Return what the MLP reads: each member's score and label probabilities."""
    return np.column_stack([part for found in answers for part in found if part is not None])


def stack(steps: dict[str, list[Step]], answers: Sequence[Predictions]) -> Predictions:
    table = table_of(answers)
    labels = run(steps["labels"], table) if "labels" in steps else average(answers).probabilities
    return Predictions(run(steps["scores"], table)[:, 0], labels)


def _fitted(kind: Any, table: np.ndarray, target: np.ndarray, seed: int) -> list[Step]:
    from sklearn.exceptions import ConvergenceWarning

    # Centred only: dividing by the spread would blow up a member that learned little in the folds.
    centre = table.mean(axis=0)
    # The penalty keeps a network this wide from fitting the noise of a few inputs.
    model = kind(hidden_layer_sizes=HIDDEN_LAYERS, alpha=0.1, max_iter=500, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(table - centre, target)
    steps: list[Step] = [Rescale(np.ones_like(centre), -centre)]
    for weights, bias in zip(model.coefs_, model.intercepts_, strict=True):
        steps += [Linear(weights, bias), _RELU]
    return steps[:-1]


def _onto_all_labels(seen: np.ndarray) -> Linear:
    """With two classes the MLP has one output, the log-odds of the second."""
    outputs = seen[1:] if len(seen) == 2 else seen
    bias = np.where(np.isin(np.arange(len(LABELS)), seen), 0.0, _NEVER)
    return Linear(np.eye(len(LABELS))[outputs], bias)


def fit_stack(table: np.ndarray, data: LabelledPairs, seed: int) -> dict[str, list[Step]]:
    """Learn from answers that the members gave to pairs they had not been trained on."""
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    steps = {"scores": _fitted(MLPRegressor, table[data.scored], data.scores[data.scored], seed)}
    labels = data.labels[data.labelled]
    if len(seen := np.unique(labels)) > 1:
        hidden = _fitted(MLPClassifier, table[data.labelled], labels, seed)
        steps["labels"] = [*hidden, _onto_all_labels(seen), Softmax()]
    return steps
