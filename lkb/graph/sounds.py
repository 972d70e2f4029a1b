"""How a word sounds, so that one spelled by ear finds the right one: excessão, exceção."""

import re
from functools import cache

from lkb.morphology.lists import rows
from lkb.morphology.normal_form import unaccented

SHORTEST = 4
"""Shorter forms sound like some other word by chance."""

_RULES = (
    ("[ -]", ""),
    ("ch", "x"),
    ("(?<![ln])h", ""),
    ("x?[sc]?ç|[xs]?c(?=[eéêií])|z|(?<=^e)x|x(?=[cpt])", "s"),
    ("g(?=[eéêií])", "j"),
    (r"(.)\1", r"\1"),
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


def common_misspellings() -> list[tuple[str, str]]:
    """Return (wrong, right) for the listed misspellings, which do not sound like the right word."""
    return [
        (wrong, right) for right, wrongs in rows("misspellings.tsv") for wrong in wrongs.split()
    ]
