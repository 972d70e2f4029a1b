"""Senses from word relations, for what no synset explains.

Words that go with one sense are related among themselves (assento, mocho, escabelo), and those of
different senses are not (assento, baixio).
"""

import math
from itertools import islice

from lkb.relations import HYPERNYM, HYPONYM, SYNONYM
from lkb.senses.concepts import Concepts
from lkb.senses.meaning import Meaning
from lkb.senses.ties import Tie, Ties

_SYNONYMS_READ = 80
_HYPERNYMS_READ = 40
_HYPONYMS_READ = 60
_LEAST_TIE_TO_A_GROUP = 0.3
_SURE_PARENT_SHARE = 0.75


def _strength(tie: Tie | None) -> float:
    return min(1.0, 0.3 + 0.3 * tie.votes) if tie else 0.0


def _tie_to_members(word: int, meaning: Meaning, ties: Ties) -> float:
    """Return the share of a sense's members that `word` is a synonym or a direct kind of."""
    synonyms, hypernyms = ties.of(word, SYNONYM, meaning.pos), ties.of(word, HYPERNYM, meaning.pos)
    linked = sum(
        support * _strength(synonyms.get(member) or hypernyms.get(member))
        for member, support in meaning.members.items()
    )
    return linked and linked / sum(meaning.members.values())


def place_synonyms(word: int, pos: int, meanings: list[Meaning], ties: Ties) -> None:
    """Put each synonym that no synset lists in the sense that it fits, or in a new one."""
    listed = {member for meaning in meanings for member in meaning.members}
    synonyms = islice(ties.of(word, SYNONYM, pos).items(), _SYNONYMS_READ)
    for other, tie in sorted(synonyms, key=lambda item: -item[1].votes):
        if other in listed or tie.added:
            continue
        fits = {meaning: _tie_to_members(other, meaning, ties) for meaning in meanings}
        best = max(meanings, key=lambda meaning: fits[meaning] * meaning.weight**0.25, default=None)
        if best is None or fits[best] < _LEAST_TIE_TO_A_GROUP:
            meanings.append(best := Meaning(word, pos))
        in_use = 0.3 + 0.7 * min(ties.word(other).zipf / 4, 1)
        # Among synsets' members, one that only a relation gives is an outsider.
        best.members[other] = tie.votes * (0.4 if best.concepts else 1.0)
        best.weight += 0.5 * tie.votes * in_use / len(best.members) ** (1 if best.concepts else 0.5)
        best.sources |= tie.sources


def _specificity(word: int, ties: Ties) -> float:
    """Sharing a hypernym with thousands of kinds, such as pessoa, says little."""
    return 1 / math.log10(10 + ties.kinds(word) / 3) ** 1.5


def _supports(word: int, pos: int, ties: Ties) -> dict[int, float]:
    """Weigh each hypernym: its votes, and more where the word's synonyms and kinds share it."""
    hypernyms = dict(islice(ties.hypernyms(word, pos).items(), _HYPERNYMS_READ))
    shared = dict.fromkeys(hypernyms, 0.0)
    if len(hypernyms) > 1:
        for relation, most in ((SYNONYM, _SYNONYMS_READ), (HYPONYM, _HYPONYMS_READ)):
            for other, tie in islice(ties.of(word, relation, pos).items(), most):
                above = ties.of(other, HYPERNYM, pos)
                for common in above.keys() & shared.keys():
                    shared[common] += _strength(tie) * _strength(above[common])
    return {
        other: tie.votes + 1.5 * math.log1p(shared[other]) * _specificity(other, ties)
        for other, tie in hypernyms.items()
        if not tie.added
    }


def _explain_by_synsets(
    supports: dict[int, float], meanings: list[Meaning], concepts: Concepts, sources: dict[int, Tie]
) -> None:
    """Move out of `supports` the hypernyms that a wordnet has above one of the senses."""
    nearest: dict[int, list[tuple[int, Meaning]]] = {}
    for meaning in meanings:
        above = {concept.key: 1 for concept in meaning.concepts if concept.offset}
        for concept in meaning.concepts:
            above.update(dict.fromkeys(concepts.parents(concept.key), 1))
        for key, steps in (above | meaning.ancestors).items():
            for other in concepts.get(key).members.keys() & supports.keys():
                nearest.setdefault(other, []).append((steps, meaning))
    for other, found in nearest.items():
        support = supports.pop(other)
        holders = dict.fromkeys(meaning for _, meaning in found)
        for meaning in holders:
            meaning.hypernyms[other] = support
            # The wordnets' own vote is already in the sense's weight.
            echo = bool(sources[other].sources & meaning.sources)
            meaning.weight += (
                0.3 * max(0.0, support - echo) / len(holders) / len(meaning.hypernyms) ** 0.5
            )


def _families(supports: dict[int, float], pos: int, ties: Ties) -> list[dict[int, float]]:
    """Group hypernyms round the best supported ones: mamífero with animal, apart from peça."""
    families: list[dict[int, float]] = []
    waiting = dict(sorted(supports.items(), key=lambda item: -item[1]))
    while waiting:
        first = head = next(iter(waiting))
        for other, support in waiting.items():
            if support >= 0.6 * waiting[first] and head in ties.hypernyms(other, pos):
                if ties.kinds(other) < ties.kinds(head) and ties.hypernyms(other, pos)[
                    head
                ].votes > 1 - (support >= _SURE_PARENT_SHARE * waiting[first]):
                    head = other
        kin = ties.hypernyms(head, pos).keys() | ties.of(head, SYNONYM, pos).keys() | {first}
        family = [head, *(other for other in waiting if other in kin and other != head)]
        families.append({other: waiting.pop(other) for other in family})
    return families


def _family_weight(family: dict[int, float]) -> float:
    best, *others = sorted(family.values(), reverse=True)
    return 0.6 * best + 0.25 * sum(others[:3])


def _shares(meaning: Meaning, family: dict[int, float], ties: Ties) -> float:
    """Return the share of a sense's members that are in a family of hypernyms, or kinds of it."""
    head = next(iter(family))
    linked = 0.0
    for member, support in meaning.members.items():
        above = ties.of(member, HYPERNYM, meaning.pos)
        general = max((_strength(above[word]) for word in above.keys() & family.keys()), default=0)
        linked += support * (
            1.0 if member in family else max(_strength(above.get(head)), general / 2)
        )
    return linked and linked / sum(meaning.members.values())


def place_hypernyms(
    word: int, pos: int, meanings: list[Meaning], ties: Ties, concepts: Concepts
) -> None:
    """Give each hypernym to its sense. One that fits none is a sense: cão as a peça."""
    supports, hypernyms = _supports(word, pos, ties), ties.hypernyms(word, pos)
    _explain_by_synsets(supports, meanings, concepts, hypernyms)
    free = [meaning for meaning in meanings if not meaning.in_hierarchy]
    for family in sorted(_families(supports, pos, ties), key=_family_weight, reverse=True):
        fits = {meaning: _shares(meaning, family, ties) for meaning in free}
        fitting = [meaning for meaning in free if fits[meaning] >= _LEAST_TIE_TO_A_GROUP]
        if fitting:
            best = max(fitting, key=lambda meaning: fits[meaning] * meaning.weight)
            free.remove(best)
        else:
            meanings.append(best := Meaning(word, pos))
        head = next(iter(family))
        best.hypernyms.update(family)
        best.parents = [
            other
            for other, support in family.items()
            if other == head
            or (support >= _SURE_PARENT_SHARE * family[head] and hypernyms[other].votes > 1)
        ]
        best.weight += _family_weight(family)
        for other in family:
            best.sources |= hypernyms[other].sources
