"""The scorer behind `accurate`: the judges of `fast`, given each word's meaning in its context."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sts.alignment.aligner import Aligner
from sts.alignment.grid import WordPair
from sts.alignment.words import spellings
from sts.models.folder import Manifest
from sts.models.shipped.judges import JUDGE, Verdicts
from sts.models.shipped.model import FastScorer
from sts.models.shipped.pieces import Splitter
from sts.models.shipped.runtime import in_threads, open_session

if TYPE_CHECKING:
    from lkb import KnowledgeBase

ENCODER, PIECES = "encoder.onnx", "pieces.json"
# About 30 MB, and all the texts of a batch. Searches and files meet the same sentences again.
_REMEMBERED_TEXTS = 1024


class AccurateScorer(FastScorer):
    system = "accurate"
    files = (JUDGE, ENCODER, PIECES)
    batch_size = _REMEMBERED_TEXTS // 2
    cells_per_run = 3000
    most_threads = 64
    uses_all_cores = True

    def __init__(self, folder: Path, manifest: Manifest, kb: "KnowledgeBase | None") -> None:
        super().__init__(folder, manifest, kb)
        self._encoder = open_session(folder / ENCODER)
        self._splitter = Splitter(json.loads((folder / PIECES).read_bytes()))
        self.remember_texts(_REMEMBERED_TEXTS)

    def remember_texts(self, count: int) -> None:
        """Keep the encoder's work on up to `count` texts, at 1.5 kB a word."""
        self._states = lru_cache(count)(self._encode)

    def _encode(self, words: tuple[str, ...]) -> np.ndarray:
        """Return a state for each word: the mean of its pieces'.

        Each text is run alone. The int8 range is set for each run, so in a batch the other
        texts would change the answer.
        """
        ids, bounds = self._splitter.sentence(words)
        [states] = self._encoder.run(None, {"pieces": np.array([ids], np.int64)})
        sums = np.add.reduceat(states[0, :-1], bounds[:-1])
        return np.asarray(sums / np.diff(bounds).astype(np.float32)[:, None])

    def verdicts(self, pairs: Sequence[WordPair], aligner: Aligner, links: bool = True) -> Verdicts:
        # Encoding is nearly all the work. Shared out by text, even a few pairs use every core.
        texts = dict.fromkeys(spellings(words) for pair in pairs for words in pair)
        in_threads(self._states, list(texts), self.most_threads)
        return super().verdicts(pairs, aligner, links)

    def _inputs(self, pairs: list[WordPair], aligner: Aligner, links: bool) -> dict[str, Any]:
        inputs = super()._inputs(pairs, aligner, links)
        for name, texts in zip(("context_a", "context_b"), zip(*pairs, strict=True), strict=True):
            states = [self._states(spellings(words)) for words in texts]
            shape = len(texts), max(map(len, texts)), states[0].shape[1]
            inputs[name] = np.zeros(shape, np.float32)
            for row, own in zip(inputs[name], states, strict=True):
                row[: len(own)] = own
        return inputs


load, train = AccurateScorer, AccurateScorer.adapted
