"""A word's synonyms and hypernyms by id, with the user's edits applied."""

import struct
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

from lkb.relations import HYPERNYM, HYPONYM
from lkb.storage.layout import FACT, FACT_TYPES, FULL_CONFIDENCE, LABELS, USER_BIT, answers_id

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

CACHED_WORDS = 1 << 12
USER_VOTES = 6
HUB = 1500
"""A word with this many hyponyms, such as pessoa or coisa, says little about each."""
_ALL_POS = 15
_LEAST_HYPERNYM_COUNT = 1000
_UNFIT_TO_LEAD = LABELS["archaic"] | LABELS["obscene"]
_AT_LEAST_ONE = bytes([1, *range(1, 256)])

Votes = dict[int, int]
"""The answers to one relation, best first. One that the user added counts as well attested."""


class Tie(NamedTuple):
    """A relation to another word."""

    votes: int
    sources: int
    confidence: float

    @property
    def added(self) -> bool:
        return bool(self.sources & USER_BIT)


class Word(NamedTuple):
    text: str
    use: float
    """From 0.2 for an unseen, archaic or obscene word to 1 for an everyday one."""
    main_pos: int
    """0 where no source gives one."""


def strength(votes: int | None) -> float:
    return min(1.0, 0.3 + 0.3 * votes) if votes else 0.0


def _use(text: str, zipf: float) -> float:
    # Text has no count for a phrase, whose zipf is only that of its rarest word.
    return 0.2 + 0.2 * min(zipf, 2.0 if " " in text else 4.0)


# One sense rests on thousands of facts, so they are read a field at a time, with no loop in Python.


def _byte_of_each_fact(field: str) -> slice:
    before = list(FACT_TYPES.values())[: list(FACT_TYPES).index(field)]
    return slice(struct.calcsize("<" + "".join(before)), None, FACT.size)


_VOTES, _OWN_POS = _byte_of_each_fact("votes"), _byte_of_each_fact("own_pos")


@lru_cache(256)
def _targets(size: int) -> struct.Struct:
    return struct.Struct("<" + f"i{FACT.size - 4}x" * (size // FACT.size))


@cache
def _passing(pos: int, main_pos: int) -> bytes:
    """Mark each `own_pos` that has `pos`. A relation with none belongs to the word's main one."""
    return bytes((own & _ALL_POS or main_pos or pos) & pos for own in range(256))


class Ties:
    def __init__(self, snapshot: "Snapshot") -> None:
        self._lookup, self._database = snapshot.lookup, snapshot.database
        self._changes = snapshot.overlay.changes
        self.has_edits = bool(self._changes)
        self._new_words = {entry.id: text for text, entry in snapshot.overlay.new_words.items()}
        # An estimate of the network's hypernym relations, since counting reads a whole table.
        self.hypernym_count = max(_LEAST_HYPERNYM_COUNT, self._database.word_count * 3 // 2)
        self._facts = lru_cache(4 * CACHED_WORDS)(self._read_facts)
        self.of = lru_cache(CACHED_WORDS // 16)(self._of)
        self.votes = lru_cache(CACHED_WORDS)(self._votes)
        self.word = lru_cache(8 * CACHED_WORDS)(self._word)
        self.kinds = lru_cache(8 * CACHED_WORDS)(self._kinds)
        self.hypernyms = lru_cache(CACHED_WORDS)(self._hypernyms)

    def _word(self, word: int) -> Word:
        if word in self._new_words:
            return Word(self._new_words[word], _use("", 0), 0)
        text, zipf, labels, *votes = self._database.rows(
            "SELECT word, zipf, labels, noun_votes, verb_votes, adjective_votes, adverb_votes "
            "FROM word WHERE id = ?",
            (word,),
        )[0]
        main_pos = 1 << votes.index(max(votes)) if any(votes) else 0
        return Word(text, _use(text, 0 if labels & _UNFIT_TO_LEAD else zipf), main_pos)

    def _read_facts(self, word: int, relation: int) -> bytes:
        """Return the answers to one relation, packed as they are stored."""
        if word not in self._changes:
            sql = "SELECT facts FROM answers WHERE id = ?"
            rows = self._database.rows(sql, (answers_id(word, relation),))
            return rows[0][0] if rows else b""
        facts = (fact for _, _, fact in self._lookup.facts(word, frozenset([relation])))
        return b"".join(
            FACT.pack(*(fact._replace(votes=USER_VOTES) if fact.sources & USER_BIT else fact))
            for fact in sorted(facts, key=lambda fact: -fact.confidence)
        )

    def _of(self, word: int, relation: int) -> dict[int, Tie]:
        return {
            target: Tie(votes or 1, sources, confidence / FULL_CONFIDENCE)
            for target, sources, confidence, votes, _, _ in FACT.iter_unpack(
                self._facts(word, relation)
            )
        }

    def _votes(self, word: int, relation: int, pos: int) -> Votes:
        """Return the answers for `word` in one part of speech, or with 0 in any."""
        facts = self._facts(word, relation)
        votes = facts[_VOTES].translate(_AT_LEAST_ONE)
        answers = zip(_targets(len(facts)).unpack(facts), votes, strict=True)
        if not pos:
            return dict(answers)
        own = facts[_OWN_POS]
        main_pos = self.word(word).main_pos if 0 in own else 0
        return dict(compress(answers, own.translate(_passing(pos, main_pos))))

    def stored(self, words: Collection[int], relation: int) -> dict[int, tuple[int, ...]]:
        """Return many words' answers as built, best first: quick, and enough for statistics."""
        sql = "SELECT id >> 8, facts FROM answers WHERE id IN ({})"
        rows = self._database.rows_for(sql, [answers_id(word, relation) for word in words])
        return {word: _targets(len(facts)).unpack(facts) for word, facts in rows}

    def _kinds(self, word: int) -> int:
        """Count a word's hyponyms, which tells how general it is."""
        sql = "SELECT length(facts) FROM answers WHERE id = ?"
        rows = self._database.rows(sql, (answers_id(word, HYPONYM),))
        return rows[0][0] // FACT.size if rows else 0

    def _hypernyms(self, word: int, pos: int) -> Votes:
        """Return the hypernyms, without those that a source has written the wrong way round."""
        kept, added = {}, self.edited(word, HYPERNYM, added=True)
        # Only a word that is also among the hyponyms can have the relation both ways.
        below = self.votes(word, HYPONYM, 0)
        for other, votes in self.votes(word, HYPERNYM, pos).items():
            if other in added:
                upwards = True
            elif other in below and (back := self.votes(other, HYPERNYM, pos).get(word)):
                upwards = (votes, self.kinds(other)) > (back, self.kinds(word))
            else:
                upwards = votes > 1 or 3 * self.kinds(other) >= self.kinds(word)
            if upwards:
                kept[other] = votes
        return kept

    def edited(self, word: int, relation: int, *, added: bool) -> list[int]:
        """Return the words that the user added, or blocked, as answers to one relation."""
        if not (changes := self._changes.get(word)):
            return []
        return [
            to for (code, to), text in changes.items() if (code, bool(text)) == (relation, added)
        ]
