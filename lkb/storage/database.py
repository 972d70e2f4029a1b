"""Reading the database, with the standard library alone so that a first answer comes quickly."""

import os
import sqlite3
import threading
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lkb.errors import DamagedDatabaseError, DatabaseError
from lkb.records import Entry
from lkb.storage import layout

# One connection serves all threads, so that they all see one file even if a build replaces it.
# Holding the lock across a fork keeps a child from inheriting a query in progress.
_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_LOCK.acquire,
        after_in_parent=_LOCK.release,
        after_in_child=_LOCK._at_fork_reinit,  # type: ignore[attr-defined]
    )

_ENTRY = (
    "id, word.word, zipf, noun_votes, verb_votes, adjective_votes, adverb_votes, votes, headword"
)
_SPELLINGS = "spelling JOIN word ON id = spelling.word"
_SPELLED = f"SELECT form, {_ENTRY} FROM {_SPELLINGS} WHERE form IN ({{}})"
_UNACCENTED = (
    f"SELECT DISTINCT unaccented, {_ENTRY} FROM {_SPELLINGS} "
    "WHERE unaccented IS NOT NULL AND unaccented IN ({}) ORDER BY id"
)
_KEYS_PER_QUERY = 500


class StoredSource(NamedTuple):
    id: int
    name: str
    rows_read: int
    skipped: str
    relations: int


def _entry(row: Sequence[Any]) -> Entry:
    return Entry(row[1], row[2], row[3], row[4:8], row[8], bool(row[9]))  # type: ignore[arg-type]


def has_our_header(path: Path) -> bool:
    """Read SQLite's application id from the header, which works on a damaged file too."""
    with path.open("rb") as file:
        return int.from_bytes(file.read(72)[68:]) == layout.APPLICATION_ID


class Database:
    """One built file. It is never changed in place, so it is read without file locks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        revision = self._connect()
        if revision != layout.REVISION:
            from lkb.storage.migrate import upgrade

            self.close()
            upgrade(path, revision)
            self._connect()
        self.meta: dict[str, str] = dict(self.rows("SELECT key, value FROM meta"))
        self.word_count = int(self.meta["words"])
        self.sources = [
            StoredSource(*row)
            for row in self.rows(f"SELECT {', '.join(StoredSource._fields)} FROM source")
        ]

    def _connect(self) -> str:
        if not self.path.is_file():
            raise DatabaseError(f"there is no database at {self.path}; run `lkb build` to make it")
        try:
            if not has_our_header(self.path):
                raise DatabaseError(
                    f"{self.path} is not an lkb database; name another file, "
                    "or move this one away and run `lkb build`"
                )
            self._connection = sqlite3.connect(
                f"{self.path.as_uri()}?immutable=1", uri=True, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise DatabaseError(f"cannot open {self.path}: {error}") from error
        self.rows("PRAGMA cache_size = -32000")  # KiB, taken only as pages are read
        return "".join(row[0] for row in self.rows("SELECT version_num FROM alembic_version"))

    def close(self) -> None:
        self._connection.close()

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        try:
            with _LOCK:
                return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise DamagedDatabaseError(
                f"{self.path} is damaged ({error}); run `lkb build` to make it again"
            ) from error

    def rows_for(self, sql: str, keys: Collection[Any]) -> list[Any]:
        """Run `sql`, whose `IN ({})` takes `keys`, however many they are."""
        if len(keys) <= _KEYS_PER_QUERY:
            return self.rows(sql.format(",".join("?" * len(keys))), tuple(keys))
        remaining = iter(keys)
        batches = iter(lambda: tuple(islice(remaining, _KEYS_PER_QUERY)), ())
        return [row for batch in batches for row in self.rows_for(sql, batch)]

    def spelled(self, forms: Collection[str]) -> dict[str, Entry]:
        return {row[0]: _entry(row) for row in self.rows_for(_SPELLED, forms)}

    def unaccented(self, forms: Collection[str]) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for row in self.rows_for(_UNACCENTED, forms):
            found.setdefault(row[0], []).append(_entry(row))
        return found

    def answers(self, word: int, relation: int | None) -> list[tuple[int, str, bytes]]:
        """Return (relation, words, facts) for one relation of `word`, or for each of them."""
        first = layout.answers_id(word, relation or 0)
        return self.rows(
            "SELECT id & 255, words, facts FROM answers WHERE id BETWEEN ? AND ?",
            (first, first + 255 if relation is None else first),
        )

    def array(self, name: str) -> bytes:
        data: bytes = self.rows("SELECT data FROM adjacency WHERE name = ?", (name,))[0][0]
        return data
