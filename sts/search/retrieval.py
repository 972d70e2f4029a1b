"""From a query to its candidates and their features, in one state of an index."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from lkb.memo import Memo
from lkb.morphology.normal_form import unaccented
from sts.alignment.lexicon import NO_VECTOR
from sts.alignment.words import Word
from sts.search.acronyms import acronym_stand_ins
from sts.search.analysis import shared_analyser
from sts.search.expansion import Expander, StandIn
from sts.search.likeness import Words
from sts.search.matching import question_features, word_features
from sts.search.questions import kinds_of
from sts.search.segment import Segment

_BY_TERMS, _BY_VECTOR = 30, 15
# Counting as if there were more texts keeps the weights sensible in an index of a few.
_UNSEEN_TEXTS = 20
_RARITY_POWER = 0.8
_LEAST_WORTH_SEARCHED = 0.45
_SLIP_LENGTHS = range(4, 40)
_WORD_PAIRS_AT_A_TIME, _WORD_PAIRS_FOR_A_TEXT = 2_000_000, 1_000_000


class Candidates(NamedTuple):
    positions: list[int]
    texts: list[str]
    features: dict[str, np.ndarray]
    identical: np.ndarray
    """Whether each has the query's own words, whatever their case, spelling and punctuation."""


def _same(query: list[Word], other: list[Word]) -> bool:
    """A query may lack accents, but not have others: `e` can be `é`, and `avó` is not `avô`."""
    return len(query) == len(other) and all(
        ours.text in (theirs.text, unaccented(theirs.text))
        for ours, theirs in zip(query, other, strict=True)
    )


def _likest_stretch(query: Words, words: list[Word]) -> list[Word]:
    """Return all of `words` or, if that is too much to compare, where the query's weigh most."""
    size = _WORD_PAIRS_FOR_A_TEXT // len(query.tokens)
    if len(words) <= size:
        return words
    weights, term = dict(zip(query.terms, query.weights, strict=True)), shared_analyser().term
    sums = np.cumsum([0, *(weights.get(term(word.lemma), 0) for word in words)])
    start = (sums[size:] - sums[:-size]).argmax()
    return words[start : start + size]


class Collection:
    """The segments of an index, searched as one."""

    def __init__(self, segments: tuple[Segment, ...]) -> None:
        self.segments = segments
        *self._firsts, self.size = accumulate((s.texts.size for s in segments), initial=0)
        self._rarity = Memo(self._inverse_frequency).__getitem__

    def locate(self, position: int) -> tuple[Segment, int]:
        number = bisect_right(self._firsts, position) - 1
        return self.segments[number], position - self._firsts[number]

    def _inverse_frequency(self, term: str) -> float:
        texts = sum(end - start for start, end in (s.postings.span(term) for s in self.segments))
        return math.pow(math.log(1 + (self.size + _UNSEEN_TEXTS) / (texts + 1)), _RARITY_POWER)

    def _slips(self, query: Words) -> Iterator[tuple[str, float]]:
        absent = self._rarity("")
        for term, row in zip(query.terms, query.records["row"], strict=True):
            plausible = len(term) in _SLIP_LENGTHS and term.isalpha()
            if plausible and (row == NO_VECTOR or self._rarity(term) == absent):
                for segment in self.segments:
                    for other, likeness in segment.postings.like(term):
                        yield other, likeness**2

    def _search_terms(self, query: Words, stand_ins: list[StandIn]) -> list[tuple[str, float]]:
        weights = dict(zip(query.terms, query.weights.tolist(), strict=True))
        by_place = query.weights[query.tokens].tolist()
        others = [(term, likeness * self._rarity(term)) for term, likeness in self._slips(query)]
        for start, end, terms, worth in stand_ins:
            if worth >= _LEAST_WORTH_SEARCHED:
                # A rare synonym must not count for more than the word that it stands for.
                ceiling = max(by_place[start:end])
                others += [
                    (t, worth**2 * min(self._rarity(t), ceiling) / len(terms)) for t in terms
                ]
        for term, weight in others:
            weights[term] = max(weight, weights.get(term, 0))
        return list(weights.items())

    def _found(self, finder: Callable[[Segment], np.ndarray]) -> dict[int, str]:
        return {
            first + place: segment.texts.at(place)
            for first, segment in zip(self._firsts, self.segments, strict=True)
            for place in finder(segment).tolist()
        }

    def _by_terms(self, query: Words, stand_ins: list[StandIn], limit: int) -> dict[int, str]:
        terms, count = self._search_terms(query, stand_ins), max(_BY_TERMS, limit)
        return self._found(lambda segment: segment.postings.best(terms, segment.texts.size, count))

    def candidates(self, text: str, expander: Expander, limit: int) -> Candidates:
        analyser = shared_analyser()
        words = analyser.read(text)
        query, stand_ins = Words.of([words], self._rarity), expander.stand_ins(words)
        [vector] = analyser.vectors([words])
        found = self._by_terms(query, stand_ins, limit)
        found |= self._found(lambda segment: segment.cells.nearest(vector, max(_BY_VECTOR, limit)))
        if acronyms := acronym_stand_ins(words, [text, *found.values()]):
            stand_ins += acronyms
            found |= self._by_terms(query, stand_ins, limit)
        positions = sorted(found)
        texts = [found[position] for position in positions]

        read = list(map(analyser.read, texts))
        compared = [_likest_stretch(query, other) for other in read]
        step = max(1, _WORD_PAIRS_AT_A_TIME // (max(len(words), 100) * max(map(len, compared))))
        parts = [
            word_features(query, stand_ins, Words.of(compared[start : start + step], self._rarity))
            for start in range(0, len(read), step)
        ]
        joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        joined |= question_features(kinds_of(words), np.array(list(map(kinds_of, read))))
        return Candidates(
            positions, texts, joined, np.array([_same(words, other) for other in read])
        )
