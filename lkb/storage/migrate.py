"""Creating and upgrading the schema with Alembic."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import OperationalError

from lkb import paths
from lkb.errors import DatabaseError
from lkb.files import replacing_file


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    return config


@contextmanager
def draft_connection(draft: Path, target: Path) -> Iterator[Connection]:
    """Connect to a file that will become `target`, with its schema brought up to date."""
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(draft), poolclass=NullPool)
    try:
        with engine.connect() as connection:
            # A draft is thrown away if anything fails, so it needs no journal.
            for pragma in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -100000"):
                connection.exec_driver_sql(f"PRAGMA {pragma}")
            command.upgrade(_config(connection), "head")
            yield connection
            connection.commit()
    except OperationalError as error:
        raise DatabaseError(f"cannot write {target}: {error.orig}") from error


def upgrade(path: Path, revision: str) -> None:
    """Replace the database at `path`, which is at `revision`, with one in today's format."""
    known = {script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()}
    if revision not in known:
        raise DatabaseError(
            f"{path} was written by a newer release of lkb-pt (format {revision}); upgrade lkb-pt"
        )
    with replacing_file(path) as draft:
        shutil.copyfile(path, draft)
        with draft_connection(draft, path):
            pass
