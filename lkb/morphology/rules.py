"""Rules of inflection, and the Universal Dependencies features that they express."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from lkb.errors import InputError

Features = str | Mapping[str, object] | None
"""`"Gender=Fem|Number=Plur"`, or the same as a mapping."""

_VALUES = {
    "Gender": ("Masc", "Fem", "Neut", "Com", "Unsp"),
    "Number": ("Sing", "Plur", "Unsp"),
    "Person": ("1", "2", "3"),
    "Mood": ("Ind", "Sub", "Cnd", "Imp"),
    "Tense": ("Pres", "Past", "Imp", "Pqp", "Fut"),
    "VerbForm": ("Fin", "Inf", "Ger", "Part"),
    "Degree": ("Pos", "Cmp", "Sup", "Abs", "Dim", "Aug"),
}
# Features of Universal Dependencies that no ending expresses.
_OTHERS = (
    "Abbr Animacy Aspect Case Definite ExtPos Foreign NumForm NumType Polarity Polite Poss "
    "PronType Reflex Style Typo Voice"
)
_NAMES = {name.lower(): name for name in (*_VALUES, *_OTHERS.split())}


class Rule(NamedTuple):
    """The lemma's last letters, `restore`, become `ending` in the forms that have `features`."""

    ending: str
    restore: str
    pos: int
    weight: float
    """How common such a form is beside its lemma, as a power of ten."""
    stems: frozenset[str] | None = None
    """What alone may come before the ending; None for anything."""
    slot: int = 0
    """For verbs, the part of the conjugation that the form belongs to."""
    features: tuple[str, ...] = ("",)
    """Each cell of the paradigm that has this ending."""


def parse_features(features: Features) -> dict[str, str]:
    """Return features as a dictionary, with names and values as Universal Dependencies has them."""
    if isinstance(features, Mapping):
        features = "|".join(f"{name}={value}" for name, value in features.items())
    if not isinstance(features, str | None):
        raise InputError(f"features must be text such as 'Number=Plur', not {features!r:.60}")
    return dict(_parsed(features or ""))


@lru_cache(1024)
def _parsed(features: str) -> tuple[tuple[str, str], ...]:
    found = []
    for item in features.split("|"):
        typed, equals, value = (part.strip() for part in item.partition("="))
        if typed in ("", "_") and not equals:
            continue
        if not (name := _NAMES.get(typed.lower())) or not value:
            raise InputError(
                f"{item.strip()!r:.60} is no feature; write them as in 'Gender=Fem|Number=Plur', "
                f"with the names {', '.join(_VALUES)}"
            )
        values = value.title().split(",")
        if name in _VALUES and not set(values) <= set(_VALUES[name]):
            raise InputError(f"{name} cannot be {value!r:.60}; use {', '.join(_VALUES[name])}")
        if len(values) == 1:
            found.append((name, values[0]))
    return tuple(found)


def format_features(features: Mapping[str, str]) -> str:
    """Return features in CoNLL-U's notation and order."""
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower))
