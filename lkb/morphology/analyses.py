"""Every lemma, class and set of features that a noun, verb, adjective or adverb may have."""

from collections.abc import Iterator
from math import log10
from typing import NamedTuple

from lkb.morphology import nominals
from lkb.morphology.clitics import bare_verbs
from lkb.morphology.endings import inflections
from lkb.morphology.frequency import forms_in_use
from lkb.morphology.inflection import BOUND_FORMS, inflect, is_plural_noun, noun_gender, paradigm
from lkb.morphology.lemmas import usual_lemmas
from lkb.morphology.lists import listed
from lkb.morphology.nominals import NOMINAL
from lkb.morphology.normal_form import lacks_only_accents, unaccented
from lkb.morphology.readings import Lexicon, Reading, Readings
from lkb.morphology.rules import Rule, parse_features
from lkb.morphology.verbs import PARTICIPLE, conjugates_by, weight_of
from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.records import Entry

# Scores, as in lkb.morphology.readings.
_RARE_CLASS = -2.0
_USUAL = 1.0
_AS_A_NOMINAL = {ADJECTIVE: -1.0, NOUN: -2.0}
_PLAUSIBLE = 6.0
_NEW_VERB = -1.0
_TELLING_ENDINGS = ("ar", "ou", "ando", "aram")
_CLASSES = (NOUN, VERB, ADJECTIVE, ADVERB)
_INFINITIVES = ("VerbForm=Inf",)
_ADJECTIVE_ENDINGS = ("vel", "oso", "ico", "ivo", "al", "ário", "nte", "ado", "ido", "ano", "ense")


class Analysis(NamedTuple):
    score: float
    lemma: str
    """In the spelling of the text, with any accents that were left out."""
    pos: int
    features: str
    entry: Entry | None = None
    """The lexicon's word. It is the masculine for a feminine noun that the lexicon lacks."""


def _as_typed(text: str, reading: Reading) -> str:
    """Return the lemma in the text's own spelling: económico, though the entry is econômico."""
    rule, lemma = reading.rule, reading.lemma.removesuffix("-se")
    if rule and not text.endswith(rule.ending):
        return lemma
    typed = text.removesuffix(rule.ending) + rule.restore if rule else text
    is_untidy = unaccented(typed) == unaccented(lemma) and lacks_only_accents(typed, lemma)
    has_other_parts = not typed.isalpha() and not rule
    lemma = lemma if " " in text else lemma.replace(" ", "-")
    return lemma if is_untidy or has_other_parts or "Degree" in _cells(rule)[0] else typed


def _cells(rule: Rule | None) -> tuple[str, ...]:
    return rule.features if rule else ("",)


def _nominal(score: float, lemma: str, pos: int, cell: str, entry: Entry | None) -> list[Analysis]:
    """Complete a rule's features with the gender and the number that the lemma itself has."""
    degree = cell.partition("|")[0] + "|" if "Degree" in cell else ""
    numbers = ["Plur"] if "Plur" in cell or (pos == NOUN and is_plural_noun(lemma)) else ["Sing"]
    if numbers == ["Sing"] and lemma[-1] in "sx" and nominals.plural(lemma) == lemma:
        numbers.append("Plur")
    if pos == ADJECTIVE:
        varies = nominals.feminine(lemma, pos) != lemma or degree == "Degree=Abs|"
        gender = "Fem" if "Fem" in cell else "Masc" if varies else None
    elif "Fem" in cell and not degree:
        lemma, gender = inflect(lemma, pos, {"Gender": "Fem"}) or lemma, "Fem"
    else:
        gender = "Masc" if nominals.feminine(lemma, pos) != lemma else noun_gender(lemma)
    return [
        Analysis(score, lemma, pos, f"{degree}Gender={each}|Number={number}", entry)
        for each in ([gender] if gender else ["Masc", "Fem"])
        for number in numbers
    ]


def _verb(score: float, lemma: str, rule: Rule | None, entry: Entry | None) -> Iterator[Analysis]:
    cells = rule.features if rule else _INFINITIVES
    best = max(map(weight_of, cells))
    for cell in cells:
        # Compraram is nearly always a preterite, and compremos a subjunctive.
        if weight_of(cell) > best - 1.5:
            yield Analysis(score + weight_of(cell) - best, lemma, VERB, cell, entry)


def _share(entry: Entry | None, pos: int, among: int) -> float:
    """Return the share of a word's votes that is for `pos`, as a power of ten."""
    votes = entry.pos_votes if entry else (0, 0, 0, 0)
    total = sum(count for count, kind in zip(votes, _CLASSES, strict=True) if kind & among)
    own = votes[_CLASSES.index(pos)]
    return max(log10(own / total), _RARE_CLASS) if own else _RARE_CLASS if total else -0.3


def _expanded(text: str, reading: Reading) -> Iterator[Analysis]:
    score, _, entry, rule = reading
    lemma = _as_typed(text, reading)
    if rule and rule.pos == VERB:
        yield from _verb(score, lemma, rule, entry)
        if rule.slot == PARTICIPLE and "-" not in text:
            singular, cell = text.removesuffix("s"), rule.features[0]
            masculine = singular[:-1] + "o" if singular[-1] == "a" else singular
            yield from _nominal(score + _AS_A_NOMINAL[ADJECTIVE], masculine, ADJECTIVE, cell, None)
            features = cell.removesuffix("|VerbForm=Part")
            yield Analysis(score + _AS_A_NOMINAL[NOUN], singular, NOUN, features)
        return
    among = rule.pos if rule else NOMINAL | VERB | ADVERB
    for pos in (NOUN, ADJECTIVE):
        if pos & among:
            cell = _cells(rule)[0]
            if not rule and not text.isalpha():
                cell = _cell_of_compound(text, lemma, pos)
            yield from _nominal(score + _share(entry, pos, among), lemma, pos, cell, entry)
        elif pos == NOUN and rule and "Degree" not in rule.features[0]:
            yield Analysis(score + _RARE_CLASS, *_feminine_noun(text, rule))
    if among & ADVERB and (_share(entry, ADVERB, among) > _RARE_CLASS or text.endswith("mente")):
        yield Analysis(score + _share(entry, ADVERB, among), lemma, ADVERB, "", entry)
    verb = lemma.partition(" ")[0]
    if not rule and verb.endswith(("ar", "er", "ir", "por", "pôr")):
        share = _share(entry, VERB, among)
        if share > _RARE_CLASS or verb.endswith("ar"):
            first = text.partition(" ")[0]
            rules = [r for w, r in inflections().candidates(first) if w == verb and r.pos == VERB]
            yield from _verb(score + share, lemma, rules[0] if rules else None, entry)


def _feminine_noun(text: str, rule: Rule) -> tuple[str, int, str]:
    """Read an adjective's feminine as a noun, as in as brasileiras."""
    is_plural = "Plur" in rule.features[0]
    singular = text[:-2] if text.endswith("zes") else text[:-1] if is_plural else text
    return singular, NOUN, f"Gender=Fem|Number={'Plur' if is_plural else 'Sing'}"


def _cell_of_compound(text: str, lemma: str, pos: int) -> str:
    spaced, plural = unaccented(text).replace("-", " "), inflect(lemma, pos, {"Number": "Plur"})
    for form, cell in paradigm(lemma, pos):
        if unaccented(form).replace("-", " ") == spaced:
            is_feminine = "Fem" in cell and form not in (lemma, plural)
            return cell if is_feminine else "Number=Plur" * ("Plur" in cell)
    return "Number=Plur" * (len(text) > len(lemma))


def _singulars(word: str) -> list[str]:
    return [lemma for lemma, rule in inflections().candidates(word) if rule.pos == NOMINAL]


def _guessed(text: str) -> Iterator[Analysis]:
    """Analyse a word that the lexicon lacks, by its ending and by which lemmas people write."""
    head, hyphen, last = text.rpartition("-")
    in_use = forms_in_use()
    first, _, middle = head.partition("-")
    if first not in BOUND_FORMS and (singulars := _singulars(first)):
        # Países-membros and palavras-chave are plurals by their first word.
        singular = max(singulars, key=lambda word: in_use.get(word, 0.0))
        end = last if middle else max(_singulars(last) or [last], key=lambda w: in_use.get(w, 0.0))
        lemma = "-".join(filter(None, (singular, middle, end)))
        if singular in in_use:
            yield from _nominal(0.0, lemma, NOUN, "Number=Plur", None)
            return
    candidates: list[tuple[str, Rule | None]] = [(last, None), *inflections().candidates(last)]
    for lemma, rule in candidates:
        cell, score = _cells(rule)[0], in_use.get(lemma, 0.0) + (rule.weight if rule else 0.0)
        if len(lemma) < 3 and rule:
            continue
        if rule and rule.pos == VERB:
            # New verbs are all in -ar.
            if conjugates_by(lemma, rule) and (lemma in in_use or lemma.endswith("ar")):
                telling = {lemma[:-2] + ending for ending in _TELLING_ENDINGS} - {last}
                seen = sum(form in in_use for form in telling) if lemma.endswith("ar") else 0
                score += _NEW_VERB + 0.5 * min(len(rule.ending), 4) + min(seen, 2)
                if rule.ending in _TELLING_ENDINGS:
                    score = max(score, in_use.get(last, 0.0) + 0.1)
                reading = Reading(score, lemma, None, rule)
                yield from _prefixed(head + hyphen, _expanded(last, reading))
            continue
        if rule and inflect(lemma, rule.pos & NOUN or ADJECTIVE, parse_features(cell)) != last:
            continue
        looks_adjectival = lemma.endswith(_ADJECTIVE_ENDINGS)
        if rule:
            score += 1.5 if "Plur" in cell else 0.0
            score += 0.5 * looks_adjectival + 0.1 * (
                len(rule.ending) - (lemma[-2:] in ("re", "ze"))
            )
        for pos in (NOUN, ADJECTIVE):
            if not rule or rule.pos & pos:
                unlikely = (pos == ADJECTIVE) != looks_adjectival
                found = _nominal(score - 0.5 * unlikely, lemma, pos, cell, None)
                yield from _prefixed(head + hyphen, iter(found))
        if not rule and lemma.endswith("mente"):
            yield Analysis(score + 2, text, ADVERB, "")
        if not rule and lemma.endswith("ar"):
            yield Analysis(score + 0.5, text, VERB, _INFINITIVES[0])


def _prefixed(head: str, analyses: Iterator[Analysis]) -> Iterator[Analysis]:
    return (analysis._replace(lemma=head + analysis.lemma) for analysis in analyses)


class Analyses:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._readings = lexicon, Readings(lexicon)

    def of(self, text: str) -> list[Analysis]:
        """Return the analyses of a normalised form, best first. Any word has some."""
        if verbs := bare_verbs(text):
            found = [one for verb in verbs for one in self.of(verb) if one.pos == VERB]
            if found := [one for one in found if "Part" not in one.features]:
                return sorted(found, key=lambda one: -one.score)
        readings = self._readings.of(text, 0, self._lexicon.spelled((text,)).get(text))
        found = [one for reading in readings for one in _expanded(text, reading)]
        if not any(one.entry and (one.entry.headword or one.entry.votes > 2) for one in found):
            found += _guessed(text) if text[-1:].isalpha() else _nominal(0.0, text, NOUN, "", None)
        return _best_of_each(text, [self._in_the_masculine(one) for one in found])

    def _in_the_masculine(self, one: Analysis) -> Analysis:
        """Sources list política and europeia, but as adjectives they are forms of the masculine."""
        if one.pos != ADJECTIVE or one.lemma[-1] not in "aã":
            return one
        masculines = [w for w, rule in inflections().candidates(one.lemma) if rule.pos == ADJECTIVE]
        for lemma, entry in self._lexicon.spelled(masculines).items():
            own = one.entry or entry
            is_adjective = entry.pos_votes[2] * 2 >= own.pos_votes[2] and entry.zipf >= own.zipf - 1
            if is_adjective and inflect(lemma, ADJECTIVE, {"Gender": "Fem"}) == one.lemma:
                features = one.features.replace("Masc", "Fem")
                return one._replace(lemma=lemma, features=features, entry=entry)
        return one


def _best_of_each(text: str, found: list[Analysis]) -> list[Analysis]:
    """Keep one lemma for each class and features, but both ser and ir for foi."""
    usual = usual_lemmas().get(text, ())
    inflected = {one.pos for one in found if one.lemma != text and one.entry}
    ranked = []
    for one in found:
        # Viram is seldom of virar, but foi is often of ir.
        is_second = one.lemma in usual[1:] and "ir" not in usual
        score = one.score + (-_USUAL if is_second else _USUAL if one.lemma in usual else 0.0)
        if one.lemma == text and one.pos in inflected and text not in usual:
            # Sources list bonita and carros, but they are forms of bonito and carro.
            is_own_word = one.pos == NOUN and one.entry and one.entry.headword
            is_own_word = is_own_word and (text[-1] != "s" or text in listed("plural-nouns.txt"))
            score -= 0.0 if is_own_word or one.pos == VERB else 2.0 * text.endswith(("a", "s"))
        ranked.append(one._replace(score=score))
    ranked.sort(key=lambda one: -one.score)
    best: dict[tuple[int, str, bool], Analysis] = {}
    for one in ranked:
        is_comparative = "Cmp" in one.features or ("Abs" in one.features and "im" not in text[-5:])
        if one.score > ranked[0].score - _PLAUSIBLE and not is_comparative:
            features = one.features[one.features.find("Gender") :] if one.pos & NOMINAL else None
            best.setdefault((one.pos, features or one.features, one.lemma == "ir"), one)
    return list(best.values()) or ranked[:1]
