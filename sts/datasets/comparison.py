"""Comparing answers with the gold scores and labels of a dataset."""

import math
from typing import Any, NamedTuple

import numpy as np

from lkb.errors import InputError
from sts.datasets import metrics
from sts.datasets.labelled_pairs import UNLABELLED, LabelledPairs
from sts.datasets.metrics import METRICS, Band
from sts.results import ENTAILMENT, LABELS, PARAPHRASE, Predictions


class Answers(NamedTuple):
    """A score (or NaN) and a label's code (or UNLABELLED) for each pair."""

    scores: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, found: Predictions) -> "Answers":
        if found.probabilities is None:
            return cls(found.scores, np.full(len(found.scores), UNLABELLED))
        return cls(found.scores, found.probabilities.argmax(axis=1))


class Evaluation(NamedTuple):
    """A metric is None where the data or the answers lack what it needs, or it is undefined."""

    file: str
    pairs: int
    pearson: float | None
    spearman: float | None
    mse: float | None
    accuracy: float | None
    macro_f1: float | None
    mcc: float | None
    intervals: dict[str, tuple[float, float]]
    bands: list[Band]
    confusion: dict[str, dict[str, int]]
    """Counts by gold label, then by predicted label."""

    def as_dict(self) -> dict[str, Any]:
        """Return the JSON of `sts evaluate`."""
        return self._asdict() | {"bands": [band._asdict() for band in self.bands]}

    def flat(self, with_intervals: bool = False) -> dict[str, Any]:
        """Return one row of a table, with pearson_low, pearson_high and so on if asked."""
        row = {name: getattr(self, name) for name in ("file", "pairs", *METRICS)}
        for name in METRICS if with_intervals else ():
            row[f"{name}_low"], row[f"{name}_high"] = self.intervals.get(name, (None, None))
        return row


def compare(
    data: LabelledPairs, answers: Answers, resamples: int = 1000, seed: int = 0
) -> Evaluation:
    """Where the gold labels are two-way, a predicted paraphrase counts as entailment."""
    name = ", ".join(data.files)
    measures: list[tuple[metrics.Measure, int]] = []
    bands: list[Band] = []
    confusion: dict[str, dict[str, int]] = {}
    if (scored := data.scored & ~np.isnan(answers.scores)).any():
        gold, predicted = data.scores[scored], answers.scores[scored]
        measures.append((metrics.score_measure(gold, predicted), len(gold)))
        bands = metrics.error_bands(gold, predicted)
    if (labelled := data.labelled & (answers.labels != UNLABELLED)).any():
        gold, two_way = data.labels[labelled].astype(int), data.two_way[labelled]
        predicted = np.minimum(answers.labels[labelled], np.where(two_way, ENTAILMENT, PARAPHRASE))
        names = LABELS[:PARAPHRASE] if two_way.all() else LABELS
        measures.append((metrics.label_measure(gold, predicted, len(names)), len(gold)))
        counts = metrics.confusion_matrix(gold, predicted, len(names)).tolist()
        confusion = {
            label: dict(zip(names, row, strict=True))
            for label, row in zip(names, counts, strict=True)
        }
    if not measures:
        kind = "scores" if data.scored.any() else "labels"
        raise InputError(f"{name or 'the data'} has gold {kind}, and the answers have none")

    values: dict[str, float] = {}
    intervals: dict[str, tuple[float, float]] = {}
    for measure, count in measures:
        values |= measure(np.ones(count))
        intervals |= metrics.bootstrap(measure, count, resamples, seed)
    defined = {
        key: None if math.isnan(values.get(key, math.nan)) else values[key] for key in METRICS
    }
    return Evaluation(
        name, len(data), **defined, intervals=intervals, bands=bands, confusion=confusion
    )
