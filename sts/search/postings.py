"""An inverted index with BM25 weights, searched within a budget that does not grow with it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_K1, _B = 1.2, 0.75
_IMPACT_SCALE = 255 / (_K1 + 1)
_POSTINGS_BUDGET = 60_000
_PROBED = 1500
_LEAST_LIKENESS = 75


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """Return the places of the `count` largest values, in no order."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]


class Postings(NamedTuple):
    terms: list[str]
    """Sorted."""
    starts: np.ndarray
    texts: np.ndarray
    """The texts that hold term t are at `starts[t]:starts[t + 1]`, in order."""
    impacts: np.ndarray

    @classmethod
    def build(cls, terms: list[str], tokens: np.ndarray, lengths: np.ndarray) -> "Postings":
        """`tokens` has the place in `terms` of each word of each text."""
        from scipy import sparse

        order = sorted(range(len(terms)), key=terms.__getitem__)
        sorted_place = np.argsort(order).astype(np.int32)
        starts = np.concatenate([[0], np.cumsum(lengths)])
        ones = np.ones(len(tokens), np.float32)
        counts = sparse.csr_array(
            (ones, sorted_place[tokens], starts), (len(lengths), len(terms))
        ).tocsc()
        counts.sum_duplicates()
        damping = (_K1 * (1 - _B + _B * lengths / lengths.mean())).astype(np.float32)
        impacts = 255 * counts.data / (counts.data + damping[counts.indices])
        return cls(
            [terms[place] for place in order],
            counts.indptr.astype(np.int64),
            counts.indices.astype(np.int32),
            np.ceil(impacts).astype(np.uint8),
        )

    def span(self, term: str) -> tuple[int, int]:
        place = bisect_left(self.terms, term)
        if place == len(self.terms) or self.terms[place] != term:
            return 0, 0
        return self.starts.item(place), self.starts.item(place + 1)

    def like(self, term: str) -> list[tuple[str, float]]:
        """Return the terms that `term` may be a slip for. Slips seldom touch the first letter."""
        from rapidfuzz import fuzz, process

        first, last = (bisect_left(self.terms, term[0] + end) for end in ("", "\U0010ffff"))
        found = process.extract(
            term, self.terms[first:last], scorer=fuzz.ratio, limit=3, score_cutoff=_LEAST_LIKENESS
        )
        return [(other, likeness / 100) for other, likeness, _ in found]

    def best(self, weights: Sequence[tuple[str, float]], size: int, count: int) -> np.ndarray:
        """Return the `count` texts with the highest BM25 score.

        The terms that say most for their cost find the texts. Those past the budget, which only a
        large index has, are then looked up for the leading texts alone.
        """
        spans = [(*self.span(term), weight) for term, weight in weights]
        spans = sorted((s for s in spans if s[0] < s[1]), key=lambda s: (s[1] - s[0]) / s[2] ** 2)
        scores, found, later, spent = np.zeros(size, np.float32), [], [], 0
        for start, end, weight in spans:
            if spent and spent + end - start > _POSTINGS_BUDGET:
                later.append((start, end, weight))
                continue
            spent += end - start
            texts = self.texts[start:end].astype(np.intp)
            before = scores[texts]
            found.append(texts[before == 0])
            scores[texts] = before + np.float32(weight / _IMPACT_SCALE) * self.impacts[start:end]
        texts = np.concatenate([np.empty(0, np.intp), *found])
        if later:
            texts = np.sort(texts[largest(scores[texts], max(_PROBED, count))]).astype(np.int32)
        for start, end, weight in later:
            places = start + np.minimum(self.texts[start:end].searchsorted(texts), end - start - 1)
            impacts = self.impacts[places] * (self.texts[places] == texts)
            scores[texts] += np.float32(weight / _IMPACT_SCALE) * impacts
        best: np.ndarray = texts[largest(scores[texts], count)]
        return best
