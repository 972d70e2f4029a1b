"""The tokeniser, the sentence splitter and the stemmer. Text is expected in NFC."""

import re
import threading
from functools import cache
from typing import NamedTuple

import Stemmer

from lkb.memo import Memo
from lkb.morphology.lists import listed
from lkb.morphology.normal_form import unaccented
from lkb.text.shorthand import shorthand

# Numbers keep their separators (1.500,75), and compounds and clitics their hyphens (vê-la).
WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+(?:[-'’][^\W_]+)*")
ADDRESS = re.compile(
    r"""(?i:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)]|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"""
)
_TOKEN = re.compile(rf"{ADDRESS.pattern}|\d+(?:/\d+)+|(?i:r|us)\$|{WORD.pattern}|\.{{3}}|\S")
_CLITICS = re.compile(r"(?:-(?:me|te|se|[nv]os|lhes?|[ln]?[oa]s?)){1,4}$")
_SENTENCE_END = re.compile(r"""[.!?…]["”»)]{0,3}(?=\s)|\n[^\S\n]{0,20}\n|\n(?=[A-ZÀ-Ú•*-])""")
_LAST_WORD = re.compile(r"[^\W\d_]+$")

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


def tokens(text: str, signs: bool = False) -> list[Token]:
    """Return the words. With `signs`, also each other sign; dates and addresses are then whole."""
    pattern = _TOKEN if signs else WORD
    return [Token(match.group(), *match.span()) for match in pattern.finditer(text)]


@cache
def _abbreviations() -> frozenset[str]:
    return listed("titles.txt") | {short[:-1] for short in shorthand() if short.endswith(".")}


def sentences(text: str) -> list[Token]:
    """Return each sentence. The full stop of an abbreviation or an initial does not end one."""
    ends = []
    for match in _SENTENCE_END.finditer(text):
        before = _LAST_WORD.search(text, max(0, match.start() - 12), match.start())
        word = before[0] if before and match[0] == "." else ""
        if word.lower() not in _abbreviations() and not (len(word) == 1 and word.isupper()):
            ends.append(match.end())
    found = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if bare := text[start:end].strip():
            first = text.index(bare[0], start)
            found.append(Token(bare, first, first + len(bare)))
    return found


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
