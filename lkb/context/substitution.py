"""Synonyms that fit a sentence, ranked by a logistic model and put in its grammar."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import log1p
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lkb.context.disambiguation import Choice, Target, context_bag, ranked, target
from lkb.context.vectors import spaces, unit
from lkb.context.weights import weights
from lkb.errors import InputError
from lkb.morphology.inflection import split_verb
from lkb.morphology.normal_form import normalise
from lkb.morphology.varieties import exclusive_words
from lkb.records import AnalysedToken, Substitute
from lkb.senses.records import Sense
from lkb.text.forms import is_a_feminine, names_a_female
from lkb.text.rewriting import Rewriting

if TYPE_CHECKING:
    from lkb.knowledge_base import KnowledgeBase

FEATURES = (
    *("bias", "core sense", "place in the core sense", "any sense", "other core sense"),
    *("confidence", "votes", "mutual", "its own first sense", "zipf", "zipf above 4.5"),
    *("usage cosine", "network cosine", "usage fit", "network fit", "multiword", "restricted"),
)
_CLASSES = ("noun", "verb", "adjective", "adverb")
_GENDERS = {"masculine": "Masc", "feminine": "Fem"}
_RUDE = frozenset({"vulgar", "offensive"})
_RESTRICTED = frozenset({"informal", "formal", "dated", "pt-PT", "pt-BR"})
_FROM_THE_NETWORK, _FROM_A_SENSE = 25, 12


class Option(NamedTuple):
    lemma: str
    gender: str | None
    features: list[float]
    score: float = 0.0


def variety_of(tokens: Sequence[AnalysedToken]) -> str | None:
    """Return the variety whose own words a text has, if it has those of one alone."""
    found = {exclusive_words().get(token.multiword or token.lemma) for token in tokens} - {None}
    return found.pop() if len(found) == 1 else None


def _head(lemma: str) -> str:
    return max(split_verb(normalise(lemma))[0::2][0].split() + lemma.lower().split()[1:], key=len)


def _labels(choices: Sequence[Choice], lemma: str) -> set[str]:
    """Return the labels that restrict a synonym, in the likeliest sense that lists it."""
    for sense, *_ in choices:
        if sense.example and lemma in sense.members:
            return set(sense.word_labels.get(lemma, ()))
    return set()


def _sense_back(senses: Sequence[Sense], word: str) -> tuple[int, Sense] | None:
    """Return the first of a synonym's own senses that lists `word`, and its place."""
    return next(((at, one) for at, one in enumerate(senses) if word in one.members), None)


def options(kb: "KnowledgeBase", where: Target, variety: str | None) -> list[Option]:
    """Return the synonyms of the target, in no order, each with its `FEATURES`."""
    assert where.span
    token = where.tokens[where.span[0]]
    word = normalise(token.multiword if len(where.span) > 1 and token.multiword else token.lemma)
    if len(where.span) > 1 and not token.multiword:
        word = " ".join([word, *(normalise(where.tokens[at].text) for at in where.span[1:])])
    pos = token.pos if token.pos in _CLASSES else "adverb" if len(where.span) > 1 else None
    if pos is None:
        return []
    choices = [one for one in ranked(kb, word, where, pos, variety) if one.sense.pos in (pos, None)]
    related = kb.related(word, "synonym", pos=pos, variety=variety, limit=4 * _FROM_THE_NETWORK)
    by_word = {one.word: one for one in reversed(related)}
    own = {word, *(one.sense.lemma for one in choices), *(one.lemma for one in related)}
    lemmas = [one.word for one in related[:_FROM_THE_NETWORK]]
    # A sense's members have passed through the user's edits only if the look-up gives them too.
    for sense, asked, asked_pos, probability in choices:
        if sense.example or probability > 0.1:
            own_words = kb.synonyms(asked, pos=asked_pos, variety=variety, sense=sense.number)
            lemmas += own_words[:_FROM_A_SENSE]
    bare = {split_verb(one.lower())[0] if " " not in one else one for one in own}
    lemmas = [one for one in dict.fromkeys(lemmas) if one.lower().removesuffix("-se") not in bare]
    if pos == "noun" and not names_a_female(word):
        # Sources list autora beside autor, but a writer does not change sex with the word.
        lemmas = [one for one in lemmas if not is_a_feminine(one)]
    context, heads = context_bag(where), list(map(_head, lemmas))
    cosines, fits = [], []
    for space, around in zip(spaces(), context.vectors, strict=True):
        vectors, itself = space.of(heads), space.of([_head(word)])[0]
        cosines.append(vectors @ itself)
        fits.append((vectors - itself) @ unit(context.weights @ around) * vectors.any(axis=1))
    found = []
    for at, lemma in enumerate(lemmas):
        senses = kb.senses(lemma, pos, variety=variety)
        back = next(filter(None, (_sense_back(senses, one) for one in sorted(own))), None)
        labels = _labels(choices, lemma) | set(back[1].labels if back else ())
        labels |= {exclusive_words().get(lemma, "")}
        is_foreign = (
            variety is not None and variety not in labels and bool({"pt-PT", "pt-BR"} & labels)
        )
        own_labels = set(choices[0].sense.labels) if choices else set()
        if is_foreign or (labels & _RUDE and not own_labels & _RUDE):
            continue
        listing = [one for one in choices if lemma in one.sense.members]
        core = [one for one in listing if one.sense.example]
        in_core = sum(one.probability for one in core)
        link, entries = by_word.get(lemma), kb.entries(lemma, pos)
        zipf = entries[0].zipf if entries else 0.0
        row = [
            1.0,
            in_core,
            sum(one.probability / one.sense.members.index(lemma) for one in core),
            sum(one.probability for one in listing),
            bool(core) * (1 - in_core),
            link.confidence if link else 0.0,
            log1p(link.votes) if link else 0.0,
            bool(back and back[1].example),
            1 / (1 + back[0]) if back else 0.0,
            zipf,
            max(zipf - 4.5, 0),
            *(values[at] for values in (*cosines, *fits)),
            " " in lemma,
            bool((labels & _RESTRICTED) - own_labels - {variety}),
        ]
        shown = back[1] if back else senses[0] if senses else None
        gender = _GENDERS.get(shown.gender or "") if shown else None
        found.append(Option(lemma, gender, [float(value) for value in row]))
    return found


def best_options(kb: "KnowledgeBase", where: Target, variety: str | None) -> list[Option]:
    """Return the synonyms of the target, best first. A score is the chance that it fits."""
    fitted = weights("substitutes", FEATURES)
    found = [
        option._replace(score=float(1 / (1 + np.exp(-fitted @ option.features))))
        for option in options(kb, where, variety)
    ]
    return sorted(found, key=lambda option: -option.score)


def _rewritten(
    text: str, where: Target, found: list[Option], variety: str | None
) -> Iterator[Substitute]:
    assert where.span
    seen = {normalise(text)}
    for lemma, gender, _, score in found:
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
    return list(islice(_rewritten(text, where, best_options(kb, where, variety), variety), limit))
