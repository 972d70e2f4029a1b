"""From typed text to the words of one database, and back."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from lkb.errors import InputError, LimitError
from lkb.graph.overlay import Overlay
from lkb.morphology.lemmas import Lemmatiser
from lkb.morphology.normal_form import normalise
from lkb.records import Entry
from lkb.storage.database import Database

if TYPE_CHECKING:
    from lkb.morphology.analyses import Analysis

MAX_WORD_LENGTH = 500
_CACHED_FORMS = 1 << 17


def checked_word(text: str) -> str:
    """Return `text` in the form in which words are stored."""
    if not isinstance(text, str):
        raise InputError(f"a word must be text, not {type(text).__name__}: {text!r:.60}")
    if len(text) > MAX_WORD_LENGTH:
        raise LimitError(f"a word may have {MAX_WORD_LENGTH} characters, and this has {len(text)}")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{text!r} is not valid Unicode; check the input's encoding") from None
    return normalise(text)


class Vocabulary:
    def __init__(self, database: Database, overlay: Overlay) -> None:
        self._database, self._overlay = database, overlay
        # A word of the user's may be the lemma of any form, which the build could not know.
        self._as_built = not overlay.new_words
        self._lemmatiser = Lemmatiser(database if self._as_built else overlay)
        self.entries = lru_cache(_CACHED_FORMS)(self._entries)
        self.lemmas = lru_cache(_CACHED_FORMS)(self._lemmas)

    def _entries(self, text: str, pos: int) -> tuple[Entry, ...]:
        form = checked_word(text)
        as_stored = self._as_built and not pos
        if as_stored and (found := self._database.analysed_entries(form)) is not None:
            return found
        return tuple(self._lemmatiser.entries(form, pos)) if form else ()

    def _lemmas(self, text: str, pos: int) -> tuple[str, ...]:
        form = checked_word(text)
        as_stored = self._as_built and not pos
        if as_stored and (found := self._database.analysed_lemmas(form)) is not None:
            return found
        return tuple(self._lemmatiser.lemmas(form, pos)) if form else ()

    def analyses(self, form: str) -> "list[Analysis]":
        """Return each lemma, class and set of features that a normalised form may have."""
        from lkb.morphology.analyses import Analyses

        return Analyses(self._database if self._as_built else self._overlay).of(form)

    @cached_property
    def words(self) -> list[str]:
        return [*self._database.words, *self._overlay.new_words]

    def id_of(self, word: str) -> int:
        """Return the id of a word as results spell it, and -1 for any other text."""
        entry = self._overlay.spelled((word,)).get(word)
        return entry.id if entry and entry.word == word else -1

    def first_ids(self, texts: Iterable[str]) -> list[int]:
        return [found[0].id if (found := self.entries(text, 0)) else -1 for text in texts]

    def spellings(self, text: str) -> list[str]:
        for entry in self.entries(text, 0)[:1]:
            stored = self._database.rows("SELECT form FROM spelling WHERE word = ?", (entry.id,))
            return [entry.word, *sorted(form for (form,) in stored if form != entry.word)]
        return []

    def completions(self, prefix: str, limit: int) -> list[str]:
        """Return the most common words with a spelling that starts so, accents or none."""
        start = checked_word(prefix)
        if not start:
            return []
        stored = self._database.rows(
            """
            SELECT word FROM word WHERE id IN (
                SELECT word FROM spelling WHERE form BETWEEN ?1 AND ?2
                UNION SELECT word FROM spelling WHERE unaccented BETWEEN ?1 AND ?2
                ORDER BY 1 LIMIT ?3
            ) ORDER BY id
            """,
            (start, start + "\U0010ffff", limit),
        )
        own = [word for word in self._overlay.new_words if word.startswith(start)]
        return (own + [word for (word,) in stored])[:limit]
