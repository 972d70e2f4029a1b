"""Whether a source supports a claim, contradicts it, or does not state it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from lkb.errors import LimitError, ModelError
from lkb.paths import StrPath
from lkb.text.tokens import sentences
from sts.alignment.embedding import embed_words
from sts.alignment.passages import MOST_WORDS, split
from sts.alignment.words import Word
from sts.datasets.checks import Pair, checked_text
from sts.models.loading import scorer_for
from sts.models.scorer import Scorer
from sts.models.shipped.head import CONTRADICTION, softmax
from sts.models.shipped.model import FastScorer
from sts.models.systems import DEFAULT_MODEL
from sts.network import Network
from sts.results import Check

VERDICTS = ("supported", "contradicted", "unsupported")
MOST_CLAIMS = 1000
_CANDIDATES = 3
# How sharply the closest passages outweigh the rest.
_FOCUS = 5
# A false claim that passes does more harm than a true one that is held back.
_LEAST_SUPPORT = 0.75

Span = tuple[int, int]


def _scorer(model: Scorer | StrPath, kb: Network) -> FastScorer:
    model = scorer_for(model, kb)
    if not isinstance(model, FastScorer) or not model.tells_contradictions:
        raise ModelError(
            "this model cannot tell a contradiction; use fast, accurate or large, "
            "or adapt one of them again"
        )
    return model


class _Source:
    def __init__(self, text: str, scorer: FastScorer) -> None:
        self.text, self._scorer, self._reader = text, scorer, scorer.aligner().reader
        self._passages = split(text, self._reader.read_with_spans(text))
        self._vectors = embed_words(self._passages, scorer.lexicon)
        self._ends = {sentence.end for sentence in sentences(text)}

    def _span(self, words: list[Word]) -> Span:
        spans = [word.span for word in words if word.span]
        start, end = spans[0][0], spans[-1][1]
        return start, next((end + n for n in range(4) if end + n in self._ends), end)

    def _windows(self, likeness: np.ndarray) -> list[list[Word]]:
        """Return the closest sentences, the closest with each neighbour, and the whole source."""
        closest = np.argsort(-likeness, kind="stable")[:_CANDIDATES].tolist()
        first, count = closest[0], len(self._passages)
        runs = [(n, n + 1) for n in closest]
        runs += [(max(0, first - 1), first + 1), (first, min(count, first + 2))]
        runs += [(0, count)] * (count <= MOST_WORDS)
        windows = (list(chain(*self._passages[slice(*run)])) for run in dict.fromkeys(runs))
        return [words for words in windows if len(words) <= MOST_WORDS]

    def check(self, claims: Sequence[str]) -> Iterator[tuple[np.ndarray, list[Span]]]:
        """Yield for each sentence the chance of each verdict, and the best evidence for each."""
        lexicon, asked, chosen = self._scorer.lexicon, list[Pair](), []
        for claim in claims:
            [vector] = embed_words([self._reader.read(claim)], lexicon)
            windows = self._windows(self._vectors @ vector)
            spans = list(map(self._span, windows))
            # A longer passage says more, at the same likeness.
            sizes = np.log(list(map(len, windows)))
            [weights] = softmax((_FOCUS * embed_words(windows, lexicon) @ vector + sizes)[None])
            chosen.append((spans, weights, slice(len(asked), len(asked) + len(spans))))
            asked += [(self.text[slice(*span)], claim) for span in spans]
        answers = self._scorer.answers(asked)
        supports, denies = answers.implied(), answers.chances[:, CONTRADICTION]
        every = np.array([supports, denies, 1 - supports - denies])
        for spans, weights, rows in chosen:
            table = every[:, rows]
            # The closest sentence is the evidence, unless it takes more to show the verdict.
            best = [0 if row[0] > 0.5 else int((row * weights).argmax()) for row in table[:2]]
            yield table @ weights, [spans[n] for n in (*best, 0)]


def check_all(
    claims: Iterable[str], source: str, model: Scorer | StrPath = DEFAULT_MODEL, kb: Network = None
) -> list[Check]:
    """As `check`, for several claims against one source, which is read once."""
    listed = [checked_text(claim, "a claim") for claim in claims]
    split_claims = [[sentence.text for sentence in sentences(claim)] for claim in listed]
    if sum(map(len, split_claims)) > MOST_CLAIMS:
        raise LimitError(
            f"at most {MOST_CLAIMS:,} sentences can be checked against a source at once"
        )
    reading, found = _Source(checked_text(source, "the source"), _scorer(model, kb)), []
    checked = reading.check(list(chain.from_iterable(split_claims)))
    for claim, own in zip(listed, split_claims, strict=True):
        parts = list(islice(checked, len(own)))
        table = np.array([chances for chances, _ in parts])
        supported, contradicted = table[:, 0].min(), table[:, 1].max()
        chances = [supported, contradicted, max(0, 1 - supported - contradicted)]
        verdict = 0 if supported >= _LEAST_SUPPORT else 1 + int(np.argmax(chances[1:]))
        span = parts[table[:, verdict].argmax() if verdict else table[:, 0].argmin()][1][verdict]
        probabilities = dict(zip(VERDICTS, map(float, chances), strict=True))
        found.append(
            Check(claim, VERDICTS[verdict], reading.text[slice(*span)], probabilities, span)
        )
    return found


def check(
    claim: str, source: str, model: Scorer | StrPath = DEFAULT_MODEL, kb: Network = None
) -> Check:
    """Say whether `source` supports `claim`, contradicts it or does not state it, and where.

    A claim of several sentences is supported only if each is, and contradicted if any is.
    """
    return check_all([claim], source, model, kb)[0]
