"""Grouping rows that say the same, without comparing every pair.

Two texts are duplicates only if every word that differs is accounted for. A row joins a group only
if it is a duplicate of that group's first row, so keeping each first row loses nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from numbers import Real
from typing import NamedTuple

import numpy as np

from lkb.errors import InputError
from lkb.memo import Memo
from lkb.paths import StrPath
from sts.alignment.aligner import Aligner
from sts.alignment.embedding import embed_words, word_weights
from sts.alignment.words import FUNCTION_WORDS, Word, records, zipf_frequencies
from sts.datasets.checks import Pair
from sts.models.loading import scorer_for
from sts.models.scorer import Scorer
from sts.network import Network
from sts.progress import progress_bar
from sts.results import HIGHEST, LOWEST, PARAPHRASE
from sts.search.courtesy import without_courtesy
from sts.search.differences import Comparer, Differences
from sts.search.mismatch import conflict
from sts.search.nearest import MOST_EXACT, Vectors, quantised, unit
from sts.search.rows import Rows, text_columns

DEFAULT_THRESHOLD, DEFAULT_MODEL = 4.5, "fast"
# How many neighbours a row is compared with, and their least cosine: in small and large files.
_THOROUGH, _QUICK = (12, 0.3), (6, 0.55)
_SCANNED, _BLOCK, _COMPARED_AT_ONCE = 3000, 2000, 250
_MOST_RARITY, _UNSEEN_ROWS, _BY_LETTERS, _MOST_UNSHARED = 5.0, 20, 0.7, 3
_NEAR_MISS_WORDS, _NEAR_MISS_SCORE = 2, 4.0

Record = tuple[str, ...]
"""A row's checked texts, one for each column that is compared. Any may be empty."""


class Criteria(NamedTuple):
    scorer: Scorer
    threshold: float | None = None
    loose: bool = False
    """Whether the model may pass words that are not accounted for."""


class NearMiss(NamedTuple):
    first: int
    row: int
    score: float
    only_first: list[str]
    only_row: list[str]


class Duplicates(NamedTuple):
    groups: np.ndarray
    """For each row, the position of the first row of its group, which may be its own."""
    scores: np.ndarray
    """Its similarity to that row, from 1 to 5."""
    near_misses: list[NearMiss]


class _Judge:
    """Tells whether two rows are duplicates."""

    def __init__(self, rows: Sequence[Record], criteria: Criteria) -> None:
        self._rows, (self._scorer, threshold, self._loose) = rows, criteria
        self._threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        if not isinstance(self._threshold, Real) or not LOWEST <= self._threshold <= HIGHEST:
            raise InputError(
                f"threshold is a similarity from 1 to 5, such as 4.5, not {threshold!r}"
            )
        self.comparer: Comparer = Comparer(self._scorer.kb)

    def differences(
        self, first: int, row: int, give_up: bool = False
    ) -> Iterator[tuple[Pair, Differences | None]]:
        """Yield each column's texts that differ. An empty one differs in everything: None."""
        for a, b in zip(self._rows[first], self._rows[row], strict=True):
            if a != b:
                yield (a, b), self.comparer.compare(a, b, give_up) if a and b else None

    def _in_doubt(self, first: int, row: int) -> list[Pair] | None:
        """Return the texts that the model must confirm, or None if the rows surely differ."""
        doubts = []
        for pair, found in self.differences(first, row, give_up=not self._loose):
            if found is None:
                return None
            if not found.accounted and (not self._loose or conflict(found, self.comparer)):
                return None
            if found.doubtful or not found.accounted:
                doubts.append(pair)
        return doubts

    def scores(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        """Return the similarity of each pair of duplicates, and 0 for other pairs."""
        doubts = [self._in_doubt(*pair) for pair in pairs]
        asked = list(dict.fromkeys(chain.from_iterable(filter(None, doubts))))
        scores, chances = self._scorer.predict(asked)
        passed = scores >= self._threshold
        if chances is not None and not self._loose:
            passed &= chances.argmax(1) == PARAPHRASE
        said = dict(zip(asked, (scores * passed).tolist(), strict=True))
        return [
            0 if own is None else min(map(said.__getitem__, own), default=HIGHEST) for own in doubts
        ]

    def near_misses(self, pairs: Iterable[tuple[int, int]]) -> list[NearMiss]:
        """Keep the pairs that differ in a word or two, or that the model finds alike."""
        found = []
        for first, row in pairs:
            columns = list(self.differences(first, row))
            words = [d.unaccounted() if d else (a.split(), b.split()) for (a, b), d in columns]
            ours, theirs = (list(chain.from_iterable(side)) for side in zip(*words, strict=True))
            found.append((first, row, ours, theirs, [pair for pair, d in columns if d]))
        scores = iter(self._scorer.score_pairs([p for *_, own in found for p in own]).tolist())
        misses = [
            NearMiss(first, row, min([next(scores) for _ in own], default=HIGHEST), ours, theirs)
            for first, row, ours, theirs, own in found
        ]
        return [
            miss
            for miss in misses
            if miss.score >= _NEAR_MISS_SCORE
            or max(len(miss.only_first), len(miss.only_row)) <= _NEAR_MISS_WORDS
        ]


def _words(row: Record, aligner: Aligner) -> list[Word]:
    """Return the words that a duplicate would share, with one wording for known equivalents."""
    read = (without_courtesy(aligner.reader.read(text)) for text in row if text)
    words = aligner.equivalents.commonest(list(chain.from_iterable(read)))
    return [word for word in words if word.text not in FUNCTION_WORDS] or words


class _Bags:
    """Each row as a set of words, to find the rows that are worth comparing."""

    def __init__(self, rows: Sequence[Record], aligner: Aligner) -> None:
        numbers: dict[Word, int] = {}
        number = Memo[Word, int](lambda word: numbers.setdefault(word, len(numbers))).__getitem__
        self._bags = [set(map(number, _words(row, aligner))) for row in rows]
        self._words, self._lexicon = list(numbers), aligner.lexicon
        self._numerals = {n for word, n in numbers.items() if word.text[-1].isdecimal()}

    def may_match(self, a: int, b: int, loose: bool) -> bool:
        """Duplicates have the same numbers, and few words that the other lacks."""
        ours, theirs = self._bags[a] - self._bags[b], self._bags[b] - self._bags[a]
        if not (self._numerals.isdisjoint(ours) and self._numerals.isdisjoint(theirs)):
            return False
        fewer, more = sorted((len(ours), len(theirs)))
        return loose or (more <= _MOST_UNSHARED + len(self._bags[a]) // 15 and more - fewer <= 2)

    def codes(self) -> np.ndarray:
        """Return a vector of each row's meanings and letters. A footer's words count for little."""
        from scipy import sparse

        tokens = np.fromiter(chain.from_iterable(self._bags), np.int32)
        starts, table = np.cumsum([0, *map(len, self._bags)]), records(self._words)
        rarity = np.log((len(self._bags) + _UNSEEN_ROWS) / np.bincount(tokens))
        weights = rarity.clip(0, _MOST_RARITY).astype(np.float32)
        weights *= word_weights(zipf_frequencies(table))
        bits = np.unpackbits(table["trigrams"].copy().view(np.uint8)).reshape(-1, 64)
        letters = unit(bits - bits.mean(1, keepdims=True, dtype=np.float32))
        meanings = embed_words([[word] for word in self._words], self._lexicon)
        words = np.hstack([meanings, _BY_LETTERS * letters])
        bags = sparse.csr_array((weights[tokens], tokens, starts))
        blocks = (bags[start : start + _BLOCK] for start in range(0, len(self._bags), _BLOCK))
        return np.concatenate([quantised(unit(block @ words)) for block in blocks])


def _candidates(codes: np.ndarray, known: int) -> list[list[int]]:
    """Return for each row its near rows that come before it, the nearest first.

    If the first `known` rows are another file's, only they are looked among.
    """
    count, least = _THOROUGH if len(codes) <= MOST_EXACT else _QUICK
    among, asking = Vectors(codes[: known or None]), Vectors(codes)
    near: list[dict[int, float]] = [{} for _ in codes]
    for start in range(known, len(codes), _BLOCK):
        cosines, rows = among.nearest(asking.at(slice(start, start + _BLOCK)), count + 1, _SCANNED)
        own = np.nonzero(close := (cosines >= least) & (rows >= 0))[0] + start
        for a, b, cosine in zip(
            own.tolist(), rows[close].tolist(), cosines[close].tolist(), strict=True
        ):
            if a != b:
                near[max(a, b)][min(a, b)] = cosine
    # Where many rows have one vector, their nearest need not include the first of them.
    firsts: dict[bytes, list[int]] = {}
    for row, code in enumerate(codes):
        earlier = firsts.setdefault(code.tobytes(), [])
        if row >= known:
            near[row] |= dict.fromkeys(earlier, 2.0)
        if len(earlier) < count // 2 and (row < known or not known):
            earlier.append(row)
    return [sorted(found, key=found.__getitem__, reverse=True)[:count] for found in near]


class _Grouping:
    def __init__(self, judge: _Judge, size: int) -> None:
        self._judge = judge
        self.firsts, self.scores = list(range(size)), [HIGHEST] * size
        self._members: dict[int, list[int]] = {}

    def _assign(
        self, near: dict[int, list[int]], known: dict[tuple[int, int], float]
    ) -> Iterator[tuple[int, int]]:
        """Place each row as far as the known scores tell, and yield the pairs still to score."""
        for row, others in near.items():
            options = []
            for first in {self.firsts[other] for other in others}:
                if (first, row) not in known:
                    yield first, row
                elif known[first, row]:
                    options.append((-known[first, row], first))
            score, self.firsts[row] = min(options, default=(-HIGHEST, row))
            self.scores[row] = -score

    def place(self, near: dict[int, list[int]]) -> None:
        """Score in batches. Where a row lands can change whom later ones must be scored with."""
        known: dict[tuple[int, int], float] = {}
        while pairs := list(self._assign(near, known)):
            known.update(zip(pairs, self._judge.scores(pairs), strict=True))

    def part_rivals(self) -> None:
        """`Cad. azul` may be cadeira or caderno, but these two are not one group."""
        second: dict[int, int] = {}
        for row, first in enumerate(self.firsts):
            if first != row and (other := second.setdefault(first, row)) != row:
                columns = self._judge.differences(other, row)
                if any(found and found.only_a and found.only_b for _, found in columns):
                    self.firsts[row], self.scores[row] = row, HIGHEST


def find_duplicates(
    rows: Sequence[Record],
    criteria: Criteria,
    known: int = 0,
    review: bool = False,
    show_progress: bool = False,
    progress: Callable[[int, int], None] = lambda _done, _total: None,
) -> Duplicates:
    """Group the rows. The first `known` are another file's: the rest are compared only with them.

    With `review`, each row that stays apart is listed with its nearest, if they nearly matched.
    `progress` is told the rows done and their total, and may raise to stop the work.
    """
    first_with: dict[Record, int] = {}
    twins = np.array([first_with.setdefault(row, n) for n, row in enumerate(rows)], int)
    distinct = [n for row, n in first_with.items() if any(row)]
    judge = _Judge([rows[n] for n in distinct], criteria)
    groups, scores = np.arange(len(rows)), np.full(len(rows), HIGHEST)
    others = int(np.searchsorted(distinct, known))
    if not distinct or (known and not others):
        return Duplicates(groups, scores, [])
    progress(0, len(rows))
    bags = _Bags([rows[n] for n in distinct], judge.comparer.aligner)
    near, grouping = _candidates(bags.codes(), others), _Grouping(judge, len(distinct))
    with progress_bar("Comparing", len(near), show_progress) as advance:
        for start in range(0, len(near), _COMPARED_AT_ONCE):
            progress(distinct[start], len(rows))
            block = near[start : start + _COMPARED_AT_ONCE]
            grouping.place(
                {
                    row: [other for other in found if bags.may_match(other, row, criteria.loose)]
                    for row, found in enumerate(block, start)
                    if found
                }
            )
            advance(len(block))
    if not criteria.loose and not known:
        grouping.part_rivals()
    firsts, filled = grouping.firsts, np.isin(twins, distinct)
    groups[distinct], scores[distinct] = np.take(distinct, firsts), grouping.scores
    groups[filled], scores[filled] = groups[twins[filled]], scores[twins[filled]]
    apart = [
        (firsts[n[0]], row) for row, n in enumerate(near) if review and n and firsts[row] == row
    ]
    misses = [
        miss._replace(first=distinct[miss.first], row=distinct[miss.row])
        for miss in judge.near_misses(apart)
    ]
    return Duplicates(groups, scores, sorted(misses, key=lambda miss: -miss.score))


def dedupe(
    texts: Rows,
    threshold: float | None = None,
    *,
    column: str | Sequence[str] | None = None,
    against: Rows | None = None,
    loose: bool = False,
    model: Scorer | StrPath = DEFAULT_MODEL,
    kb: Network = None,
) -> np.ndarray:
    """Return for each text the position of the first one that says the same, or its own.

    `column` names one key of the rows or several; by default, all that hold sentences are compared.
    With `against`, it returns each text's position among those rows, or -1. `threshold` is the
    least similarity, from 1 to 5, that `model` must give texts that differ by a synonym. With
    `loose`, the model may also pass other rewordings.
    """
    rows, names = text_columns(texts, column)
    known = [] if against is None else text_columns(against, column or names)[0]
    if known and rows and len(known[0]) != len(rows[0]):
        raise InputError("give `against` the same columns as the texts")
    scorer = scorer_for(model, kb)
    groups = find_duplicates(known + rows, Criteria(scorer, threshold, loose), len(known)).groups
    return groups if against is None else np.where(groups < len(known), groups, -1)[len(known) :]
