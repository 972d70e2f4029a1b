"""Each word's stored senses, redone for the words that the user's edits touch."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from lkb.graph.overlay import Changes, Overlay
from lkb.records import Entry
from lkb.relations import ANTONYM, HYPERNYM, HYPONYM, SYNONYM
from lkb.storage.database import Database
from lkb.storage.layout import (
    FULL_CONFIDENCE,
    PARENT,
    USER_BIT,
    WORD_SEPARATOR,
    StoredSense,
    answers_id,
    sense_id,
)

if TYPE_CHECKING:
    from lkb.graph.snapshot import Snapshot

CACHED_WORDS = 1 << 14
_CACHED_ANSWERS = 1 << 8  # Few, as tens of thousands of words are below a sense of coisa.
_FIELD_OF = {SYNONYM: "members", ANTONYM: "antonyms", HYPERNYM: "hypernyms"}


def split(words: str | None) -> list[str]:
    return words.split(WORD_SEPARATOR) if words else []


def _main_pos(entry: Entry) -> int:
    votes = entry.pos_votes
    return 1 << votes.index(max(votes)) if len(set(votes)) > 1 else 0


class _EditedSenses:
    def __init__(self, database: Database, overlay: Overlay) -> None:
        self._database, self._overlay = database, overlay

    def _entry(self, word: int) -> Entry:
        text = self._overlay.texts([word])[word]
        return self._overlay.spelled([text])[text]

    def _place(self, word: int, senses: list[StoredSense], other: int) -> int:
        """Return which of a word's senses the user means in relating it to `other`."""
        if len(senses) < 2:
            return 0
        entry = self._entry(other)
        stored = (self._database.answer_words(other, code) for code in (SYNONYM, HYPERNYM))
        near, pos = {entry.word}.union(*stored), _main_pos(entry)

        def fit(place: int) -> tuple[bool, bool, int, int]:
            sense = senses[place]
            has_it = any(key >> 8 == other for key in self._database.sense_answers(sense.id))
            shared = len(near.intersection(split(sense.members)[1:] + split(sense.hypernyms)))
            return has_it, pos in (0, sense.pos), shared, -place

        return max(range(len(senses)), key=fit)

    def _without(self, sense: StoredSense, code: int, other: int, text: str) -> StoredSense:
        words = split(getattr(sense, _FIELD_OF[code]))
        kept = [word for word in words if word.lower() != text]
        if code == SYNONYM:
            names = sum(word.lower() != text for word in words[: sense.names])
            sense = sense._replace(names=names)
        links = PARENT.iter_unpack(sense.parents)
        parents = [PARENT.pack(*link) for link in links if (link[0] >> 8, link[3]) != (other, code)]
        changed = {_FIELD_OF[code]: WORD_SEPARATOR.join(kept), "parents": b"".join(parents)}
        return sense._replace(**changed)  # type: ignore[arg-type]

    def _with(self, sense: StoredSense, code: int, other: int, text: str) -> StoredSense:
        sense = self._without(sense, code, other, text)
        words = split(getattr(sense, _FIELD_OF[code]))
        words.insert(code == SYNONYM, text)
        sense = sense._replace(**{_FIELD_OF[code]: WORD_SEPARATOR.join(words)})  # type: ignore[arg-type]
        if code != ANTONYM:
            number = 1 + self._place(other, self._database.senses(other), sense.id >> 8)
            link = PARENT.pack(sense_id(other, number), USER_BIT, FULL_CONFIDENCE, code)
            parents = link + sense.parents if code == HYPERNYM else sense.parents + link
            sense = sense._replace(parents=parents, names=sense.names + (code == SYNONYM))
        return sense._replace(sources=sense.sources | USER_BIT)

    def _first_sense(self, word: int, changes: Changes) -> list[StoredSense]:
        """Give a sense to a word that has none but through the user's relations."""
        added = [other for (code, other), adds in changes.items() if adds and code <= HYPONYM]
        if not added:
            return []
        entry = self._entry(word)
        pos = _main_pos(entry) or _main_pos(self._entry(added[0]))
        fields = dict.fromkeys(StoredSense._fields) | {"members": entry.word, "parents": b""}
        fields |= {"id": sense_id(word, 1), "pos": pos, "names": 1}
        fields |= {"sources": USER_BIT, "confidence": FULL_CONFIDENCE}
        return [StoredSense._make(fields.values())]

    def senses(self, word: int) -> list[StoredSense]:
        stored = self._database.senses(word)
        if not (changes := self._overlay.changes_to(word)):
            return stored
        senses = stored.copy() or self._first_sense(word, changes)
        edits = [(*key, added) for key, added in changes.items() if key[0] in _FIELD_OF]
        texts = self._overlay.texts([other for _, other, _ in edits])
        for code, other, added in reversed(edits):
            if added:
                place = self._place(word, stored, other)
                senses[place] = self._with(senses[place], code, other, texts[other])
            else:
                senses = [self._without(sense, code, other, texts[other]) for sense in senses]
        return senses

    def answers(self, sense: int) -> set[int]:
        keys, word = self._database.sense_answers(sense), sense >> 8
        if added := [key for key, adds in self._overlay.changes_to(word).items() if adds]:
            senses = self._database.senses(word)
            for code, other in added:
                if sense_id(word, 1 + self._place(word, senses, other)) == sense:
                    keys.add(answers_id(other, code))
        return keys


def _blocked_hypernyms(overlay: Overlay, word: int) -> frozenset[str]:
    changes = overlay.changes_to(word).items()
    blocked = [other for (code, other), added in changes if code == HYPERNYM and not added]
    return frozenset(overlay.texts(blocked).values() if blocked else ())


class Inventory:
    def __init__(self, snapshot: "Snapshot") -> None:
        database, overlay = snapshot.database, snapshot.overlay
        edited = _EditedSenses(database, overlay)
        self.has_edits, self.texts = overlay.has_edits, overlay.texts
        self.senses = lru_cache(CACHED_WORDS)(edited.senses if self.has_edits else database.senses)
        self.answers = lru_cache(_CACHED_ANSWERS)(edited.answers)
        """Returns the `answers_id` of each target and relation that goes with a sense's id."""
        self.blocked_hypernyms = lru_cache(CACHED_WORDS)(partial(_blocked_hypernyms, overlay))
