"""The lower layers of the transformer, which `accurate` and `sts.embed` both read a text with."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from lkb.memo import Memo
from sts.alignment.lexicon import MODELS
from sts.models.shipped.pieces import Splitter
from sts.models.shipped.runtime import in_threads, open_session

ENCODER, PIECES = "encoder.onnx", "pieces.json"
MARKS = 2
"""The states of a text's start and end come before those of its words."""
_ROWS_IN_A_RUN = 320
_FEW_TEXTS, _REMEMBERED_TEXTS = 4, 256

Text = tuple[str, ...]


def word_states(pieces: np.ndarray, bounds: list[int]) -> np.ndarray:
    """Return the states of the two marks, then the mean of each word's pieces."""
    sums = np.add.reduceat(pieces[:-1], bounds[:-1])
    return np.concatenate([pieces[[0, -1]], sums / np.diff(bounds).astype(np.float32)[:, None]])


def equal_lengths(lengths: Sequence[int], rows: int = _ROWS_IN_A_RUN) -> Iterator[list[int]]:
    """Group places by length, about `rows` in all. With no padding, a batch changes no answer."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    for length, run in groupby(order, lengths.__getitem__):
        places, size = list(run), max(1, rows // length)
        yield from (places[start : start + size] for start in range(0, len(places), size))


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / ENCODER)
        self._splitter = Splitter(json.loads((folder / PIECES).read_bytes()))
        # Model format 1 takes one text at a time, as it sets its int8 range for each run.
        self._rows = 1 if self._session.get_inputs()[0].shape[0] == 1 else _ROWS_IN_A_RUN
        self._recent = Memo[Text, np.ndarray](lambda text: self._read([text])[0], _REMEMBERED_TEXTS)

    def states(self, texts: Sequence[Text]) -> list[np.ndarray]:
        """Return `word_states` for each text."""
        if len(texts) > _FEW_TEXTS:
            return self._read(texts)
        # A search reads its query to embed it and again to rerank, and its hits recur.
        in_threads(self._recent.__getitem__, [text for text in texts if text not in self._recent])
        return [self._recent[text] for text in texts]

    def _read(self, texts: Sequence[Text]) -> list[np.ndarray]:
        split = list(map(self._splitter.sentence, texts))

        def run(group: list[int]) -> list[tuple[int, np.ndarray]]:
            pieces = np.array([split[n][0] for n in group], np.int64)
            [states] = self._session.run(None, {"pieces": pieces})
            return [
                (n, word_states(own, split[n][1])) for n, own in zip(group, states, strict=True)
            ]

        groups = list(equal_lengths([len(ids) for ids, _ in split], self._rows))
        found = dict(item for part in in_threads(run, groups) for item in part)
        return [found[n] for n in range(len(texts))]


def load_encoder(folder: Path) -> Encoder:
    """Only the shipped one is shared, as with `load_lexicon`."""
    return _shipped() if folder == MODELS / "accurate" else Encoder(folder)


@cache
def _shipped() -> Encoder:
    return Encoder(MODELS / "accurate")
