"""The metrics. Each takes a weight for every pair, so a bootstrap resample needs no new sort."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sts.results import HIGHEST, LOWEST

METRICS = ("pearson", "spearman", "mse", "accuracy", "macro_f1", "mcc")

Measure = Callable[[np.ndarray], dict[str, float]]
"""From each pair's weight to some of METRICS. One that is undefined is NaN."""


class Band(NamedTuple):
    """The error on the pairs whose gold score is in one band. A positive bias is too high."""

    band: str
    pairs: int
    mse: float | None
    mae: float | None
    bias: float | None


def _correlation(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float:
    shares = weights / weights.sum()
    x, y = x - shares @ x, y - shares @ y
    spreads = shares @ (x * x), shares @ (y * y)
    if min(spreads) < 1e-18:
        return np.nan
    return float(np.clip(shares @ (x * y) / np.sqrt(spreads[0] * spreads[1]), -1, 1))


def _ranks(places: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return mean ranks, given each value's place among the distinct values."""
    ties = np.bincount(places, weights)
    return np.asarray((np.cumsum(ties) - (ties - 1) / 2)[places])


def score_measure(gold: np.ndarray, predicted: np.ndarray) -> Measure:
    places = [np.unique(values, return_inverse=True)[1] for values in (gold, predicted)]
    squared = (gold - predicted) ** 2
    return lambda weights: {
        "pearson": _correlation(gold, predicted, weights),
        "spearman": _correlation(_ranks(places[0], weights), _ranks(places[1], weights), weights),
        "mse": float(weights @ squared / weights.sum()),
    }


def confusion_matrix(
    gold: np.ndarray, predicted: np.ndarray, size: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Return counts with a row for each gold label and a column for each predicted one."""
    return np.bincount(gold * size + predicted, weights, size * size).reshape(size, size)


def label_measure(gold: np.ndarray, predicted: np.ndarray, size: int) -> Measure:
    def measure(weights: np.ndarray) -> dict[str, float]:
        counts = confusion_matrix(gold, predicted, size, weights)
        right, true, said, total = counts.diagonal(), counts.sum(1), counts.sum(0), counts.sum()
        seen = true + said > 0
        spread = np.sqrt((total**2 - true @ true) * (total**2 - said @ said))
        return {
            "accuracy": float(right.sum() / total),
            "macro_f1": float(np.mean(2 * right[seen] / (true + said)[seen])),
            "mcc": float((right.sum() * total - true @ said) / spread) if spread else 0.0,
        }

    return measure


def bootstrap(
    measure: Measure, pairs: int, resamples: int, seed: int
) -> dict[str, tuple[float, float]]:
    """Return each metric's 95% percentile interval over resamples of the pairs."""
    generator = np.random.default_rng(seed)
    draws = [
        measure(np.bincount(generator.integers(pairs, size=pairs), minlength=pairs).astype(float))
        for _ in range(resamples)
    ]
    intervals = {}
    for name in draws[0] if draws else ():
        if defined := [draw[name] for draw in draws if not np.isnan(draw[name])]:
            low, high = np.percentile(defined, [2.5, 97.5]).tolist()
            intervals[name] = low, high
    return intervals


def error_bands(gold: np.ndarray, predicted: np.ndarray) -> list[Band]:
    """A band holds its lower edge, and the last one also holds 5."""
    edges = range(int(LOWEST), int(HIGHEST) + 1)
    bands = []
    for low, high in pairwise(edges):
        errors = (predicted - gold)[np.minimum(np.floor(gold), HIGHEST - 1) == low]
        means = [float(e.mean()) if e.size else None for e in (errors**2, abs(errors), errors)]
        bands.append(Band(f"{low} to {high}", len(errors), *means))
    return bands
