"""Contextual sentence vectors, trained for retrieval."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lkb.errors import InputError
from sts.alignment.lexicon import MODELS, load_lexicon
from sts.alignment.passages import MOST_WORDS, split
from sts.alignment.words import WordReader, spellings
from sts.datasets.checks import checked_text
from sts.models.folder import read_manifest
from sts.models.shipped.encoder import Text, equal_lengths, load_encoder
from sts.models.shipped.runtime import in_threads, open_session

EMBEDDER = "embedder.onnx"
DIMENSIONS = 384
_TEXTS_IN_A_BLOCK = 2048


class SentenceEmbedder:
    """Needs no database. Threads may share it."""

    def __init__(self, models: Path = MODELS) -> None:
        folder = models / "accurate"
        read_manifest(folder)
        self.reader = WordReader(load_lexicon(models / "fast"))
        self._encoder, self._session = load_encoder(folder), open_session(folder / EMBEDDER)

    def vectors(self, texts: Sequence[Text]) -> np.ndarray:
        """Return a unit vector for each list of up to MOST_WORDS normal forms."""
        states, vectors = (
            self._encoder.states(texts),
            np.empty((len(texts), DIMENSIONS), np.float32),
        )

        def run(group: list[int]) -> None:
            [vectors[group]] = self._session.run(
                None, {"states": np.stack([states[n] for n in group])}
            )

        in_threads(run, list(equal_lengths(list(map(len, states)))))
        return vectors

    def _passages(self, text: str) -> list[Text]:
        words = self.reader.read(text)
        parts = (
            split(text, self.reader.read_with_spans(text)) if len(words) > MOST_WORDS else [words]
        )
        return list(map(spellings, parts))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A long text gets the mean of its sentences' vectors, weighted by their lengths."""
        sums = np.zeros((len(texts), DIMENSIONS), np.float32)
        waiting: dict[Text, list[int]] = {}
        for row, text in enumerate(texts):
            for passage in self._passages(text):
                waiting.setdefault(passage, []).append(row)
            if len(waiting) >= _TEXTS_IN_A_BLOCK or row == len(texts) - 1:
                for (passage, rows), vector in zip(
                    waiting.items(), self.vectors(list(waiting)), strict=True
                ):
                    np.add.at(sums, rows, len(passage) * vector)
                waiting = {}
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums


shared_embedder = cache(SentenceEmbedder)


def embed(texts: Iterable[str] | str) -> np.ndarray:
    """Return a float32 unit vector of 384 dimensions for each text, or one for a single string."""
    if isinstance(texts, str):
        return np.asarray(embed([texts])[0])
    if not isinstance(texts, Iterable):
        raise InputError(f"give a list of texts, not {type(texts).__name__}")
    checked = [checked_text(text, f"texts[{n}]") for n, text in enumerate(texts)]
    return shared_embedder().embed(checked)
