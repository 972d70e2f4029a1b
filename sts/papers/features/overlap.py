"""Common tokens, lemmas and stems, with their Jaccard, Overlap, Dice and Cosine."""

from collections.abc import Iterator

from sts.papers.analysis import Sentence
from sts.papers.bags import jaccard, ratio, set_cosine
from sts.papers.family import Family, Resources, each_pair, grid


def _measure(a: Sentence, b: Sentence, _resources: Resources) -> Iterator[float]:
    for terms in ((a.words, b.words), (a.parse.lemmas, b.parse.lemmas), (a.stems, b.stems)):
        first, second = map(set, terms)
        common = len(first & second)
        yield common
        yield jaccard(first, second)
        yield ratio(common, min(len(first), len(second)))
        yield ratio(2 * common, len(first) + len(second))
        yield set_cosine(first, second)


family = Family(
    grid(("tokens", "lemmas", "stems"), ("common", "jaccard", "overlap", "dice", "cosine")),
    each_pair(_measure),
    needs={"parse"},
)
