"""Windows' rules, imitated on other systems."""

import errno
import os
import sys
from types import SimpleNamespace

import psutil
import pytest

import lkb
from lkb.cli import group
from lkb.io import files
from lkb.storage import opening
from tests.scoring.sts_command import EXAMPLES, sts_json
from tests.support import TINY_SOURCES


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    def replace_unless_open(source, target, replace=os.replace):
        if any(file.path == str(target) for file in psutil.Process().open_files()):
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        replace(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", replace_unless_open)
        for module in (files, opening, group):
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32", stdout=sys.stdout))


def test_a_reader_lets_a_build_replace_its_file_and_keeps_its_snapshot(own_db):
    kb = lkb.open(own_db)
    before = kb.snapshot()
    lkb.build(own_db, sources_dir=TINY_SOURCES, offline=True, only=["papel"])
    assert "tep" not in kb.graphs
    assert ("tep",) in before.database.rows("SELECT DISTINCT source FROM attestation")


def test_a_file_that_another_program_keeps_open_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SECONDS_FOR_READERS", 0)
    with (
        (tmp_path / "out.csv").open("wb"),
        pytest.raises(PermissionError, match=r"another program has it open.*out\.csv"),
        files.replacing_file(tmp_path / "out.csv") as draft,
    ):
        draft.touch()
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]


def test_patterns_expand_in_lists_of_files_and_never_in_sentences(tiny_db, monkeypatch):
    monkeypatch.chdir(EXAMPLES.parent)
    [evaluated] = sts_json("evaluate", "pair?.csv", "--model", "jaccard+", db=tiny_db)
    [scored] = sts_json("score", "pair?.csv", "%PATH%", "--model", "jaccard+", db=tiny_db)
    assert evaluated["file"] == "pairs.csv" and {"pair?.csv", "%PATH%"} <= set(scored.values())


@pytest.mark.parametrize("name", ["a b#1%20&é.db", "//"])
def test_any_path_reaches_sqlite(own_db, name):
    if name == "//":  # As in the name of a share.
        path = f"/{own_db}" if os.name == "posix" else own_db
    else:
        path = own_db.rename(own_db.with_name(name))
    assert lkb.open(path).synonyms("carro")[0] == "automóvel"
