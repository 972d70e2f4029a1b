"""How much of each sentence the other covers, by stem and by spelling. In none of the papers."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Indel, LCSseq
from rapidfuzz.process import cdist

from lkb.morphology.normal_form import unaccented
from lkb.text.tokens import stem
from sts.arrays import Floats
from sts.papers.analysis import Sentence
from sts.papers.bags import ratio
from sts.papers.family import Family, Resources, counted, each_pair, grid

# Below this, two words share letters by chance.
_CHANCE = 0.5
_MATCHED = 0.4
_PARTS = (
    *("stem_share", "stems_missing", "spelling_share", "spelling_missing"),
    *("names_missing", "numbers_missing", "words_missing", "longest_gap", "end_missing"),
    *("in_order", "length"),
)


def _side(
    sentence: Sentence, matches: tuple[Floats, Floats], resources: Resources
) -> Iterator[float]:
    """`matches` says, from 0 to 1, how well each word is matched by stem and by spelling."""
    words = compared_words(sentence)
    weights = np.array([resources.frequencies["stems"].idf(stem(word)) for word in words])
    for match in matches:
        missing = float((1 - match) @ weights)
        yield 1 - missing / weights.sum()
        yield np.log1p(missing)
    lost = (matches[1] < _MATCHED).tolist()
    unmatched = {word for word, is_lost in zip(words, lost, strict=True) if is_lost}
    names = {token.lower() for token in sentence.tokens[1:] if token[0].isupper()}
    numbers = [word for word, same in zip(words, matches[0], strict=True) if not same]
    yield np.log1p(len(unmatched & names))
    yield np.log1p(sum(word[0].isdigit() for word in numbers))
    yield np.log1p(len(unmatched - names))
    yield np.log1p(max(sum(run) for _, run in groupby(lost)))
    yield lost[-1]


def compared_words(sentence: Sentence) -> list[str]:
    return sentence.content_words or [sentence.text]


def written_closeness(first: list[str], second: list[str]) -> tuple[Floats, Floats]:
    """Return, for each two words, whether they share a stem and how alike they are spelled."""
    same_stem = np.equal.outer([*map(stem, first)], [*map(stem, second)]) * 1.0
    spelling = cdist(first, second, scorer=Indel.normalized_similarity, processor=unaccented)
    return same_stem, np.maximum(same_stem, (spelling - _CHANCE) / (1 - _CHANCE))


def _measure(a: Sentence, b: Sentence, resources: Resources) -> Iterator[float]:
    same_stem, close = written_closeness(compared_words(a), compared_words(b))
    in_order = LCSseq.similarity(a.stems, b.stems)
    for sentence, axis in ((a, 1), (b, 0)):
        yield from _side(sentence, (same_stem.max(axis), close.max(axis)), resources)
        yield ratio(in_order, len(sentence.stems))
        yield np.log1p(len(sentence.stems))


family = Family(grid("ab", _PARTS), each_pair(_measure), counted=counted("stems"))
