"""From a word as it is typed to its lemmas, and to the words of the network to answer for."""

import re
from functools import cache

from lkb.morphology.derivation import Derivations
from lkb.morphology.frequency import Zipf, zipf_in_use
from lkb.morphology.lists import rows, word_pairs
from lkb.morphology.readings import Lexicon, Reading, Readings, best_first, has_its_votes, support
from lkb.morphology.verbs import PARTICIPLE
from lkb.pos import VERB
from lkb.records import Entry

__all__ = ["Lemmatiser", "Lexicon", "usual_lemmas"]

# Scores, as in lkb.morphology.readings. How far behind the best a reading may be:
_WORTH_ANSWERING = 1.0
_PLAUSIBLE = 4.5
# And how far some are moved ahead:
_USUAL = 1.0
_PARTICIPLE = 0.5
# A diminutive with more votes than this is a word of its own: caminho, galinha, carinho.
_OWN_WORD = 60
_RARE = 2.5
_PLURAL_PART = re.compile(r"^\w+s[ -]|^\w+[ -]\w+s$")


class Lemmatiser:
    """Methods take normalised text, and a part of speech as a bit of lkb.pos or 0 for any."""

    def __init__(self, lexicon: Lexicon, zipf: Zipf = zipf_in_use) -> None:
        self._lexicon = lexicon
        self._readings = Readings(lexicon)
        self._derivations = Derivations(lexicon, self._readings, zipf)

    def entries(self, text: str, pos: int = 0) -> list[Entry]:
        """Return the words that a query for `text` should answer for, best first."""
        exact = self._lexicon.spelled((text,)).get(text)
        if exact and _stands_alone(text, exact, pos):
            return [exact]
        readings = best_first(self._readings.of(text, pos, exact))
        if not readings and exact is None:
            readings = self._derivations.masculine_nouns(text, pos)
        if len(readings) > 1:
            readings = _for_a_query(_usual_first(text, readings), exact)
        return [reading.entry for reading in readings if reading.entry]

    def lemmas(self, text: str, pos: int = 0) -> list[str]:
        """Return every plausible lemma of `text`, the likeliest in running text first."""
        exact = self._lexicon.spelled((text,)).get(text)
        if exact is None and text[0].isdigit() and text[-1].isdigit() and "h" not in text:
            return []
        readings = best_first(self._readings.of(text, pos, exact))
        if not readings:
            readings = self._derivations.readings(text, pos, exact)
        if not readings:
            return []
        least = readings[0].score - _PLAUSIBLE
        readings = _participles_first(readings) + self._derivations.unlisted(text, pos, readings)
        readings = _usual_first(text, readings)
        lemmas = [
            reading.lemma
            for reading in readings
            if reading is readings[0]
            or (
                _is_a_lemma(text, exact)
                if exact and reading.entry == exact
                else reading.score > least
            )
        ]
        return list(dict.fromkeys(lemmas + self._plain_forms(text, pos, readings[0])))

    def _plain_forms(self, text: str, pos: int, best: Reading) -> list[str]:
        """Return gato for gatinho, though the network has both."""
        word = best.entry
        if word is None or word.votes > _OWN_WORD or (best.rule and best.rule.pos == VERB):
            return []
        if not word.word.endswith(("inho", "inha", "íssimo", "íssima", "ílimo", "érrimo", "zão")):
            return []
        return [
            reading.lemma
            for reading in best_first(self._readings.degrees(text, pos))[:1]
            if reading.entry and reading.entry.zipf > word.zipf and reading.entry.votes > word.votes
        ]


def _stands_alone(text: str, entry: Entry, pos: int) -> bool:
    """Return whether a listed form is so plainly a word of its own that it needs no analysis."""
    if pos and support(entry, pos) * 10 <= entry.votes:
        return False
    if not text.isalpha():
        return entry.headword or not _PLURAL_PART.search(text)
    if text[-1] == "s" or (text[-1] == "a" and entry.pos_votes[2] * 10 > entry.votes):
        return False
    # A typo or a verb's form that a noisy source lists is common in text.
    return entry.zipf < _RARE or (entry.headword and has_its_votes(entry))


def _is_a_lemma(text: str, entry: Entry) -> bool:
    """Return whether a listed word is more than a noisy source's typo, such as carros or foi."""
    if text[-1] == "s":
        return entry.headword and has_its_votes(entry)
    return entry.headword or entry.word in usual_lemmas().get(text, [entry.word])


def _for_a_query(readings: list[Reading], exact: Entry | None) -> list[Reading]:
    """Keep the likely readings. The word as typed always stays, and leads a verb if it is sound."""
    least = readings[0].score - _WORTH_ANSWERING
    kept = [reading for reading in readings if reading.score > least or reading.entry == exact]
    if exact and exact.headword and has_its_votes(exact):
        return [reading for reading in kept if not reading.rule or reading.rule.pos != VERB] or kept
    return kept


def _participles_first(readings: list[Reading]) -> list[Reading]:
    """In running text, realizada is more often of the verb than of the listed adjective."""
    return [
        reading._replace(score=reading.score + _PARTICIPLE)
        if reading.rule and reading.rule.slot == PARTICIPLE and reading.rule.stems is None
        else reading
        for reading in readings
    ]


def _usual_first(text: str, readings: list[Reading]) -> list[Reading]:
    if usual := usual_lemmas().get(text):
        top = max(reading.score for reading in readings) + _USUAL
        readings = [
            reading._replace(score=top - usual.index(reading.lemma) / 10)
            if reading.lemma in usual
            else reading
            for reading in readings
        ]
    return best_first(readings)


@cache
def usual_lemmas() -> dict[str, list[str]]:
    items = word_pairs(" ".join(line for [line] in rows("usual-lemmas.txt")))
    return {form: (lemmas or form).split(",") for form, lemmas in items}
