"""Texts as the terms that they are indexed under. This needs no database."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, filterfalse
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lkb.memo import Memo
from lkb.morphology.lists import word_set
from lkb.text.tokens import NEGATIONS, plain_stem
from sts.alignment.embedding import word_weights
from sts.alignment.lexicon import MODELS, load_lexicon
from sts.alignment.words import FUNCTION_WORDS, Entry, Word, WordReader
from sts.search.questions import FRAME_WORDS

# Raise this when a change here makes saved terms differ from new ones.
_VERSION = 3
_PROBE = "A acção dos e-mails ñ está a correr às 1.500,75 informacoes; vê-la, três xyzw!"
_UNSEARCHED = FUNCTION_WORDS - NEGATIONS - word_set("como onde quando quem porque mais")
_HALF_WEIGHT_ZIPF, _FRAME_SHARE = 5.8, 0.25
_WEIGHTS: list[float] = word_weights(np.arange(900) / 100, _HALF_WEIGHT_ZIPF).tolist()

term = Memo(plain_stem).__getitem__
"""Return what a lemma is indexed under."""


@cache
def shared_reader() -> WordReader:
    return WordReader(load_lexicon(MODELS / "fast"))


def searched(words: list[Word]) -> list[int]:
    """Return the places of the words that are indexed: not `de` or `o`, unless that is all."""
    places = range(len(words))
    return [place for place in places if words[place].text not in _UNSEARCHED] or list(places)


def content_terms(text: str) -> tuple[str, ...]:
    words = shared_reader().read(text)
    return tuple(term(word.lemma) for word in words if word.text not in FUNCTION_WORDS)


def salience(word: Word | Entry) -> float:
    """Return how much a word says in the language at large, from 0 to 1."""
    return _WEIGHTS[word.centizipf] * (_FRAME_SHARE if word.text in FRAME_WORDS else 1)


@cache
def signature() -> str:
    """Changes whenever this release would find other terms in a text than another release."""
    digest = crc32(shared_reader().lexicon.table.tobytes())
    return f"{_VERSION}-{crc32(repr(content_terms(_PROBE)).encode(), digest):08x}"


class Terms(NamedTuple):
    """The terms of each text: text t has those numbered `tokens[starts[t]:starts[t + 1]]`."""

    names: list[str]
    salience: np.ndarray
    tokens: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Terms":
        """An empty text has no terms."""
        reader, numbers, weights = shared_reader(), dict[str, int](), list[float]()

        def numbered(word: Word | Entry) -> int:
            if (number := numbers.setdefault(term(word.lemma), len(numbers))) == len(weights):
                weights.append(salience(word))
            return number

        number = Memo[str, int](lambda form: numbered(reader.entry(form))).__getitem__
        tokens: list[int] = []
        starts = [0]
        for text in texts:
            tokens += map(number, filterfalse(_UNSEARCHED.__contains__, reader.forms(text)))
            if text and len(tokens) == starts[-1]:
                tokens += map(numbered, reader.read(text))
            starts.append(len(tokens))
        arrays = np.array(weights, np.float32), np.array(tokens, np.int32), np.array(starts)
        return cls(list(numbers), *arrays)

    @classmethod
    def joined(cls, parts: Sequence["Terms"]) -> "Terms":
        names = list(dict.fromkeys(chain.from_iterable(part.names for part in parts)))
        numbers, weights = dict(zip(names, range(len(names)), strict=True)), np.empty(len(names))
        tokens = []
        for part in reversed(parts):
            renumbered = np.array([numbers[name] for name in part.names], np.int32)
            weights[renumbered] = part.salience
            tokens.append(renumbered[part.tokens])
        sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return cls(names, weights.astype(np.float32), np.concatenate(tokens[::-1]), sizes.cumsum())

    def taken(self, rows: np.ndarray) -> "Terms":
        sizes = np.diff(self.starts)[rows]
        starts = np.concatenate([[0], sizes.cumsum()])
        places = np.arange(starts[-1]) + (self.starts[rows] - starts[:-1]).repeat(sizes)
        return self._replace(tokens=self.tokens[places], starts=starts)
