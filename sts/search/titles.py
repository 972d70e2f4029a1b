"""What a title names, and what it only mentions: `capa para iPhone` is no iPhone.

A short title that mentions the query has fewer other words than the thing's own long title, so by
words and vectors alone it would win.
"""

from collections.abc import Collection, Iterable
from enum import IntEnum
from itertools import dropwhile, pairwise
from typing import NamedTuple

import numpy as np

from lkb.morphology.lists import listed, word_set
from lkb.pos import NOUN
from sts.alignment.items import Item, is_finite_verb, items
from sts.alignment.words import FUNCTION_WORDS, Word
from sts.search.postings import Query
from sts.search.questions import FRAME_WORDS
from sts.search.terms import term

_SHOPPING = word_set(
    "procurar buscar precisar comprar vender ver quanto custar custa preço valor promoção melhor"
)
_JOINING = ("", "e", "ou")
_MOST_QUERY_WORDS, _MOST_TITLE_WORDS = 16, 60
_LEAST_WEIGHT, _COVERAGE_SLACK = 0.5, 0.05


class Role(IntEnum):
    """What a text is to the thing that a query asks for."""

    UNKNOWN = 0
    THING = 1
    SECOND_NOUN = 2
    """It may be the thing, as computador portátil is, or not, as enfeite aquário."""
    MENTION = 3
    """Bolo de chocolate, to chocolate."""
    ACCESSORY = 4
    """One of the two is a part of the other, or made for it."""


class Title(NamedTuple):
    """A noun phrase, as the hashes of its terms."""

    subject: int
    """Its head noun, or the brand that opens it."""
    head: frozenset[int]
    """The words before any preposition. For an accessory, its own name alone."""
    complements: frozenset[int]
    """What it is of, with or for."""
    terms: frozenset[int]
    """All of them."""
    later_nouns: frozenset[int]
    """The common nouns of a head that opens with another."""
    accessory: bool
    surely: bool
    """Whether it is an accessory in every common sense of the word."""

    def role(self, subject: Collection[int], mentioned: Collection[int]) -> Role:
        """`subject` has the names of the thing that is wanted, and `mentioned` all that is said."""
        if self.terms.isdisjoint(subject):
            return Role.UNKNOWN
        if self.subject in mentioned:
            return Role.THING
        if not self.head.isdisjoint(subject):
            return Role.THING if self.later_nouns.isdisjoint(subject) else Role.SECOND_NOUN
        if not self.complements.isdisjoint(subject):
            return Role.ACCESSORY if self.surely else Role.MENTION
        # With no preposition, it may be the accessory's own brand: bateria Moura.
        return Role.MENTION if self.accessory else Role.THING


def _key(word: Word) -> int:
    return hash(term(word.lemma))


def _is_in(name: str, item: Item) -> bool:
    return not listed(name).isdisjoint((item.text, item.word.lemma))


def _is_accessory(item: Item) -> bool:
    return _is_in("accessories.txt", item) or _is_in("accessories-ambiguous.txt", item)


def _has_verb(found: list[Item]) -> bool:
    """That of `máquina de lavar` does not count, nor the `case` that is a cover."""
    return any(
        is_finite_verb(item.word) and item.marker not in ("de", "para") and not _is_accessory(item)
        for item in found
    )


def _unpacked(found: list[Item]) -> list[Item]:
    """Drop what counts or packs the thing, as in `kit 3 meias`. `pote para mel` is a jar."""
    while len(found) > 1 and found[1].marker != "para":
        if not found[0].is_value and not _is_in("packs.txt", found[0]):
            break
        found = found[1:]
    return found


def _cut(breaks: Iterable[bool], size: int) -> int:
    """Return the place of the first item that follows a break, or `size`."""
    return next((place for place, broken in enumerate(breaks, 1) if broken), size)


def _title(found: list[Item]) -> Title | None:
    found = _unpacked(found)
    # Past the second item, what looks like a verb is often the name of a model.
    if not found or found[0].text in FUNCTION_WORDS or _has_verb(found[:2]):
        return None
    end = _cut((item.marker not in _JOINING for item in found[1:]), len(found))
    purpose = _cut(
        (b.marker == "para" or a.word.lemma == "compatível" for a, b in pairwise(found)), len(found)
    )
    # A brand may come first: Samsung capa para Galaxy.
    branded = not found[0].word.pos and 1 < purpose < len(found) and _is_accessory(found[1])
    first = found[branded]
    accessory = _is_accessory(first)
    complements = [item for item in found[end:purpose] if item.marker] + found[purpose:]
    own = [first] if accessory else found[: min(end, purpose)]
    nouns = [item for item in own[1:] if first.word.pos & item.word.pos & NOUN]
    head, after, terms, later = (
        frozenset([_key(item.word) for item in part]) for part in (own, complements, found, nouns)
    )
    surely = _is_in("accessories.txt", first) and not _has_verb(found)
    return Title(_key(first.word), head, after, terms, later, accessory, surely)


def title_of(words: list[Word]) -> Title | None:
    """Return None for a sentence or a question."""
    if len(words) > _MOST_TITLE_WORDS or words[0].text in FUNCTION_WORDS:
        return None
    return _title(items(words))


def _only_asks(item: Item) -> bool:
    return item.text in FRAME_WORDS or item.word.lemma in _SHOPPING


class Wanted(NamedTuple):
    """The thing that a query asks for."""

    title: Title
    names: frozenset[int]
    mentioned: frozenset[int]

    @classmethod
    def of(cls, words: list[Word], said: Query) -> "Wanted | None":
        if len(words) > _MOST_QUERY_WORDS:
            return None
        found = list(dropwhile(_only_asks, items(words)))
        if _has_verb(found) or (title := _title(found)) is None:
            return None
        usable = (said.wordings["weight"] >= _LEAST_WEIGHT) & (said.wordings["size"] == 1)
        place = [*map(_key, words)].index(title.subject)
        own = slice(*said.bounds[place : place + 2])
        terms = said.wordings["term"]
        names, mentioned = terms[own][usable[own]], terms[usable]
        return cls(title, frozenset(names.tolist()), frozenset(mentioned.tolist()))

    def role_of(self, text: Title | None) -> Role:
        if text is None:
            return Role.UNKNOWN
        if (role := text.role(self.names, self.mentioned)) or not self.title.accessory:
            return role
        # The query is for an accessory, and the text is another, or what it is made for.
        if not text.accessory and self.title.role([text.subject], text.terms) == Role.ACCESSORY:
            return Role.ACCESSORY
        return Role.MENTION


def things_first(points: np.ndarray, roles: list[Role], covered: np.ndarray, lead: float) -> None:
    """Lower the texts that mention the thing below those that are it and cover the query as well.

    The best of those then leads them by `lead` at least.
    """
    for role in sorted({role for role in roles if role > Role.THING}):
        every = np.array(roles)
        lesser, better = every == role, (every > Role.UNKNOWN) & (every < min(role, Role.MENTION))
        things = points[better & (covered >= covered[lesser].max() - _COVERAGE_SLACK)]
        if len(things):
            most = min(things.min() - 0.01, things.max() - lead)
            points[lesser] -= max(points[lesser].max() - most, 0)
