import gzip
import shutil
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine

import lkb
from lkb import paths
from lkb.storage import integrity, layout, schema
from tests.support import FIXTURES, TINY_SOURCES

NEXT_REVISION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{}"


def upgrade():
    with op.batch_alter_table("word", recreate="always") as table:
        table.add_column(sa.Column("example", sa.Text))
    {}
"""


def unpacked(stored, folder):
    (folder / "old.db").write_bytes(gzip.decompress(stored.read_bytes()))
    return folder / "old.db"


def release_with_a_new_revision(folder, monkeypatch, last_line):
    migrations = shutil.copytree(paths.MIGRATIONS, folder / "migrations")
    (migrations / "versions/next.py").write_text(NEXT_REVISION.format(layout.REVISION, last_line))
    monkeypatch.setattr(paths, "MIGRATIONS", migrations)
    monkeypatch.setattr(layout, "REVISION", "next")


def test_the_migrations_give_todays_schema(tiny_db):
    with create_engine(f"sqlite:///{tiny_db}", poolclass=NullPool).connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == layout.REVISION
        assert compare_metadata(context, schema.metadata) == []


@pytest.mark.parametrize("version", ["0001", "0002", "0003"])
def test_a_database_of_each_format_opens(version, tmp_path):
    kb = lkb.open(unpacked(FIXTURES / f"formats/database-{version}.db.gz", tmp_path))
    assert kb.related("carros", "synonym")[0][:4] == ("automóvel", "synonym", "noun", 6)
    assert kb.distance("cão", "gato", graph="redun3") == 2
    assert len(kb.senses("banco")) >= 2


@pytest.mark.parametrize("version", [1])
def test_edits_of_each_format_open(version, own_db):
    shutil.copy(FIXTURES / f"formats/edits-{version}.json", paths.edits_path(own_db))
    synonyms = lkb.open(own_db).synonyms("carro")
    assert synonyms[0] == "bólide"
    assert "vagão" not in synonyms


def contents(path):
    """Return the rows of each table and view but Alembic's own."""
    with closing(sqlite3.connect(path)) as connection:
        sql = "SELECT name FROM sqlite_master WHERE type != 'index' AND name != 'alembic_version'"
        names = [name for (name,) in connection.execute(sql)]
        return {name: Counter(connection.execute(f'SELECT * FROM "{name}"')) for name in names}


def test_upgrading_the_first_format_keeps_every_row(tmp_path):
    old = unpacked(FIXTURES / "formats/database-0001.db.gz", tmp_path)
    before = contents(old)
    with ThreadPoolExecutor(3) as pool:
        assert len({kb.content_id for kb in pool.map(lkb.open, [old] * 3)}) == 1
    after = contents(old)
    assert before["relation"] and before.items() < after.items()
    assert not integrity.is_broken(old)


def test_a_revision_can_remake_a_table_that_holds_data(own_db, tmp_path, monkeypatch):
    before = contents(own_db)
    release_with_a_new_revision(tmp_path, monkeypatch, "pass")
    assert lkb.open(own_db).synonyms("carro")[0] == "automóvel"
    widened = Counter((*row, None) for row in before["word"])
    assert widened and contents(own_db) == before | {"word": widened}


def test_a_failed_upgrade_changes_nothing(own_db, tmp_path, monkeypatch):
    before = own_db.read_bytes()
    release_with_a_new_revision(tmp_path, monkeypatch, "op.execute('DROP TABLE no_such_table')")
    with pytest.raises(lkb.DatabaseError, match="no_such_table"):
        lkb.open(own_db)
    assert own_db.read_bytes() == before


def test_a_newer_database_is_neither_read_nor_replaced(own_db):
    with closing(sqlite3.connect(own_db)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(lkb.DatabaseError, match="newer release"):
        lkb.open(own_db)
    with pytest.raises(lkb.DatabaseError, match="newer release"):
        lkb.build(own_db, sources_dir=TINY_SOURCES, offline=True)


def test_plain_sql_shows_who_attests_a_relation(tiny_db, tiny_kb):
    with closing(sqlite3.connect(tiny_db)) as connection:
        sql = "SELECT source FROM attestation WHERE (a, relation, b) = ('roda', 'part-of', 'carro')"
        attesting = {source for (source,) in connection.execute(sql)}
    assert attesting == set(tiny_kb.between("roda", "carro")[0].sources)
