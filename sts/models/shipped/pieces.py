"""The encoder's vocabulary: lower-case pieces of Portuguese words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict

from tokenizers.models import Unigram

START, END, UNKNOWN = 0, 1, 2
WORD_START = "▁"
# The longest passage must fit the encoder's 512 positions. A word with more pieces than this is
# a code or an address, and the alignment still compares it whole.
MOST_PIECES = 7


class Vocabulary(TypedDict):
    pieces: list[tuple[str, float]]
    """Pieces with their log probabilities, by id."""
    names: list[str]
    """Whole words that the base model knew only with capitals. Their ids follow the pieces'."""


class Splitter:
    """Splits a word into the ids of its pieces."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        pieces = [(piece, score) for piece, score in vocabulary["pieces"]]
        self._unigram = Unigram(pieces, UNKNOWN, False)
        self._names = {name: len(pieces) + n for n, name in enumerate(vocabulary["names"])}
        self.split = lru_cache(maxsize=100_000)(self._split)

    def _split(self, word: str) -> Sequence[int]:
        if word in self._names:
            return (self._names[word],)
        return [token.id for token in self._unigram.tokenize(WORD_START + word)][:MOST_PIECES]

    def sentence(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """Return a sentence's ids, and where each word's pieces start and the last one's end."""
        ids, bounds = [START], [1]
        for word in words:
            ids += self.split(word)
            bounds.append(len(ids))
        return [*ids, END], bounds
