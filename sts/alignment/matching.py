"""The two steps that every alignment shares: finding the edges between texts, and matching."""

from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

import numpy as np

from lkb.graph.adjacency import Adjacency

Match = TypeVar("Match")
Words = tuple[np.ndarray, np.ndarray]
"""For the words of many texts, in the order of the texts: each one's text, and its id."""

_MOST_LOOK_UPS = 1 << 20


def edges_between(
    graph: Adjacency, a: Words, b: Words
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find the edges from each word of `a` to the words of `b` whose text has the same number.

    Returns, for each edge, the index of its word in `a`, that in `b`, and its place in `graph`.
    """
    (texts_a, ids_a), (texts_b, ids_b) = a, b
    firsts = texts_b.searchsorted(texts_a)
    counts = texts_b.searchsorted(texts_a, "right") - firsts
    found = []
    for rows in np.array_split(np.arange(len(ids_a)), 1 + counts.sum() // _MOST_LOOK_UPS):
        left = np.repeat(rows, counts[rows])
        offsets = firsts[rows] + counts[rows] - counts[rows].cumsum()
        right = np.arange(len(left)) + np.repeat(offsets, counts[rows])
        asked, edges = graph.edges(ids_a[left], ids_b[right])
        found.append((left[asked], right[asked], edges))
    left, right, edges = map(np.concatenate, zip(*found, strict=True))
    return left, right, edges


def one_to_one(
    candidates: Iterable[tuple[Iterable[Hashable], Iterable[Hashable], Match]],
) -> Iterator[Match]:
    """Keep each candidate, from the best on, whose words in both texts are still free."""
    taken_a: set[Hashable] = set()
    taken_b: set[Hashable] = set()
    for in_a, in_b, match in candidates:
        if taken_a.isdisjoint(in_a) and taken_b.isdisjoint(in_b):
            taken_a.update(in_a)
            taken_b.update(in_b)
            yield match
