"""Reading a text as words. Case, punctuation and variants of spelling leave no trace."""

import re
import struct
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lkb.memo import Memo
from lkb.morphology.normal_form import normalise, unaccented
from lkb.text.tokens import NEGATIONS, stem
from sts.alignment.closed_classes import CONTRACTIONS, FUNCTION_WORDS, NUMBERS, PROGRESSIVE
from sts.alignment.lexicon import CENTIZIPF, NO_VECTOR, POS, ROW, Lexicon

_PUNCTUATION = r""".,;:!?¡¿'"“”„«»‹›()\[\]{}/\\|*…·•—―\-"""
_TOKEN = re.compile(rf"(?:^-)?\d+(?:[.,:]\d+)*|[^\W\d]+|[^\w\s{_PUNCTUATION}]")
_THOUSANDS = re.compile(r"\.(?=\d{3}(?:\D|$))")
_CHUNK = re.compile(r"\S+")
_LEMMA_OF_NUMBER = {"um": "1", "uma": "1"}

# The most common forms are each a kind of their own. Kind 0 is padding.
COMMON_FORMS = 250
LISTED, UNLISTED, NUMBER, NEGATION = range(COMMON_FORMS + 1, COMMON_FORMS + 5)
KINDS, ENDINGS = NEGATION + 1, 128
NO_NODE = -1

RECORD = np.dtype(
    [
        ("trigrams", "<u8"),
        ("form", "<u4"),
        ("stem", "<u4"),
        ("lemmas", "<u4", 2),
        ("nodes", "<i4", 3),  # in the network: of two lemmas, and of a multiword that it is part of
        ("row", "<i4"),
        ("traits", "<u2", 4),  # kind, parts of speech, ending, Zipf frequency times 100
    ]
)
_KIND, _CENTIZIPF = 0, 3
_pack = struct.Struct("<Q4I4i4H").pack


class Word(NamedTuple):
    text: str
    """Its usual spelling."""
    lemma: str
    other_lemma: str
    record: bytes
    """One RECORD. Joining bytes is the quickest way from Python objects to an array."""
    span: tuple[int, int] | None = None
    """Where it was typed. Only explanations pay for this."""


def spellings(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(map(attrgetter("text"), words))


def records(words: Iterable[Word]) -> np.ndarray:
    return np.frombuffer(b"".join([word.record for word in words]), RECORD)


def are_numbers(table: np.ndarray) -> np.ndarray:
    return np.asarray(table["traits"][:, _KIND] == NUMBER)


def zipf_frequencies(table: np.ndarray) -> np.ndarray:
    return np.asarray(table["traits"][:, _CENTIZIPF] / np.float32(100))


def _key(text: str) -> int:
    return crc32(text.encode())


def _trigrams(plain: str) -> int:
    """Return a set of character trigrams, as 64 bits."""
    bits = window = 0
    for byte in f"{plain} ".encode():
        window = (window << 8 | byte) & 0xFFFFFF
        bits |= 1 << (window * 2654435761 >> 26 & 63)
    return bits


class Reader:
    """Turns texts into words. `lemmas_of` is asked about the forms that the lexicon lacks."""

    def __init__(
        self,
        lexicon: Lexicon,
        lemmas_of: Callable[[str], Sequence[str]] = lambda form: (),
        node_of: Callable[[str], int] = lambda lemma: NO_NODE,
    ) -> None:
        self.lexicon = lexicon
        self._lemmas_of, self._node_of = lemmas_of, node_of
        self.word = Memo(self._word).__getitem__
        self._chunk = Memo(self._chunk_words).__getitem__

    def read(self, text: str) -> list[Word]:
        """Return at least one word. A text of nothing but punctuation is one word."""
        words = list(chain.from_iterable(map(self._chunk, text.split())))
        return self._with_gerunds(words) or [self._all_as_one(text)]

    def read_with_spans(self, text: str) -> list[Word]:
        words = []
        for chunk in _CHUNK.finditer(text):
            own = self._chunk(chunk.group())
            found = [token.span() for token in _TOKEN.finditer(chunk.group())]
            if len(found) != len(own):
                found = [(0, len(chunk.group()))] * len(own)
            for word, (start, end) in zip(own, found, strict=True):
                words.append(word._replace(span=(chunk.start() + start, chunk.start() + end)))
        return self._with_gerunds(words) or [self._all_as_one(text)._replace(span=(0, len(text)))]

    def _all_as_one(self, text: str) -> Word:
        return self.word(" ".join(text.split()))  # an index stores its words between line breaks

    def _chunk_words(self, chunk: str) -> list[Word]:
        bare = chunk.rstrip(",.").lower()
        tokens = [bare] if bare.isalpha() else _TOKEN.findall(normalise(chunk))
        return [self.word(part) for token in tokens for part in CONTRACTIONS.get(token, (token,))]

    def _with_gerunds(self, words: list[Word]) -> list[Word]:
        """Write Portugal's `está a correr` as Brazil's `está correndo`."""
        texts = [word.text for word in words]
        if "a" not in texts or PROGRESSIVE.isdisjoint(texts):
            return words
        first = next(place for place, text in enumerate(texts) if text in PROGRESSIVE)
        for place in range(len(texts) - 2, first, -1):
            verb = texts[place + 1]
            if texts[place] != "a" or not verb.endswith(("ar", "er", "ir", "or", "ôr")):
                continue
            before = texts[place - 1]
            if before in PROGRESSIVE or before == "e" or before.endswith("mente"):
                gerund = f"{verb[:-2]}{unaccented(verb[-2])}ndo"
                words[place : place + 2] = [self.word(gerund)._replace(span=words[place + 1].span)]
        return words

    def _word(self, form: str) -> Word:
        lexicon = self.lexicon
        index = lexicon.index.get(form)
        if index is not None:
            spelling, first, second, row, centizipf, pos = lexicon.table[index].tolist()
            text, lemma, other = (
                lexicon.forms[spelling],
                lexicon.forms[first],
                lexicon.forms[second],
            )
            kind = spelling + 1 if spelling < COMMON_FORMS else LISTED
        elif form[-1].isdecimal():
            text = lemma = other = _THOUSANDS.sub("", form).replace(".", ",")
            kind, row, centizipf, pos = NUMBER, NO_VECTOR, 400, 0
        else:
            text, kind, row, centizipf, pos = form, UNLISTED, NO_VECTOR, 100, 0
            lemmas = self._lemmas_of(form)[:2] or [form]
            lemma, other = lemmas[0], lemmas[-1]
            if (known := lexicon.index.get(lemma)) is not None:
                facts = lexicon.table[known].tolist()
                kind, row, pos = LISTED, facts[ROW], facts[POS]
                centizipf = min(facts[CENTIZIPF], 200)
        if text in NUMBERS:
            kind, lemma, other = NUMBER, NUMBERS[text], text
        elif text in NEGATIONS and kind > COMMON_FORMS:
            kind = NEGATION
        other = _LEMMA_OF_NUMBER.get(text, other)

        node = other_node = NO_NODE
        if kind != NUMBER and text not in FUNCTION_WORDS:
            node = self._node_of(lemma)
            other_node = NO_NODE if other == lemma else self._node_of(other)
        plain = unaccented(text)
        ending = 0 if kind == NUMBER else _key(plain[-2:]) % ENDINGS
        record = _pack(
            _trigrams(plain),
            *(_key(text), _key(stem(text)), _key(lemma), _key(other)),
            *(node, other_node, NO_NODE, row),
            *(kind, pos, ending, centizipf),
        )
        return Word(text, lemma, other, record)
