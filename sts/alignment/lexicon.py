"""What the shipped models know about each common word form, whatever the database holds."""

import zlib
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from lkb.errors import ModelError
from lkb.paths import DATA
from lkb.text.typos import COMMON
from sts.arrays import read_arrays, write_arrays

MODELS = DATA / "models"
LEXICON = "lexicon.safetensors"
# The columns of `Lexicon.table`.
SPELLING, LEMMA, OTHER_LEMMA, ROW, CENTIZIPF, POS = range(6)
NO_VECTOR = 0
VECTOR_SCALE = 300.0


class Lexicon:
    """Word forms, the most common first, with their usual spelling, lemmas and vector."""

    def __init__(
        self,
        forms: Sequence[str],
        table: np.ndarray,
        vectors: np.ndarray,
        real_words: np.ndarray | None = None,
    ) -> None:
        self.forms = tuple(forms)  # unlike a list, the garbage collector walks it only once
        self.index = dict(zip(self.forms, range(len(self.forms)), strict=True))
        self.table = table
        """A row for each form. Spellings and lemmas are indexes into `forms`."""
        self.vectors = vectors
        """Unit vectors times VECTOR_SCALE, as int8. The forms of a lemma share a row."""
        self.real_words = real_words
        """The sorted CRC-32 of each form that is a word and no typo. Model format 1 has none."""

    @cached_property
    def common_forms(self) -> frozenset[str]:
        """What a typo may be corrected to. So small a set is quicker to search than `index`."""
        common = np.flatnonzero(self.table[:, CENTIZIPF] >= 100 * COMMON)
        return frozenset(map(self.forms.__getitem__, common.tolist()))

    def usual_spelling(self, form: str) -> str:
        index = self.index.get(form)
        return form if index is None else self.forms[self.table.item(index, SPELLING)]

    def zipf(self, form: str) -> float:
        """Return how common a form's usual spelling is, or 0."""
        index = self.index.get(form)
        return 0.0 if index is None else self.table.item(index, CENTIZIPF) / 100

    def is_word(self, form: str) -> bool:
        if self.real_words is None:
            return form in self.index
        known, wanted = self.real_words.data, zlib.crc32(form.encode())
        return (place := bisect_left(known, wanted)) < len(known) and known[place] == wanted

    def save(self, folder: Path) -> None:
        plain = {
            "forms": "\n".join(self.forms).encode(),
            "table": self.table.astype("<i4").tobytes(),
        }
        packed = {
            name: np.frombuffer(zlib.compress(data), np.uint8) for name, data in plain.items()
        }
        if self.real_words is not None:
            packed["real_words"] = self.real_words
        write_arrays(folder, packed | {"vectors": self.vectors}, LEXICON)


def _read(folder: Path) -> Lexicon:
    arrays = read_arrays(folder, LEXICON)
    try:
        forms, table = (zlib.decompress(arrays[name].data) for name in ("forms", "table"))
    except zlib.error as error:
        raise ModelError(f"{folder / LEXICON} is damaged: {error}") from None
    rows = np.frombuffer(table, "<i4").reshape(-1, POS + 1)
    return Lexicon(forms.decode().split("\n"), rows, arrays["vectors"], arrays.get("real_words"))


def load_lexicon(folder: Path) -> Lexicon:
    """Only the shipped lexicon is shared: a user's folder may be replaced while we run."""
    return _shipped() if folder == MODELS / "fast" else _read(folder)


@cache
def _shipped() -> Lexicon:
    return _read(MODELS / "fast")
