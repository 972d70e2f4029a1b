"""Opening the database, with the standard library alone so that a first answer comes quickly."""

import os
import sqlite3
import sys
import threading
import time
import weakref
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lkb.errors import DamagedDatabaseError, DatabaseError
from lkb.paths import wanted_path
from lkb.storage import integrity, layout

# One connection serves all threads, so that they all see one file even if a build replaces it.
# Holding the lock across a fork keeps a child from inheriting a query in progress.
_LOCK = threading.RLock()


def _unlock_in_child() -> None:
    global _LOCK
    _LOCK = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _LOCK.acquire(),
        after_in_parent=lambda: _LOCK.release(),
        after_in_child=_unlock_in_child,
    )
_SECONDS_BETWEEN_LOOKS = 0.2


def has_our_header(path: Path) -> bool:
    """Read SQLite's application id from the header, which works on a damaged file too."""
    with path.open("rb") as file:
        return int.from_bytes(file.read(72)[68:]) == layout.APPLICATION_ID


class _Connection(sqlite3.Connection):
    def __del__(self) -> None:
        """It lasts as long as its snapshots, and Python 3.13 warns of one that is left open."""
        with suppress(sqlite3.Error):  # It never opened.
            self.close()


def _connection(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, uri=True, check_same_thread=False, factory=_Connection)


class DatabaseFile:
    """One built file, in today's format. It never changes in place, so it needs no file locks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._connect()
            if (revision := self._revision()) != layout.REVISION:
                self._upgrade(revision)
        except BaseException:
            with suppress(AttributeError):
                self.close()  # Windows would keep a build from replacing it.
            raise
        if sys.platform == "win32":
            watched = weakref.ref(self), wanted_path(path.resolve())
            threading.Thread(target=_let_go_when_wanted, args=watched, daemon=True).start()

    def _damaged(self, reason: object) -> DamagedDatabaseError:
        return DamagedDatabaseError(
            f"{self.path} is damaged ({reason}); run `lkb build` to make it again"
        )

    def _connect(self) -> None:
        try:
            if not self.path.is_file():
                raise DatabaseError(
                    f"there is no database at {self.path}; run `lkb build` to make it"
                )
            if not has_our_header(self.path):
                raise DatabaseError(
                    f"{self.path} is not an lkb database; name another file, "
                    "or move this one away and run `lkb build`"
                )
            if integrity.is_broken(self.path):
                raise self._damaged("its checksum is wrong")
            # Not `as_uri`, which gives a Windows share a host name, and SQLite refuses those.
            self._connection = _connection(f"file:{quote(bytes(self.path), safe='')}?immutable=1")
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", error)
            raise DatabaseError(f"cannot open {self.path}: {reason}") from error
        self.rows("PRAGMA cache_size = -32000")  # KiB, taken only as pages are read

    def _revision(self) -> str:
        match self.rows("SELECT version_num FROM alembic_version"):
            case [(str(revision),)]:
                return revision
        raise self._damaged("it names no format")

    def _upgrade(self, revision: str) -> None:
        from lkb.storage import migrate

        migrate.check_known(self.path, revision)
        self.close()
        migrate.try_to_upgrade_file(self.path)
        self._connect()
        if (revision := self._revision()) != layout.REVISION:
            migrate.check_known(self.path, revision)
            try:
                self._move_to_memory()
                migrate.upgrade(self._connection)
            except sqlite3.DatabaseError as error:
                raise self._damaged(error) from error

    def _move_to_memory(self) -> None:
        copy = _connection(":memory:")
        with _LOCK, closing(self._connection):
            self._connection.backup(copy)
            self._connection = copy

    def close(self) -> None:
        self._connection.close()

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        try:
            with _LOCK:
                return self._connection.execute(sql, parameters).fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._damaged(error) from error


def _let_go_when_wanted(reference: "weakref.ref[DatabaseFile]", wanted: Path) -> None:
    """Windows cannot replace an open file. So when a build asks, go on from a copy in memory."""
    while reference() and not wanted.exists():
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    if database := reference():
        with suppress(sqlite3.Error):  # It is closed already.
            database._move_to_memory()
