"""Dictionaries' marks of register and region, as the labels that a parsed source carries."""

import re
from collections.abc import Iterable
from functools import lru_cache

_MARKS = {
    "archaic": r"ant|antiq|antigo|antiquado|arc|arcaico|arcaísmo|des|desus|desusado|obsol|obsoleto"
    r"|archaic|obsolete|dated",
    "obscene": r"chul|chulo|obsc|obsceno|vulg|vulgar|obscene",
    "pt-BR": r"bras|brasil|brazil",
    "pt-PT": r"portugal",
}
_PATTERNS = {label: re.compile(rf"\b(?:{marks})\b") for label, marks in _MARKS.items()}


@lru_cache(maxsize=4096)
def labels_in(marks: str) -> frozenset[str]:
    """Return the labels that marks such as "Bras. do N." or "ant." stand for."""
    return frozenset(label for label, mark in _PATTERNS.items() if mark.search(marks.lower()))


def whole_word_labels(uses: Iterable[tuple[int, frozenset[str]]]) -> list[tuple[int, str]]:
    """Return (word, label) for each label that every one of the word's uses carries."""
    shared: dict[int, frozenset[str]] = {}
    for word, labels in uses:
        shared[word] = shared[word] & labels if word in shared else labels
    return [
        (word, label) for word, labels in shared.items() if word >= 0 for label in sorted(labels)
    ]
