"""Makes data/context/vectors.safetensors: `python -m sts.recipe.context_vectors`.

They are the fastText vectors of spaCy's pt_core_news_md (Explosion, CC0), cut to their main axes.
"""

import numpy as np
import spacy
from safetensors.numpy import save_file

from lkb.context.vectors import USAGE_VECTORS
from lkb.morphology.frequency import forms_in_use
from sts.recipe.tagger_data import TEACHER

_DIMENSIONS = 128
# The first axes tell little but how common a word is, and its class.
_AXES_LEFT_OUT = 3


def main() -> None:
    vocabulary = spacy.load(TEACHER).vocab
    places = {word: vocabulary.vectors.find(key=word) for word in forms_in_use() if word.isalpha()}
    words = sorted(word for word, place in places.items() if place >= 0)
    used, rows = np.unique([places[word] for word in words], return_inverse=True)
    vectors = np.asarray(vocabulary.vectors.data, np.float64)[used]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    kept = slice(-_DIMENSIONS - _AXES_LEFT_OUT, -_AXES_LEFT_OUT)
    vectors = vectors @ axes[:, kept] / variances[kept] ** 0.25
    vectors *= 127 / np.abs(vectors).max(axis=1, keepdims=True)
    arrays = {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "rows": rows.astype(np.uint16),
        "zipf": np.array([forms_in_use()[word] * 10 for word in words]).round().astype(np.uint8),
        "vectors": np.rint(vectors).astype(np.int8, order="C"),
    }
    save_file(arrays, USAGE_VECTORS)


if __name__ == "__main__":
    main()
