"""Turning a fitted scikit-learn pipeline into steps, through public attributes only."""

from typing import Any

import numpy as np
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from sts.arrays import Array, Floats
from sts.models.steps import Clip, Rescale, Rules, Step
from sts.papers.learners.kernels import logistic_steps
from sts.papers.learners.m5 import join


def _in_all_columns(rules: Rules, columns: Array, width: int, member: int) -> Rules:
    def widen(narrow: Floats, filling: float) -> Floats:
        wide = np.full((len(narrow), width), filling)
        wide[:, columns] = narrow
        return wide

    return Rules(
        widen(rules.lower, -np.inf),
        widen(rules.upper, np.inf),
        widen(rules.weights, 0.0),
        rules.bias,
        np.full(len(rules.bias), member),
    )


def freeze(fitted: Any) -> list[Step]:
    """Return steps that give what `fitted` gives: its prediction, or its class probabilities."""
    if isinstance(fitted, Pipeline):
        return [step for _, part in fitted.steps for step in freeze(part)]
    if isinstance(fitted, MinMaxScaler):
        clip = [Clip(np.array(fitted.feature_range, dtype=float))] if fitted.clip else []
        return [Rescale(fitted.scale_, fitted.min_), *clip]
    if isinstance(fitted, StandardScaler):
        scale = 1 / fitted.scale_ if fitted.with_std else np.ones_like(fitted.mean_)
        return [Rescale(scale, -fitted.mean_ * scale)]
    if isinstance(fitted, LogisticRegression):
        return logistic_steps(fitted)
    if isinstance(fitted, BaggingRegressor):
        members = enumerate(zip(fitted.estimators_, fitted.estimators_features_, strict=True))
        lists = [
            _in_all_columns(tree.steps_[0], columns, fitted.n_features_in_, member)
            for member, (tree, columns) in members
        ]
        return [join(lists)]
    return list(fitted.steps_)
