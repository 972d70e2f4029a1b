"""Search rules, read as text and loaded by Lucene's own parser."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import lkb
from lkb.exports import export
from tests.support import require

JARS = [
    jar
    for name in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
]


@pytest.fixture(scope="module")
def lucene(tmp_path_factory):
    require(JARS and shutil.which("javac"), "a JDK and Debian's liblucene8-java")
    folder = tmp_path_factory.mktemp("lucene")
    classes = os.pathsep.join(map(str, [folder, *JARS]))
    source = Path(__file__).with_name("LuceneCheck.java")
    subprocess.run(["javac", "-cp", classes, "-d", folder, source], check=True)

    def analyse(rules, before, *queries):
        (folder / "queries").write_text("\n".join(queries), encoding="utf-8")
        command = ["java", "-cp", classes, "LuceneCheck", rules, before, folder / "queries"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise ValueError(done.stderr)
        return [set(line.split()) for line in done.stdout.splitlines()]

    return analyse


def rules(kb, folder, **options):
    export(kb, "solr", folder / "rules.txt", **options)
    lines = (folder / "rules.txt").read_text(encoding="utf-8").splitlines()
    sides = (line.split(" => ") for line in lines if not line.startswith("#"))
    return {word: right.split(", ") for left, right in sides for word in left.split(", ")}


def test_lucene_loads_every_real_rule_after_a_stop_filter(real_kb, lucene, tmp_path):
    assert len(rules(real_kb, tmp_path, min_confidence=0, limit=1)) > 50_000
    assert "carro" in lucene(tmp_path / "rules.txt", "stop", "o automóvel")[0]


def test_real_default_rules_are_useful_and_safe(real_kb, lucene, tmp_path):
    assert len(rules(real_kb, tmp_path)) > 5_000
    car, bus, project = lucene(
        tmp_path / "rules.txt", "plurals", "Automóveis", "autocarro", "projectos"
    )
    assert {"automóvel", "carro"} <= car and "vagão" not in car
    assert any(word.startswith("ônibu") for word in bus)
    assert {"projeto", "projecto"} <= project


def test_rules_do_not_chain_through_a_word_with_two_senses(tiny_kb, lucene, tmp_path):
    rules(tiny_kb, tmp_path, min_confidence=0)
    car, wagon, both = lucene(tmp_path / "rules.txt", "stop", "automóvel", "vagão", "carro")
    assert {"carro", "automóvel", "vagão"} <= both
    assert "carro" in car & wagon and "vagão" not in car and "automóvel" not in wagon


def test_terms_that_break_the_analyser_are_left_out_and_named(edited_kb, lucene, tmp_path):
    for term in ("casa de banho", "+++", "c++", "a,b => c\\", "#tag", "depois", "4x4"):
        edited_kb.add("carro", "synonym", term)
    out = tmp_path / "rules.txt"
    [note] = export(edited_kb, "solr", out, limit=0).notes
    assert "6 of your own terms" in note
    assert lucene(out, "stop", "carro", "c") == [{"carro", "4x4", "bólide", "novo"}, {"c"}]

    export(edited_kb, "solr", out, keep_stop_words=True)
    assert "carro" in lucene(out, "plurals", "casas de banho")[0]
    with pytest.raises(ValueError, match="position increment"):
        lucene(out, "stop")


def test_edits_lead_and_blocks_hold(edited_kb, tmp_path):
    found = rules(edited_kb, tmp_path, min_confidence=0)
    assert found["carro"][:3] == ["carro", "bólide novo", "automóvel"]
    assert "viatura" not in found["carro"] and "carro" not in found["viatura"]
    assert rules(edited_kb, tmp_path, min_confidence=1)["carro"] == ["carro", "bólide novo"]


def test_both_spellings_are_searched_and_found(tiny_kb, tmp_path):
    found = rules(tiny_kb, tmp_path, min_confidence=1)
    assert found["projecto"] == found["projeto"] == ["projeto", "projecto"]
    assert set(found["económico"]) == {"económico", "econômico"}
    assert "pais" not in found and "avó" not in found


def test_a_variety_is_not_widened_to_the_others_words(tiny_kb, tmp_path):
    found = rules(tiny_kb, tmp_path, min_confidence=0, variety="pt-PT")
    assert "autocarro" in found["ônibus"] and "ônibus" not in found.get("autocarro", ())


def test_hyponyms_widen_one_way(tiny_kb, tmp_path):
    found = rules(tiny_kb, tmp_path, min_confidence=0, relation="hyponym", limit=50)
    assert "caniche" in found["cão"] and "caniche" not in found


def test_rules_lead_only_to_the_users_vocabulary(edited_kb, tmp_path):
    file = tmp_path / "products.csv"
    file.write_bytes(
        "id;Texto\r\n1;Dois AUTOMÓVEIS usados\r\n2;Um bólide novo!\r\n".encode("cp1252")
    )
    for vocabulary in (file, ["automóveis", "bólide novo"]):
        found = rules(edited_kb, tmp_path, min_confidence=0, vocabulary=vocabulary)
        assert found["carro"] == ["carro", "bólide novo", "automóvel"]
        assert {word for right in found.values() for word in right[1:]} == {
            "automóvel",
            "bólide novo",
        }
    with pytest.raises(lkb.InputError, match="no words"):
        rules(edited_kb, tmp_path, vocabulary=[])
