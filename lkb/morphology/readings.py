"""The readings of a typed form that the lexicon bears out, and how likely each is."""

from collections.abc import Collection
from itertools import islice, product
from math import log10
from typing import NamedTuple, Protocol

from lkb.morphology.clitics import bare_verbs
from lkb.morphology.endings import Candidates, degrees, inflections, without_accents
from lkb.morphology.lists import listed, stop_words, word_set
from lkb.morphology.nominals import NOMINAL
from lkb.morphology.normal_form import SEPARATOR, lacks_only_accents, unaccented
from lkb.morphology.rules import Rule
from lkb.morphology.verbs import conjugates_by
from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.records import Entry

# Scores are powers of ten, on the scale of Entry.zipf.
_PER_TENFOLD_VOTES = 0.7
_AS_WRITTEN = -0.45
# A listed adjective is often a mere participle or feminine; a listed noun is a word of its own.
_A_NOUN = 0.4
_NOT_A_HEADWORD = -1.0
_UNLABELLED_VOTE = 0.2
# Noisy sources give most common words a stray vote for each part of speech.
_LEAST_SHARE = 0.03
_ACCENT_LEFT_OUT = -1.5
_LISTED_PLURAL = -0.8
_PRONOMINAL = -0.1
_PART_CHANGED = -0.1
_SAFE_FROM_ACCENTS = 5.0
_LINKS = word_set("de do da dos das a o as os e em com")
_BEFORE_LO = ("á", "ê", "í", "ô", "mo")
_MOST_PARTS = 8
_MOST_COMBINATIONS = 100


class Lexicon(Protocol):
    def spelled(self, forms: Collection[str]) -> dict[str, Entry]:
        """Return the entry of each form that is an attested or a modern spelling."""

    def unaccented(self, forms: Collection[str]) -> dict[str, list[Entry]]:
        """Return the entries that have a spelling with accents that folds to each form."""


class Reading(NamedTuple):
    score: float
    lemma: str
    entry: Entry | None
    """None for a lemma that is well formed but is no word of the network."""
    rule: Rule | None = None
    """None for a word that is read as it stands."""


def support(entry: Entry, pos: int) -> float:
    """Return the votes for `entry` as any part of speech in `pos`, or as anything for 0."""
    if not pos:
        return entry.votes or _UNLABELLED_VOTE
    noun, verb, adjective, adverb = entry.pos_votes
    votes = (
        (pos & NOUN and noun)
        + (pos & VERB and verb)
        + (pos & ADJECTIVE and adjective)
        + (pos & ADVERB and adverb)
    )
    if noun or verb or adjective or adverb:
        return votes
    return _UNLABELLED_VOTE * (entry.votes or 1)


def is_a_noun(entry: Entry) -> bool:
    return entry.pos_votes[0] * 2 > entry.votes


def as_written(entry: Entry, pos: int) -> Reading | None:
    """Return the reading of a form as the lexicon's own word, if it can be that part of speech."""
    if not (votes := support(entry, pos)):
        return None
    score = entry.zipf + _AS_WRITTEN + _PER_TENFOLD_VOTES * log10(votes)
    if is_a_noun(entry) and entry.word[-1] != "s":
        score += _A_NOUN
    return Reading(score + (0 if entry.headword else _NOT_A_HEADWORD), entry.word, entry)


def inflected(lemma: str, entry: Entry, rule: Rule, pos: int) -> Reading | None:
    """Return the reading of a form as `lemma` inflected by `rule`, if `lemma` inflects so."""
    votes = support(entry, rule.pos & pos or rule.pos)
    share = votes / (sum(entry.pos_votes) or votes)
    if share < _LEAST_SHARE:
        # A rule that names its words knows better than the votes.
        if rule.stems is None:
            return None
        votes, share = 1, _LEAST_SHARE
    # Without a vote as a verb, a short word in -r is an abbreviation or a scrap: dir, er, quer.
    if rule.pos == VERB and not (
        (entry.pos_votes[1] > 1 or len(lemma) > 4 or rule.stems) and conjugates_by(lemma, rule)
    ):
        return None
    score = entry.zipf + rule.weight + log10(share) + _PER_TENFOLD_VOTES * log10(votes)
    return Reading(score + (0 if entry.headword else _NOT_A_HEADWORD), entry.word, entry, rule)


def has_its_votes(entry: Entry) -> bool:
    """Return whether a word has the votes that a lemma so common in text would have.

    The noun deve (a debit) has not: nearly all its uses belong to dever.
    """
    return entry.votes >= 10 ** ((entry.zipf - 2.5) / 2)


def best_first(readings: list[Reading]) -> list[Reading]:
    """Return the best reading of each lemma, in order."""
    if len(readings) < 2:
        return readings
    best: dict[str, Reading] = {}
    for reading in _ranked(readings):
        best.setdefault(reading.lemma, reading)
    return list(best.values())


def _ranked(readings: list[Reading]) -> list[Reading]:
    return sorted(readings, key=lambda reading: -reading.score)


def _rests_on_a_typo(reading: Reading) -> bool:
    """Return whether a reading of unaccented text may owe itself to a source's misspelling."""
    if reading.rule is None or reading.entry is None or not reading.entry.headword:
        return True
    return reading.rule.restore.isascii() and not reading.lemma.isascii()


def _is_meant_as_typed(text: str, best: Reading) -> bool:
    if best.rule is None or _rests_on_a_typo(best):
        return False
    if best.rule.pos != VERB or best.score > _SAFE_FROM_ACCENTS:
        return True
    return not text.endswith(("a", "e", "o", "as", "es", "os"))


def _keeps_typed_accents(text: str, reading: Reading) -> bool:
    """The accents that were typed must be right: avô is never avó."""
    if reading.rule and reading.rule.pos == VERB:
        text = text[: -len(reading.rule.ending)]
    return lacks_only_accents(text.replace("õ", "ã"), reading.lemma)


class Readings:
    """Finds readings. A lemma may have several, as a noun and as an adjective for instance."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def of(self, text: str, pos: int, exact: Entry | None) -> list[Reading]:
        """Return the readings of `text`, best first. `exact` is the entry spelled like it."""
        found = self._as_spelled(text, pos, exact)
        if text in stop_words():
            return found
        if found:
            return self._with_accented_twin(text, pos, exact, found)
        if exact is None and not (text[0].isdigit() and text[-1].isdigit()):
            attempts = self._cut_short, self._respelled, self._pronominal, self._unaccented
            for attempt in attempts:
                if found := attempt(text, pos):
                    return _ranked(found)
            # Bonitas is no diminutive, even to someone who asks for a noun.
            if not pos or not self._as_spelled(text, 0, None):
                return _ranked(self.degrees(text, pos))
        return []

    def degrees(self, text: str, pos: int) -> list[Reading]:
        """Return the readings as a diminutive, an augmentative or a superlative."""
        candidates = without_accents(degrees()).candidates(unaccented(text))
        # A stem of a letter or two is found by chance, unless a z marks it off: pezinho.
        candidates = [(w, rule) for w, rule in candidates if len(w) > 3 or "z" in rule.ending]
        found = self._by_folded_rules(candidates, pos)
        return [reading for reading in found if reading.entry and reading.entry.headword]

    def _as_spelled(self, text: str, pos: int, exact: Entry | None) -> list[Reading]:
        if " " in text or "-" in text:
            found = self._with_pronouns(text, pos) or self._compound(text, pos, bool(exact))
        else:
            candidates = inflections().candidates(text)
            if exact and exact.word != text:
                candidates += inflections().candidates(exact.word)
            found = self._by_rules(candidates, pos)
        if exact and (reading := as_written(exact, pos)):
            if text[-1] == "s" and any(rule and rule.pos & NOMINAL for *_, rule in found):
                reading = reading._replace(score=reading.score + _LISTED_PLURAL)
            found.append(reading)
        return _ranked(found)

    def look_up(self, text: str, pos: int) -> list[Reading]:
        return self.of(text, pos, self._lexicon.spelled((text,)).get(text))

    def _by_rules(self, candidates: Candidates, pos: int, suffix: str = "") -> list[Reading]:
        if pos:
            candidates = [(lemma, rule) for lemma, rule in candidates if rule.pos & pos]
        if not candidates:
            return []
        entries = self._lexicon.spelled({lemma + suffix for lemma, _ in candidates})
        return [
            reading
            for lemma, rule in candidates
            if (entry := entries.get(lemma + suffix))
            and (reading := inflected(lemma, entry, rule, pos))
        ]

    def _by_folded_rules(self, candidates: Candidates, pos: int) -> list[Reading]:
        """Like `_by_rules`, for lemmas whose accents are unknown."""
        candidates = [(lemma, rule) for lemma, rule in candidates if rule.pos & pos or not pos]
        if not candidates:
            return []
        accented = self._lexicon.unaccented({unaccented(lemma) for lemma, _ in candidates})
        return self._by_rules(candidates, pos) + [
            reading
            for lemma, rule in candidates
            for entry in accented.get(unaccented(lemma), ())
            if (reading := inflected(entry.word, entry, rule, pos))
        ]

    def _with_accented_twin(
        self, text: str, pos: int, exact: Entry | None, found: list[Reading]
    ) -> list[Reading]:
        """Put música before musica, which is only a typo in a source or a form of a rare verb."""
        best = found[0]
        is_a_word = exact and (
            text in listed("distinct.txt") or (exact.headword and has_its_votes(exact))
        )
        if is_a_word or not text.isascii() or _is_meant_as_typed(text, best):
            return found
        # A typo owes its uses in text to the word that was meant.
        cost = 0.0 if _rests_on_a_typo(best) else _ACCENT_LEFT_OUT
        twins = [
            twin._replace(score=twin.score + cost)
            for twin in self._unaccented(text, pos)
            if twin.entry and twin.entry.headword and twin.score + cost > best.score
        ]
        return _ranked(found + twins)

    def _unaccented(self, text: str, pos: int) -> list[Reading]:
        plain = unaccented(text)
        entries = self._lexicon.unaccented((plain,)).get(plain, ())
        found = [reading for entry in entries if (reading := as_written(entry, pos))]
        if text.isalpha():
            found += self._by_folded_rules(without_accents(inflections()).candidates(plain), pos)
        return [reading for reading in found if _keeps_typed_accents(text, reading)]

    def _respelled(self, text: str, pos: int) -> list[Reading]:
        """Read a spelling that no source has: an old one, or the other variety's."""
        from lkb.morphology.archaic import looks_portuguese, simplified
        from lkb.morphology.orthography import respell

        # Doubled letters alone mostly mean a name or English: Britto, difference.
        is_old = (not text.isascii() or "ph" in text) and looks_portuguese(text)
        for spelling in dict.fromkeys(respell(simplified(text) if is_old else text)):
            if spelling != text:
                exact = self._lexicon.spelled((spelling,)).get(spelling)
                if found := self._as_spelled(spelling, pos, exact):
                    return found
        return []

    def _pronominal(self, text: str, pos: int) -> list[Reading]:
        """Read arrependeu as arrepender-se, for verbs that are listed only with their pronoun."""
        if pos and not pos & VERB:
            return []
        if text[-1] == "r" and (entry := self._lexicon.spelled([text + "-se"]).get(text + "-se")):
            return [Reading(entry.zipf, entry.word, entry)]
        return self._by_rules(inflections().candidates(text), VERB, "-se")

    def _cut_short(self, text: str, pos: int) -> list[Reading]:
        """Read what a tokeniser leaves of fazê-lo when it splits the pronoun off."""
        found = self._with_pronouns(text + "-lo", pos) if text.endswith(_BEFORE_LO) else []
        return [reading for reading in found if "ç" in text or "ç" not in reading.lemma]

    def _with_pronouns(self, text: str, pos: int) -> list[Reading]:
        if (pos and not pos & VERB) or " " in text:
            return []
        found = [reading for verb in bare_verbs(text) for reading in self.look_up(verb, VERB)]
        if found and text.split("-")[1] in ("se", "me", "te", "nos", "vos"):
            entries = self._lexicon.spelled([reading.lemma + "-se" for reading in found])
            found += [
                Reading(reading.score + _PRONOMINAL, entry.word, entry, reading.rule)
                for reading in found
                if (entry := entries.get(reading.lemma + "-se"))
            ]
        return found

    def _part_lemmas(self, part: str, only_number: bool) -> list[str]:
        """Return what one word of a compound may stand for in the compound's lemma."""
        singulars = [w for w, rule in inflections().candidates(part) if rule.pos == NOMINAL]
        if only_number or not part:
            return [part, *singulars[:2]]
        known = [reading.lemma for reading in best_first(self.look_up(part, 0))[:2]]
        return list(dict.fromkeys([part, *known, *singulars[:1]]))

    def _compound(self, text: str, pos: int, is_listed: bool) -> list[Reading]:
        """Read any of the words of a compound as inflected, and hyphens as spaces.

        Sources list compounds in the plural but in no other inflection, which saves look-ups.
        """
        parts = SEPARATOR.split(text)[::2]
        if len(parts) > _MOST_PARTS:
            return []
        options = [
            [part] if part in _LINKS else self._part_lemmas(part, is_listed) for part in parts
        ]
        changes = {}
        for words in islice(product(*options), _MOST_COMBINATIONS):
            for separator in "- ":
                changes[separator.join(words)] = sum(map(str.__ne__, words, parts))
        changes.pop(text, None)
        return [
            reading._replace(score=reading.score + _PART_CHANGED * changes[form])
            for form, entry in self._lexicon.spelled(changes).items()
            if (reading := as_written(entry, pos))
        ]
