"""Measures over two sets, bags or vectors, where the order of words plays no part."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sts.arrays import Floats


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def jaccard(first: Iterable[str], second: Iterable[str], both_empty: float = 0.0) -> float:
    a, b = set(first), set(second)
    return len(a & b) / len(a | b) if a or b else both_empty


def set_cosine(a: set[str], b: set[str]) -> float:
    return ratio(len(a & b), math.sqrt(len(a) * len(b)))


def dot(a: Mapping[str, float], b: Mapping[str, float]) -> float:
    # fsum gives the same total in any order, and the order of a set changes from run to run.
    return math.fsum(a[term] * b[term] for term in a.keys() & b.keys())


def bag_cosine(first: Iterable[str], second: Iterable[str]) -> float:
    a, b = Counter(first), Counter(second)
    return ratio(dot(a, b), math.hypot(*a.values()) * math.hypot(*b.values()))


def vector_cosine(a: Floats, b: Floats) -> float:
    return ratio(float(a @ b), float(np.linalg.norm(a) * np.linalg.norm(b)))


def counts_and_gaps(first: Sequence[int], second: Sequence[int]) -> list[float]:
    """Return, for each thing counted, its count in each sentence and their difference."""
    return [value for a, b in zip(first, second, strict=True) for value in (a, b, abs(a - b))]


def count_columns(kinds: Iterable[str]) -> list[str]:
    return [f"{kind}.{part}" for kind in kinds for part in ("a", "b", "gap")]
