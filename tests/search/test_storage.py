import json
import logging
import os
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import lkb
import sts
from sts.search import contents, storage
from sts.search.nearest import quantised
from tests.support import FIXTURES, TINY_SOURCES

QUERY = "estacionar o carro"


@pytest.fixture
def saved(faq_file, tmp_path):
    sts.Index.from_file(faq_file, "pergunta").save(tmp_path / "faq")
    return tmp_path / "faq"


def test_a_saved_index_answers_the_same_and_takes_additions(saved, faq_rows, tiny_kb):
    index = sts.Index.load(saved, kb=tiny_kb)
    assert index.search(QUERY) == sts.Index(faq_rows, kb=tiny_kb).search(QUERY)
    before = storage.revision(saved)
    index.add([{"pergunta": "Onde fica o canil?", "sala": 7}])
    index.save(saved)
    again = sts.Index.load(saved, kb=tiny_kb)
    assert again.search("canil")[0].fields == {"sala": 7} and again.columns == ("resposta", "sala")
    assert storage.revision(saved) != before


def test_it_outlives_a_rebuild_with_other_sources(saved, own_db):
    index = sts.Index.load(saved, kb=own_db)
    assert index.search(QUERY)[0].position == 6
    lkb.build(own_db, sources_dir=TINY_SOURCES, offline=True, only=["tep"])
    assert index.search(QUERY)[0].position == 6


@pytest.mark.parametrize("changed", ["storage.embedder_signature", "terms.signature"])
def test_it_is_made_again_when_the_embedder_or_the_reader_changes(
    changed, faq_rows, tiny_kb, tmp_path, monkeypatch, caplog
):
    wanted = sts.Index(faq_rows, kb=tiny_kb).search(QUERY)
    with monkeypatch.context() as other_release:
        other_release.setattr(f"sts.search.{changed}", lambda: "other")
        other_release.setattr(contents, "quantised", lambda vectors: quantised(vectors[:, ::-1]))
        sts.Index(faq_rows).save(tmp_path)
        assert sts.Index.load(tmp_path, kb=tiny_kb).search(QUERY) != wanted and not caplog.records
    with caplog.at_level(logging.WARNING):
        assert sts.Index.load(tmp_path, kb=tiny_kb).search(QUERY) == wanted
    assert "again" in caplog.text


def test_format_1_still_opens(tiny_kb):
    index = sts.Index.load(FIXTURES / "formats" / "index-1", kb=tiny_kb)
    [hit] = index.search(QUERY, 1)
    assert len(index) == 11 and hit.resposta.startswith("Sim.")
    assert index.search("canil", 1)[0].position == 10


def test_format_2_still_opens(tiny_kb):
    index = sts.Index.load(FIXTURES / "formats" / "index-2", kb=tiny_kb)
    assert (len(index), index.group, index.threshold) == (3, "intent", 0.5)
    assert [hit.intent for hit in index.search("multibanco")] == ["coima", "horario"]


def test_writers_keep_each_others_changes(saved, faq_rows):
    one, other = (sts.Index.load(saved) for _ in range(2))
    one.add(["Há wifi?", "Há wifi?"])
    one.remove(0)
    one.threshold = 0.4
    other.add(["Há wifi?"])
    other.update(1, "Qual é o preço?")
    for index in (one, other, one):
        index.save(saved)
    found = sts.Index.load(saved)
    texts = [row["pergunta"] for row in faq_rows[2:]] + ["Há wifi?"] * 3 + ["Qual é o preço?"]
    assert sorted(found.collection().contents.texts.each()) == sorted(texts)
    assert found.threshold == 0.4 and len(one) == len(texts)
    sts.Index(["Outro"]).save(saved)
    assert len(sts.Index.load(saved)) == 1


WRITER = """
import sys, sts
for number in range(8):
    index = sts.Index.load(sys.argv[1], rerank=None)
    index.add([f"linha {number} de {sys.argv[2]}"])
    index.save(sys.argv[1])
"""


def test_processes_that_load_add_and_save_lose_no_row(tmp_path):
    sts.Index(["primeira"], rerank=None).save(tmp_path)
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(sts.Index.load(tmp_path, rerank=None)) == 17


def test_a_newer_format_is_refused(saved):
    arrays = load_file(saved / storage.FILE)
    manifest = json.loads(arrays["manifest"].tobytes()) | {"format_version": 3}
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    save_file(arrays, saved / storage.FILE)
    with pytest.raises(lkb.ModelError, match="newer release"):
        sts.Index.load(saved)


def test_damage_is_reported_or_harmless(saved, tiny_kb):
    file, chance = saved / storage.FILE, random.Random(0)
    whole, wanted = file.read_bytes(), sts.Index.load(saved, kb=tiny_kb).search(QUERY)
    refused = 0
    for _ in range(100):
        at = chance.randrange(len(whole))
        file.write_bytes(
            whole[:at] + chance.choice([b"", bytes([whole[at] ^ 1]) + whole[at + 1 :]])
        )
        try:
            assert sts.Index.load(saved, kb=tiny_kb).search(QUERY) == wanted
        except lkb.ModelError:
            refused += 1
    assert refused > 90
    shutil.rmtree(saved)
    with pytest.raises(lkb.ModelError, match="no index"):
        sts.Index.load(saved)


def test_a_failed_save_leaves_the_earlier_index(saved, monkeypatch):
    def full_disk(_descriptor):
        raise OSError("No space left on device")

    before = {path: path.read_bytes() for path in saved.iterdir()}
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        sts.Index(["outro"]).save(saved)
    assert {path: path.read_bytes() for path in saved.iterdir()} == before
