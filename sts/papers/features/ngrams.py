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
_SPACES = {
    "ng1": (_stem_grams, 1.0),
    "ng2": (_characters_within_words, 0.5),
    "ng3": (_characters_across_words, 0.4),
}


def _measure(a: Sentence, b: Sentence, resources: Resources) -> Iterator[float]:
    for space, (terms_of, too_common) in _SPACES.items():
        sentences, counts = resources.frequencies[space]
        first, second = terms_of(a), terms_of(b)
        # What the pair shares occurs in more than one sentence, even if training never saw it.
        shared, most = first & second, max(2, too_common * sentences)
        kept = {term for term in shared if counts.get(term, 2) <= most}
        kept.update(term for term in first ^ second if 0 < counts.get(term, 0) <= most)
        yield set_cosine(first & kept, second & kept)


family = Family(
    list(_SPACES),
    each_pair(_measure),
    counted={space: terms_of for space, (terms_of, _) in _SPACES.items()},
)
