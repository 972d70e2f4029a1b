"""Search rules, read as text and used to search a Lucene index."""

import os
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import lkb
from lkb.exports import export
from tests.support import require, run_lkb

JARS = [
    jar
    for name in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
]
DOCUMENTED = "plurals,synonyms,folding"
STOP_AFTER, STOP_BEFORE = "plurals,synonyms,stop,folding", "stop,synonyms"


@pytest.fixture(scope="module")
def lucene(tmp_path_factory):
    require(JARS and shutil.which("javac"), "a JDK and Debian's liblucene8-java")
    folder = tmp_path_factory.mktemp("lucene")
    classes = os.pathsep.join(map(str, [folder, *JARS]))
    source = Path(__file__).with_name("LuceneSearch.java")
    subprocess.run(["javac", "-cp", classes, "-d", folder, source], check=True)

    def search(rules, filters, documents, queries):
        """Return the documents that each query finds."""
        for name, lines in {"documents": documents, "queries": queries}.items():
            (folder / name).write_text("\n".join(lines), encoding="utf-8")
        command = ["java", "-cp", classes, "LuceneSearch", rules, filters, "documents", "queries"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=folder)
        if done.returncode or done.stderr:
            raise ValueError(done.stderr)
        return [{documents[int(n)] for n in line.split()} for line in done.stdout.splitlines()]

    return search


def rules(kb, folder, **options):
    export(kb, "solr", folder / "rules.txt", **options)
    lines = (folder / "rules.txt").read_text(encoding="utf-8").splitlines()
    sides = (line.split(" => ") for line in lines if not line.startswith("#"))
    return {word: right.split(", ") for left, right in sides for word in left.split(", ")}


@pytest.mark.parametrize(
    ("stop_words", "filters"),
    [("inside", STOP_AFTER), ("anywhere", DOCUMENTED), ("none", STOP_BEFORE)],
)
def test_each_real_rule_with_a_multiword_finds_all_its_terms(
    real_kb, lucene, tmp_path, stop_words, filters
):
    made = rules(real_kb, tmp_path, stop_words=stop_words)
    assert len(made) > 5_000 and ("casa de banho" in made) == (stop_words != "none")
    made = {query: found for query, found in made.items() if not "".join(found).isalpha()}
    documents = sorted({term for found in made.values() for term in found})
    hits = lucene(tmp_path / "rules.txt", filters, documents, list(made))
    assert [q for q, found in zip(made, hits, strict=True) if not found >= set(made[q])] == []


def test_real_default_rules_are_useful_and_safe(real_kb, lucene, tmp_path):
    rules(real_kb, tmp_path)
    documents = ["Carro usado", "Vagão", "Ônibus urbano", "Projeto de lei", "Tapete para banheiro"]
    queries = ["Automóveis", "autocarro", "projectos", "tapete para casas de banho"]
    found = lucene(tmp_path / "rules.txt", DOCUMENTED, documents, queries)
    assert found == [{documents[n]} for n in (0, 2, 3, 4)]


def test_rules_do_not_chain_through_a_word_with_two_senses(tiny_kb, lucene, tmp_path):
    rules(tiny_kb, tmp_path, min_confidence=0)
    words = ["automóvel", "vagão", "carro"]
    car, wagon, both = lucene(tmp_path / "rules.txt", DOCUMENTED, words, words)
    assert (car, wagon, both) == ({"automóvel", "carro"}, {"vagão", "carro"}, set(words))


def test_terms_that_break_the_analyser_are_left_out_and_named(edited_kb, lucene, tmp_path):
    terms = ["carro de praça", "4x4", "+++", "c++", "a,b => c\\", "#tag", "depois", "a gasóleo"]
    for term in terms:
        edited_kb.add("carro", "synonym", term)
    [note] = export(edited_kb, "solr", out := tmp_path / "rules.txt", limit=0).notes
    assert "6 of your own terms" in note
    assert lucene(out, STOP_AFTER, [*terms, "c"], ["4x4"]) == [{"4x4", "carro de praça"}]
    assert export(
        edited_kb, "solr", tmp_path / "same.txt", limit=0, keep_stop_words=True
    ).notes == [note]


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
        targets = {word for right in found.values() for word in right[1:]}
        assert targets == {"automóvel", "bólide novo"}
    with pytest.raises(lkb.InputError, match="no words"):
        rules(edited_kb, tmp_path, vocabulary=[])


def test_a_list_of_terms_is_matched_whole(real_kb, tmp_path):
    terms = ["fone de ouvido", "imposto de renda", "ouvido biónico"]
    found = rules(real_kb, tmp_path, vocabulary=terms, variety="pt-BR")
    assert "fone de ouvido" in found["auscultadores"]
    assert not {"orelha", "aluguel"} & found.keys()
    notes = export(real_kb, "solr", tmp_path / "rules.txt", vocabulary=terms).notes
    assert "as a list of terms" in notes[0] and notes[1].endswith(": ouvido biónico")


def test_a_multiword_in_a_text_hides_its_parts(real_kb, tmp_path):
    texts = ["Fones de ouvido sem fio JBL 500.", "Comprei um fone de ouvido azul."]
    found = rules(real_kb, tmp_path, vocabulary=texts, variety="pt-BR")
    assert "auscultadores" in found and "orelha" not in found


@pytest.mark.parametrize(
    ("vocabulary", "query", "wanted"),
    [
        (["terno", "gravata", "camisa"], "carinhoso", False),
        (["O terno azul tem dois botões.", "Vendo um terno de linho."], "carinhoso", False),
        (["Ela é muito terna com os filhos.", "Deu-lhe um olhar terno."], "carinhoso", True),
        (["cueca", "calcinha"], "cueca", False),
        (["calcinha"], "cuecas", False),
    ],
)
def test_rules_follow_the_sense_and_the_variety(real_kb, tmp_path, vocabulary, query, wanted):
    assert (
        query
        in rules(real_kb, tmp_path, vocabulary=vocabulary, variety="pt-BR", min_confidence=0.6)
    ) == wanted


@pytest.mark.parametrize(
    ("term", "query", "wanted"),
    [
        ("cancro", "câncer", True),  # Portugal has the word too, but as a name.
        ("ecografia", "ultrassom", True),
        ("ecografia", "ultrassonografia", True),
        ("doença", "mal", False),  # A far sense of the query.
    ],
)
def test_only_a_querys_everyday_senses_count(real_kb, tmp_path, term, query, wanted):
    assert (query in rules(real_kb, tmp_path, vocabulary=[term], variety="pt-PT")) == wanted


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_marked_review_sheet_becomes_edits(own_db, tmp_path, ending):
    kb, sheet = lkb.open(own_db), tmp_path / f"review.{ending}"
    site = {"vocabulary": ["carro", "celular", "airfryer"], "min_confidence": 0.2}
    export(kb, "review", sheet, **site)
    frame = (pd.read_csv if ending == "csv" else pd.read_excel)(sheet, dtype=object)
    assert frame.set_index("query").loc["smartphone", "sense"] == "telefone portátil"
    assert run_lkb("import", sheet, db=own_db).exit_code == 0 and not kb.edits()
    assert "carro" in rules(kb, tmp_path, **site)["viatura"]

    frame.loc[frame["query"] == "viatura", "keep"] = "Não"
    frame.loc[frame["query"] == "smartphone", "keep"] = "sim"
    frame.loc[frame["status"] == "not in the network", "query"] = "fritadeira, forno de ar"
    (frame.to_csv if ending == "csv" else frame.to_excel)(sheet, index=False)
    assert sorted(edit.action for edit in kb.import_glossary(sheet)) == ["add"] * 3 + ["block"]
    found = rules(kb, tmp_path, **site)
    assert "viatura" not in found and found["forno de ar"] == ["forno de ar", "airfryer"]
    assert len(kb.undo()) == 4
