"""Acronyms that the texts themselves explain, as in `unidade de autoconsumo (UAC)`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lkb.morphology.normal_form import unaccented
from sts.alignment.words import FUNCTION_WORDS, Word
from sts.search.analysis import shared_analyser
from sts.search.expansion import StandIn, Terms

_IN_BRACKETS = re.compile(r"\(([A-Z][A-Za-z]{0,8}[A-Z])\)")
_WORTH = 0.95
_MOST_CHARACTERS_EXPLAINING, _MOST_EXPLAINED = 200, 50


def _content(words: list[Word]) -> list[int]:
    return [place for place, word in enumerate(words) if word.text not in FUNCTION_WORDS]


def _explained(text: str) -> Iterator[tuple[Terms, Terms]]:
    """Take the fewest words before the bracket that open as it does and hold its letters."""
    analyser = shared_analyser()
    for found in islice(_IN_BRACKETS.finditer(text), _MOST_EXPLAINED):
        before = text[max(found.start() - _MOST_CHARACTERS_EXPLAINING, 0) : found.start()]
        words = analyser.read(before) if any(map(str.isalpha, before)) else []
        words = [words[place] for place in _content(words)]
        short = found[1].lower()
        # Most letters of an acronym are initials.
        for count in range(max(2, len(short) // 2 + 1), min(len(short) + 2, len(words)) + 1):
            letters = iter(unaccented("".join(word.text for word in words[-count:])))
            if next(letters, "") == short[0] and all(letter in letters for letter in short[1:]):
                yield analyser.terms(short), tuple(analyser.term(w.lemma) for w in words[-count:])
                break


def acronym_stand_ins(query: list[Word], texts: Iterable[str]) -> list[StandIn]:
    """Return the other form of each acronym that the query has in full or in short."""
    explained = dict.fromkeys(pair for text in texts if "(" in text for pair in _explained(text))
    places = _content(query)
    terms = tuple(shared_analyser().term(query[place].lemma) for place in places)
    return [
        StandIn(places[start], places[start + len(one) - 1] + 1, other, _WORTH)
        for pair in list(explained)[:_MOST_EXPLAINED]
        for one, other in (pair, pair[::-1])
        for start in range(len(terms))
        if terms[start : start + len(one)] == one
    ]
