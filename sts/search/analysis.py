"""Texts as words, terms and vectors. This needs the shipped lexicon, and no database."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from zlib import crc32

import numpy as np

from lkb.words.text import unaccented
from sts.alignment.embedding import Embedder, embed_words
from sts.alignment.words import Word
from sts.checks import checked_text
from sts.memo import Memo
from sts.text import stem

# Raise this when a change here or in `segment` makes saved segments differ from new ones.
_VERSION = 1
_WORDS_IN_A_BLOCK = 10_000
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


class Analyser:
    def __init__(self) -> None:
        embedder = Embedder()
        self.lexicon, self._read = embedder.lexicon, embedder.reader.read
        self.dimensions = embedder.dimensions
        self.term = Memo[str, str](lambda lemma: unaccented(stem(lemma))).__getitem__
        """Returns what a lemma is indexed under."""

    def read(self, text: str) -> list[Word]:
        if not text.isprintable():
            text = checked_text(text)
        return self._read(_HYPHENATED.sub(_joined, text) if "-" in text else text)

    def blocks(self, texts: Iterable[str]) -> Iterator[list[list[Word]]]:
        """Read texts, as many at a time as `embed` takes little memory for."""
        block, words = [], 0
        for read in map(self.read, texts):
            block.append(read)
            if (words := words + len(read)) >= _WORDS_IN_A_BLOCK:
                yield block
                block, words = [], 0
        if block:
            yield block

    def terms(self, text: str) -> tuple[str, ...]:
        return tuple(self.term(word.lemma) for word in self.read(text))

    def embed(self, texts: Sequence[list[Word]]) -> np.ndarray:
        return embed_words(texts, self.lexicon)

    @cached_property
    def signature(self) -> str:
        """Changes whenever this release would index a text differently from another release."""
        probe = [self.terms(_PROBE), np.rint(self.embed([self.read(_PROBE)]) * 20).tolist()]
        digest = crc32(repr(probe).encode())
        for array in (self.lexicon.table, self.lexicon.vectors):
            digest = crc32(array.tobytes(), digest)
        return f"{_VERSION}-{digest:08x}"


shared_analyser = cache(Analyser)
