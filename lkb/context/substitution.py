"""Synonyms that fit a sentence, ranked by a logistic model and put in its grammar."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, takewhile
from math import exp, log1p
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lkb.context.disambiguation import Target, context_bag, ranked, target
from lkb.context.vectors import spaces, unit
from lkb.context.weights import weights
from lkb.errors import InputError
from lkb.graph.snapshot import Snapshot
from lkb.morphology.lists import rows, word_pairs
from lkb.morphology.normal_form import normalise
from lkb.morphology.orthography import respell
from lkb.morphology.varieties import exclusive_words
from lkb.pos import NAMES, VERB
from lkb.records import AnalysedToken, Substitute
from lkb.storage.layout import USER_SOURCE
from lkb.text.candidates import UPOS
from lkb.text.forms import is_a_feminine, names_a_female
from lkb.text.rewriting import Rewriting

if TYPE_CHECKING:
    from lkb.knowledge_base import KnowledgeBase

FEATURES = (
    *(
        "bias",
        "plain word",
        "core sense",
        "place in the core sense",
        "any sense",
        "other core sense",
    ),
    *("confidence", "votes", "mutual", "its own first sense", "zipf", "zipf above 4.5"),
    *("usage cosine", "network cosine", "usage fit", "network fit", "multiword", "restricted"),
)
_CLASSES = ("noun", "verb", "adjective", "adverb")
_GENDERS = {"masculine": "Masc", "feminine": "Fem"}
_RUDE = frozenset({"vulgar", "offensive"})
_RESTRICTED = frozenset({"informal", "formal", "dated", "pt-PT", "pt-BR"})
_LEAST_SENSE, _LEAST_ZIPF, _LEAST_SCORE = 0.05, 2.0, 0.03
_FROM_THE_NETWORK, _FROM_A_SENSE, _LEAST_CONFIDENCE = 25, 12, 0.3


class Option(NamedTuple):
    lemma: str
    gender: str | None
    features: list[float]
    score: float = 0.0
    """1 from the start for a synonym that the user added."""


def variety_of(tokens: Sequence[AnalysedToken]) -> str | None:
    """Return the variety whose own words a text has, if it has those of one alone."""
    found = {exclusive_words().get(token.multiword or token.lemma) for token in tokens} - {None}
    return found.pop() if len(found) == 1 else None


def _head(lemma: str) -> str:
    """Return the word whose vector stands for a lemma: the longest of a multiword."""
    return max(lemma.lower().replace("-se", "").split() or [""], key=len)


@cache
def _plain_words() -> dict[str, list[str]]:
    items = word_pairs(" ".join(line for [line] in rows("plain-words.txt")))
    return {word: plain.replace("_", " ").split(",") for word, plain in items}


def _blocked(now: Snapshot) -> set[frozenset[str]]:
    last = {frozenset((e.a, e.b)): e.action for e in now.edits if e.relation == "synonym"}
    return {pair for pair, action in last.items() if action == "block"}


class _Synonyms:
    """The candidates for one target, and the evidence for each."""

    def __init__(
        self, kb: "KnowledgeBase", word: str, pos: str, where: Target, variety: str | None
    ) -> None:
        self._kb, self._word, self._pos, self._variety = kb, word, pos, variety
        senses = ranked(kb, word, where, pos, variety)
        self._choices = [one for one in senses if one.sense.pos in (pos, None)]
        self._labels = set(self._choices[0].sense.labels) if self._choices else set()
        links = kb.related(word, "synonym", pos=pos, variety=variety, doubtful=True, limit=100)
        self._links = {one.word: one for one in links if one.confidence >= _LEAST_CONFIDENCE}
        self._own = {word, *(c.sense.lemma for c in self._choices), *(one.lemma for one in links)}
        self._users = [one.word for one in links if USER_SOURCE in one.sources]
        self._plain = [*self._users, *self._plain_words()]

    def _plain_words(self) -> Iterator[str]:
        now = self._kb.snapshot()
        for plain in _plain_words().get(respell(self._word)[1], ()):
            fits = " " in plain or self._kb.entries(plain, self._pos)
            if fits and frozenset((self._word, plain)) not in now.derived(_blocked):
                yield now.lookup.speller(self._variety)(plain)

    def lemmas(self) -> list[str]:
        found = [*self._plain, *islice(self._links, _FROM_THE_NETWORK)]
        # A sense's members have passed through the user's edits only if the look-up gives them too.
        for sense, asked, pos, probability in self._choices:
            if sense.example or probability > 0.1:
                words = self._kb.synonyms(asked, pos=pos, variety=self._variety, sense=sense.number)
                found += words[:_FROM_A_SENSE]
        own = {word.lower().removesuffix("-se") for word in self._own}
        # Sources list autora beside autor, but a writer does not change sex with the word.
        is_masculine = self._pos == "noun" and not names_a_female(self._word)
        return [
            lemma
            for lemma in dict.fromkeys(found)
            if lemma.lower().removesuffix("-se") not in own
            and not (is_masculine and is_a_feminine(lemma))
        ]

    def option(self, lemma: str, by_vectors: list[float]) -> Option | None:
        """Return None for a word of another sense or variety, and for a rare or a rude one."""
        senses, variety = self._kb.senses(lemma, self._pos, variety=self._variety), self._variety
        # The first of the synonym's own senses that lists the target.
        place, back = next(
            ((at, one) for at, one in enumerate(senses) if not self._own.isdisjoint(one.members)),
            (0, None),
        )
        listing = [one for one in self._choices if lemma in one.sense.members]
        core = [one for one in listing if one.sense.example]
        labels = {exclusive_words().get(lemma, ""), *(back.labels if back else ())}
        labels.update(core[0].sense.word_labels.get(lemma, ()) if core else ())
        is_foreign = variety and variety not in labels and labels & {"pt-PT", "pt-BR"}
        if is_foreign or (labels & _RUDE and not self._labels & _RUDE):
            return None
        in_core = sum(one.probability for one in core)
        link, entries = self._links.get(lemma), self._kb.entries(lemma, self._pos)
        zipf = entries[0].zipf if entries else 0.0
        is_unlikely = in_core < _LEAST_SENSE if core else zipf < _LEAST_ZIPF
        if is_unlikely and lemma not in self._plain:
            return None
        row = [
            1.0,
            1 / (1 + self._plain.index(lemma)) if lemma in self._plain else 0.0,
            in_core,
            sum(one.probability / one.sense.members.index(lemma) for one in core),
            sum(one.probability for one in listing),
            bool(core) * (1 - in_core),
            link.confidence if link else 0.0,
            log1p(link.votes) if link else 0.0,
            bool(back and back.example),
            bool(back) / (1 + place),
            zipf,
            max(zipf - 4.5, 0),
            *by_vectors,
            " " in lemma,
            bool((labels & _RESTRICTED) - self._labels - {variety}),
        ]
        shown = back or next(iter(senses), None)
        gender = _GENDERS.get(shown.gender or "") if shown else None
        return Option(lemma, gender, list(map(float, row)), float(lemma in self._users))


def options(kb: "KnowledgeBase", where: Target, variety: str | None) -> list[Option]:
    """Return the synonyms of the target, in no order, each with its `FEATURES`."""
    first, *rest = (where.tokens[at] for at in where.span or ())
    word = " ".join([first.lemma, *(token.text for token in rest)])
    word = normalise(first.multiword if rest and first.multiword else word)
    if first.pos not in _CLASSES and not rest:
        return []
    synonyms = _Synonyms(kb, word, first.pos if first.pos in _CLASSES else "adverb", where, variety)
    lemmas, context = synonyms.lemmas(), context_bag(where)
    cosines, fits = [], []
    for space, around in zip(spaces(), context.vectors, strict=True):
        vectors, itself = space.of(list(map(_head, lemmas))), space.of([_head(word)])[0]
        cosines.append(vectors @ itself)
        fits.append((vectors - itself) @ unit(context.weights @ around) * vectors.any(axis=1))
    return list(filter(None, map(synonyms.option, lemmas, np.transpose(cosines + fits).tolist())))


def _readings(kb: "KnowledgeBase", where: Target) -> Iterator[Target]:
    """Yield the target as it was tagged, then as its other classes, which a participle needs."""
    assert where.span
    at, *rest = where.span
    token = where.tokens[at]
    if token.upos != "PROPN" or rest:
        yield where
    if token.pos in _CLASSES and not rest:
        tried = {"" if token.upos == "PROPN" else token.pos}
        for _, lemma, pos, features, entry in kb.snapshot().vocabulary.analyses(
            normalise(token.text)
        ):
            is_alike = pos != VERB or features.endswith("Part")
            if entry and is_alike and NAMES[pos] not in tried:
                tried.add(NAMES[pos])
                new = token._replace(lemma=lemma, pos=NAMES[pos], upos=UPOS[pos], features=features)
                yield Target([*where.tokens[:at], new, *where.tokens[at + 1 :]], where.span)


def best_options(kb: "KnowledgeBase", where: Target, variety: str | None) -> list[Option]:
    """Return the synonyms of the target, best first. A score is the chance that it fits."""
    fitted = weights("substitutes", FEATURES)
    found = [
        option._replace(score=option.score or 1 / (1 + exp(-fitted @ option.features)))
        for option in options(kb, where, variety)
    ]
    return sorted(found, key=lambda option: -option.score)


def _rewritten(
    text: str, where: Target, found: list[Option], variety: str | None
) -> Iterator[Substitute]:
    assert where.span
    seen = {normalise(text)}
    for lemma, gender, _, score in takewhile(lambda option: option.score >= _LEAST_SCORE, found):
        rewriting = Rewriting(text, where.tokens, variety)
        form = rewriting.replace(where.span, lemma, gender)
        if form and (key := normalise(new := str(rewriting))) not in seen:
            seen.add(key)
            yield Substitute(form, new, round(score, 3), lemma)


def substitutes(
    kb: "KnowledgeBase",
    text: str,
    word: str,
    limit: int | None,
    variety: str | None,
    start: int = 0,
) -> list[Substitute]:
    where = target(kb, word, text, start)
    if where.span is None:
        raise InputError(f"{word!r:.60} is not a word of the text {text!r:.60}")
    variety = variety or variety_of(where.tokens)
    is_participle = where.tokens[where.span[0]].features.endswith("Part")
    found: dict[str, Substitute] = {}
    for reading in _readings(kb, where):
        if not found or (is_participle and reading.tokens[where.span[0]].pos == "adjective"):
            best = _rewritten(text, reading, best_options(kb, reading, variety), variety)
            found = {one.text: one for one in islice(best, limit)} | found
    return sorted(found.values(), key=lambda one: -one.score)[:limit]
