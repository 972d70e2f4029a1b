"""A rule of inflection, read backwards: from a word's ending to its lemma's."""

from typing import NamedTuple


class Rule(NamedTuple):
    ending: str
    restore: str
    """What the lemma has in the ending's place."""
    pos: int
    weight: float
    """How common such a form is beside its lemma, as a power of ten."""
    stems: frozenset[str] | None = None
    """What alone may come before the ending; None for anything."""
    slot: int = 0
    """For verbs, the part of the conjugation that the form belongs to."""
