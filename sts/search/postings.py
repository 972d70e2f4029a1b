"""An inverted index, which tells how much of a query each text covers, and the reverse."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from lkb.memo import Memo
from sts.search.nearest import largest
from sts.search.terms import Terms

# Counting as if there were more texts keeps the weights sensible in an index of a few.
_UNSEEN_TEXTS, _RARITY_POWER = 20, 0.8
_LEAST_LIKENESS, _SHORTEST_PREFIX, _BY_PREFIX = 75, 3, 0.75
_REMEMBERED_POSTINGS = 10**8
_SHARE_OF_THE_BEST, _TEXT_POWER = 0.35, 0.35

Wordings = tuple[tuple[tuple[str, ...], float], ...]
"""The ways to say one word of a query: terms that must all be there, and their weight."""


class Coverage(NamedTuple):
    """By text, from 0 to 1."""

    of_query: np.ndarray
    matched: np.ndarray
    totals: np.ndarray

    def of_text(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(np.minimum(self.matched[rows] / self.totals[rows], 1))

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self.of_query[rows] * self.of_text(rows) ** _TEXT_POWER)

    def best(self, count: int) -> np.ndarray:
        shares = self.of_query
        rows = np.flatnonzero(shares > _SHARE_OF_THE_BEST * shares.max())
        return (
            rows[largest(self.scores(rows), count)]
            if len(rows) >= count
            else largest(shares, count)
        )


class Postings:
    def __init__(self, terms: Terms, owners: np.ndarray | None = None) -> None:
        """With `owners`, which numbers each text's group, a group's texts count as one."""
        from scipy import sparse

        rows = np.arange(len(terms.starts) - 1) if owners is None else owners
        self._size = int(rows.max(initial=0)) + 1
        places = rows.astype(np.int32).repeat(np.diff(terms.starts)), terms.tokens
        shape = self._size, len(terms.names)
        found = sparse.csc_array((np.ones(len(terms.tokens), bool), places), shape)
        self._starts, self._rows = found.indptr.tolist(), found.indices
        self._numbers = dict(zip(terms.names, range(len(terms.names)), strict=True))
        counts = np.append(np.diff(found.indptr), 0)
        rarities = np.log(1 + (self._size + _UNSEEN_TEXTS) / (counts + 1)) ** _RARITY_POWER
        weights = rarities[:-1] * terms.salience
        self._rarities, self._weights = rarities.tolist(), weights.tolist()
        self._totals = (found @ weights).clip(1e-6)
        self._matches = Memo(self._find, min(_REMEMBERED_POSTINGS // self._size, 20_000))
        self.like = Memo(self._like, 20_000).__getitem__

    def __contains__(self, term: str) -> bool:
        return term in self._numbers

    def rarity(self, term: str) -> float:
        rarity: float = self._rarities[self._numbers.get(term, -1)]
        return rarity

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._numbers)

    def _like(self, term: str) -> Wordings:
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
        return tuple(((other,), weight) for other, weight in found.items() if other != term)

    def _find(self, wordings: Wordings) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the texts that have a wording, the best one's weight, and its part of the text."""
        rows, facts, starts = [self._rows[:0]], [(0.0, 0.0)], self._starts
        for terms, weight in sorted(wordings, key=lambda wording: -wording[1]):
            if numbers := [self._numbers[t] for t in terms if all(map(self.__contains__, terms))]:
                lists = [self._rows[starts[n] : starts[n + 1]] for n in numbers]
                rows.append(reduce(np.intersect1d, lists))
                facts.append((weight, weight * sum(self._weights[n] for n in numbers)))
        values = np.array(facts, np.float32).repeat(list(map(len, rows)), axis=0)
        if len(rows) <= 2:
            return rows[-1], values[:, 0], values[:, 1]
        found, firsts = np.unique(np.concatenate(rows), return_index=True)
        return found, values[firsts, 0], values[firsts, 1]

    def coverage(self, query: Sequence[tuple[Wordings, float]]) -> Coverage:
        """`query` has each word's wordings and salience. The first wording is the word itself."""
        rows, found, matched = zip(*(self._matches[wordings] for wordings, _ in query), strict=True)
        weights = [self.rarity(wordings[0][0][0]) * salience for wordings, salience in query]
        total, places = sum(weights), np.concatenate(rows, dtype=np.intp)
        shares = [part * (weight / total) for part, weight in zip(found, weights, strict=True)]
        return Coverage(
            np.bincount(places, np.concatenate(shares), self._size),
            np.bincount(places, np.concatenate(matched), self._size),
            self._totals,
        )
