"""From a pair of texts to the two lists of words that a model compares."""

import gc
import os
from collections.abc import Hashable
from operator import attrgetter
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from sts.alignment.equivalents import Equivalents, with_accents, without_diminutives, without_typos
from sts.alignment.format1 import Format1Reader
from sts.alignment.lexicon import Lexicon
from sts.alignment.links import Links
from sts.alignment.words import Word, WordPair, WordReader

if TYPE_CHECKING:
    from lkb import KnowledgeBase

_SUSPECT = attrgetter("suspect")


class Aligner:
    """Holds for one revision of the network. Without `kb`, it knows only the lexicon."""

    def __init__(self, lexicon: Lexicon, kb: "KnowledgeBase | None") -> None:
        self.lexicon, kind = lexicon, Format1Reader if lexicon.real_words is None else WordReader
        self.links = None if kb is None else Links(kb, kind.function_words, not kind.is_format_1)
        if self.links is None:
            self.reader = kind(lexicon)
        else:
            self.reader = kind(lexicon, self.links.lemmas, self.links.node)
        self.equivalents = Equivalents(self.reader, kb)

    def _accented(self, words: list[Word], other: list[Word]) -> list[Word]:
        bare = not all(word.text.isascii() for word in words)
        return with_accents(words, other, self.reader, bare or self.reader.is_format_1)

    def read(self, a: str, b: str, spans: bool = False, exact: bool = False) -> WordPair:
        """With `exact`, a diminutive stays apart from its plain word."""
        read = self.reader.read_with_spans if spans else self.reader.read
        first, second = read(a), read(b)
        if a.isascii() and not b.isascii():
            first = self._accented(first, second)
        elif b.isascii() and not a.isascii():
            second = self._accented(second, first)
        first, second = self.equivalents.unified(first, second)
        if any(map(_SUSPECT, first)):
            first = without_typos(first, second, self.reader)
        if any(map(_SUSPECT, second)):
            second = without_typos(second, first, self.reader)
        if not (exact or self.reader.is_format_1):
            first = without_diminutives(first, second) if "inh" in a.lower() else first
            second = without_diminutives(second, first) if "inh" in b.lower() else second
        return first, second


_in_use = WeakValueDictionary[tuple[Lexicon, "KnowledgeBase | None", Hashable], Aligner]()
# By process, as a fork would inherit one that another thread holds.
_locks: dict[int, Lock] = {}


def aligner_for(lexicon: Lexicon, kb: "KnowledgeBase | None") -> Aligner:
    """Return one for the network as it is now. It is costly, so all who need it share it."""
    with _locks.setdefault(os.getpid(), Lock()):
        key = lexicon, kb, None if kb is None else kb.revision
        if (aligner := _in_use.get(key)) is None:
            if any(other[:2] == key[:2] for other in _in_use):
                # Older ones linger in cycles, and their 100 MB of arrays set off no collection.
                gc.collect()
            aligner = _in_use[key] = Aligner(lexicon, kb)
        return aligner
