"""Long texts. What both share is cut short, and the rest is compared passage by passage."""

from bisect import bisect_right
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from lkb.text.tokens import sentences
from sts.alignment.embedding import embed_words
from sts.alignment.lexicon import Lexicon
from sts.alignment.words import Word, WordPair, spellings

MOST_WORDS = 64
"""The longest text that a model reads whole."""
CONTEXT = 16
"""How many shared words are kept on either side of a difference."""
_FEWEST_WORDS = 4


def without_shared_runs(pair: WordPair) -> WordPair:
    """Cut each run of shared words down to what borders a difference, so that none can drown."""
    a, b = pair
    if min(len(a), len(b)) <= CONTEXT:
        return pair
    # In a fixed order, so that ties fall the same way for (a, b) and (b, a).
    if (forms_a := spellings(a)) > (forms_b := spellings(b)):
        b, a = without_shared_runs((b, a))
        return a, b
    if Indel.distance(forms_a, forms_b) >= len(a) + len(b) - 2 * CONTEXT:
        return pair
    a, b = list(a), list(b)
    for in_a, in_b, size in reversed(Indel.opcodes(forms_a, forms_b).as_matching_blocks()):
        opens = in_a == in_b == 0
        closes = (in_a + size, in_b + size) == (len(forms_a), len(forms_b))
        start, end = 0 if opens else CONTEXT, size if closes and not opens else size - CONTEXT
        if start < end:
            del a[in_a + start : in_a + end], b[in_b + start : in_b + end]
    return a, b


def length(pair: WordPair) -> int:
    return max(len(pair[0]), len(pair[1]))


class Passages(NamedTuple):
    """Each passage of `a` with the most alike of `b`, then each of `b` with that of `a`."""

    pairs: list[WordPair]
    of_a: int
    """How many of `pairs` stand for passages of `a`."""

    def shares(self) -> np.ndarray:
        """Return each pair's part in the score: half for each text, shared out by length."""
        of_a = np.array([len(a) for a, _ in self.pairs[: self.of_a]])
        of_b = np.array([len(b) for _, b in self.pairs[self.of_a :]])
        return np.concatenate([of_a / (2 * of_a.sum()), of_b / (2 * of_b.sum())])


def split(text: str, words: list[Word]) -> list[list[Word]]:
    """Return the sentences, with short ones joined to the next and long ones in equal parts."""
    starts = [sentence.start for sentence in sentences(text)]
    joined: list[list[Word]] = [[]]
    for _, run in groupby(words, lambda word: bisect_right(starts, (word.span or (0,))[0])):
        if len(joined[-1]) >= _FEWEST_WORDS:
            joined.append([])
        joined[-1] += run
    passages = []
    for sentence in joined:
        parts = -(-len(sentence) // MOST_WORDS)
        cuts = [len(sentence) * n // parts for n in range(parts + 1)]
        passages += [sentence[cuts[n] : cuts[n + 1]] for n in range(parts)]
    return passages


def match_passages(a: str, b: str, words: WordPair, lexicon: Lexicon) -> Passages:
    """`words` must have their spans."""
    of_a, of_b = split(a, words[0]), split(b, words[1])
    likeness = embed_words(of_a, lexicon) @ embed_words(of_b, lexicon).T
    # A twin wins over a passage that has the same words in another order.
    texts = [[hash(spellings(part)) for part in side] for side in (of_a, of_b)]
    likeness += np.equal.outer(*texts)
    pairs = [(part, of_b[best]) for part, best in zip(of_a, likeness.argmax(1), strict=True)]
    pairs += [(of_a[best], part) for part, best in zip(of_b, likeness.argmax(0), strict=True)]
    return Passages(pairs, len(of_a))
