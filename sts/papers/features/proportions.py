"""The proportions of different words, of common 1-3-grams and of common words."""

from sts.papers.analysis import Sentence
from sts.papers.bags import jaccard, ratio
from sts.papers.family import Family, Resources, each_pair


def _ngrams(stems: list[str]) -> set[str]:
    return {" ".join(stems[at : at + size]) for size in (1, 2, 3) for at in range(len(stems))}


def _measure(a: Sentence, b: Sentence, _resources: Resources) -> list[float]:
    first, second = set(a.content_stems), set(b.content_stems)
    return [
        ratio(len(first ^ second), len(first) + len(second)),
        jaccard(_ngrams(a.stems), _ngrams(b.stems)),
        ratio(len(first & second), min(len(first), len(second))),
    ]


family = Family(["different", "ngrams", "common"], each_pair(_measure), after_substitution=True)
