"""The two learners of a system, fitted on one feature table."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import make_pipeline

from lkb.errors import InputError
from sts.arrays import Array, Floats
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.steps import Step, run
from sts.papers.design import Design
from sts.papers.learners.freezing import freeze
from sts.results import ENTAILMENT, HIGHEST, LABELS, LOWEST, NONE, PARAPHRASE, Predictions


class Heads(NamedTuple):
    """Either list of steps is empty where training had nothing to learn it from."""

    similarity: list[Step]
    entailment: list[Step]
    labels: list[int]
    """The label of each column that `entailment` gives."""

    def probabilities(self, table: Floats) -> Floats:
        spread = np.zeros((len(table), len(LABELS)))
        spread[:, self.labels] = run(self.entailment, table)
        return spread

    def scores(self, table: Floats) -> Floats:
        if not self.similarity:
            return HIGHEST - (HIGHEST - LOWEST) * self.probabilities(table)[:, NONE]
        bounded: Floats = run(self.similarity, table)[:, 0].clip(LOWEST, HIGHEST)
        return bounded

    def predict(self, table: Floats) -> Predictions:
        return Predictions(self.scores(table), self.probabilities(table) if self.labels else None)


def _fitted(design: Design, learner: Any, table: Floats, target: Array, rows: Array) -> list[Step]:
    pipeline = make_pipeline(*design.scalers(), learner)
    return freeze(pipeline.fit(table if rows.all() else table[rows], target[rows]))


def _three_way_labels(design: Design, table: Floats, data: LabelledPairs, seed: int) -> Array:
    """A two-way file calls paraphrases entailment. Three-way files teach which of them are."""
    unsure = data.two_way & (data.labels == ENTAILMENT)
    sure = ~data.two_way & np.isin(data.labels, (ENTAILMENT, PARAPHRASE))
    if not unsure.any() or len(set(data.labels[sure])) < 2:
        return data.labels
    steps = _fitted(design, design.classifier(seed), table, data.labels, sure)
    labels = data.labels.copy()
    labels[unsure] = ENTAILMENT + run(steps, table[unsure]).argmax(axis=1)
    return labels


def fit_similarity(design: Design, table: Floats, data: LabelledPairs, seed: int) -> Heads:
    if data.scored.sum() < 2:
        raise InputError("this needs at least two pairs with a similarity score to learn from")
    return Heads(_fitted(design, design.regressor(seed), table, data.scores, data.scored), [], [])


def fit_heads(design: Design, table: Floats, data: LabelledPairs, seed: int) -> Heads:
    seen = np.unique(data.labels[data.labelled]).tolist()
    if len(seen) < 2:
        if not data.scored.any():
            raise InputError("the pairs have no scores and only one label; give both kinds of pair")
        return fit_similarity(design, table, data, seed)
    scored = data.scored.sum() >= 2
    similarity = fit_similarity(design, table, data, seed).similarity if scored else []
    labels = _three_way_labels(design, table, data, seed)
    entailment = _fitted(design, design.classifier(seed), table, labels, data.labelled)
    return Heads(similarity, entailment, seen)
