"""A fitted pipeline as a chain of steps that hold plain arrays and run on NumPy alone.

Saved models are stored in this form, so they do not depend on the release of scikit-learn that
trained them. The names of steps and of their fields are part of the model format.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sts.arrays import Array, Floats

ROWS_AT_ONCE = 1000


class Rescale(NamedTuple):
    scale: Floats
    shift: Floats

    def __call__(self, table: Floats) -> Floats:
        return table * self.scale + self.shift


class Clip(NamedTuple):
    bounds: Floats

    def __call__(self, table: Floats) -> Floats:
        clipped: Floats = np.clip(table, self.bounds[0], self.bounds[1])
        return clipped


class Linear(NamedTuple):
    weights: Floats
    bias: Floats

    def __call__(self, table: Floats) -> Floats:
        return table @ self.weights + self.bias


class Sigmoid(NamedTuple):
    def __call__(self, table: Floats) -> Floats:
        squashed: Floats = 0.5 + 0.5 * np.tanh(table / 2)
        return squashed


class Softmax(NamedTuple):
    def __call__(self, table: Floats) -> Floats:
        powers = np.exp(table - table.max(axis=1, keepdims=True))
        shares: Floats = powers / powers.sum(axis=1, keepdims=True)
        return shares


class RbfKernel(NamedTuple):
    points: Floats
    gamma: Floats

    def __call__(self, table: Floats) -> Floats:
        exponent = table @ self.points.T
        exponent *= 2
        exponent -= np.einsum("ij,ij->i", table, table)[:, None]
        exponent -= np.einsum("ij,ij->i", self.points, self.points)
        exponent *= self.gamma
        similarity: Floats = np.exp(exponent, out=exponent)
        return similarity


class PolynomialKernel(NamedTuple):
    """The cubic kernel (gamma x·y + 1)³."""

    points: Floats
    gamma: Floats

    def __call__(self, table: Floats) -> Floats:
        base = table @ self.points.T
        base *= self.gamma
        base += 1
        for row in base:  # in place, and several times faster than a power
            row *= row * row
        return base


class Rules(NamedTuple):
    """The mean of several decision lists whose rules end in linear models.

    A rule holds for a row when `lower < row <= upper` in every column. In each list, the first rule
    that holds answers. A model tree is the list of its leaves.
    """

    lower: Floats
    upper: Floats
    weights: Floats
    bias: Floats
    list_of_rule: Array

    def holds(self, table: Floats) -> Array:
        """Return, for each rule and row, whether the rule covers the row."""
        covered = np.ones((len(self.bias), len(table)), dtype=bool)
        for rule, column in np.argwhere(np.isfinite(self.lower) | np.isfinite(self.upper)):
            values = table[:, column]
            covered[rule] &= (self.lower[rule, column] < values) & (
                values <= self.upper[rule, column]
            )
        return covered

    def __call__(self, table: Floats) -> Floats:
        covered = self.holds(table)
        answers = []
        for member in np.unique(self.list_of_rule):
            rules = np.flatnonzero(self.list_of_rule == member)
            first = rules[covered[rules].argmax(axis=0)]
            answers.append(np.einsum("ij,ij->i", table, self.weights[first]) + self.bias[first])
        mean: Floats = np.mean(answers, axis=0)[:, None]
        return mean


Step = Rescale | Clip | Linear | Sigmoid | Softmax | RbfKernel | PolynomialKernel | Rules
_KINDS: dict[str, type[Step]] = {
    kind.__name__: kind
    for kind in (Rescale, Clip, Linear, Sigmoid, Softmax, RbfKernel, PolynomialKernel, Rules)
}


def run(steps: Sequence[Step], table: Floats) -> Floats:
    """Pass a feature table through the steps, a slice at a time so that kernels stay small."""
    outputs = []
    for start in range(0, max(len(table), 1), ROWS_AT_ONCE):
        values: Floats = np.asarray(table[start : start + ROWS_AT_ONCE], dtype=np.float64)
        for step in steps:
            values = step(values)
        outputs.append(values)
    return np.concatenate(outputs)


def pack(steps: Sequence[Step], prefix: str) -> tuple[list[str], dict[str, Array]]:
    """Return the kinds of the steps, for JSON, and their arrays, for safetensors."""
    arrays = {
        f"{prefix}.{position}.{field}": np.ascontiguousarray(array)
        for position, step in enumerate(steps)
        for field, array in step._asdict().items()
    }
    return [type(step).__name__ for step in steps], arrays


def unpack(kinds: Sequence[str], arrays: Mapping[str, Array], prefix: str) -> list[Step]:
    return [
        _KINDS[kind](*(arrays[f"{prefix}.{position}.{field}"] for field in _KINDS[kind]._fields))
        for position, kind in enumerate(kinds)
    ]
