"""Our own word lists, all model-written, from data/words."""

from functools import cache

from lkb.paths import DATA


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def word_pairs(text: str) -> list[tuple[str, str]]:
    """Return the pairs in a text such as "ões:ão s:", where either side may be empty."""
    return [(left, right) for left, _, right in (item.partition(":") for item in text.split())]


def rows(name: str) -> list[list[str]]:
    """Return the tab-separated cells of each line of a list, less comments and blank lines."""
    lines = (DATA / "words" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


@cache
def listed(name: str) -> frozenset[str]:
    """Return the words of a list that separates them with spaces; `_` joins a multiword."""
    return frozenset(word.replace("_", " ") for [line] in rows(name) for word in line.split())


def stop_words() -> frozenset[str]:
    """Return the function words: articles, pronouns, prepositions, conjunctions, auxiliaries."""
    return listed("stop-words.txt")


def obscene_words() -> frozenset[str]:
    """Return the obscenities and slurs that have no common harmless sense."""
    return listed("obscene.txt")
