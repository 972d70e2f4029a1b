"""Creating and upgrading the schema with Alembic."""

import logging
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from lkb import paths
from lkb.errors import DatabaseError
from lkb.io.files import replacing_file
from lkb.storage.integrity import write_checksum

# It keeps the running migration in global variables.
_ALEMBIC = threading.Lock()
_DRAFT_PRAGMAS = (
    # A draft is thrown away if anything fails, so it needs no journal.
    "journal_mode = OFF",
    "synchronous = OFF",
    "cache_size = -100000",
    # Else sorting for an index needs room in a temporary folder too.
    "temp_store = MEMORY",
    # Alembic alters a table by renaming a copy, which SQLite refuses while a view names the table.
    "legacy_alter_table = ON",
)


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    return config


@contextmanager
def _upgraded(draft: sqlite3.Connection) -> Iterator[Connection]:
    for pragma in _DRAFT_PRAGMAS:
        draft.execute(f"PRAGMA {pragma}")
    engine = create_engine("sqlite://", creator=lambda: draft, poolclass=StaticPool)
    try:
        with engine.connect() as connection:
            with _ALEMBIC:
                command.upgrade(_config(connection), "head")
            yield connection
            connection.commit()
    except DBAPIError as error:
        raise error.orig or error from None


def upgrade(copy: sqlite3.Connection) -> None:
    with _upgraded(copy):
        pass


@contextmanager
def draft_connection(draft: Path, target: Path) -> Iterator[Connection]:
    """Connect to a file that will become `target`, with its schema brought up to date."""
    try:
        with closing(sqlite3.connect(draft)) as file, _upgraded(file) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        raise DatabaseError(f"cannot write {target}: {error}") from error
    write_checksum(draft)


def check_known(path: Path, revision: str) -> None:
    known = {script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()}
    if revision not in known:
        raise DatabaseError(
            f"{path} was written by a newer release of lkb-pt (format {revision}); upgrade lkb-pt"
        )


class _ReplacedError(Exception):
    """A build or another upgrade came first, and its file must stay."""


def try_to_upgrade_file(path: Path) -> None:
    """Replace the database at `path` with one in today's format, or log why that cannot be."""
    try:
        before = path.stat()
        if not os.access(path, os.W_OK):
            raise DatabaseError(f"{path} is read-only")
        with replacing_file(path) as draft:
            shutil.copyfile(path, draft)
            with draft_connection(draft, path):
                pass
            if not os.path.samestat(before, path.stat()):
                raise _ReplacedError
    except _ReplacedError:
        pass
    except (OSError, DatabaseError) as error:
        logging.getLogger(__name__).warning(
            "The database has an older format, and is upgraded in memory each time (%s)", error
        )
