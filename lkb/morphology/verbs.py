"""The conjugation of verbs, spelled out from the principal parts in data/words/verbs.tsv."""

from collections.abc import Iterator
from functools import cache, lru_cache

from lkb.morphology.lists import rows
from lkb.morphology.rules import Rule
from lkb.pos import VERB

FIRST, PRESENT, IMPERFECT, PRETERITE, FUTURE, PARTICIPLE, OTHER = (1 << n for n in range(7))
_SLOTS = (FIRST, PRESENT, IMPERFECT, PRETERITE, FUTURE, PARTICIPLE, OTHER)

# Endings, each with how common it is beside the infinitive. Second persons are rare in writing.
_SUBJUNCTIVE = {"": -1.1, "s": -2.7, "mos": -2.2, "is": -3.5, "m": -1.4}
_PRESENT = (-2.2, -0.2, -1.1, -3.5, -0.6)
_IMPERFECT = {"": -1.0, "s": -3.0, "m": -1.3}
_PRETERITE = {"ste": -2.3, "mos": -1.3, "stes": -3.5, "ram": -0.6, "ra": -2.4, "ras": -3.8}
_PAST_SUBJUNCTIVE = {"sse": -1.5, "sses": -3.0, "ssem": -1.9}
_AFTER_AN_ACCENT = {"ramos": -3.5, "reis": -4.0, "ssemos": -2.5, "sseis": -4.0}
_PERSONAL = {"": -0.9, "es": -2.6, "mos": -2.0, "des": -4.0, "em": -1.4}
_FUTURE = {"ei": -1.8, "ás": -2.8, "á": -1.0, "emos": -1.8, "eis": -3.5, "ão": -1.4}
_CONDITIONAL = {"ia": -1.4, "ias": -3.2, "íamos": -2.5, "íeis": -4.0, "iam": -1.9}
_AGREEMENT = {"o": -0.2, "a": -0.5, "os": -0.6, "as": -0.8}
_OTHER = -1.0

Forms = list[tuple[str, float]]


def _add(stem: str, endings: dict[str, float]) -> Forms:
    return [(stem + ending, weight) for ending, weight in endings.items()]


def _conjugate(slot: int, parts: list[str]) -> Forms:
    if slot == FIRST:
        return [(parts[0], -1.2), *_add(parts[1], _SUBJUNCTIVE)]
    if slot == PRESENT:
        return list(zip(parts, _PRESENT, strict=True))
    if slot == IMPERFECT:
        plain, accented = parts
        return [*_add(plain, _IMPERFECT), (accented + "mos", -2.2), (accented[:-1] + "eis", -4.0)]
    if slot == PRETERITE:
        first, third, stem, accented = parts
        forms = _add(stem, _PRETERITE | _PAST_SUBJUNCTIVE) + _add(accented, _AFTER_AN_ACCENT)
        return [(first, -1.0), (third, -0.1), *forms, *_add(stem + "r", _PERSONAL)]
    if slot == FUTURE:
        return _add(parts[0], _FUTURE | _CONDITIONAL)
    if slot == PARTICIPLE:
        forms = [form for part in parts if part[-1] == "o" for form in _add(part[:-1], _AGREEMENT)]
        return forms + [(part + s, -0.5) for part in parts if part[-1] == "e" for s in ("", "s")]
    return [(part, _OTHER) for part in parts]


@cache
def _paradigms() -> list[tuple[str, frozenset[str] | None, dict[int, list[str]]]]:
    return [
        (
            infinitive,
            None if before == "*" else frozenset(stem.strip("=") for stem in before.split()),
            {slot: cell.split() for slot, cell in zip(_SLOTS, cells, strict=False) if cell != "-"},
        )
        for infinitive, before, *cells in rows("verbs.tsv")
    ]


def verb_rules() -> Iterator[Rule]:
    # The gerund and the personal infinitive are regular in every verb.
    for infinitive in ("ar", "er", "ir", "por"):
        for form, weight in [(infinitive[:-1] + "ndo", -0.6), *_add(infinitive, _PERSONAL)]:
            if form != infinitive:
                yield Rule(form, infinitive, VERB, weight, None, OTHER)
    for infinitive, stems, slots in _paradigms():
        for slot, parts in slots.items():
            for form, weight in _conjugate(slot, parts):
                if form != infinitive:
                    yield Rule(form, infinitive, VERB, weight, stems, slot)


@lru_cache(maxsize=1 << 14)
def _irregularities(verb: str) -> list[tuple[int, int]]:
    """Return how specific each row that covers `verb` is, and the slots that it fills."""
    return [
        (_specificity(ending, stems), sum(slots) & ~OTHER)
        for start in range(len(verb) - 1)
        for ending, stems, slots in _paradigms_by_ending().get(verb[start:], ())
        if stems is None or verb[:start] in stems
    ]


@cache
def _paradigms_by_ending() -> dict[str, list[tuple[str, frozenset[str] | None, list[int]]]]:
    by_ending: dict[str, list[tuple[str, frozenset[str] | None, list[int]]]] = {}
    for ending, stems, slots in _paradigms():
        by_ending.setdefault(ending, []).append((ending, stems, list(slots)))
    return by_ending


def _specificity(ending: str, stems: frozenset[str] | None) -> int:
    return 2 * len(ending) + (stems is not None)


def conjugates_by(verb: str, rule: Rule) -> bool:
    """Return whether `verb` follows `rule`: senta is no form of sentir, nor teu of ter."""
    own = _specificity(rule.restore, rule.stems)
    return not any(rank > own and slots & rule.slot for rank, slots in _irregularities(verb))
