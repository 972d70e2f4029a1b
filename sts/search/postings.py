"""An inverted index, which tells how much of a query each text covers, and the reverse."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lkb.kernels import compiled
from lkb.memo import Memo
from sts.search import kernels
from sts.search.nearest import largest
from sts.search.terms import Terms

# Counting as if there were more texts keeps the weights sensible in an index of a few.
_UNSEEN_TEXTS, _RARITY_POWER = 20, 0.8
_LEAST_LIKENESS, _SHORTEST_PREFIX, _BY_PREFIX = 75, 3, 0.75
_FEW_POSTINGS = 200_000
_TEXT_POWER = 0.35


class Query(NamedTuple):
    """A query's word w can be said as the WORDINGs `wordings[bounds[w]:bounds[w + 1]]`."""

    terms: tuple[str, ...]
    """Each word's own term, which is also its first wording."""
    salience: list[float]
    """0 for a word that is not searched for."""
    wordings: np.ndarray
    bounds: np.ndarray


class Coverage(NamedTuple):
    """By text, from 0 to 1."""

    of_query: np.ndarray
    matched: np.ndarray
    totals: np.ndarray
    leaders: np.ndarray
    """The texts that have a good part of the most that any has of the query."""

    def of_text(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(np.minimum(self.matched[rows] / self.totals[rows], 1))

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self.of_query[rows] * self.of_text(rows) ** _TEXT_POWER)

    def best(self, count: int) -> np.ndarray:
        if len(rows := self.leaders) < count:
            return largest(self.of_query, count)
        return np.asarray(rows[largest(self.scores(rows), count)])


class Postings:
    def __init__(self, terms: Terms, owners: np.ndarray | None = None) -> None:
        """With `owners`, which numbers each text's group, a group's texts count as one."""
        from scipy import sparse

        rows = np.arange(len(terms.starts) - 1) if owners is None else owners
        self._size = int(rows.max(initial=0)) + 1
        # Terms are numbered in the order of their hashes, by which a kernel finds them.
        hashes = np.fromiter(map(hash, terms.names), np.int64, len(terms.names))
        order = hashes.argsort()
        places = rows.astype(np.int32).repeat(np.diff(terms.starts)), order.argsort()[terms.tokens]
        shape = self._size, len(terms.names)
        found = sparse.csc_array((np.ones(len(terms.tokens), bool), places), shape)
        counts = np.append(np.diff(found.indptr), 0)
        rarities = np.log(1 + (self._size + _UNSEEN_TEXTS) / (counts + 1)) ** _RARITY_POWER
        weights = rarities[:-1] * terms.salience[order]
        starts, texts = found.indptr.astype(np.int64), found.indices.astype(np.uint32)
        self._tables = hashes[order], weights, starts, texts
        names = map(terms.names.__getitem__, order.tolist())
        self._rarities: dict[str, float] = dict(zip(names, rarities.tolist(), strict=False))
        self._unseen_rarity = float(rarities[-1])
        self._totals = (found @ weights).clip(1e-6).astype(np.float32)
        self.like = Memo(self._like, 20_000).__getitem__

    def __contains__(self, term: str) -> bool:
        return term in self._rarities

    def rarity(self, term: str) -> float:
        return self._rarities.get(term, self._unseen_rarity)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._rarities)

    def _like(self, term: str) -> bytes:
        """Return the terms that `term` may be a typo for, or be cut short from."""
        from rapidfuzz import fuzz, process

        def starting(opening: str) -> list[str]:
            first, last = (bisect_left(self._sorted, opening + end) for end in ("", "\U0010ffff"))
            return self._sorted[first:last]

        longer = starting(term)[:5] if len(term) >= _SHORTEST_PREFIX else []
        # Typos seldom touch the first letter.
        typos = process.extract(
            term, starting(term[0]), scorer=fuzz.ratio, limit=3, score_cutoff=_LEAST_LIKENESS
        )
        found = dict.fromkeys(longer, _BY_PREFIX)
        found |= {other: max((n / 100) ** 2, found.get(other, 0)) for other, n, _ in typos}
        return kernels.wordings(((other,), n) for other, n in found.items() if other != term)

    def coverage(self, query: Query, one_off: bool = False) -> Coverage:
        shares = np.multiply(list(map(self.rarity, query.terms)), query.salience)
        sums, cover = np.zeros((self._size, 5), np.float32), kernels.cover
        if not one_off or len(self._tables[-1]) > _FEW_POSTINGS:
            cover = compiled(cover, kernels.place_of)
        leaders = cover(*self._tables, query.wordings, query.bounds, shares / shares.sum(), sums)
        return Coverage(sums[:, 0], sums[:, 1], self._totals, leaders)
