"""The reader's normal forms as words with the lemmas, frequency and vector that models use."""

import struct
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lkb.memo import Memo
from lkb.morphology.lists import stop_words
from lkb.morphology.normal_form import lacks_only_accents, unaccented
from lkb.records import maker
from lkb.text.reader import PAUSE, QUESTION, Reader
from lkb.text.tokens import NEGATIONS, Token, stem
from lkb.text.typos import Speller
from lkb.text.values import is_numeral, is_unit
from sts.alignment.lexicon import CENTIZIPF, NO_VECTOR, POS, ROW, Lexicon

# The reader writes out the `pro` that is para o, so one that is left names a model.
FUNCTION_WORDS = stop_words() - {"pro"} | {PAUSE, QUESTION}

# A word's kind. 0 is padding, and each of the most common forms is a kind of its own after these.
LISTED, UNLISTED, NUMBER, NEGATION, OPAQUE, FIRST_FORM = range(1, 7)
COMMON_FORMS, ENDINGS = 1500, 256
KINDS = FIRST_FORM + COMMON_FORMS
NO_NODE = -1
_COMMON_CENTIZIPF, _SHORTEST_TYPO, _LONGEST_TYPO = 280, 6, 24
_RARER_NEGATIONS = NEGATIONS - {"não", "sem"}

_LEMMA_OF_NUMBER = {"um": "1", "uma": "1"}
# Emoji that show one feeling are forms of one lemma.
_FEELINGS = dict.fromkeys("😀😃😄😁😆😅😂🤣😊🙂😉😍🥰😘🤩🥳😎🤗👍👏🙌🙏💪👌✅❤♥💕💖💙💚🎉✨", "🙂")
_FEELINGS |= dict.fromkeys("😡😠🤬😤😞😔😢😭☹🙁😕😩😫😒🙄😣😖😟😰😱👎💔❌🤮🤢🤦", "🙁")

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
_RECORD = struct.Struct("<Q4I4i4H")


class Word(NamedTuple):
    text: str
    """Its normal form."""
    lemma: str
    other_lemma: str
    centizipf: int
    pos: int
    """Its parts of speech, as bits of lkb.pos."""
    record: bytes
    """One RECORD. Joining bytes is the quickest way from Python objects to an array."""
    opaque: bool
    """Whether no model can read it: an emoji, an address, or a word in another script."""
    suspect: bool
    """Whether it may be a typo: it is rare, no known word, and too long to be an acronym."""
    span: tuple[int, int] | None = None
    """Where it was typed. Only explanations and long texts pay for this."""


WordPair = tuple[list[Word], list[Word]]


class Entry(NamedTuple):
    """What the lexicon and the network say of a form."""

    text: str
    lemma: str
    other_lemma: str
    kind: int
    row: int = NO_VECTOR
    centizipf: int = 100
    pos: int = 0


_new_word, _new_entry = maker(Word), maker(Entry)


def spellings(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple([word.text for word in words])


def lemmas(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple([word.lemma for word in words])


def records(words: Iterable[Word]) -> np.ndarray:
    return np.frombuffer(b"".join([word.record for word in words]), RECORD)


def nodes(word: Word) -> list[int]:
    """Return the network's nodes for a word's lemmas."""
    return [node for node in _RECORD.unpack(word.record)[5:7] if node != NO_NODE]


def letters_and_vector(word: Word) -> tuple[int, int | None]:
    """Return a word's trigrams, and its vector's row unless it is a number."""
    trigrams, *_, row, kind, _, _, _ = _RECORD.unpack(word.record)
    return trigrams, None if kind == NUMBER else row


def are_numbers(table: np.ndarray) -> np.ndarray:
    return np.asarray(table["traits"][..., _KIND] == NUMBER)


def zipf_frequencies(table: np.ndarray) -> np.ndarray:
    return np.asarray(table["traits"][:, _CENTIZIPF] / np.float32(100))


def key(text: str) -> int:
    return crc32(text.encode())


def _trigrams(plain: str) -> int:
    """Return a set of character trigrams, as 64 bits."""
    bits = window = 0
    for byte in f"{plain} ".encode():
        window = (window << 8 | byte) & 0xFFFFFF
        bits |= 1 << (window * 2654435761 >> 26 & 63)
    return bits


def _is_opaque(form: str) -> bool:
    return not form.isalnum() or not unicodedata.name(form[0], "").startswith(("LATIN", "DIGIT"))


class WordReader:
    """Turns texts into words. `lemmas_of` is asked about the forms that the lexicon lacks."""

    function_words = FUNCTION_WORDS
    is_format_1 = False
    """Weights of model format 1 know no typos, core lexicon, contradictions or marks of a text."""

    def __init__(
        self,
        lexicon: Lexicon,
        lemmas_of: Callable[[str], Sequence[str]] = lambda form: (),
        node_of: Callable[[str], int] = lambda lemma: NO_NODE,
    ) -> None:
        self.lexicon = lexicon
        self._lemmas_of, self._node_of = lemmas_of, node_of
        self.word = Memo(self._word).__getitem__
        self.speller = Speller(lexicon.common_forms, lexicon.zipf, self.is_word)
        self._reader = Reader(self._usual_spelling, self.speller)

    def _usual_spelling(self, form: str) -> str:
        if form.isascii() or form in self.lexicon.index:
            usual = self.lexicon.usual_spelling(form)
            return form if usual != form and is_unit(form) else usual  # 1 tera, not 1 terá
        accented = self.lexicon.usual_spelling(unaccented(form))
        return accented if lacks_only_accents(form, accented) else form

    def is_word(self, form: str) -> bool:
        return self.lexicon.is_word(form) or bool(self._lemmas_of(form))

    def forms(self, text: str) -> list[str]:
        """Return the normal forms alone."""
        return self._reader.read(text)

    def tokens(self, text: str) -> list[Token]:
        return self._reader.tokens(text)

    def read(self, text: str) -> list[Word]:
        """Return at least one word. A text of nothing but punctuation is one word."""
        return list(map(self.word, self.forms(text))) or [self._all_as_one(text)]

    def read_with_spans(self, text: str) -> list[Word]:
        words = [self.word(form)._replace(span=(a, b)) for form, a, b in self.tokens(text)]
        return words or [self._all_as_one(text)._replace(span=(0, len(text)))]

    def _all_as_one(self, text: str) -> Word:
        # An index stores its words between line breaks.
        return self.word(" ".join(text.split()) or ".")

    def _listed(self, index: int) -> Entry:
        spelling, first, second, row, centizipf, pos = self.lexicon.table[index].tolist()
        forms = self.lexicon.forms
        kind = FIRST_FORM + spelling if spelling < COMMON_FORMS else LISTED
        return _new_entry((forms[spelling], forms[first], forms[second], kind, row, centizipf, pos))

    def _unlisted(self, form: str) -> Entry:
        found = self._lemmas_of(form)[:2] or [form]
        if (index := self.lexicon.index.get(found[0])) is None:
            return Entry(form, found[0], found[-1], UNLISTED)
        facts = self.lexicon.table[index].tolist()
        centizipf = min(facts[CENTIZIPF], 200)
        return Entry(form, found[0], found[-1], LISTED, facts[ROW], centizipf, facts[POS])

    def entry(self, form: str) -> Entry:
        if (index := self.lexicon.index.get(form)) is not None:
            entry = self._listed(index)
            return entry._replace(kind=NEGATION) if form in _RARER_NEGATIONS else entry
        if is_numeral(form):
            return Entry(form, form, form, NUMBER, centizipf=400)
        if _is_opaque(form):
            lemma = _FEELINGS.get(form, form)
            return Entry(form, lemma, lemma, OPAQUE, centizipf=300)
        return self._unlisted(form)

    def _traits(self, entry: Entry) -> tuple[int, int]:
        """Return the kind and the ending, as the weights know them."""
        return entry.kind, 0 if entry.kind == NUMBER else key(entry.text[-2:]) % ENDINGS

    def _word(self, form: str) -> Word:
        text, lemma, other, own_kind, row, centizipf, pos = entry = self.entry(form)
        other = _LEMMA_OF_NUMBER.get(text, other)
        node = other_node = NO_NODE
        if own_kind != NUMBER and text not in self.function_words:
            node = self._node_of(lemma)
            other_node = NO_NODE if other == lemma else self._node_of(other)
        kind, ending = self._traits(entry)
        keys = map(crc32, map(str.encode, (text, stem(text), lemma, other)))
        facts = node, other_node, NO_NODE, row, kind, pos, ending, centizipf
        record = _RECORD.pack(_trigrams(unaccented(text)), *keys, *facts)
        rare = centizipf < _COMMON_CENTIZIPF and _SHORTEST_TYPO <= len(text) <= _LONGEST_TYPO
        suspect = rare and text.isalpha() and not (self.is_format_1 or self.is_word(text))
        opaque = own_kind == OPAQUE
        return _new_word((text, lemma, other, centizipf, pos, record, opaque, suspect, None))
