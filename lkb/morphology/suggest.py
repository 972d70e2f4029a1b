"""What an unknown word may have been meant as."""

import re
from collections.abc import Sequence
from math import log10

from lkb.morphology.normal_form import unaccented

# Letters that sound alike, which people who spell by ear swap: caxorro, excessão, geito.
_SOUNDS = {
    "ch": "x",
    "x?[sc]?ç|[xs]?c(?=[eéêií])|z": "s",
    "g(?=[eéêií])": "j",
    "^h": "",
    r"(.)\1": r"\1",
}
# A word ten times further down the list counts as this much of a slip further away.
_PER_TENFOLD_RANK = 0.4
_SHORTLIST = 200


def _sound(word: str) -> str:
    for letters, sound in _SOUNDS.items():
        word = re.sub(letters, sound, word)
    return unaccented(word)


def suggest(text: str, words: Sequence[str], limit: int = 3) -> list[str]:
    """Return the `words`, which come most common first, that `text` is most likely a slip for."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(text) < 4 else 2 if len(text) < 8 else 3
    near = process.extract(
        text, words, scorer=OSA.distance, score_cutoff=slips, limit=max(limit, _SHORTLIST)
    )
    sound = _sound(text)
    costs = {}
    for word, by_letter, rank in near:
        distance = (by_letter + min(by_letter, OSA.distance(sound, _sound(word)))) / 2
        if 0 < distance <= max(1.5, len(text) / 4):
            costs[word] = distance + _PER_TENFOLD_RANK * log10(rank + 100)
    return sorted(costs, key=costs.__getitem__)[:limit]
