"""The user's edits, resolved against one database."""

from collections.abc import Collection, Sequence

from lkb.morphology.normal_form import unaccented
from lkb.records import Edit, Entry
from lkb.relations import BY_NAME
from lkb.storage.database import Database
from lkb.storage.layout import FULL_CONFIDENCE, USER_BIT, Fact


def endorsed(fact: Fact) -> Fact:
    """Return `fact` as it stands once the user has added it: sure, and in every graph."""
    return fact._replace(sources=fact.sources | USER_BIT, confidence=FULL_CONFIDENCE)


class Overlay:
    """The database's words with the user's own after them, and what was added and blocked."""

    def __init__(self, database: Database, edits: Sequence[Edit]) -> None:
        self._database = database
        self.new_words: dict[str, Entry] = {}
        self._new_by_unaccented: dict[str, list[Entry]] = {}
        # By word, then by (relation, target): the target's text if added, None if blocked.
        self.changes: dict[int, dict[tuple[int, int], str | None]] = {}

        forms = {form for edit in edits for form in (edit.a, edit.b)}
        entries = database.spelled(forms) if forms else {}
        for edit in edits:
            adding = edit.action == "add"
            for form in (edit.a, edit.b):
                if adding and form not in entries:
                    entries[form] = self._new_word(form)
            a, b, kind = entries.get(edit.a), entries.get(edit.b), BY_NAME[edit.relation]
            if a and b and a.id != b.id:
                for word, code, target in ((a, kind.code, b), (b, kind.inverse, a)):
                    changes = self.changes.setdefault(word.id, {})
                    changes[code, target.id] = target.word if adding else None

    def _new_word(self, form: str) -> Entry:
        # Its part of speech is not known, so it may inflect as any.
        number = self._database.word_count + len(self.new_words)
        entry = self.new_words[form] = Entry(number, form, 0.0, (1, 1, 1, 1), 1, True)
        if (plain := unaccented(form)) != form:
            self._new_by_unaccented.setdefault(plain, []).append(entry)
        return entry

    def spelled(self, forms: Collection[str]) -> dict[str, Entry]:
        found = self._database.spelled(forms)
        if self.new_words:
            found.update((form, self.new_words[form]) for form in forms if form in self.new_words)
        return found

    def unaccented(self, forms: Collection[str]) -> dict[str, list[Entry]]:
        found = self._database.unaccented(forms)
        for form in forms:
            if form in self._new_by_unaccented:
                found[form] = found.get(form, []) + self._new_by_unaccented[form]
        return found
