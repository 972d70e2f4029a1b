"""Static sentence embeddings and word weights, from the lexicon alone. They need no database."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np

from sts.alignment.lexicon import MODELS, NO_VECTOR, VECTOR_SCALE, Lexicon, load_lexicon
from sts.alignment.words import Word, WordReader, records, zipf_frequencies

_WORDS_IN_A_BLOCK = 10_000
# Words weigh a / (a + frequency), as in Arora et al.'s SIF. This is a's place on the Zipf scale.
_HALF_WEIGHT_ZIPF = 5.7


def word_weights(zipf: np.ndarray, half_weight_zipf: float = _HALF_WEIGHT_ZIPF) -> np.ndarray:
    """Return how much a word of each Zipf frequency says, from near 0 for `de` to 1."""
    excess = zipf - half_weight_zipf
    return np.asarray(1 / (1 + np.float32(10) ** (0.7 * excess)))


def embed_words(texts: Sequence[list[Word]], lexicon: Lexicon) -> np.ndarray:
    from scipy import sparse

    table = records(chain.from_iterable(texts))
    dimensions = lexicon.vectors.shape[1]
    vectors = lexicon.vectors.take(table["row"], axis=0)
    # Names, codes and numbers get signs drawn from a hash, so they match only themselves.
    unknown = np.flatnonzero(table["row"] == NO_VECTOR)
    mixed = table["lemmas"][unknown, :1].astype(np.uint64) * _multipliers(dimensions)
    size = round(VECTOR_SCALE / dimensions**0.5)
    vectors[unknown] = np.where(mixed >> np.uint64(63), size, -size)
    starts = np.cumsum([0, *map(len, texts)])
    shares = sparse.csr_array(
        (word_weights(zipf_frequencies(table)), np.arange(len(table)), starts)
    )
    sums = shares @ vectors.astype(np.float32)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9), np.float32)


@cache
def _multipliers(count: int) -> np.ndarray:
    """Return odd 64-bit numbers that are the same in every release, as indexes store vectors."""
    return np.array([pow(0x9E3779B97F4A7C15, n + 1, 1 << 64) for n in range(count)], np.uint64)


class Embedder:
    """Embeds texts as weighted means of word vectors. Threads may share it."""

    def __init__(self) -> None:
        self.lexicon = load_lexicon(MODELS / "fast")
        self.reader = WordReader(self.lexicon)
        self.dimensions: int = self.lexicon.vectors.shape[1]

    def read(self, text: str) -> list[Word]:
        return self.reader.read(text)

    def blocks(self, texts: Iterable[str]) -> Iterator[list[list[Word]]]:
        """Read texts, as many at a time as `vectors` takes little memory for."""
        block, words = [], 0
        for read in map(self.read, texts):
            block.append(read)
            if (words := words + len(read)) >= _WORDS_IN_A_BLOCK:
                yield block
                block, words = [], 0
        if block:
            yield block

    def vectors(self, texts: Sequence[list[Word]]) -> np.ndarray:
        return embed_words(texts, self.lexicon)

    def embed(self, texts: Iterable[str]) -> np.ndarray:
        """Return a float32 unit vector for each text."""
        none = np.empty((0, self.dimensions), np.float32)
        return np.concatenate([none, *map(self.vectors, self.blocks(texts))])
