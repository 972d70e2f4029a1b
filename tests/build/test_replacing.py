import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import lkb
from lkb.builder import rows
from lkb.io.files import DRAFTS
from tests.support import TINY_SOURCES, run_lkb


def build(path, sources=TINY_SOURCES, **choices):
    return lkb.build(path, sources_dir=sources, offline=True, **choices)


def build_process(path, before="pass"):
    call = "lkb.build(sys.argv[1], sources_dir=sys.argv[2], offline=True)"
    command = [sys.executable, "-c", f"{before}; import lkb, sys; {call}", path, TINY_SOURCES]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def without_tep(tmp_path):
    return shutil.copytree(TINY_SOURCES, tmp_path / "sources", ignore=shutil.ignore_patterns("tep"))


def test_two_builds_at_once_give_the_same_bytes_as_one(tiny_db, tmp_path):
    builds = [build_process(tmp_path / "lkb.db") for _ in range(2)]
    assert [process.communicate()[1] for process in builds] == ["", ""]
    assert (tmp_path / "lkb.db").read_bytes() == tiny_db.read_bytes()


def test_the_report_names_what_is_missing_and_where_it_goes(without_tep, tmp_path):
    done = run_lkb(
        "build", "--sources-dir", without_tep, "--offline", "--format", "json", db=tmp_path / "x.db"
    )
    report = {row["name"]: row for row in json.loads(done.stdout)}
    assert report["tep"]["status"] == "missing"
    assert "nilc.icmc.usp.br" in report["tep"]["note"]
    assert str(without_tep / "tep") in report["tep"]["note"]
    assert report["papel"]["rows_read"] > 30


def test_losing_a_source_is_refused_unless_it_is_named(own_db, without_tep):
    before = own_db.read_bytes()
    with pytest.raises(lkb.SourceError, match="--without tep"):
        build(own_db, without_tep)
    assert own_db.read_bytes() == before
    build(own_db, without_tep, without=["tep"])
    assert "tep" not in lkb.open(own_db).graphs


def test_a_build_with_no_source_writes_nothing(tmp_path):
    with pytest.raises(lkb.SourceError, match="every source is missing"):
        build(tmp_path / "lkb.db", tmp_path, only=["papel"])
    assert not (tmp_path / "lkb.db").exists()


def test_open_licences_leaves_the_others_out(tmp_path):
    build(tmp_path / "lkb.db", open_licences=True)
    status = {source.name: source.status for source in lkb.open(tmp_path / "lkb.db").sources()}
    assert (status["papel"], status["tep"], status["own-pt"]) == ("absent", "absent", "present")
    assert status["wordnet-br"] == status["port4nooj"] == "present through pt-lkb"


def test_an_open_reader_follows_a_rebuild_and_its_snapshot_stays_whole(own_db):
    kb = lkb.open(own_db)
    before = kb.snapshot()
    build(own_db, only=["papel"])
    assert "tep" not in kb.graphs
    assert any("tep" in r.sources for r in before.related("carro", None, None, "all", False, None))


def test_ctrl_c_leaves_the_old_file_and_no_draft(own_db, monkeypatch):
    def interrupted(*_):
        yield from ()
        raise KeyboardInterrupt

    before = own_db.read_bytes()
    monkeypatch.setattr(rows, "synsets", interrupted)
    with pytest.raises(KeyboardInterrupt):
        build(own_db)
    assert own_db.read_bytes() == before
    assert not list(own_db.parent.glob(f"{DRAFTS}*"))


def test_a_kill_leaves_the_old_file_and_the_next_build_tidies_up(own_db):
    before = own_db.read_bytes()
    die = "import os, lkb.builder.rows as r; r.synsets = lambda *_: map(os._exit, [9])"
    process = build_process(own_db, die)
    process.communicate()
    assert process.returncode == 9
    assert own_db.read_bytes() == before
    assert list(own_db.parent.glob(f"{DRAFTS}*"))
    build(own_db)
    assert not list(own_db.parent.glob(f"{DRAFTS}*"))


def test_a_full_disk_is_reported_and_loses_nothing(own_db, monkeypatch):
    connect = sqlite3.connect

    def onto_a_small_disk(*arguments, **options):
        connection = connect(*arguments, **options)
        if not options:
            connection.execute("PRAGMA max_page_count = 40")
        return connection

    before = own_db.read_bytes()
    monkeypatch.setattr(sqlite3, "connect", onto_a_small_disk)
    with pytest.raises(lkb.DatabaseError, match="disk is full"):
        build(own_db)
    assert own_db.read_bytes() == before


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(lkb.DatabaseError, match="cannot write in"):
        build(tmp_path / "file" / "lkb.db")


def test_someone_elses_file_is_never_replaced(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        connection.execute("CREATE TABLE orders (id)")
    before = (tmp_path / "shop.db").read_bytes()
    for use in (build, lkb.open):
        with pytest.raises(lkb.DatabaseError, match="not an lkb database"):
            use(tmp_path / "shop.db")
    assert (tmp_path / "shop.db").read_bytes() == before


def test_a_damaged_database_says_so_and_can_be_rebuilt(own_db):
    own_db.write_bytes(own_db.read_bytes()[:9000])
    with pytest.raises(lkb.DatabaseError, match=r"damaged.*lkb build"):
        lkb.open(own_db).related("carro")
    build(own_db)
    assert lkb.open(own_db).synonyms("carro")[0] == "automóvel"
