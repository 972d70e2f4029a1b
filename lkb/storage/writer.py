"""Writing a whole database."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, insert

from lkb.storage import schema
from lkb.storage.database import Tables
from lkb.storage.migrate import draft_connection

# Binding many rows to one statement halves the time; every SQLite takes 999 values.
_VALUES_PER_STATEMENT = 999


class Draft(Tables):
    """The queries, on a database that is still being written."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection.connection.cursor()

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        self._connection.execute(sql, parameters)
        return list(self._connection.fetchall())


def lacks_senses(connection: Connection) -> bool:
    """Tell whether a database has words but no senses, as one of an older format has."""
    sql = "SELECT EXISTS (SELECT 1 FROM word) AND NOT EXISTS (SELECT 1 FROM sense)"
    return bool(connection.exec_driver_sql(sql).scalar())


def fill(connection: Connection, table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
    width = len(table.columns)
    statement, further_row = str(insert(table).compile(connection)), f", ({','.join('?' * width)})"
    remaining = iter(rows)
    while values := tuple(chain.from_iterable(islice(remaining, _VALUES_PER_STATEMENT // width))):
        connection.exec_driver_sql(statement + further_row * (len(values) // width - 1), values)


def write_database(
    draft: Path,
    target: Path,
    tables: Mapping[Table, Iterable[tuple[Any, ...]]],
    finish: Callable[[Connection], None],
) -> None:
    """Write `tables` to the file `draft`, and then let `finish` add what follows from them.

    The table `meta` gains a hash of the content.
    """
    with draft_connection(draft, target) as connection:
        for table, rows in tables.items():
            for index in table.indexes:
                index.drop(connection)
            fill(connection, table, rows)
            # Indexes are made faster from a full table than row by row.
            for index in sorted(table.indexes, key=lambda index: str(index.name)):
                index.create(connection)
        finish(connection)
        connection.commit()
        with draft.open("rb") as file:
            content_id = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        fill(connection, schema.meta, [("content_id", content_id)])
