"""How likely each reading of a form is, from what the lexicon knows about its lemma."""

from collections.abc import Collection
from math import log10
from typing import NamedTuple, Protocol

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
    for reading in sorted(readings, key=lambda reading: -reading.score):
        best.setdefault(reading.lemma, reading)
    return list(best.values())
