"""In how many training sentences each term occurs."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self


class Frequencies(NamedTuple):
    sentences: int
    counts: dict[str, int]
    """Only the terms that occur in more than one sentence."""

    @classmethod
    def of(cls, sentences: Iterable[Iterable[str]]) -> Self:
        counts: Counter[str] = Counter()
        total = 0
        for terms in sentences:
            counts.update(set(terms))
            total += 1
        return cls(total, {term: count for term, count in sorted(counts.items()) if count > 1})

    def idf(self, term: str) -> float:
        # A term that a training pair shares has a count of 2, so a new term must weigh the same.
        return math.log((self.sentences + 2) / self.counts.get(term, 2))

    def unit_tfidf(self, terms: Iterable[str]) -> dict[str, float]:
        """Return the TF-IDF vector of a sentence, of length 1."""
        weights = {term: count * self.idf(term) for term, count in Counter(terms).items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
