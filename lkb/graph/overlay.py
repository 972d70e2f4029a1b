"""The database with the user's edits laid over it. This is the one place that applies them."""

from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lkb.morphology.normal_form import unaccented
from lkb.records import Edit, Entry
from lkb.relations import BY_NAME
from lkb.storage.database import Database
from lkb.storage.edits import EditIndex, EditLog
from lkb.storage.layout import (
    FACT,
    FULL_CONFIDENCE,
    USER_BIT,
    WORD_SEPARATOR,
    Fact,
    adjacency_key,
    new_fact,
    packed_target,
)

if TYPE_CHECKING:
    from lkb.graph.adjacency import Adjacency

Row = Iterable[tuple[str, Fact]]
Changes = dict[tuple[int, int], bool]
"""By (relation, target): True where the user added it, and False where they blocked it."""

_FEW_EDITS = 100
_TARGETS = (1 << 28) - 1


def _endorsed(fact: Fact) -> Fact:
    """Return `fact` as it stands once the user has added it: sure, and in every graph."""
    return fact._replace(sources=fact.sources | USER_BIT, confidence=FULL_CONFIDENCE)


class Overlay:
    """The user's words come after the database's. It never changes."""

    def __init__(self, database: Database, index: EditIndex) -> None:
        self._database, self.index = database, index
        self.new_words, self.has_edits = index.new_words, bool(index.keys)

    @classmethod
    def load(cls, database: Database, log: EditLog) -> "Overlay":
        database_id = database.meta["content_id"]
        if index := log.read_index(database_id):
            return cls(database, index)
        overlay = cls(database, EditIndex(log.next_id, array("q"), [], [])).after(log.edits)
        log.write_index(database_id, overlay.index)
        return overlay

    def after(self, edits: Sequence[Edit]) -> "Overlay":
        """Return the overlay that further edits make of this one."""
        if not edits:
            return self
        forms = {form for edit in edits for form in (edit.a, edit.b)}
        ids = {form: entry.id for form, entry in self.spelled(forms).items()}
        new_words, changed = self.new_words.copy(), {}
        for edit in edits:
            adding, kind = edit.action == "add", BY_NAME[edit.relation]
            for form in (edit.a, edit.b):
                if adding and form not in ids:
                    ids[form] = self._database.word_count + len(new_words)
                    new_words.append(form)
            a, b = ids.get(edit.a, -1), ids.get(edit.b, -1)
            if min(a, b) >= 0 and a != b:
                changed[adjacency_key(a, b, kind.code)] = adding
                changed[adjacency_key(b, a, kind.inverse)] = adding
        keys = self.index.keys[:]
        if len(changed) < _FEW_EDITS:
            for key, added in changed.items():
                span = slice(bisect_left(keys, key << 1), bisect_left(keys, key + 1 << 1))
                keys[span] = array("q", [key << 1 | added])
        else:
            every = {key >> 1: key & 1 for key in keys} | changed
            keys = array("q", sorted([key << 1 | added for key, added in every.items()]))
        plain = self.index.unaccented + list(map(unaccented, new_words[len(self.new_words) :]))
        next_id = max(self.index.next_id, edits[-1].id + 1)
        return Overlay(self._database, EditIndex(next_id, keys, new_words, plain))

    # Words

    @cached_property
    def _new_ids(self) -> dict[str, int]:
        first = self._database.word_count
        return dict(zip(self.new_words, range(first, first + len(self.new_words)), strict=True))

    @cached_property
    def _new_by_unaccented(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for form, plain in zip(self.new_words, self.index.unaccented, strict=True):
            if plain != form:
                found.setdefault(plain, []).append(form)
        return found

    def _new_entry(self, form: str) -> Entry:
        # Its part of speech is not known, so it may inflect as any.
        return Entry(self._new_ids[form], form, 0.0, (1, 1, 1, 1), 1, True)

    def spelled(self, forms: Collection[str]) -> dict[str, Entry]:
        found = self._database.spelled(forms)
        if self.new_words:
            found.update((form, self._new_entry(form)) for form in forms if form in self._new_ids)
        return found

    def unaccented(self, forms: Collection[str]) -> dict[str, list[Entry]]:
        found = self._database.unaccented(forms)
        for form in forms:
            if form in self._new_by_unaccented:
                own = map(self._new_entry, self._new_by_unaccented[form])
                found[form] = [*found.get(form, ()), *own]
        return found

    def texts(self, words: Collection[int]) -> dict[int, str]:
        first = self._database.word_count
        own = {word: self.new_words[word - first] for word in words if word >= first}
        return self._database.texts(words) | own

    # Relations

    def changes_to(self, word: int) -> Changes:
        if not self.has_edits:
            return {}
        keys = self.index.keys
        start, end = (bisect_left(keys, adjacency_key(n, 0, 0) << 1) for n in (word, word + 1))
        return {(key >> 1 & 255, key >> 9 & _TARGETS): bool(key & 1) for key in keys[start:end]}

    @cached_property
    def changes(self) -> dict[int, Changes]:
        """The changes to every word that has any."""
        words = dict.fromkeys(key >> 37 for key in self.index.keys)
        return {word: self.changes_to(word) for word in words}

    def answers(
        self, word: int, codes: frozenset[int] | None, doubtful: bool, best: int | None = None
    ) -> Iterator[tuple[int, Row]]:
        """Yield each relation of a word's id with its answers, the `doubtful` ones too if asked.

        With `best`, what cannot be among that many best of its relation may be left out.
        """
        changes = self.changes_to(word)
        only = next(iter(codes)) if codes and len(codes) == 1 else None
        most = -1 if best is None or changes else best
        for from_doubtful in (False, True) if doubtful or changes else (False,):
            for code, words, packed in self._database.answers(word, only, from_doubtful):
                if codes is None or code in codes:
                    facts = FACT.iter_unpack(packed if most < 0 else packed[: most * FACT.size])
                    row = zip(words.split(WORD_SEPARATOR, most), map(new_fact, facts), strict=False)
                    shown = doubtful or not from_doubtful
                    yield code, _edited(code, row, changes, shown) if changes else row
        added = [key for key, adds in changes.items() if adds and (not codes or key[0] in codes)]
        texts = self.texts([target for _, target in added]) if added else {}
        for code, target in added:
            yield code, [(texts[target], _endorsed(Fact(target, 0, 0, 0, 0, 0)))]

    def relations_to(self, word: int, targets: Collection[int]) -> set[int]:
        """Return the relations that may lead to a target, without unpacking their facts."""
        ids = [packed_target(target) for target in targets]
        stored = self._database.answers(word, None) + self._database.answers(word, None, True)
        found = {code for code, _, packed in stored if any(map(packed.__contains__, ids))}
        return found.union(code for code, _ in self.changes_to(word))

    def adjacency(self) -> "Adjacency":
        import numpy as np

        from lkb.graph.adjacency import Adjacency

        stored = Adjacency(*self._database.adjacency().values(), self._database.source_bit("core"))  # type: ignore[call-arg, arg-type]
        if not self.has_edits:
            return stored
        changed, added = np.divmod(np.frombuffer(self.index.keys, np.int64), 2)
        words = stored.row_words()
        keys = adjacency_key(words.astype(np.int64), stored.targets, stored.relation)
        places = np.searchsorted(keys, changed)
        present = np.append(keys, -1)[places] == changed
        keep = np.ones(len(keys), bool)
        keep[places[present]] = False

        # Each addition is inserted, with what the sources say of it, before the edge it replaces.
        at, new, known = places[added == 1], changed[added == 1], present[added == 1]
        inserted = np.zeros((len(stored.columns()), len(new)), np.int64)
        inserted[:, known] = [column[at[known]] for column in stored.columns()]
        inserted[:2] = new & 255, new >> 8 & _TARGETS
        inserted[2:4] = inserted[2] | USER_BIT, np.full(len(new), FULL_CONFIDENCE)
        columns = [np.insert(a, at, b) for a, b in zip(stored.columns(), inserted, strict=True)]
        rows = np.arange(len(stored.starts) + len(self.new_words))
        starts = np.searchsorted(np.insert(words, at, new >> 36), rows).astype(np.int32)
        return stored.with_arrays(starts, columns).where(np.insert(keep, at, True))


def _edited(code: int, row: Row, changes: Changes, shown: bool) -> Row:
    """Apply the changes that are about stored answers, and take them out of `changes`."""
    kept = []
    for answer, fact in row:
        if (code, fact.target) not in changes:
            if shown:
                kept.append((answer, fact))
        elif changes.pop((code, fact.target)):
            kept.append((answer, _endorsed(fact)))
    return kept
