"""Writing a whole database."""

import hashlib
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, insert

from lkb.storage import schema
from lkb.storage.migrate import draft_connection

# Binding many rows to one statement halves the time; every SQLite takes 999 values.
_VALUES_PER_STATEMENT = 999


def _fill(connection: Connection, table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
    width = len(table.columns)
    statement, further_row = str(insert(table).compile(connection)), f", ({','.join('?' * width)})"
    remaining = iter(rows)
    while values := tuple(chain.from_iterable(islice(remaining, _VALUES_PER_STATEMENT // width))):
        connection.exec_driver_sql(statement + further_row * (len(values) // width - 1), values)


def write_database(
    draft: Path,
    target: Path,
    tables: Mapping[Table, Iterable[tuple[Any, ...]]],
    meta: Mapping[str, str],
) -> None:
    """Write `tables` to the file `draft`. `meta` gains a hash of the content."""
    with draft_connection(draft, target) as connection:
        for table, rows in tables.items():
            for index in table.indexes:
                index.drop(connection)
            _fill(connection, table, rows)
            # Indexes are made faster from a full table than row by row.
            for index in sorted(table.indexes, key=lambda index: str(index.name)):
                index.create(connection)
        connection.commit()
        with draft.open("rb") as file:
            content_id = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        _fill(connection, schema.meta, {**meta, "content_id": content_id}.items())
