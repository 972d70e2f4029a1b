"""Which sense of a word a sentence uses.

Each sense has a signature: the words of its definition, synonyms, hypernym and field, and those of
its example. A weighted sum compares them with the sentence's words, and adds what the grammar says.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log, log1p
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lkb.context.vectors import Bag, bag, likeness
from lkb.context.weights import weights
from lkb.graph.snapshot import Snapshot
from lkb.graph.vocabulary import checked_word
from lkb.morphology.lists import stop_words
from lkb.morphology.normal_form import normalise
from lkb.records import AnalysedToken
from lkb.senses.records import Sense
from lkb.text.agreement import Draft
from lkb.text.analysis import analyser
from lkb.text.rewriting import find

if TYPE_CHECKING:
    from lkb.knowledge_base import KnowledgeBase

FEATURES = (
    *("rank", "confidence", "has an example", "other class", "other gender", "other number"),
    *("name", "restricted", "same word before", "same word after"),
    *(
        f"{part}, {space} {measure}"
        for part in ("gloss", "example")
        for space in ("usage", "network")
        for measure in ("centroid", "matches")
    ),
)
_TOPICAL = ("NOUN", "VERB", "ADJ", "PROPN")
_CLASSES = ("noun", "verb", "adjective", "adverb")
_GENDERS = {"masculine": "Masc", "feminine": "Fem"}
_RESTRICTED = frozenset({"informal", "formal", "dated", "vulgar", "offensive"})
_NOT_FIELDS = _RESTRICTED | {"pt-PT", "pt-BR", "acronym", "name", "plural"}
_WINDOW, _HALF_WEIGHT_AT = 40, 8
_MOST_MEMBERS = 8
_CACHED_SENSES = 1 << 12


class Target(NamedTuple):
    """A word in an analysed text. `span` is None if the text lacks it."""

    tokens: Sequence[AnalysedToken]
    span: range | None


class Choice(NamedTuple):
    sense: Sense
    word: str
    pos: str | None
    """`word` and `pos` are the query whose senses `sense.number` counts among."""
    probability: float = 0.0


class _Signature(NamedTuple):
    gloss: Bag
    example: Bag
    neighbours: tuple[str, str]


def target(kb: "KnowledgeBase", word: str, text: str, start: int = 0) -> Target:
    tokens = kb.analyse(text)
    skipped = sum(token.end <= start for token in tokens)
    span = find(tokens[skipped:], checked_word(word), kb.lemmas(word))
    return Target(tokens, span and range(span.start + skipped, span.stop + skipped))


def context_bag(where: Target) -> Bag:
    """Return the topical words around the target, the nearer ones weighing more."""
    span = where.span or range(0)
    own = {where.tokens[at].lemma for at in span}
    stop = min(span.stop + _WINDOW * (1 if span else 5), len(where.tokens))
    near = [
        (normalise(token.lemma), min(abs(at - span.start), abs(at - span.stop + 1)) if span else 0)
        for at in range(max(span.start - _WINDOW, 0), stop)
        if (token := where.tokens[at]).upos in _TOPICAL and token.lemma not in own
    ]
    return bag([word for word, _ in near], [1 / (1 + away / _HALF_WEIGHT_AT) for _, away in near])


def _neighbours(where: Target) -> tuple[str, str]:
    """Return what stands on either side: a preposition, a pronoun or a verb, else only a class."""
    if not where.span:
        return "", ""

    def named(places: Iterable[int]) -> str:
        for token in (where.tokens[at] for at in places):
            if token.upos in ("ADP", "SCONJ", "VERB", "AUX") or token.lemma == "se":
                return token.lemma
            if token.upos not in ("DET", "ADV"):
                return "" if token.upos == "PUNCT" else "object" * (token.pos == "noun")
        return ""

    start, stop = where.span.start, where.span.stop
    before = "se" if where.tokens[start].text.endswith("-se") else named(reversed(range(start)))
    return before.replace("object", ""), named(range(stop, len(where.tokens)))


class _Signatures:
    def __init__(self, now: Snapshot) -> None:
        self._analyser = analyser(now)
        self.of = lru_cache(_CACHED_SENSES)(self._signature)

    def _signature(self, sense: Sense, example: str | None, more: tuple[str, ...]) -> _Signature:
        definition = sense.definition if sense.definition_language != "en" else None
        defining, shown = self._analyser.analyse_many((definition or "", example or ""))
        phrases = *sense.members[1:_MOST_MEMBERS], *sense.hypernyms[:2], *more
        words = [normalise(token.lemma) for token in defining if token.upos in _TOPICAL]
        words += [word for phrase in phrases for word in normalise(phrase).split()]
        own = normalise(sense.lemma)
        gloss = bag([word for word in words if word != own and word not in stop_words()])
        where = Target(shown, find(shown, own))
        return _Signature(gloss, context_bag(where), _neighbours(where))


def candidates(
    kb: "KnowledgeBase", word: str, where: Target, pos: str | None, variety: str | None
) -> list[Choice]:
    """Return the word's senses, and those of the lemma that the text shows it to be a form of."""
    found = [Choice(sense, word, pos) for sense in kb.senses(word, pos, variety=variety)]
    if where.span and len(where.span) == 1 and not pos:
        token = where.tokens[where.span[0]]
        if token.pos in _CLASSES and token.upos != "PROPN" and len(token.lemma) < 100:
            own, listed = (
                kb.senses(token.lemma, token.pos, variety=variety),
                [c[0][1:] for c in found],
            )
            found += [Choice(s, token.lemma, token.pos) for s in own if s[1:] not in listed]
    return found


def features(
    now: Snapshot, choices: Sequence[Choice], where: Target, examples: bool = True
) -> np.ndarray:
    """Return a row of `FEATURES` for each choice."""
    context, (before, after) = context_bag(where), _neighbours(where)
    token = where.tokens[where.span[0]] if where.span else None
    gender, number = "", ""
    if where.span and token and token.pos == "noun":
        gender, number = Draft("", where.tokens).agreement_of(where.span[0])
    is_open = token is not None and token.pos in _CLASSES and len(where.span or ()) == 1
    is_name = bool(token and token.upos == "PROPN" and where.span and where.span[0])
    ranks: dict[tuple[str, str | None], int] = {}
    rows = []
    for sense, *_ in choices:
        rank = ranks[sense[1:3]] = ranks.get(sense[1:3], -1) + 1
        fields = tuple(label for label in sense.labels if label not in _NOT_FIELDS)
        signature = now.derived(_Signatures).of(sense, sense.example if examples else None, fields)
        own_gender = _GENDERS.get(sense.gender or "", "")
        rows.append(
            [
                log1p(rank),
                log(sense.confidence + 0.01),
                bool(sense.example),
                bool(is_open and token and sense.pos != token.pos),
                bool(gender and own_gender and gender != own_gender),
                "plural" in sense.labels and number == "Sing",
                sense.lemma[:1].isupper() != is_name,
                not _RESTRICTED.isdisjoint(sense.labels),
                bool(before) and before == signature.neighbours[0],
                bool(after) and after == signature.neighbours[1],
                *likeness(context, signature.gloss),
                *likeness(context, signature.example),
            ]
        )
    return np.array(rows, np.float64).reshape(len(rows), len(FEATURES))


def ranked(
    kb: "KnowledgeBase", word: str, where: Target, pos: str | None, variety: str | None
) -> list[Choice]:
    """Return the senses of `word`, the likeliest in the text first."""
    choices = candidates(kb, word, where, pos, variety)
    if not choices or not where.tokens:
        return [choice._replace(probability=1 / len(choices)) for choice in choices]
    scores = features(kb.snapshot(), choices, where) @ weights("senses", FEATURES)
    odds = np.exp(scores - scores.max())
    order = np.argsort(-scores, kind="stable").tolist()
    return [choices[at]._replace(probability=float(odds[at] / odds.sum())) for at in order]
