"""Stored files that are damaged, foreign or newer: only our own error may come out."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

import lkb
import sts
from lkb.paths import edits_path
from lkb.storage import integrity, layout
from sts.models.folder import read_manifest, write_manifest
from tests.scoring.sts_command import EXAMPLES, run_sts
from tests.support import FIXTURES, TINY_SOURCES, run_lkb


def damaged(whole, places):
    """Yield `whole` with a bit flipped at each place, and cut off there."""
    chance = random.Random(0)
    for at in places:
        yield whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :]
        yield whole[:at]


def test_damage_anywhere_in_a_database_is_refused(own_db):
    whole = own_db.read_bytes()
    # These two bytes say whether the checksum applies, and nothing else reads them.
    header = set(range(100)) - {27, 60}
    for content in damaged(whole, [*header, *range(100, len(whole), 2039)]):
        own_db.write_bytes(content)
        with pytest.raises(lkb.DatabaseError, match=r"damaged|not an lkb database"):
            lkb.open(own_db)


@pytest.mark.parametrize(
    ("run", "command"),
    [
        (run_lkb, "related carro"),
        (run_lkb, "distance cão gato"),
        (run_lkb, "senses banco"),
        (run_lkb, "add pix synonym compra"),
        (run_lkb, "export csv -"),
        (run_lkb, "serve --port 0"),
        (run_sts, "score cão gato --model jaccard+"),
        (run_sts, "explain cão gato"),
    ],
)
def test_each_kind_of_command_names_the_damaged_file(own_db, run, command):
    edits_path(own_db).write_text("[]")
    assert f"{edits_path(own_db)} is damaged" in run(*command.split(), db=own_db).stderr
    own_db.write_bytes(own_db.read_bytes().replace("automóvel".encode(), "autumóvel".encode()))
    done = run(*command.split(), db=own_db)
    assert (done.exit_code, done.stdout) == (1, "")
    assert f"{own_db} is damaged" in done.stderr


def test_a_build_mends_a_database_whose_format_number_is_damaged(own_db, tiny_db):
    revision = layout.REVISION.encode()
    own_db.write_bytes(own_db.read_bytes().replace(revision, b"9" + revision[1:]))
    lkb.build(own_db, sources_dir=TINY_SOURCES, offline=True)
    assert own_db.read_bytes() == tiny_db.read_bytes()


@pytest.mark.parametrize("statement", ["VACUUM", "ANALYZE", "VACUUM INTO '{}'"])
def test_a_copy_made_by_sqlite_is_not_taken_for_damage(own_db, tmp_path, statement):
    with closing(sqlite3.connect(own_db)) as connection:
        connection.execute(statement.format(tmp_path / "copy.db"))
    for path in tmp_path.glob("*.db"):
        assert lkb.open(path).synonyms("carro")[0] == "automóvel"


def test_a_large_database_is_checked_once_for_each_change(own_db, monkeypatch):
    checks, check = [], integrity._checksum
    monkeypatch.setattr(integrity, "_WORTH_REMEMBERING", 0)
    monkeypatch.setattr(integrity, "_checksum", lambda file: checks.append(1) or check(file))
    assert not integrity.is_broken(own_db) and not integrity.is_broken(own_db)
    assert len(checks) == 1
    own_db.with_name("copy").write_bytes(own_db.read_bytes()[:-1] + b"?")
    own_db.with_name("copy").replace(own_db)
    assert integrity.is_broken(own_db)


def test_damaged_edits_are_refused_or_still_valid_and_never_overwritten(own_db):
    whole, refused = (FIXTURES / "formats/edits-1.json").read_bytes(), 0
    odd = [
        whole.replace(b'"carro"', b'"\\ud800"'),
        whole.replace(b'"carro"', b'""'),
        b'{"format": 1, "next_id": Infinity, "edits": []}',
        b"[" * 100_000,
    ]
    for content in [*damaged(whole, range(0, len(whole), 2)), *odd]:
        edits_path(own_db).write_bytes(content)
        try:
            lkb.open(own_db).related("carro")
            assert content not in odd
        except lkb.DatabaseError:
            refused += 1
            assert run_lkb("undo", db=own_db).exit_code == 1
            assert edits_path(own_db).read_bytes() == content
    assert refused > 150


def test_unreadable_and_newer_edits_are_refused(own_db):
    edits_path(own_db).write_text('{"format": 2}')
    with pytest.raises(lkb.DatabaseError, match="newer release"):
        lkb.open(own_db)
    edits_path(own_db).unlink()
    edits_path(own_db).mkdir()
    with pytest.raises(lkb.DatabaseError, match="cannot read the edits"):
        lkb.open(own_db)


def test_merged_edits_give_no_number_twice(own_db):
    stored = json.loads((FIXTURES / "formats/edits-1.json").read_bytes())
    edits_path(own_db).write_text(json.dumps(stored | {"next_id": 1}))
    assert lkb.open(own_db).add("pix", "synonym", "compra").id > stored["edits"][-1]["id"]


@pytest.mark.parametrize(("system", "places"), [("jaccard+", 150), ("fast", 2)])
def test_damage_to_any_file_of_a_model_is_refused_or_harmless(tiny_kb, tmp_path, system, places):
    pair = "O carro parou.", "O automóvel andou."
    scorer = sts.load(system, tiny_kb)
    scorer.save(tmp_path / "model")
    for file in list((tmp_path / "model").iterdir()):
        whole, refused = file.read_bytes(), 0
        for content in damaged(whole, random.Random(0).sample(range(len(whole)), places)):
            file.write_bytes(content)
            try:
                assert sts.load(file.parent, tiny_kb).score(*pair) == scorer.score(*pair)
            except lkb.ModelError:
                refused += 1
        assert refused >= places
        file.unlink()
        with pytest.raises(lkb.ModelError, match=file.name):
            sts.load(file.parent, tiny_kb)
        file.write_bytes(whole)


def test_a_model_survives_a_change_of_line_endings(tiny_kb, tmp_path):
    shutil.copytree(FIXTURES / "formats/model-1-hybrid", tmp_path, dirs_exist_ok=True)
    manifest = read_manifest(tmp_path)
    write_manifest(tmp_path, manifest)
    for file in tmp_path.glob("*.json"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert read_manifest(tmp_path) == manifest


def test_damage_to_an_indexs_manifest_is_refused(tiny_db, tmp_path):
    run_sts("index", EXAMPLES.with_name("faq.csv"), "--out", tmp_path, db=tiny_db)
    file = tmp_path / "index.safetensors"
    file.write_bytes(file.read_bytes().replace(b'["resposta"]', b'["proposta"]'))
    assert "is damaged" in run_sts("search", tmp_path, "empresa", db=tiny_db).stderr
