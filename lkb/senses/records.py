"""What queries on meaning return. Field names are also the keys in JSON and columns in tables."""

from typing import NamedTuple

SenseChoice = int | str | None
"""A sense's number, one of its WordNet offsets, or a word that describes it."""


class Sense(NamedTuple):
    """One meaning of `lemma`. `members` are the words that have it, `lemma` first."""

    number: int
    lemma: str
    pos: str | None
    members: tuple[str, ...]
    hypernyms: tuple[str, ...]
    definition: str | None
    definition_source: str | None
    offsets: tuple[str, ...]
    """The synsets of WordNet 3.0 that it merges, as in 02084071-n, the main one first."""
    sources: tuple[str, ...]
    confidence: float


class Chain(NamedTuple):
    """Ever more general words for one sense of `words[0]`."""

    sense: int
    words: tuple[str, ...]
    offsets: tuple[str | None, ...]
    """Each word's synset in WordNet 3.0, where it has one."""
    confidence: float


class Step(NamedTuple):
    """One piece of evidence for is-a: `b` is a hypernym or a synonym of `a`."""

    a: str
    relation: str
    b: str
    offset_a: str | None
    offset_b: str | None
    sources: tuple[str, ...]
    confidence: float
    """Of all the steps up to this one."""


class CommonHypernym(NamedTuple):
    """The most specific word that two senses are kinds of, and the way to it from each."""

    word: str
    members: tuple[str, ...]
    offset: str | None
    sense_a: int
    sense_b: int
    chain_a: tuple[str, ...]
    chain_b: tuple[str, ...]


class Neighbour(NamedTuple):
    word: str
    similarity: float
