"""Texts as words, terms and vectors. This needs the shipped lexicon, and no database."""

import re
from functools import cache, cached_property
from zlib import crc32

import numpy as np

from lkb.memo import Memo
from lkb.text.tokens import plain_stem
from sts.alignment.embedding import Embedder
from sts.alignment.words import Word
from sts.datasets.checks import checked_text

# Raise this when a change here or in `segment` makes saved segments differ from new ones.
_VERSION = 1
_PROBE = "A acção dos e-mails não está a correr às 1.500,75 informacoes; vê-la, três xyzw!"
_HYPHENATED = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,7})-([^\W\d_]{3,})")
_PREFIXES = re.compile(
    "e|wi|on|co|re|pr[ée]|p[óo]s|anti|auto|contra|extra|infra|micro|mini|multi|semi|sub"
)


def _joined(compound: re.Match[str]) -> str:
    """Write contra-ordenação and e-mail as the 1990 spelling does, or as people type them."""
    first, second = compound.groups()
    if not _PREFIXES.fullmatch(first.lower()):
        return compound[0]
    doubled = first[-1] in "aeio" and second[0] in "rs"
    return first + second[0] * doubled + second


class Analyser(Embedder):
    def __init__(self) -> None:
        super().__init__()
        self.term = Memo(plain_stem).__getitem__
        """Returns what a lemma is indexed under."""

    def read(self, text: str) -> list[Word]:
        if not text.isprintable():
            text = checked_text(text)
        return self.reader.read(_HYPHENATED.sub(_joined, text) if "-" in text else text)

    def terms(self, text: str) -> tuple[str, ...]:
        return tuple(self.term(word.lemma) for word in self.read(text))

    @cached_property
    def signature(self) -> str:
        """Changes whenever this release would index a text differently from another release."""
        probe = [self.terms(_PROBE), np.rint(self.embed([_PROBE]) * 20).tolist()]
        digest = crc32(repr(probe).encode())
        for array in (self.lexicon.table, self.lexicon.vectors):
            digest = crc32(array.tobytes(), digest)
        return f"{_VERSION}-{digest:08x}"


shared_analyser = cache(Analyser)
