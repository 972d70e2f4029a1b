import csv
import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

import sts
from sts.cli import main
from sts.papers.experiments.study import Study

pytestmark = pytest.mark.usefixtures("papers_extra")

LIGHT = ("--features", "tfidf,negations")


@pytest.fixture
def run(tiny_db):
    def invoke(*arguments, fails=False, **options):
        result = CliRunner().invoke(
            main, ["--db", str(tiny_db), *map(str, arguments)], catch_exceptions=False, **options
        )
        assert bool(result.exit_code) == fails, result.output
        return result

    return invoke


@pytest.fixture
def rows(run):
    return lambda *arguments: json.loads(run(*arguments, "--format", "json").stdout)


def test_features_keep_the_users_columns(rows, pairs_file, data, tiny_kb):
    found = rows("features", pairs_file)
    assert list(found[0])[:3] == ["id", "frase1", "frase2"]
    expected = sts.PairFeatures("ngrams").fit_transform(data.pairs)[:, 1]
    np.testing.assert_allclose([row["ngrams.ng2"] for row in found], expected, atol=1e-6)


def test_features_of_a_model_do_not_depend_on_the_file(run, pairs_file, data, tmp_path):
    run("train", pairs_file, "--system", "hybrid", "--out", tmp_path / "model", *LIGHT)
    text = "a\tb\n" + "\t".join(data.pairs[0])
    run("features", "-", "--model", tmp_path / "model", "--out", tmp_path / "f.csv", input=text)
    [row] = csv.DictReader((tmp_path / "f.csv").read_text(encoding="utf-8").splitlines())
    expected = sts.PairFeatures("tfidf").fit_transform(data.pairs)[0, 0]
    assert float(row["tfidf.cosine"]) == pytest.approx(expected, abs=1e-6)


def test_no_command_overwrites_its_input(run, pairs_file, tmp_path):
    copy = shutil.copy(pairs_file, tmp_path)
    for command in (["features"], ["vectors", "train"]):
        assert "also an input" in run(*command, copy, "--out", copy, fails=True).stderr


def test_the_families_are_listed(rows):
    papers = {row["family"]: row["papers"] for row in rows("features", "--list")}
    assert papers["embeddings"] == ["asapp", "hybrid"]


@pytest.mark.parametrize("system", [("hybrid", *LIGHT), ("cosine+",)])
def test_crossval(rows, pairs_file, data, system):
    *folds, overall, spread = rows("crossval", pairs_file, "--folds", 3, "--system", *system)
    assert sum(fold["pairs"] for fold in folds) == overall["pairs"] == len(data)
    mean = np.average([fold["mse"] for fold in folds], weights=[fold["pairs"] for fold in folds])
    assert overall["mse"] == pytest.approx(mean)
    assert spread["mse"] > 0


def test_copies_of_a_pair_stay_in_one_fold(data):
    doubled = sts.LabelledPairs.of(data.pairs + [p[::-1] for p in data.pairs], [*data.scores] * 2)
    for seen, unseen in Study(doubled).splits:
        assert not set(seen % len(data)) & set(unseen % len(data))


def test_ablation_finds_the_network_where_only_it_can_help(rows, tmp_path):
    path = tmp_path / "pairs.csv"
    lines = [
        f"Vi o carro {n}.,Vi o {word} {n}.,{score}"
        for n in range(10)
        for word, score in (("automóvel", 5), ("icebergue", 2))
    ]
    path.write_text("\n".join(["a,b,score", *lines]), encoding="utf-8")
    found = rows("ablate", path, "--features", "plus,negations,numbers", "--folds", 2)
    mse = {row["without"]: row["mse"] for row in found}
    assert list(mse) == ["nothing", "plus", "network", "negations", "numbers"]
    assert mse["negations"] < 0.1 < 1 < mse["network"]


def test_single_features(rows, pairs_file, data):
    best, *_, worst = rows("experiment", "single-features", pairs_file, *LIGHT)
    cosines = sts.PairFeatures("tfidf").fit_transform(data.pairs)[:, 0]
    assert best["feature"] == "tfidf.cosine"
    assert best["mse"] == pytest.approx(np.mean((1 + 4 * cosines - data.scores) ** 2))
    assert worst["feature"].startswith("negations")


def test_graphs(rows, pairs_file, tiny_kb):
    found = [r for r in rows("experiment", "graphs", pairs_file) if r["measure"] == "jaccard+"]
    mse = {row["graph"]: row["mse"] for row in found}
    assert set(mse) == {"none", *tiny_kb.graphs}
    assert mse["all"] < mse["none"]


def test_substitution(rows, pairs_file):
    found = rows("experiment", "substitution", pairs_file, *LIGHT, "--test", pairs_file)
    assert [row["substitution"] for row in found] == ["none", "synonyms", "both"]
    assert found[0]["mse"] != found[1]["mse"]


def test_attribute_search(run, rows, pairs_file):
    found = rows(
        "experiment", "attributes", pairs_file, "--features", "tfidf,proportions", "--top", 99
    )
    assert len(found) == 2**4 - 1
    assert found[0]["mse"] == min(row["mse"] for row in found)
    result = run("experiment", "attributes", pairs_file, "--features", "hybrid,asapp", fails=True)
    assert "too many combinations" in result.stderr


def test_elimination(rows, pairs_file):
    found = rows("experiment", "elimination", pairs_file, *LIGHT, "--top", 1)
    assert [row["task"] for row in found] == ["similarity", "entailment"]
    assert found[0]["feature"] == "tfidf.cosine"


def test_transfer(rows, pairs_file, tmp_path):
    other = shutil.copy(pairs_file, tmp_path / "other.csv")
    found = rows("experiment", "transfer", pairs_file, other, "--test", other, *LIGHT)
    assert [row["train"] for row in found] == ["pairs.csv", "other.csv", "all"]
    assert found[0]["pearson"] == found[1]["pearson"] != found[2]["pearson"]


def test_trained_vectors_feed_a_system(run, rows, pairs_file, data, tmp_path):
    corpus = "\n".join(text for pair in data.pairs for text in pair)
    run("vectors", "train", "-", "--out", tmp_path / "v.txt", "--min-count", 1, input=corpus)
    found = rows("features", pairs_file, "--features=embeddings", "--vectors", tmp_path / "v.txt")
    assert np.corrcoef([row["embeddings.cosine"] for row in found], data.scores)[0, 1] > 0.3
