"""Grouping texts that say the same, without comparing every pair.

A text joins the group of an earlier text only if it is a duplicate of that group's first text.
So groups do not drift along a chain of near matches, and keeping each first text loses nothing.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np

from lkb.errors import InputError
from lkb.paths import StrPath
from lkb.text.tokens import NEGATIONS
from sts.alignment.words import Word
from sts.datasets.checks import Pair
from sts.models.loading import load
from sts.models.scorer import Scorer
from sts.network import Network
from sts.progress import progress_bar
from sts.results import HIGHEST, LOWEST
from sts.search.analysis import shared_analyser
from sts.search.rows import Rows, split_rows
from sts.search.vectors import Cells, quantised

DEFAULT_THRESHOLD, DEFAULT_MODEL = 4.75, "fast"
_NEIGHBOURS, _PROBES, _BLOCK = 5, 10, 2000
_QUESTION_WORDS = frozenset({"onde", "quando", "quem", "quanto", "como", "porque", "porquê"})
_NAME = re.compile(r"(?<=[\w,] )[A-ZÀ-Þ]\w*")


class Duplicates(NamedTuple):
    groups: np.ndarray
    """For each text, the position of the first text of its group, which may be its own."""
    scores: np.ndarray
    """Its similarity to that text, from 1 to 5."""


def _facts(words: list[Word]) -> Hashable:
    """Return what duplicates must share, however alike they are: their numbers, and negation."""
    numbers = frozenset(word.lemma for word in words if word.lemma[-1].isdecimal())
    return numbers, not NEGATIONS.isdisjoint([word.text for word in words])


def _clash(a: str, b: str) -> bool:
    """Tell whether two texts differ in what a model takes for a detail, but a reader does not."""
    analyser = shared_analyser()
    read = analyser.read(a), analyser.read(b)
    if _facts(read[0]) != _facts(read[1]):
        return True
    ours, theirs = ({word.text for word in words} for words in read)
    names = [
        {word.text for name in _NAME.findall(text) for word in analyser.read(name)}
        for text in (a, b)
    ]
    return any(
        (of_a & ours) - theirs and (of_b & theirs) - ours
        for of_a, of_b in (names, (_QUESTION_WORDS, _QUESTION_WORDS))
    )


def duplicate_scores(pairs: Sequence[Pair], scorer: Scorer, threshold: float) -> np.ndarray:
    """Return each pair's similarity if its texts are duplicates, and 0 if they are not."""
    scores = scorer.score_pairs(pairs)
    scores[scores < threshold] = 0
    scores[[place for place in np.flatnonzero(scores).tolist() if _clash(*pairs[place])]] = 0
    return scores


def _least_cosine(threshold: float) -> float:
    """Return a cosine that nearly all pairs with this score reach."""
    return max(0.2, 0.5 - 0.25 * (DEFAULT_THRESHOLD - threshold))


def _distinct(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each text's first twin in wording, and the facts and vectors of the first twins."""
    analyser = shared_analyser()
    first_with: dict[str, int] = {}
    numbered: dict[Hashable, int] = {}
    twins: list[int] = []
    kinds, codes = [], []
    for block in analyser.blocks(texts):
        new = []
        for place, words in enumerate(block, len(twins)):
            twins.append(first_with.setdefault(" ".join([word.text for word in words]), place))
            if twins[-1] == place:
                new.append(words)
        if new:
            kinds += [numbered.setdefault(_facts(words), len(numbered)) for words in new]
            codes.append(quantised(analyser.vectors(new)))
    return np.array(twins), np.array(kinds), np.concatenate(codes)


class _Grouping:
    def __init__(self, texts: list[str], scorer: Scorer, threshold: float) -> None:
        self._texts, self._scorer, self._threshold = texts, scorer, threshold
        self.firsts, self.scores = list(range(len(texts))), [HIGHEST] * len(texts)

    def _assign(
        self, neighbours: dict[int, list[int]], known: dict[tuple[int, int], float]
    ) -> Iterator[tuple[int, int]]:
        """Place each text as far as the known scores tell, and yield the pairs still to score."""
        for text, near in neighbours.items():
            options = []
            for first in {self.firsts[other] for other in near}:
                if (first, text) not in known:
                    yield first, text
                elif known[first, text]:
                    options.append((-known[first, text], first))
            score, self.firsts[text] = min(options, default=(-HIGHEST, text))
            self.scores[text] = -score

    def place(self, neighbours: dict[int, list[int]]) -> None:
        """Score in batches. Where a text lands can change whom later ones must be scored with."""
        known: dict[tuple[int, int], float] = {}
        while pairs := list(self._assign(neighbours, known)):
            texts = [(self._texts[a], self._texts[b]) for a, b in pairs]
            scores = duplicate_scores(texts, self._scorer, self._threshold)
            known.update(zip(pairs, scores.tolist(), strict=True))


def find_duplicates(
    texts: Sequence[str], threshold: float, scorer: Scorer, show_progress: bool = False
) -> Duplicates:
    if not isinstance(threshold, Real) or not LOWEST <= threshold <= HIGHEST:
        raise InputError(f"threshold is a similarity from 1 to 5, such as 4.75, not {threshold!r}")
    if not texts:
        return Duplicates(np.empty(0, int), np.empty(0))
    twins, kinds, codes = _distinct(texts)
    distinct, twin_of = np.unique(twins, return_inverse=True)
    near = Cells.build(codes).earlier_neighbours(
        kinds, _NEIGHBOURS, _least_cosine(threshold), _PROBES
    )
    grouping = _Grouping([texts[place] for place in distinct], scorer, threshold)
    with progress_bar("Comparing", len(near), show_progress) as advance:
        for start in range(0, len(near), _BLOCK):
            rows = near[start : start + _BLOCK].tolist()
            grouping.place(
                {
                    n: [m for m in row if m >= 0]
                    for n, row in enumerate(rows, start)
                    if max(row) >= 0
                }
            )
            advance(len(rows))
    return Duplicates(distinct[grouping.firsts][twin_of], np.array(grouping.scores)[twin_of])


def dedupe(
    texts: Rows,
    threshold: float = DEFAULT_THRESHOLD,
    *,
    column: str | None = None,
    model: Scorer | StrPath = DEFAULT_MODEL,
    kb: Network = None,
) -> np.ndarray:
    """Return for each text the position of the first one that says the same, or its own.

    `threshold` is the least similarity, from 1 to 5, that `model` must give the two.
    """
    checked = [text for text, _ in split_rows(texts, column)]
    scorer = model if isinstance(model, Scorer) else load(model, kb)
    return find_duplicates(checked, threshold, scorer).groups
