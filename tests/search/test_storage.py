import json
import logging
import os
import random
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import lkb
import sts
from sts.search import storage
from sts.search.analysis import shared_analyser
from tests.support import FIXTURES, TINY_SOURCES

QUERY = "estacionar o carro"


@pytest.fixture
def saved(faq_file, tmp_path):
    sts.Index.from_file(faq_file).save(tmp_path / "faq")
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


def test_it_is_made_again_when_the_shipped_vectors_change(saved, faq_rows, monkeypatch, caplog):
    sts.Index.load(saved)
    assert not caplog.records
    analyser = shared_analyser()
    assert analyser.signature
    monkeypatch.setattr(analyser.lexicon, "vectors", analyser.lexicon.vectors[:, ::-1].copy())
    monkeypatch.setitem(analyser.__dict__, "signature", type(analyser).signature.func(analyser))
    with caplog.at_level(logging.WARNING):
        [loaded] = sts.Index.load(saved)._collection.segments
    [fresh] = sts.Index(faq_rows)._collection.segments
    assert np.array_equal(loaded.cells.codes, fresh.cells.codes) and "again" in caplog.text


def test_format_1_still_opens(tiny_kb):
    index = sts.Index.load(FIXTURES / "formats" / "index-1", kb=tiny_kb)
    [hit] = index.search(QUERY, 1)
    assert len(index) == 11 and hit.resposta.startswith("Sim.")
    assert index.search("canil", 1)[0].position == 10


def test_a_newer_format_is_refused(saved):
    arrays = load_file(saved / storage.FILE)
    manifest = json.loads(arrays["manifest"].tobytes()) | {"format_version": 2}
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    save_file(arrays, saved / storage.FILE)
    with pytest.raises(lkb.ModelError, match="newer release"):
        sts.Index.load(saved)


def test_damage_is_reported_or_harmless(saved, tiny_kb):
    file, chance = saved / storage.FILE, random.Random(0)
    whole, wanted = file.read_bytes(), sts.Index.load(saved, kb=tiny_kb).search(QUERY)
    refused = 0
    for _ in range(200):
        at = chance.randrange(len(whole))
        file.write_bytes(
            whole[:at] + chance.choice([b"", bytes([whole[at] ^ 1]) + whole[at + 1 :]])
        )
        try:
            assert sts.Index.load(saved, kb=tiny_kb).search(QUERY) == wanted
        except lkb.ModelError:
            refused += 1
    assert refused > 180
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
