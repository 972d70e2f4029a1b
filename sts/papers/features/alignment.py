"""Coverage that also matches words through the network and the vectors. In none of the papers."""

from collections.abc import Iterator

import numpy as np
from wordfreq import zipf_frequency

from lkb import KnowledgeBase
from lkb.memo import Memo
from lkb.text.tokens import plain_stem
from sts.alignment.stems import Unshared
from sts.arrays import Floats
from sts.papers.analysis import Sentence
from sts.papers.family import Family, Resources, each_pair, grid
from sts.papers.features.coverage import compared_words, written_closeness

_GRAPHS = ("all",)
_RELATED, _SURE_VOTES = 0.8, 3
_CHANCE_COSINE, _NEAREST_VECTOR = 0.25, 0.9

# General frequencies weigh words well even when the training pairs are few.
_rarity = Memo[str, float](lambda word: min(max(7.5 - zipf_frequency(word, "pt"), 0.3), 6))


def _network_closeness(first: list[str], second: list[str], kb: KnowledgeBase) -> Floats:
    snapshot = kb.snapshot()
    steps = Unshared(snapshot, first, second).joined(0, _GRAPHS)
    rows, columns = (np.array(list(map(plain_stem, words))) for words in (first, second))
    close = np.zeros((len(first), len(second)))
    for (own, other), step in steps.items():
        # The project's word lists and the user's relations have no votes, and are sure.
        trust = min(step.votes / _SURE_VOTES, 1) or 1
        close[np.ix_(rows == own, columns == other)] = _RELATED * trust
    return close


def _measure(a: Sentence, b: Sentence, resources: Resources) -> Iterator[float]:
    first, second = compared_words(a), compared_words(b)
    cosines = resources.vectors.directions(first) @ resources.vectors.directions(second).T
    close = np.maximum.reduce(
        [
            written_closeness(first, second)[1],
            _network_closeness(first, second, resources.kb),
            np.minimum((cosines - _CHANCE_COSINE) / (1 - _CHANCE_COSINE), _NEAREST_VECTOR),
        ]
    )
    for words, axis in ((first, 1), (second, 0)):
        weights, match = np.array([_rarity[word] for word in words]), close.max(axis)
        # A sentence tends to give its main point first.
        early = weights * np.linspace(1, 0.1, len(words)) ** 2
        for weight in (weights, early):
            yield match @ weight / weight.sum()
            yield np.log1p((1 - match) @ weight)
        yield np.log1p(match @ weights)


family = Family(
    grid("ab", ("share", "missing", "early_share", "early_missing", "matched")),
    each_pair(_measure),
    needs={"vectors"},
    graphs=lambda _resources: _GRAPHS,
)
