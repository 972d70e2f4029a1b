"""TF-IDF cosine that also matches words by Jaro-Winkler similarity, over three representations."""

from collections.abc import Iterator

from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import extractOne

from sts.papers.analysis import Sentence
from sts.papers.family import Family, Resources, counted, each_pair
from sts.papers.representations import WRITTEN

_THRESHOLD = 0.9
_SPACES = counted("tokens", "words", "stems")


def soft_tfidf(first: dict[str, float], second: dict[str, float]) -> float:
    total, others = 0.0, list(second)
    for term, weight in first.items():
        if term in second:
            total += weight * second[term]
        elif near := extractOne(
            term, others, scorer=JaroWinkler.normalized_similarity, score_cutoff=_THRESHOLD
        ):
            total += weight * second[near[0]] * near[1]
    # Several words can match the same one.
    return min(total, 1.0)


def _measure(a: Sentence, b: Sentence, resources: Resources) -> Iterator[float]:
    for space, terms_of in _SPACES.items():
        weigh = resources.frequencies[space].unit_tfidf
        yield soft_tfidf(weigh(terms_of(a)), weigh(terms_of(b)))


family = Family(WRITTEN, each_pair(_measure), counted=_SPACES)
