"""A word's synonyms and hypernyms by id, with the user's edits applied."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from lkb.relations import HYPERNYM, HYPONYM
from lkb.storage.layout import FACT, FULL_CONFIDENCE, LABELS, USER_BIT

if TYPE_CHECKING:
    from lkb.query.snapshot import Snapshot

CACHED_WORDS = 1 << 14
USER_VOTES = 6
_ALL_POS = 15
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


class Ties:
    def __init__(self, snapshot: "Snapshot") -> None:
        self._lookup, self._database = snapshot.lookup, snapshot.database
        self._changes = snapshot.overlay.changes
        self._new_words = {entry.id: text for text, entry in snapshot.overlay.new_words.items()}
        self.of = lru_cache(4 * CACHED_WORDS)(self._of)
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

    def _kinds(self, word: int) -> int:
        """Count a word's hyponyms, which tells how general it is."""
        sql = "SELECT length(facts) FROM answers WHERE id = ?"
        return (
            sum(size for (size,) in self._database.rows(sql, (word * 256 + HYPONYM,))) // FACT.size
        )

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
