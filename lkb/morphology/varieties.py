"""Different words for one thing in Portugal and in Brazil, from our model-written list."""

from functools import cache

from lkb.morphology.lists import rows
from lkb.pos import parse_pos

# Marks a word that the other variety also uses, in this sense or in another.
_SHARED = "*"


def variety_pairs() -> list[tuple[str, str, int]]:
    """Return (pt-PT word, pt-BR word, part of speech) for each pair."""
    return [
        (european.removesuffix(_SHARED), brazilian.removesuffix(_SHARED), parse_pos(pos))
        for european, brazilian, pos in rows("varieties.tsv")
    ]


@cache
def exclusive_words() -> dict[str, str]:
    """Return the words that only one variety uses, each with that variety's name."""
    return {
        word: variety
        for row in rows("varieties.tsv")
        for word, variety in zip(row, ("pt-PT", "pt-BR"), strict=False)
        if not word.endswith(_SHARED)
    }
