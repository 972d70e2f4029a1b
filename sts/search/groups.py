"""The entries of an index whose rows are grouped, and what tells them apart."""

from functools import cached_property

import numpy as np

from sts.search.nearest import Vectors, unit
from sts.search.rows import Strings, group_key

# The examples are few, so their scatter is shrunk towards a sphere, and never counts for more
# than this many of them.
_SHRINKAGE, _MOST_EXAMPLES = 1.0, 200
_SAMPLE = 20_000


class Groups:
    def __init__(self, labels: Strings, vectors: Vectors | None) -> None:
        """A row without a label is a group of its own."""
        numbers: dict[str | int, int] = {}
        keys = (group_key(label) or row for row, label in enumerate(labels.each()))
        self.of_row = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
        self.size, self._vectors = len(numbers), vectors
        self._order = self.of_row.argsort(kind="stable")
        self._starts = self.of_row[self._order].searchsorted(np.arange(self.size + 1))

    def rows(self, group: int) -> np.ndarray:
        return self._order[self._starts[group] : self._starts[group + 1]]

    @cached_property
    def _discriminant(self) -> tuple[np.ndarray, np.ndarray]:
        """Linear discriminant analysis: play down the ways in which one entry's rows differ."""
        assert self._vectors is not None
        means = np.array([self._vectors.at(self.rows(n)).mean(0) for n in range(self.size)])
        rows = np.arange(0, len(self.of_row), 1 + len(self.of_row) // _SAMPLE)
        spread = self._vectors.at(rows) - means[self.of_row[rows]]
        examples = len(rows) * (1 - self.size / len(self.of_row))
        variances, directions = np.linalg.eigh(
            spread.T @ spread / max(1, examples / _MOST_EXAMPLES)
        )
        whitening = directions / np.sqrt(variances + _SHRINKAGE)
        return whitening, unit(means @ whitening)

    def likeness(self, vector: np.ndarray) -> np.ndarray:
        """Return the cosine of a query with each group's centre."""
        whitening, centres = self._discriminant
        return np.asarray(centres @ unit(vector @ whitening))
