"""Acronyms that a text explains, as in `unidade de autoconsumo (UAC)`, and plain initials."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from lkb.morphology.normal_form import unaccented
from sts.alignment.words import FUNCTION_WORDS, Word
from sts.search.expansion import Expansion
from sts.search.kernels import wordings
from sts.search.terms import content_terms, shared_reader, term

_IN_BRACKETS = re.compile(r"\(([A-Z][A-Za-z]{0,8}[A-Z])\)")
_EXPLAINED, _INITIALS = 0.95, 0.9
_MOST_CHARACTERS_EXPLAINING, _MOST_EXPLAINED = 200, 50
_LETTERS, _MOST_CENTIZIPF = range(3, 9), 430

Explained = tuple[tuple[str, ...], tuple[str, ...]]
"""The terms of an acronym, and of what it stands for."""


class Initials:
    """The first letters of a text's content words, and its words that may be acronyms."""

    def __init__(self, text: str, words: list[Word], terms: Sequence[str]) -> None:
        self.places = [n for n, word in enumerate(words) if word.text not in FUNCTION_WORDS]
        self.terms = tuple([terms[n] for n in self.places])
        self.letters = "".join([name[:1] or " " for name in self.terms])
        self.short = [
            (n, word.text)
            for n, word in enumerate([words[place] for place in self.places])
            if word.centizipf < _MOST_CENTIZIPF and len(word.text) in _LETTERS
        ]
        self.explained = list(_explained(text)) if "(" in text else []


def _explained(text: str) -> Iterator[Explained]:
    """Take the fewest words before the bracket that open as it does and hold its letters."""
    for found in islice(_IN_BRACKETS.finditer(text), _MOST_EXPLAINED):
        before = text[max(found.start() - _MOST_CHARACTERS_EXPLAINING, 0) : found.start()]
        read = shared_reader().read(before) if any(map(str.isalpha, before)) else []
        words, short = [word for word in read if word.text not in FUNCTION_WORDS], found[1].lower()
        # Most letters of an acronym are initials.
        for count in range(max(2, len(short) // 2 + 1), min(len(short) + 2, len(words)) + 1):
            letters = iter(unaccented("".join(word.text for word in words[-count:])))
            if next(letters, "") == short[0] and all(letter in letters for letter in short[1:]):
                if terms := content_terms(short):
                    yield terms, tuple(term(word.lemma) for word in words[-count:])
                break


def acronym_expansions(query: Initials, texts: Sequence[Initials]) -> list[Expansion]:
    """Return the other form of each acronym that the query has in full or in short."""
    pairs = {pair: _EXPLAINED for text in (query, *texts) for pair in text.explained}
    for text in texts:
        for short, long in ((query, text), (text, query)):
            for place, letters in short.short:
                if (start := long.letters.find(letters)) >= 0:
                    pair = short.terms[place : place + 1], long.terms[start : start + len(letters)]
                    pairs.setdefault(pair, _INITIALS)
    return [
        Expansion(
            query.places[start], query.places[start + len(one) - 1] + 1, wordings([(other, weight)])
        )
        for pair, weight in islice(pairs.items(), _MOST_EXPLAINED)
        for one, other in (pair, pair[::-1])
        for start in range(len(query.terms))
        if query.terms[start : start + len(one)] == one
    ]
