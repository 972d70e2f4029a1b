"""How alike words are, by two sets of vectors that ship with the package."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from lkb.paths import DATA

USAGE_VECTORS = DATA / "context" / "vectors.safetensors"
# A word this common says nothing about the topic, and one this rare says all that a word can.
_EMPTY_ZIPF, _TELLING_ZIPF = 6.3, 4.0


class Vectors:
    def __init__(self, file: Path) -> None:
        stored = load_file(file)
        words = stored["words"].tobytes().decode().split("\n")
        self._places = dict(zip(words, range(len(words)), strict=True))
        self._rows = stored.get("rows", np.arange(len(words)))
        self._zipf, self._vectors = stored.get("zipf"), stored["vectors"]

    def zipf(self, word: str) -> float:
        place = self._places.get(word)
        return 0.0 if place is None or self._zipf is None else self._zipf[place] / 10

    def of(self, words: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each word, and zeros for one that is unknown."""
        places = np.array([self._places.get(word, -1) for word in words], np.intp)
        return unit(self._vectors[self._rows[places]].astype(np.float32) * (places >= 0)[:, None])


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6))


@cache
def spaces() -> tuple[Vectors, Vectors]:
    """Return fastText's vectors, which come from usage, and those of the network's ranking."""
    return Vectors(USAGE_VECTORS), Vectors(DATA / "word-vectors.safetensors")


class Bag(NamedTuple):
    """Some words, with how much each tells about the topic, and their vectors in each space."""

    weights: np.ndarray
    vectors: tuple[np.ndarray, ...]


def bag(words: Sequence[str], shares: Sequence[float] | float = 1.0) -> Bag:
    zipf = np.array([spaces()[0].zipf(word) for word in words])
    weights = ((_EMPTY_ZIPF - zipf) / (_EMPTY_ZIPF - _TELLING_ZIPF)).clip(0.05, 1) * shares
    return Bag(weights, tuple(space.of(words) for space in spaces()))


def likeness(context: Bag, signature: Bag) -> list[float]:
    """For each space: the cosine of the two centroids, and how well each word finds a match."""
    if not (len(context.weights) and len(signature.weights)):
        return [0.0] * 2 * len(context.vectors)
    found = []
    for ours, theirs in zip(context.vectors, signature.vectors, strict=True):
        best = (ours @ theirs.T * np.sqrt(signature.weights)).max(axis=1).clip(0)
        found.append(float(unit(context.weights @ ours) @ unit(signature.weights @ theirs)))
        found.append(float(best**2 @ context.weights / np.sqrt(context.weights.sum() + 1)))
    return found
