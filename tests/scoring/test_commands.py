import json

import pandas as pd
import pytest

import sts
from tests.scoring.sts_command import EXAMPLES, run_sts, sts_json

SCORE = ("score", "--model", "cosine+")


def test_one_pair(tiny_db):
    [row] = sts_json(*SCORE, "o carro", "o automóvel", "--probabilities", db=tiny_db)
    assert list(row)[:7] == [
        "a",
        "b",
        "score",
        "entailment",
        "p_none",
        "p_entailment",
        "p_paraphrase",
    ]
    expected = sts.load("cosine+", tiny_db).score("o carro", "o automóvel")
    assert row["score"] == pytest.approx(expected)


def test_probabilities_bring_the_relation(tiny_db):
    pair, text = (
        ("Foi aprovado.", "Não foi aprovado."),
        "a,b\n,x\nFoi aprovado.,Não foi aprovado.\n",
    )
    options = ("--model", "fast", "--pairs", "-", "--probabilities", "--keep-going")
    skipped, row = sts_json("score", *options, db=tiny_db, stdin=text)
    expected = sts.load("fast", tiny_db).entailment(*pair)
    assert (skipped["relation"], row["relation"]) == (None, expected.relation)
    assert row["p_contradiction"] == pytest.approx(expected.contradiction, abs=1e-5)


def test_a_file_keeps_its_columns_and_order(tiny_db):
    text = "ref;Frase 2;score;Frase 1\n007;carro;4,5;carro\n=1+1;iceberg;NA;cão\n"
    result = run_sts(*SCORE, "--pairs", "-", "--format", "csv", db=tiny_db, stdin=text)
    header, first, second = result.stdout.splitlines()
    assert header == "ref,Frase 2,input_score,Frase 1,score,entailment"
    assert first.startswith('007,carro,"4,5",carro,5.0,')
    assert second == "'=1+1,iceberg,NA,cão,1.0,none"


def test_parquet_keeps_its_types(tiny_db, tmp_path):
    frame = pd.DataFrame({"n": pd.array([None, 2], "Int16"), "a": ["x", "y"], "b": ["x", "z"]})
    frame.to_parquet(tmp_path / "in.parquet")
    run_sts(*SCORE, "--pairs", tmp_path / "in.parquet", "--out", tmp_path / "o.parquet", db=tiny_db)
    scored = pd.read_parquet(tmp_path / "o.parquet", dtype_backend="numpy_nullable")
    assert scored["n"].equals(frame["n"]) and scored["score"].tolist() == [5, 1]


def test_an_empty_cell_stops_the_run_unless_told(tiny_db, tmp_path):
    text, out = "a,b\nsol,sol\n,lua\nmar,céu\n", tmp_path / "out.csv"
    result = run_sts(*SCORE, "--pairs", "-", "--out", out, db=tiny_db, stdin=text)
    assert result.exit_code == 1 and "line 3: the first text is empty" in result.stderr
    assert not list(tmp_path.iterdir())
    rows = sts_json(*SCORE, "--pairs", "-", "--keep-going", db=tiny_db, stdin=text)
    assert [row["score"] for row in rows] == [5, None, 1]


def test_a_header_alone_gives_no_rows(tiny_db):
    assert sts_json(*SCORE, "--pairs", "-", db=tiny_db, stdin="a,b\n") == []


def test_the_input_is_never_overwritten(tiny_db, tmp_path):
    (path := tmp_path / "pairs.csv").write_bytes(EXAMPLES.read_bytes())
    result = run_sts(*SCORE, "--pairs", path, "--out", path, db=tiny_db)
    assert "also an input" in result.stderr and path.read_bytes() == EXAMPLES.read_bytes()


def test_assin_xml_reads_back(tiny_db, tmp_path):
    text = 'id,a,b\n"<&"">",</t> & é,</t> & é\n'
    run_sts(*SCORE, "--pairs", "-", "--out", tmp_path / "o.xml", db=tiny_db, stdin=text)
    [row] = sts_json(*SCORE, "--pairs", tmp_path / "o.xml", db=tiny_db)
    assert (row["id"], row["t"], row["similarity"]) == ('<&">', "</t> & é", "5.0")
    assert row["input_entailment"] == row["entailment"].capitalize()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*SCORE, "só uma"), "give two sentences"),
        ((*SCORE, "", "b"), "the first text is empty"),
        ((*SCORE, "--pairs", "nowhere.csv"), "cannot read nowhere.csv"),
        ((*SCORE, "--pairs", "*.nothing"), "name a folder"),
        ((*SCORE, "a", "b", "--out", "result.doc"), "cannot tell the format"),
        (("score", "a", "b", "--model", "asapp"), "sts train FILE --system asapp"),
        (("score", "a", "b", "--model", "nope"), "no model 'nope'"),
        (("train", EXAMPLES, "--system", "cosine+", "--out", "m", "--kb", "1"), "takes: graph"),
        (("train", EXAMPLES, "--system", "cosine+", "--out", EXAMPLES.parent), "holds other data"),
    ],
)
def test_wrong_usage(tiny_db, arguments, message):
    result = run_sts(*arguments, db=tiny_db)
    assert result.exit_code != 0 and message in result.stderr and not result.stdout


def test_no_database(tmp_path):
    assert "lkb build" in run_sts(*SCORE, "a", "b", db=tmp_path / "none.db").stderr


@pytest.mark.parametrize("flags", [("--graph", "tep"), ("--graph=tep",), ("--set", "graph=tep")])
def test_train_takes_settings(tiny_db, tmp_path, flags):
    run_sts("train", *flags, EXAMPLES, "--system", "jaccard+", "--out", tmp_path, db=tiny_db)
    manifest = json.loads((tmp_path / "model.json").read_text())
    assert (manifest["network"]["graphs"], manifest["training"]["pairs"]) == (["tep"], 24)


def test_train_lists_a_systems_settings(tiny_db):
    assert "--graph TEXT" in run_sts("train", "--system", "cosine+", "--help", db=tiny_db).stdout


def test_explain_and_substitute(tiny_db):
    texts = "o carro azul", "o automóvel"
    [row] = sts_json("explain", *texts, "--model", "cosine+", db=tiny_db)
    assert (row["links"][1]["relation"], row["unmatched_a"]) == ("synonym", ["azul"])
    assert "synonym" in run_sts("explain", *texts, "--model", "cosine+", db=tiny_db).stdout
    [row] = sts_json("substitute", *texts, db=tiny_db)
    assert (row["b"], row["replacements"][0]["word"]) == ("o carro", "automóvel")
    assert "synonym" in run_sts("substitute", *texts, db=tiny_db).stdout
