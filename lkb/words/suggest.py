"""What an unknown word may have been meant as."""

from collections.abc import Sequence


def suggest(text: str, words: Sequence[str], limit: int = 3) -> list[str]:
    """Return the `words`, which come most common first, that are a slip or two from `text`."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(text) < 5 else 2
    near = process.extract(text, words, scorer=OSA.distance, score_cutoff=slips, limit=limit)
    return [word for word, _, _ in near]
