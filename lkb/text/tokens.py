"""The tokeniser and the stemmer. Text is expected in NFC, as sts.datasets.checks returns it."""

import re
import threading
from typing import NamedTuple

import Stemmer

from lkb.memo import Memo
from lkb.morphology.normal_form import unaccented

# Numbers keep their separators (1.500,75), and compounds and clitics their hyphens (vê-la).
WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+(?:[-'’][^\W_]+)*")
_CLITICS = re.compile(r"(?:-(?:me|te|se|[nv]os|lhes?|[ln]?[oa]s?)){1,4}$")

NEGATIONS = frozenset(
    {"não", "nao", "nem", "nunca", "jamais", "nada", "ninguém", "ninguem", "sem", "tampouco"}
    | {"nenhum", "nenhuma", "nenhuns", "nenhumas"}
)


class Token(NamedTuple):
    """A word as it was typed, with its offsets in the text."""

    text: str
    start: int
    end: int


def words(text: str) -> list[str]:
    """Return the words and numbers of `text` in lower case, without punctuation."""
    return WORD.findall(text.lower())


def tokens(text: str) -> list[Token]:
    return [Token(match.group(), *match.span()) for match in WORD.finditer(text)]


class _Stemmers(threading.local):
    """One stemmer for each thread, as it keeps state while it works."""

    def __init__(self) -> None:
        self.portuguese = Stemmer.Stemmer("portuguese", 0)


_stemmers = _Stemmers()


def _stem(word: str) -> str:
    bare = _CLITICS.sub("", word) if "-" in word else word
    return str(_stemmers.portuguese.stemWord(bare))


stem = Memo(_stem).__getitem__
"""Return the Snowball stem of a lower-case word, without its clitics."""


def plain_stem(word: str) -> str:
    return unaccented(stem(word))


def stems(text: str) -> list[str]:
    return list(map(stem, words(text)))
