"""How alike each word of a query is to each word of its candidates, from 0 to 1."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from lkb.morphology.normal_form import unaccented
from sts.alignment.embedding import word_weights
from sts.alignment.lexicon import NO_VECTOR, VECTOR_SCALE
from sts.alignment.words import FUNCTION_WORDS, Word, are_numbers, records, zipf_frequencies
from sts.search.analysis import shared_analyser
from sts.search.expansion import StandIn
from sts.search.questions import FRAME_WORDS, cue_bits

_HALF_WEIGHT_ZIPF, _FRAME_SHARE = 5.8, 0.25
# The most that each kind of evidence gives. Forms of one word get 1.
_BY_VECTOR, _BY_OPENING, _BY_CUE, _BY_INITIALS = 0.9, 0.8, 0.8, 0.9
# Two known words that look alike are often different ones, as venda and renda are.
_BY_SPELLING_IF_KNOWN = 0.5
_SHARE_IF_TAKEN = 0.5
_ACRONYM_LETTERS, _MOST_ZIPF_OF_AN_ACRONYM = range(3, 9), 4.3


class Words(NamedTuple):
    """Texts as a list of distinct words, with what is known of each, and their places."""

    texts: list[str]
    terms: list[str]
    records: np.ndarray
    vectors: np.ndarray
    cues: np.ndarray
    weights: np.ndarray
    """High for a word that is rare both in the index and in the language."""
    tokens: np.ndarray
    """Which word stands at each place of the texts, one after another."""
    starts: np.ndarray
    owners: np.ndarray
    """Which text each place is in."""

    @classmethod
    def of(cls, texts: Sequence[list[Word]], rarity: Callable[[str], float]) -> "Words":
        analyser, lengths = shared_analyser(), np.array(list(map(len, texts)))
        running = list(chain.from_iterable(texts))
        spelled = [word.text for word in running]
        distinct = dict(zip(spelled, running, strict=True))
        numbers = dict(zip(distinct, range(len(distinct)), strict=True))
        table = records(distinct.values())
        terms = [analyser.term(word.lemma) for word in distinct.values()]
        weights = np.array(list(map(rarity, terms)), np.float32)
        weights *= word_weights(table, _HALF_WEIGHT_ZIPF)
        weights[[numbers[word] for word in FRAME_WORDS.intersection(numbers)]] *= _FRAME_SHARE
        return cls(
            list(distinct),
            terms,
            table,
            analyser.lexicon.vectors[table["row"]] / np.float32(VECTOR_SCALE),
            np.array(list(map(cue_bits, distinct.values()))),
            weights,
            np.array(list(map(numbers.__getitem__, spelled))),
            np.cumsum(lengths) - lengths,
            np.repeat(np.arange(len(texts)), lengths),
        )

    def numeric(self) -> np.ndarray:
        return are_numbers(self.records)

    def among(self, listed: frozenset[str]) -> np.ndarray:
        """Tell for each place whether its word is listed."""
        return np.array(list(map(listed.__contains__, self.texts))).take(self.tokens)


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.asarray(((values - low) / (high - low)).clip(0, 1))


def _word_for_word(query: Words, others: Words) -> tuple[np.ndarray, np.ndarray]:
    numbers = {term: number for number, term in enumerate(query.terms)}
    ours, theirs = (np.array([numbers.get(t, -1) for t in side.terms]) for side in (query, others))
    a, b = query.records[:, None], others.records
    same = (ours[:, None] == theirs) | (a["stem"] == b["stem"])

    letters, opening = (
        process.cdist(query.texts, others.texts, scorer=scorer, dtype=np.float32)
        for scorer in (fuzz.ratio, Prefix.similarity)
    )
    spelling = _ramp(letters, 60, 90)
    spelling[(a["row"] != NO_VECTOR) & (b["row"] != NO_VECTOR)] *= _BY_SPELLING_IF_KNOWN
    alike = np.maximum(spelling, _BY_OPENING * _ramp(opening, 3, 6))
    np.maximum(alike, _BY_VECTOR * _ramp(query.vectors @ others.vectors.T, 0.2, 1), out=alike)
    np.maximum(alike, _BY_CUE * (query.cues[:, None] & others.cues != 0), out=alike)
    alike[query.numeric()] = alike[:, others.numeric()] = 0
    return same, alike


def _spelled_out(short: Words, long: Words) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the places of an acronym in `short`, and of the words in `long` that it stands for."""
    rare = np.flatnonzero(zipf_frequencies(short.records) < _MOST_ZIPF_OF_AN_ACRONYM).tolist()
    content = np.flatnonzero(~long.among(FUNCTION_WORDS))
    letters = [unaccented(text[0])[:1] or " " for text in long.texts]
    initials = "".join([letters[word] for word in long.tokens[content].tolist()])
    for word in rare:
        if len(acronym := short.texts[word]) in _ACRONYM_LETTERS and acronym in initials:
            found = [content[slice(*m.span())] for m in re.finditer(re.escape(acronym), initials)]
            whole = [span for span in found if long.owners[span[0]] == long.owners[span[-1]]]
            yield np.flatnonzero(short.tokens == word), np.array(whole, np.intp).ravel()


def likeness(
    query: Words, stand_ins: Sequence[StandIn], others: Words
) -> tuple[np.ndarray, np.ndarray]:
    """Return, by place in the query and in `others`: if the word is the same, and how alike."""
    same, alike = (grid[query.tokens] for grid in _word_for_word(query, others))
    columns: dict[str, list[int]] = {}
    for column, term in enumerate(others.terms):
        columns.setdefault(term, []).append(column)
    present = [each for each in stand_ins if all(map(columns.__contains__, each.terms))]
    for start, end, terms, worth in present:
        for column in columns[terms[0]] if len(terms) == 1 else ():
            for row in range(start, end):
                alike[row, column] = max(alike[row, column], worth)

    same, alike = same.take(others.tokens, 1), alike.take(others.tokens, 1)
    # A word that has its twin in the other text is less likely to stand for anything else there.
    twinned = np.logical_or.reduceat(same, others.starts, axis=1).take(others.owners, 1)
    np.multiply(alike, _SHARE_IF_TAKEN, out=alike, where=twinned | same.any(0))
    for start, end, terms, worth in present:
        if len(terms) > 1:
            hits = np.array([(others.tokens[:, None] == columns[term]).any(1) for term in terms])
            whole = np.logical_or.reduceat(hits, others.starts, axis=1).min(0)[others.owners]
            np.maximum(alike[start:end], worth * (hits.any(0) & whole), out=alike[start:end])
    for grid, short, long in ((alike, query, others), (alike.T, others, query)):
        for places in _spelled_out(short, long):
            grid[np.ix_(*places)] = _BY_INITIALS
    alike[same] = 1
    return same, alike
