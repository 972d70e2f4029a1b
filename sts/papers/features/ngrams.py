"""Binary cosine in three spaces: stem 1-2-grams, and character 1-3-grams in and across words."""

from collections.abc import Iterator
from itertools import pairwise
from operator import add

from sts.papers.analysis import Sentence
from sts.papers.bags import set_cosine
from sts.papers.family import Family, Resources, each_pair


def _stem_grams(sentence: Sentence) -> set[str]:
    return {*sentence.content_stems, *map(" ".join, pairwise(sentence.content_stems))}


def _characters_across_words(sentence: Sentence) -> set[str]:
    text = f" {' '.join(sentence.text.lower().split())} "
    bigrams = list(map(add, text, text[1:]))
    return {*text, *bigrams, *map(add, bigrams, text[2:])}


def _characters_within_words(sentence: Sentence) -> set[str]:
    return {gram for gram in _characters_across_words(sentence) if gram[1:-1] != " "}


# Each space's terms, and the share of sentences above which a term is too common to count.
_SPACES = {"ng2": (_characters_within_words, 0.5), "ng3": (_characters_across_words, 0.4)}


def _measure(a: Sentence, b: Sentence, resources: Resources) -> Iterator[float]:
    yield set_cosine(_stem_grams(a), _stem_grams(b))
    for space, (terms_of, too_common) in _SPACES.items():
        sentences, counts = resources.frequencies[space]
        # The paper also drops the terms of one sentence only. On a small file those are most of
        # what tells two sentences apart, and every cosine would be near 1.
        most = max(2, too_common * sentences)
        yield set_cosine(
            *({t for t in terms_of(each) if counts.get(t, 0) <= most} for each in (a, b))
        )


family = Family(
    ["ng1", *_SPACES],
    each_pair(_measure),
    counted={space: terms_of for space, (terms_of, _) in _SPACES.items()},
)
