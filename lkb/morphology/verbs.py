"""The conjugation of verbs, from the principal parts in data/words/verbs.tsv.

`verb_rules` reads each form back to its infinitive, and `conjugation` spells a verb out.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from lkb.morphology.lists import rows
from lkb.morphology.rules import Rule
from lkb.pos import VERB

FIRST, PRESENT, IMPERFECT, PRETERITE, FUTURE, PARTICIPLE, INFINITIVE = (1 << n for n in range(7))
_SLOTS = (FIRST, PRESENT, IMPERFECT, PRETERITE, FUTURE, PARTICIPLE, INFINITIVE)
PERSONS = [f"Number={number}|Person={person}" for number in ("Sing", "Plur") for person in "123"]
AGREEMENTS = [f"Gender={g}|Number={n}" for n in ("Sing", "Plur") for g in ("Masc", "Fem")]


def finite(mood: str, tense: str, person: str) -> str:
    """Return the features of a finite form. The conditional and the imperative have no tense."""
    return f"Mood={mood}|{person}|{f'Tense={tense}|' if tense else ''}VerbForm=Fin"


# How common each person of a tense is beside the infinitive. Second persons are rare in writing.
_WEIGHTS = {
    ("Ind", "Pres"): (-1.2, -2.2, -0.2, -1.1, -3.5, -0.6),
    ("Ind", "Past"): (-1.0, -2.3, -0.1, -1.3, -3.5, -0.6),
    ("Ind", "Imp"): (-1.5, -3.0, -1.0, -2.2, -4.0, -1.3),
    ("Ind", "Pqp"): (-3.8, -3.8, -2.4, -3.5, -4.0, -3.5),
    ("Ind", "Fut"): (-1.8, -2.8, -1.0, -1.8, -3.5, -1.4),
    ("Cnd", ""): (-1.9, -3.2, -1.4, -2.5, -4.0, -1.9),
    ("Sub", "Pres"): (-1.9, -2.7, -1.1, -2.2, -3.5, -1.4),
    ("Sub", "Imp"): (-2.2, -3.0, -1.5, -2.5, -4.0, -1.9),
    ("Sub", "Fut"): (-1.9, -2.6, -0.9, -2.0, -4.0, -1.4),
    ("Imp", ""): (-4.0, -1.0, -1.1, -3.0, -4.0, -1.8),
}
_PERSONAL = ("", "es", "", "mos", "des", "em")
_PARTICIPLE_WEIGHTS = (-0.2, -0.5, -0.6, -0.8)
CELLS = [
    "VerbForm=Inf",
    "VerbForm=Ger",
    *(f"{agreement}|VerbForm=Part" for agreement in AGREEMENTS),
    *(finite(*tense, person) for tense in _WEIGHTS for person in PERSONS),
    *(f"{person}|VerbForm=Inf" for person in PERSONS),
]
"""The features of each form of a verb, in the order of a grammar's table."""

Cell = tuple[str, str, float]
"""A form or its ending, its features and its weight."""


class _Row(NamedTuple):
    infinitive: str
    stems: frozenset[str] | None
    parts: dict[int, list[str]]


def _tense(mood: str, tense: str, forms: list[str]) -> list[Cell]:
    cells = zip(forms, PERSONS, _WEIGHTS[mood, tense], strict=True)
    return [(form, finite(mood, tense, person), weight) for form, person, weight in cells if form]


def _add(stem: str, endings: str) -> list[str]:
    return [stem + ending for ending in endings.split(",")]


def _personal(stem: str) -> list[str]:
    # The i of saíres and destruírem is a syllable of its own.
    hiatus = stem.endswith(("air", "uir", "oir")) and not stem.endswith(("guir", "quir"))
    accented = stem[:-2] + "ír" if hiatus else stem
    return [(accented if ending[:1] == "e" else stem) + ending for ending in _PERSONAL]


def _first(parts: list[str]) -> list[Cell]:
    first, stem, *rest = parts
    plural = rest[0] if rest else stem
    forms = (
        parts[1:] if len(rest) > 1 else [*_add(stem, ",s,"), *_add(plural, "mos,is"), stem + "m"]
    )
    return [
        *_tense("Ind", "Pres", [first, *[""] * 5]),
        *_tense("Sub", "Pres", forms),
        *_tense("Imp", "", ["", "", forms[2], forms[3], "", forms[5]]),
    ]


def _present(parts: list[str]) -> list[Cell]:
    singular, plural = parts[5:] or (parts[1], parts[3][:-1])
    return _tense("Ind", "Pres", ["", *parts[:5]]) + _tense(
        "Imp", "", ["", singular, "", "", plural, ""]
    )


def _preterite(parts: list[str]) -> list[Cell]:
    first, third, stem, accented = parts
    # Saí-ste and saí-ra keep an accent that sair and sai-rmos have no need of.
    future = _personal(stem.replace("í", "i") + "r" if stem[-1] == "í" else stem + "r")
    plural = _add(stem, "mos,stes,ram")
    european = _tense("Ind", "Past", ["", "", "", accented + "mos", "", ""])
    return [
        *_tense("Ind", "Past", [first, stem + "ste", third, *plural]),
        *(european if accented[-1] == "á" else ()),
        *_tense("Ind", "Pqp", [*_add(stem, "ra,ras,ra"), *_add(accented, "ramos,reis"), plural[2]]),
        *_tense(
            "Sub",
            "Imp",
            [*_add(stem, "sse,sses,sse"), *_add(accented, "ssemos,sseis"), stem + "ssem"],
        ),
        *_tense("Sub", "Fut", future),
    ]


def _cells(slot: int, parts: list[str]) -> list[Cell]:
    if slot == FIRST:
        return _first(parts)
    if slot == PRESENT:
        return _present(parts)
    if slot == PRETERITE:
        return _preterite(parts)
    if slot == IMPERFECT:
        plain, accented = parts
        forms = [*_add(plain, ",s,"), accented + "mos", accented[:-1] + "eis", plain + "m"]
        return _tense("Ind", "Imp", forms)
    stem = parts[0]
    if slot == FUTURE:
        future, conditional = "ei,ás,á,emos,eis,ão", "ia,ias,ia,íamos,íeis,iam"
        return _tense("Ind", "Fut", _add(stem, future)) + _tense("Cnd", "", _add(stem, conditional))
    if slot == PARTICIPLE:
        forms = _add(stem[:-1], "o,a,os,as" if stem[-1] == "o" else "e,e,es,es")
        return list(zip(forms, CELLS[2:6], _PARTICIPLE_WEIGHTS, strict=True))
    forms = [stem if not ending else form for form, ending in zip(
        _personal(stem.replace("ô", "o")), _PERSONAL, strict=True
    )]  # fmt: skip
    return [
        (stem, "VerbForm=Inf", 0.0),
        (stem[:-1].replace("ô", "o") + "ndo", "VerbForm=Ger", -0.6),
        *zip(forms, CELLS[-6:], _WEIGHTS["Sub", "Fut"], strict=True),
    ]


def _all_cells(slot: int, parts: list[str]) -> list[Cell]:
    """Spell out a column, whose parts may have alternatives: ouço/oiço."""
    choices = product(*(part.split("/") for part in parts))
    return list(dict.fromkeys(cell for choice in choices for cell in _cells(slot, list(choice))))


@cache
def _rows() -> dict[str, list[_Row]]:
    by_ending: dict[str, list[_Row]] = {}
    for infinitive, before, *cells in rows("verbs.tsv"):
        stems = None if before == "*" else frozenset(stem.strip("=") for stem in before.split())
        parts = {slot: cell.split() for slot, cell in zip(_SLOTS, cells, strict=False)}
        filled = {slot: cell for slot, cell in parts.items() if cell != ["-"]}
        by_ending.setdefault(infinitive, []).append(_Row(infinitive, stems, filled))
    return by_ending


def verb_rules() -> Iterator[Rule]:
    """Yield a rule for each ending of each row, but the infinitive's own."""
    for infinitive, stems, slots in (row for group in _rows().values() for row in group):
        for slot, parts in slots.items():
            by_ending: dict[str, list[tuple[float, str]]] = {}
            for ending, features, weight in _all_cells(slot, parts):
                by_ending.setdefault(ending, []).append((weight, features))
            by_ending.pop(infinitive, None)
            for ending, cells in by_ending.items():
                weights, features_ = zip(*cells, strict=True)
                yield Rule(ending, infinitive, VERB, max(weights), stems, slot, features_)


@lru_cache(maxsize=1 << 14)
def _governing_rows(verb: str) -> dict[int, _Row]:
    """Return the most specific row that fills each slot for `verb`."""
    found: dict[int, _Row] = {}
    for start in reversed(range(len(verb) - 1)):
        for row in sorted(_rows().get(verb[start:], ()), key=lambda row: row.stems is not None):
            if row.stems is None or verb[:start] in row.stems:
                found.update(dict.fromkeys(row.parts, row))
    return found


def conjugates_by(verb: str, rule: Rule) -> bool:
    """Return whether `verb` follows `rule`: senta is no form of sentir, nor teu of ter."""
    row = _governing_rows(verb).get(rule.slot)
    if verb == "por":  # The preposition: only pôr's compounds lose its accent.
        return False
    return row is None or (row.infinitive, row.stems) == (rule.restore, rule.stems)


@lru_cache(maxsize=1 << 11)
def conjugation(verb: str) -> dict[str, list[str]]:
    """Return the forms of each of `CELLS`, the usual one first, if `verb` is an infinitive."""
    governing = _governing_rows(verb)
    table: dict[str, list[str]] = {features: [] for features in CELLS}
    for slot, row in governing.items():
        stem = verb.removesuffix(row.infinitive)
        for ending, features, _ in _all_cells(slot, row.parts[slot]):
            table[features].append(stem + ending)
    complete = len(governing) == len(_SLOTS)
    return {features: forms for features, forms in table.items() if forms and complete}


def weight_of(features: str) -> float:
    """Return how common the forms of a cell are beside the infinitive, as a power of ten."""
    return _cell_weights().get(features, 0.0)


@cache
def _cell_weights() -> dict[str, float]:
    parts = _rows()["ar"][0].parts
    return {features: weight for slot in parts for _, features, weight in _cells(slot, parts[slot])}
