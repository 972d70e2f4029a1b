"""A sign from outside the sources: how alike two words are in use.

The vectors are the `fast` model's, which come from multilingual MiniLM, cut down to common words.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from safetensors.numpy import load_file, save_file

from lkb.builder.network import Network
from lkb.paths import DATA

VECTORS_FILE = DATA / "word-vectors.safetensors"
_SCALE = 250
_PAIRS_AT_A_TIME = 50_000


def save_vectors(words: Sequence[str], vectors: np.ndarray) -> None:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    small = np.rint(unit * _SCALE).clip(-127, 127).astype(np.int8, order="C")
    text = np.frombuffer("\n".join(words).encode(), np.uint8)
    save_file({"words": text, "vectors": small}, VECTORS_FILE)


def usage_signs(network: Network, words: Sequence[str]) -> Iterator[tuple[str, np.ndarray]]:
    stored = load_file(VECTORS_FILE)
    row_of = {word: row for row, word in enumerate(stored["words"].tobytes().decode().split("\n"))}
    rows = np.array([row_of.get(word, -1) for word in words], np.int32)
    a, b = rows[network.word], rows[network.target]
    known = (a >= 0) & (b >= 0)
    vectors, cosine = stored["vectors"] / np.float32(_SCALE), np.zeros(len(a), np.float32)
    for part in np.array_split(np.flatnonzero(known), len(a) // _PAIRS_AT_A_TIME + 1):
        cosine[part] = np.einsum("ij,ij->i", vectors[a[part]], vectors[b[part]])
    yield "both have vectors", known
    yield "alike in use", 2 * cosine
    yield "alike in use, share of the best", network.share_of_best(np.maximum(cosine, 0))
