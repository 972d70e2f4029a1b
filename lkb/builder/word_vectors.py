"""Evidence from outside the sources: how alike two words are in use.

The vectors are the `fast` model's, which come from multilingual MiniLM, cut down to common words.
"""

from collections.abc import Sequence

import numpy as np
from safetensors.numpy import load_file, save_file

from lkb.paths import DATA

VECTORS_FILE = DATA / "word-vectors.safetensors"
_SCALE = 250


def save_vectors(words: Sequence[str], vectors: np.ndarray) -> None:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    small = np.rint(unit * _SCALE).clip(-127, 127).astype(np.int8, order="C")
    text = np.frombuffer("\n".join(words).encode(), np.uint8)
    save_file({"words": text, "vectors": small}, VECTORS_FILE)


def word_vectors(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's row, and the unit vectors. Row 0, of zeros, is for words with none."""
    stored = load_file(VECTORS_FILE)
    known = stored["words"].tobytes().decode().split("\n")
    row_of = {word: row for row, word in enumerate(known, 1)}
    rows = np.array([row_of.get(word, 0) for word in words], np.int32)
    return rows, np.pad(stored["vectors"] / np.float32(_SCALE), ((1, 0), (0, 0)))
