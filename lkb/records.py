"""What queries return. Field names are also the keys in JSON and the columns in tables."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, TypeVar

Record = TypeVar("Record", bound=tuple[Any, ...])


def maker(record: type[Record]) -> Callable[[Iterable[Any]], Record]:
    """Return `record._make` without its Python code, which hot loops would feel."""
    return partial(tuple.__new__, record)


class Related(NamedTuple):
    """`word` answers a look-up of `lemma`. `pos` is the part of speech of `word`, where known."""

    word: str
    relation: str
    pos: str | None
    votes: int
    sources: tuple[str, ...]
    confidence: float
    lemma: str


class Link(NamedTuple):
    """One relation: `b` is an answer to `related(a, relation)`."""

    a: str
    relation: str
    b: str
    pos_a: str | None
    pos_b: str | None
    votes: int
    sources: tuple[str, ...]
    confidence: float


class Entry(NamedTuple):
    """A word of the network, with all its spellings counted together."""

    id: int
    word: str
    zipf: float
    """How common the word is in text: log10 of its uses per billion words, 0 when unseen."""
    pos_votes: tuple[int, int, int, int]
    """The votes of its relations as a noun, a verb, an adjective and an adverb."""
    votes: int
    """The votes of all its relations, also those with no part of speech."""
    headword: bool
    """Whether a dictionary or an edited thesaurus lists it, so it is a lemma in its own right."""

    @property
    def core_only(self) -> bool:
        """Whether only the core lexicon has it. Its `pos_votes` then only mark its classes."""
        return not self.votes and any(self.pos_votes)


class Form(NamedTuple):
    """One form of `lemma`. `features` are Universal Dependencies', as in Gender=Fem|Number=Plur."""

    form: str
    lemma: str
    pos: str
    features: str


class Part(NamedTuple):
    """One of the words of a contraction, or of a verb with pronouns."""

    text: str
    lemma: str
    upos: str
    features: str


class AnalysedToken(NamedTuple):
    """A word or a sign as it was typed, at `text[start:end]`, and what it is there."""

    text: str
    start: int
    end: int
    lemma: str
    """Of a contraction, the preposition; of a verb with pronouns, the verb."""
    pos: str
    """noun, verb, adjective, adverb, determiner, pronoun, preposition, conjunction, numeral,
    interjection, punctuation, symbol or other."""
    features: str
    upos: str
    """The Universal Dependencies tag, which also tells names (PROPN) and auxiliaries (AUX)."""
    parts: tuple[Part, ...]
    multiword: str | None
    """The lemma of the multiword that it belongs to, as in fim de semana."""


class Substitute(NamedTuple):
    """A synonym that fits a sentence."""

    word: str
    """In the form that the sentence needs."""
    text: str
    """The sentence with it, and with the words around it made to agree."""
    score: float
    """From 0 to 1: how likely a person is to offer it."""
    lemma: str


class Edit(NamedTuple):
    """One of the user's changes. `action` is "add" or "block"."""

    id: int
    action: str
    a: str
    relation: str
    b: str
    batch: int
    """The id of the first edit made with it, as the rows of one import are."""


class GraphStats(NamedTuple):
    """The size of one graph, and its relations by group."""

    graph: str
    words: int
    relations: int
    synonymy: int
    hypernymy: int
    antonymy: int
    other: int


class SourceInfo(NamedTuple):
    """A source of the catalogue and its part in one database."""

    name: str
    status: str
    relations: int
    rows_read: int
    skipped: dict[str, int]
    licence: str
    attribution: str


class SourceOutcome(NamedTuple):
    """What a build did with one source. `status` is "read" or "missing"."""

    name: str
    status: str
    rows_read: int
    relations: int
    skipped: dict[str, int]
    note: str
