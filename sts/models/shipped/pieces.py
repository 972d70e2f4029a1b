"""The encoder's vocabulary: lower-case pieces of Portuguese words."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import TypedDict

START, END, UNKNOWN = 0, 1, 2
WORD_START = "▁"
# The longest passage must fit the encoder's 512 positions. A word with more pieces than this is
# a code or an address, and the alignment still compares it whole.
MOST_PIECES = 7
_UNKNOWN_PENALTY = 10


class Vocabulary(TypedDict):
    pieces: list[tuple[str, float]]
    """Pieces with their log probabilities, by id."""
    names: list[str]
    """Whole words that the base model knew only with capitals. Their ids follow the pieces'."""


class Splitter:
    """Splits a word into the ids of its likeliest pieces, as a unigram tokeniser does.

    The library for that would bring nine packages into a plain install.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        pieces = vocabulary["pieces"]
        self._pieces = {piece: (number, score) for number, (piece, score) in enumerate(pieces)}
        self._longest = max(map(len, self._pieces))
        self._unknown = UNKNOWN, min(score for _, score in pieces) - _UNKNOWN_PENALTY
        self._names = {name: len(pieces) + n for n, name in enumerate(vocabulary["names"])}
        self.split = lru_cache(maxsize=100_000)(self._split)

    def _split(self, word: str) -> Sequence[int]:
        if word in self._names:
            return (self._names[word],)
        text = WORD_START + word
        # For each place: the best score of the text before it, and that split's last start and id.
        best = [(0.0, 0, START)] + [(-inf, 0, START)] * len(text)
        for start in range(len(text)):
            for end in range(start + 1, min(start + self._longest, len(text)) + 1):
                piece = self._pieces.get(text[start:end], end == start + 1 and self._unknown)
                if piece and (score := best[start][0] + piece[1]) > best[end][0]:
                    best[end] = score, start, piece[0]
        ids, end = list[int](), len(text)
        while end:
            _, end, number = best[end]
            if not (ids and number == ids[-1] == UNKNOWN):
                ids.append(number)
        return ids[: -MOST_PIECES - 1 : -1]

    def sentence(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """Return a sentence's ids, and where each word's pieces start and the last one's end."""
        ids, bounds = [START], [1]
        for word in words:
            ids += self.split(word)
            bounds.append(len(ids))
        return [*ids, END], bounds
