"""What `sts train` adds to a shipped model: a linear correction of its answers."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lkb.text.tokens import words as plain_words
from sts.alignment.words import WordPair
from sts.models.shipped.head import Outputs

LEARNED = "learned.safetensors"
"""The fingerprints of the pairs that the shipped models were trained on."""
SLOTS = 1 << 16
_MOST_CROSSED = 36


def fingerprint(a: str, b: str, score: float = math.nan) -> int:
    """Return a hash of a pair in either order, and of its score."""
    texts = sorted(" ".join(plain_words(text)) for text in (a, b))
    return crc32("\n".join([*texts, f"{score:.2f}"]).encode())


class Differences(NamedTuple):
    """A sparse matrix: the lemmas that only one text has, alone and crossed with the other's."""

    rows: np.ndarray
    slots: np.ndarray
    values: np.ndarray

    def times(self, weights: np.ndarray, count: int) -> np.ndarray:
        return np.bincount(self.rows, self.values * weights[self.slots], count)


def differences(pairs: Sequence[WordPair], function_words: frozenset[str]) -> Differences:
    rows: list[int] = []
    slots: list[int] = []
    for row, pair in enumerate(pairs):
        a, b = ({word.lemma for word in words if word.text not in function_words} for words in pair)
        keys = sorted(a ^ b)
        if len(a - b) * len(b - a) <= _MOST_CROSSED:
            keys += sorted(" ".join(sorted((x, y))) for x in a - b for y in b - a)
        rows += [row] * len(keys)
        slots += [crc32(key.encode()) % SLOTS for key in keys]
    places = np.array(rows, np.intp)
    return Differences(places, np.array(slots, np.intp), np.bincount(places)[places] ** -0.5)


class Adjustment(NamedTuple):
    """Scores stay symmetric, as they use only features that do not depend on the order."""

    line: np.ndarray
    """The slope and intercept that put scores on the user's scale."""
    score_hidden: np.ndarray
    score_words: np.ndarray
    label_bias: np.ndarray
    """For neutral, implied one way, implied both ways, and contradiction."""
    label_hidden: np.ndarray
    label_words: np.ndarray
    """A row for each of WORD_CASES."""

    @classmethod
    def of(cls, arrays: dict[str, np.ndarray]) -> "Adjustment":
        stored = cls(**arrays)
        if len(stored.label_bias) == LOGIT_WEIGHTS:
            return stored
        # Model format 1 knew no contradiction.
        return stored._replace(
            label_bias=np.pad(stored.label_bias, (0, 1)),
            label_hidden=np.pad(stored.label_hidden, ((0, 1), (0, 0))),
            label_words=np.pad(stored.label_words[None], ((0, 1), (0, 0))),
        )

    def apply(self, outputs: Outputs, words: Differences) -> Outputs:
        hidden = outputs.hidden
        scores = self.line[0] * outputs.scores + self.line[1] + hidden[:, 0] @ self.score_hidden
        scores += words.times(self.score_words, len(hidden))
        logits = outputs.logits + label_shifts(hidden, self.label_hidden, self.label_bias)
        logits += (
            np.column_stack([words.times(row, len(hidden)) for row in self.label_words])
            @ WORD_CASES
        )
        return Outputs(scores, logits, hidden)


# For each case's logit: the hidden features that it reads, and the weights that it uses.
LOGIT_PARTS = ((0, 0), (1, 1), (2, 1), (0, 2), (0, 3))
LOGIT_WEIGHTS = 4
# The logits that differing words can raise: of all that implies nothing, and of contradiction.
WORD_CASES = np.array([[1, 0, 0, 0, 1], [0, 0, 0, 0, 1]])


def label_shifts(hidden: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    return np.column_stack([hidden[:, part] @ weights[n] + bias[n] for part, n in LOGIT_PARTS])
