"""How much of each sentence the other one covers. This family is in none of the papers."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from lkb.words.text import unaccented
from sts.papers.analysis import Sentence
from sts.papers.arrays import Floats
from sts.papers.family import Family, Resources, counted, each_pair, grid
from sts.text import stem

# Below this, two words share letters by chance.
_CHANCE = 0.5
_MATCHED = 0.4
_PARTS = (
    *("stem_share", "stems_missing", "spelling_share", "spelling_missing"),
    *("names_missing", "numbers_missing", "words_missing", "longest_gap", "end_missing"),
)


def _side(
    sentence: Sentence, words: list[str], matches: tuple[Floats, Floats], resources: Resources
) -> Iterator[float]:
    """`matches` says, from 0 to 1, how well each word is matched by stem and by spelling."""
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


def _measure(a: Sentence, b: Sentence, resources: Resources) -> Iterator[float]:
    first, second = a.content_words or [a.text], b.content_words or [b.text]
    same_stem = np.equal.outer([*map(stem, first)], [*map(stem, second)]) * 1.0
    spelling = cdist(first, second, scorer=Indel.normalized_similarity, processor=unaccented)
    close = np.maximum(same_stem, (spelling - _CHANCE) / (1 - _CHANCE))
    yield from _side(a, first, (same_stem.max(axis=1), close.max(axis=1)), resources)
    yield from _side(b, second, (same_stem.max(axis=0), close.max(axis=0)), resources)


family = Family(grid("ab", _PARTS), each_pair(_measure), counted=counted("stems"))
