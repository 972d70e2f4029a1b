"""What queries on meaning return. Field names are also the keys in JSON and columns in tables."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

SenseChoice = int | str | None
"""A sense's number, one of its WordNet offsets, or a word that describes it."""


class _SenseFields(NamedTuple):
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


class Sense(_SenseFields):
    """One meaning of `lemma`. `members` are the words that have it, `lemma` first.

    It unpacks as the ten fields from `number` to `confidence`. The rest are attributes.
    """

    example: str | None = None
    labels: tuple[str, ...] = ()
    """pt-BR, pt-PT, informal, formal, dated, vulgar, offensive, acronym, name, plural, a field."""
    gender: str | None = None
    """Of a noun: masculine, feminine or common."""
    antonyms: tuple[str, ...] = ()
    word_labels: Mapping[str, tuple[str, ...]] = {}
    """The labels of those members and antonyms that are more restricted than the sense."""
    definition_language: str | None = None
    """pt, or en for WordNet's gloss, which is the last resort."""

    ATTRIBUTES = ("example", "labels", "gender", "antonyms", "word_labels", "definition_language")

    def _asdict(self) -> dict[str, Any]:
        return super()._asdict() | {name: getattr(self, name) for name in self.ATTRIBUTES}

    def _replace(self, **changes: Any) -> Self:
        attributes = {name: changes.pop(name) for name in self.ATTRIBUTES if name in changes}
        copy = super()._replace(**changes)
        copy.__dict__ = self.__dict__ | attributes
        return copy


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
