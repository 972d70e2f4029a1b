"""From typed text to the words of one database, and back."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from lkb.errors import InputError, LimitError
from lkb.query.overlay import Overlay
from lkb.records import Entry
from lkb.storage.database import Database
from lkb.words.lemmas import Lemmatiser
from lkb.words.text import normalise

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
        self._lemmatiser = Lemmatiser(overlay)
        self.entries = lru_cache(_CACHED_FORMS)(self._entries)
        self.lemmas = lru_cache(_CACHED_FORMS)(self._lemmas)

    def _entries(self, text: str, pos: int) -> tuple[Entry, ...]:
        form = checked_word(text)
        return tuple(self._lemmatiser.entries(form, pos)) if form else ()

    def _lemmas(self, text: str, pos: int) -> tuple[str, ...]:
        form = checked_word(text)
        return tuple(self._lemmatiser.lemmas(form, pos)) if form else ()

    @cached_property
    def words(self) -> list[str]:
        stored = self._database.rows("SELECT word FROM word ORDER BY id")
        return [row[0] for row in stored] + list(self._overlay.new_words)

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
