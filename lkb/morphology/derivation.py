"""Lemmas of words that the network lacks, but that come from one it has or are in common use."""

import re

from lkb.morphology.endings import Candidates, inflections
from lkb.morphology.frequency import IN_USE, Zipf
from lkb.morphology.inflection import BOUND_FORMS
from lkb.morphology.lists import word_set
from lkb.morphology.nominals import NOMINAL
from lkb.morphology.readings import Lexicon, Reading, Readings, best_first, inflected, support
from lkb.morphology.verbs import PARTICIPLE, conjugates_by
from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.records import Entry

_PREFIXES = word_set(
    "anti auto bio ciber co contra des eco eletro euro extra hiper im in infra inter macro mega "
    "micro mini multi narco neo poli pseudo re semi sobre sub super tele ultra video"
)
_NOMINAL_ENDINGS = ("", "o", "a", "e")
# A suffix, the part of speech that it makes, and the base's endings and part of speech.
_SUFFIXES = [
    *((suffix, NOUN, ("r",), VERB) for suffix in ("ção", "mento")),
    *((suffix, NOUN | ADJECTIVE, ("r",), VERB) for suffix in ("dor", "nte", "tivo", "tório")),
    ("ável", ADJECTIVE, ("ar",), VERB),
    ("ível", ADJECTIVE, ("er", "ir"), VERB),
    *((suffix, NOUN, _NOMINAL_ENDINGS, 0) for suffix in ("ismo", "idade", "ização", "agem")),
    *(
        (suffix, NOUN | ADJECTIVE, _NOMINAL_ENDINGS, 0)
        for suffix in ("ista", "iano", "ense", "eiro", "ário", "ístico", "al", "ico")
    ),
    ("cionista", NOUN | ADJECTIVE, ("ção",), NOUN),
    ("cional", ADJECTIVE, ("ção",), NOUN),
    ("izar", VERB, _NOMINAL_ENDINGS, 0),
    ("mente", ADVERB, ("",), ADJECTIVE),
    ("amente", ADVERB, ("o",), ADJECTIVE),
]
_ANY_PREFIX, _ANY_SUFFIX = tuple(_PREFIXES), tuple(suffix for suffix, *_ in _SUFFIXES)
# Shorter bases are found by chance in any string of letters.
_SHORTEST_BASE = 5
# Ordinals, times of day and common abbreviations: 3.º, 21h30, sra.
_ITS_OWN_LEMMA = re.compile(
    r"\d+\.?[ºª]|\d\d?h(?:\d\d)?|n\.?º|(?:[sd]ra?|prof|eng|art|pág|séc|av|tel|km|kg)\."
)
_BOUND = _PREFIXES | BOUND_FORMS | word_set("de do da")
# Scores, as in lkb.morphology.readings.
_JUST_AHEAD = 0.1
_INFLECTED = 1.0
_AS_AN_ADJECTIVE = 1.0


def _bases(lemma: str, pos: int) -> list[tuple[str, int]]:
    """Return the words, each with its part of speech, that `lemma` may be made from."""
    found = []
    for prefix in _PREFIXES if lemma.startswith(_ANY_PREFIX) else ():
        if lemma.startswith(prefix):
            base = lemma.removeprefix(prefix)
            found.append((base[1:] if base.startswith(("rr", "ss")) else base, pos))
    for suffix, makes, endings, base_pos in _SUFFIXES if lemma.endswith(_ANY_SUFFIX) else ():
        if lemma.endswith(suffix) and (makes & pos or not pos):
            found += [(lemma.removesuffix(suffix) + ending, base_pos) for ending in endings]
    return [(base, base_pos) for base, base_pos in found if len(base) >= _SHORTEST_BASE]


def _candidates(text: str, pos: int) -> Candidates:
    return [
        (lemma, rule)
        for lemma, rule in inflections().candidates(text)
        if (rule.pos & pos or not pos) and (rule.pos != VERB or conjugates_by(lemma, rule))
    ]


def _in_common_use(text: str, pos: int, zipf: Zipf) -> list[Reading]:
    """Read a word that people write and no source lists: smartphones, salariais."""
    if not text.isalpha():
        return []
    own = zipf(text)
    found = [
        Reading(frequency + rule.weight + _INFLECTED, lemma, None)
        for lemma, rule in _candidates(text, pos)
        if len(lemma) > 2 and (frequency := zipf(lemma)) > max(own - _INFLECTED, 0)
    ]
    return best_first([*found, Reading(own, text, None)] if own else found)[:2]


class Derivations:
    def __init__(self, lexicon: Lexicon, readings: Readings, zipf: Zipf) -> None:
        self._lexicon, self._readings, self._zipf = lexicon, readings, zipf

    def readings(self, text: str, pos: int, exact: Entry | None) -> list[Reading]:
        """Return the lemmas of a form that has no reading as a word of the network."""
        # Nouns serve as adjectives, and adjectives as nouns, more freely than sources say.
        if pos & NOMINAL and (found := self._readings.of(text, NOMINAL, exact)):
            return best_first(found)
        if pos == ADJECTIVE and (verbs := self._readings.of(text, VERB, exact)):
            return self.unlisted(text, pos, best_first(verbs))
        if exact or " " in text:
            return []
        if _ITS_OWN_LEMMA.fullmatch(text):
            return [Reading(0.0, text, None)]
        if "-" in text:
            return self._compound(text)
        if masculine := self.masculine_nouns(text, pos):
            return [
                Reading(masculine[0].score + _JUST_AHEAD, text.removesuffix("s"), None),
                *masculine,
            ]
        return self._derived(text, pos) or _in_common_use(text, pos, self._zipf)

    def masculine_nouns(self, text: str, pos: int) -> list[Reading]:
        """Read vereadora as vereador, where the network has no feminine."""
        candidates = [
            (lemma, rule._replace(pos=NOUN))
            for lemma, rule in inflections().candidates(text)
            if rule.pos == ADJECTIVE and len(lemma) > _SHORTEST_BASE and (pos & NOMINAL or not pos)
        ]
        entries = self._lexicon.spelled({lemma for lemma, _ in candidates}) if candidates else {}
        found = [inflected(w, entries[w], rule, 0) for w, rule in candidates if w in entries]
        return best_first([reading for reading in found if reading])

    def unlisted(self, text: str, pos: int, readings: list[Reading]) -> list[Reading]:
        """Return the lemmas that `readings` imply: privatizado, an adjective, from privatizar."""
        found = []
        singular = text[:-2] if text.endswith("zes") else text.removesuffix("s")
        nominal = any(not rule or rule.pos != VERB for *_, rule in readings)
        for score, lemma, entry, rule in readings:
            if rule is None or entry is None:
                continue
            if lemma.endswith("r-se") and "-" not in text:
                found.append(Reading(score + _JUST_AHEAD, lemma.removesuffix("-se"), None))
            elif not text.endswith(rule.ending):
                continue
            elif rule.slot == PARTICIPLE and singular[-1] in "ao" and pos != VERB and not nominal:
                found.append(Reading(score - _AS_AN_ADJECTIVE, singular[:-1] + "o", None))
            elif rule.pos == NOUN:
                # A feminine noun is its own lemma, though the network may have only the masculine.
                found.append(Reading(score + _JUST_AHEAD, singular, None))
        return found

    def _derived(self, text: str, pos: int) -> list[Reading]:
        candidates = [(text, pos, 0.0)] + [
            (lemma, rule.pos, rule.weight + _INFLECTED) for lemma, rule in _candidates(text, pos)
        ]
        options = [
            (lemma, weight, *base)
            for lemma, kind, weight in candidates
            for base in _bases(lemma, kind)
        ]
        entries = self._lexicon.spelled({base for _, _, base, _ in options}) if options else {}
        found = best_first(
            [
                Reading(entry.zipf + weight, lemma, None)
                for lemma, weight, base, base_pos in options
                if (entry := entries.get(base))
                and entry.zipf >= IN_USE
                and support(entry, base_pos)
            ]
        )
        return [reading for reading in found if reading.score > found[0].score - 1]

    def _compound(self, text: str) -> list[Reading]:
        """Read a new compound of known words: ex-ministros, luso-francesas, países-membros."""
        *heads, last = text.split("-")
        if len(heads) > 2 or not all(heads) or not (tails := self._word(last)):
            return []
        parts = [head if head in _BOUND else self._head(head) for head in heads]
        if not all(parts):
            return []
        # Only the first noun of palavras-chave or cães-de-água inflects.
        lemmas = [tail.lemma for tail in tails if not tail.rule or tail.rule.pos != VERB]
        if len(heads) == 2 and heads[0] not in _BOUND:
            lemmas = [last]
        return [
            Reading(-place, "-".join([*parts, lemma]), None)
            for place, lemma in enumerate(lemmas or [last])
        ]

    def _word(self, text: str) -> list[Reading]:
        if not text:
            return []
        return best_first(self._readings.look_up(text, 0)) or self.readings(text, 0, None)

    def _head(self, word: str) -> str:
        """Return the singular of a compound's first word, or nothing if the word is unknown."""
        readings = self._word(word)
        if word.endswith("s") and readings and readings[0].rule and readings[0].rule.pos != VERB:
            return word[:-1] if word.endswith("as") else readings[0].lemma
        return word if readings else ""
