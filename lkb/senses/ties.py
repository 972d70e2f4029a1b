"""A word's synonyms and hypernyms by id, with the user's edits applied."""

import struct
from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from lkb.relations import HYPERNYM, HYPONYM
from lkb.storage.layout import FACT, FULL_CONFIDENCE, LABELS, USER_BIT

if TYPE_CHECKING:
    from lkb.query.snapshot import Snapshot

CACHED_WORDS = 1 << 13
USER_VOTES = 6
HUB = 1500
"""A word with this many hyponyms, such as pessoa or coisa, says little about each."""
_ALL_POS = 15
_TARGET = struct.Struct(f"<i{FACT.size - 4}x")
_LEAST_HYPERNYM_COUNT = 1000
_UNFIT_TO_LEAD = LABELS["archaic"] | LABELS["obscene"]


class Tie(NamedTuple):
    """A relation to another word. One that the user added counts as well attested."""

    votes: int
    sources: int
    confidence: float

    @property
    def added(self) -> bool:
        return bool(self.sources & USER_BIT)


class Word(NamedTuple):
    text: str
    zipf: float
    """How common it is. Archaic and obscene words count as unseen."""
    main_pos: int
    """0 where no source gives one."""

    @property
    def use(self) -> float:
        """From 0.2 for a word that nobody writes to 1 for an everyday one."""
        # Text has no count for a phrase, whose zipf is only that of its rarest word.
        return 0.2 + 0.2 * min(self.zipf, 2.0 if " " in self.text else 4.0)


def strength(tie: Tie | None) -> float:
    return min(1.0, 0.3 + 0.3 * tie.votes) if tie else 0.0


class Ties:
    def __init__(self, snapshot: "Snapshot") -> None:
        self._lookup, self._database = snapshot.lookup, snapshot.database
        self._changes = snapshot.overlay.changes
        self._new_words = {entry.id: text for text, entry in snapshot.overlay.new_words.items()}
        self.of = lru_cache(2 * CACHED_WORDS)(self._of)
        self.word = lru_cache(4 * CACHED_WORDS)(self._word)
        self.kinds = lru_cache(4 * CACHED_WORDS)(self._kinds)
        self.hypernyms = lru_cache(CACHED_WORDS)(self._hypernyms)

    def _word(self, word: int) -> Word:
        if word in self._new_words:
            return Word(self._new_words[word], 0.0, 0)
        text, zipf, labels, *votes = self._database.rows(
            "SELECT word, zipf, labels, noun_votes, verb_votes, adjective_votes, adverb_votes "
            "FROM word WHERE id = ?",
            (word,),
        )[0]
        main_pos = 1 << votes.index(max(votes)) if any(votes) else 0
        return Word(text, 0.0 if labels & _UNFIT_TO_LEAD else zipf, main_pos)

    def _of(self, word: int, relation: int, pos: int) -> dict[int, Tie]:
        """Return the answers to one relation, best first.

        A relation with no part of speech belongs to the word's main one.
        """
        ties = {}
        for _, _, fact in self._lookup.facts(word, frozenset([relation])):
            if not pos or (fact.own_pos & _ALL_POS or self.word(word).main_pos or pos) & pos:
                votes = USER_VOTES if fact.sources & USER_BIT else fact.votes or 1
                ties[fact.target] = Tie(votes, fact.sources, fact.confidence / FULL_CONFIDENCE)
        if word in self._changes:
            return dict(sorted(ties.items(), key=lambda item: -item[1].confidence))
        return ties

    def stored(self, words: Collection[int], relation: int) -> dict[int, list[int]]:
        """Return many words' answers as built, best first: quick, and enough for statistics."""
        sql = "SELECT id >> 8, facts FROM answers WHERE id IN ({})"
        rows = self._database.rows_for(sql, [word * 256 + relation for word in words])
        return {word: [to for (to,) in _TARGET.iter_unpack(facts)] for word, facts in rows}

    def _kinds(self, word: int) -> int:
        """Count a word's hyponyms, which tells how general it is."""
        sql = "SELECT length(facts) FROM answers WHERE id = ?"
        return (
            sum(size for (size,) in self._database.rows(sql, (word * 256 + HYPONYM,))) // FACT.size
        )

    @cached_property
    def hypernym_count(self) -> int:
        """Estimate the hypernym relations in the network, since counting reads a whole table."""
        return max(_LEAST_HYPERNYM_COUNT, self._database.word_count * 3 // 2)

    def _hypernyms(self, word: int, pos: int) -> dict[int, Tie]:
        """Return the hypernyms, without those that a source has written the wrong way round."""
        kept = {}
        for other, tie in self.of(word, HYPERNYM, pos).items():
            back = self.of(other, HYPERNYM, pos).get(word)
            if tie.added:
                upwards = True
            elif back:
                upwards = (tie.votes, self.kinds(other)) > (back.votes, self.kinds(word))
            else:
                upwards = tie.votes > 1 or 3 * self.kinds(other) >= self.kinds(word)
            if upwards:
                kept[other] = tie
        return kept

    def edited(self, word: int, relation: int, *, added: bool) -> list[int]:
        """Return the words that the user added, or blocked, as answers to one relation."""
        changes = self._changes.get(word, {}).items()
        return [to for (code, to), text in changes if code == relation and bool(text) == added]
