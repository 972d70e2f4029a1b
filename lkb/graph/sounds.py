"""How a word sounds, so that one spelled by ear finds the right one: excessão, exceção."""

import re
from collections.abc import Sequence
from functools import cache

from lkb.morphology.lists import rows
from lkb.morphology.normal_form import lacks_only_accents, unaccented
from lkb.records import Entry

SHORTEST = 4
"""Shorter forms sound like some other word by chance."""

_VOWEL = "[aeiouáéíóúâêôãõ]"
_RULES = (
    ("[ -]|^h", ""),
    ("ch", "x"),
    (f"(?<={_VOWEL})s(?={_VOWEL})|(?<=^e)x(?={_VOWEL}(?!ss|ç))", "z"),
    ("x?[sc]?ç|[xs]?c(?=[eéêií])|ss|z$|(?<=^e)x|x(?=[cpt])", "s"),
    ("g(?=[eéêií])", "j"),
    ("m(?=[^aeiouáéíóúâêôãõ])", "n"),
    ("l(?=[^aeiouáéíóúâêôãõh])", "u"),
    ("ei(?=[rxj])", "e"),
    # Before the last two syllables, where they are seldom stressed: impecilho, muleque.
    ("e(?=[^aeiou]*[aeiou]+[^aeiou]+[aeiouã]|[^aeiou]+[aei]r$)", "i"),
    ("o(?=[^aeiou]*[aeiou]+[^aeiou]+[aeiouã]|[^aeiou]+[aei]r$)", "u"),
)


@cache
def _rules() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(letters), sound) for letters, sound in _RULES]


def sound(form: str) -> str:
    for letters, said in _rules():
        form = letters.sub(said, form)
    return unaccented(form)


def may_be_meant(typed: str, right: str) -> bool:
    """Leaving out accents is no misspelling, and one that is typed is meant: recém is not rezem."""
    return unaccented(typed) != unaccented(right) and lacks_only_accents(
        typed.replace("ç", "c"), right
    )


def is_inflection(form: str, entries: Sequence[Entry]) -> bool:
    """A form of a sound word stands, as cosi does beside cozi, but excessão is no big excesso."""
    return bool(entries) and entries[0].headword and not form.endswith(("ão", "ões"))


def common_misspellings() -> list[tuple[str, str]]:
    """Return (wrong, right) for the listed misspellings, which do not sound like the right word."""
    return [
        (wrong, right) for right, wrongs in rows("misspellings.tsv") for wrong in wrongs.split()
    ]
