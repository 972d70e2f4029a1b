"""Static sentence embeddings and word weights, from the lexicon alone. They need no database."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice

import numpy as np

from sts.alignment.lexicon import MODELS, NO_VECTOR, VECTOR_SCALE, Lexicon, load_lexicon
from sts.alignment.words import RECORD, Reader, Word

_BLOCK = 512
# Words weigh a / (a + frequency), as in Arora et al.'s SIF. This is a's place on the Zipf scale.
_HALF_WEIGHT_ZIPF = 5.7


def _table(words: Iterable[Word]) -> np.ndarray:
    return np.frombuffer(b"".join([word.record for word in words]), RECORD)


def _weights(table: np.ndarray) -> np.ndarray:
    zipf = table["traits"][:, 3] / np.float32(100)
    return np.asarray(1 / (1 + np.float32(10) ** (0.7 * (zipf - _HALF_WEIGHT_ZIPF))))


def embed_words(texts: Sequence[list[Word]], lexicon: Lexicon) -> np.ndarray:
    from scipy import sparse

    table = _table(chain.from_iterable(texts))
    dimensions = lexicon.vectors.shape[1]
    vectors = lexicon.vectors.take(table["row"], axis=0)
    # Names, codes and numbers get signs drawn from a hash, so they match only themselves.
    unknown = np.flatnonzero(table["row"] == NO_VECTOR)
    mixed = table["lemmas"][unknown, :1].astype(np.uint64) * _multipliers(dimensions)
    size = round(VECTOR_SCALE / dimensions**0.5)
    vectors[unknown] = np.where(mixed >> np.uint64(63), size, -size)
    starts = np.cumsum([0, *map(len, texts)])
    shares = sparse.csr_array((_weights(table), np.arange(len(table)), starts))
    sums = shares @ vectors.astype(np.float32)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9), np.float32)


@cache
def _multipliers(count: int) -> np.ndarray:
    """Return odd 64-bit numbers that are the same in every release, as indexes store vectors."""
    return np.array([pow(0x9E3779B97F4A7C15, n + 1, 1 << 64) for n in range(count)], np.uint64)


class Embedder:
    """Embeds texts as weighted means of word vectors. Threads may share it."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or load_lexicon(MODELS / "fast")
        self.reader = Reader(self.lexicon)
        """`reader.read(text)` gives the words, each with its usual spelling and its lemma."""
        self.dimensions: int = self.lexicon.vectors.shape[1]

    def embed(self, texts: Iterable[str]) -> np.ndarray:
        """Return a float32 unit vector for each text."""
        read, blocks = map(self.reader.read, texts), [np.empty((0, self.dimensions), np.float32)]
        while block := list(islice(read, _BLOCK)):
            blocks.append(embed_words(block, self.lexicon))
        return np.concatenate(blocks)

    def word_weights(self, words: Iterable[str]) -> np.ndarray:
        """Return how much each lower-case word says, from near 0 for `de` to 1 for rare words."""
        return _weights(_table(map(self.reader.word, words)))
