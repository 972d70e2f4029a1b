import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lkb
import sts
from lkb.errors import InputError, ModelError
from sts.papers import hybrid
from tests.support import FIXTURES, TINY_SOURCES

pytestmark = pytest.mark.usefixtures("papers_extra")

SYSTEMS = ["asapp", "hybrid", "inesc-id"]
CLOSE = "O carro parou na estrada.", "O automóvel parou na estrada."
APART = "O carro parou na estrada.", "Amanhã há eleições no Brasil."
UNSEEN = sts.LabelledPairs.of(
    [
        ("O miúdo comprou um carro novo.", "O miúdo comprou um automóvel novo."),
        ("A loja fecha às oito horas.", "A loja fecha às oito."),
        ("Um cão dorme no tapete da sala.", "Um cão dorme na sala."),
        ("A avó fez um bolo de laranja.", "A avó fez uma sopa de legumes."),
        ("O comboio chegou tarde ao Porto.", "O avião partiu cedo do Porto."),
        ("Choveu toda a noite.", "Os preços subiram em março."),
        ("A equipa ganhou o jogo.", "Preciso de uns óculos novos."),
    ],
    [4.9, 4.8, 4.2, 2.6, 2.2, 1, 1],
)
LIGHT = {"features": "tfidf,coverage"}


@pytest.fixture(scope="module", params=SYSTEMS)
def trained(request, data, tiny_kb, vectors_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    vectors = shutil.copy(vectors_file, tmp_path_factory.mktemp("soon-gone"))
    scorer = sts.train(data, request.param, folder, kb=tiny_kb, vectors=vectors)
    shutil.rmtree(vectors.rpartition("glove")[0])
    return scorer, folder


def test_it_learns(trained):
    scorer, _ = trained
    assert scorer.score(*CLOSE) > scorer.score(*APART) + 1
    assert sts.evaluate(UNSEEN, scorer, resamples=0).pearson > 0.7
    assert sum(scorer.entailment(*CLOSE).probabilities.values()) == pytest.approx(1)


def test_the_folder_is_self_contained_and_has_no_pickle(trained, data, tiny_kb):
    scorer, folder = trained
    assert {path.suffix for path in folder.glob("[!.]*")} == {".json", ".safetensors"}
    expected = scorer.predict(data.pairs)
    for copy in (sts.load(folder, tiny_kb), pickle.loads(pickle.dumps(sts.load(folder, tiny_kb)))):
        found = copy.predict(data.pairs)
        np.testing.assert_allclose(found.scores, expected.scores)
        np.testing.assert_allclose(found.probabilities, expected.probabilities)


def test_threads_get_the_same_answers(trained):
    scorer, _ = trained
    pairs = [(f"O carro {n} parou.", f"O automóvel {n % 3} andou.") for n in range(12)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda pair: scorer.score(*pair), pairs))
    np.testing.assert_allclose(found, scorer.score_pairs(pairs))


def test_an_explanation_names_the_families(trained):
    scorer, _ = trained
    factors = scorer.explain(*APART).factors
    assert {factor.name for factor in factors} == set(scorer.features.families_)
    assert factors[0].effect < 0


@pytest.mark.parametrize(
    ("system", "settings"),
    [("asapp", {"learner": "random-subspace"}), ("hybrid", {"learner": "neural-network"})],
)
def test_the_seed_decides_the_model(system, settings, data, tmp_path):
    def weights(seed):
        sts.train(data, system, tmp_path, seed=seed, **LIGHT, **settings)
        return (tmp_path / "arrays.safetensors").read_bytes()

    assert weights(1) == weights(1) != weights(2)


def test_a_missing_graph_is_refused_with_the_remedy(data, tiny_kb, tmp_path):
    sts.train(data, "hybrid", tmp_path / "model", kb=tiny_kb, features="substitutions,tfidf")
    network = json.loads((tmp_path / "model" / "model.json").read_bytes())["network"]
    assert network == {"graphs": ["tep", "pulo"], "content_id": tiny_kb.content_id}
    lkb.build(tmp_path / "less.db", sources_dir=TINY_SOURCES, offline=True, only=["papel"])
    with pytest.raises(ModelError, match=r"tep, pulo.*lkb build"):
        sts.load(tmp_path / "model", tmp_path / "less.db")


def test_any_score_range_gives_the_same_model(data):
    percent = sts.LabelledPairs.of(data.pairs, (data.scores - 1) * 25)
    scorer = sts.train(percent, "inesc-id", **LIGHT)
    assert not scorer.has_entailment
    assert scorer.score(*CLOSE) == pytest.approx(sts.train(data, "inesc-id", **LIGHT).score(*CLOSE))


def test_labels_alone_give_scores_too(data):
    labels = ["yes" if score > 3.5 else "no" for score in data.scores]
    scorer = sts.train(sts.LabelledPairs.of(data.pairs, labels=labels), "hybrid", **LIGHT)
    assert scorer.score(*CLOSE) > scorer.score(*APART)
    assert scorer.entailment(*CLOSE).probabilities["paraphrase"] == 0
    with pytest.raises(InputError, match="only one label"):
        sts.train(sts.LabelledPairs.of(data.pairs, labels=["no"] * len(data)), "hybrid", **LIGHT)


def test_two_way_files_do_not_teach_that_paraphrases_are_plain_entailment(data):
    names = np.array(["none", "entailment", "entailment"])[data.labels]
    two_way = sts.LabelledPairs.of(data.pairs * 3, labels=[*names] * 3)
    scorer = sts.train(sts.LabelledPairs.join([data, two_way]), "hybrid", **LIGHT)
    paraphrases = [CLOSE, *UNSEEN.pairs[:2]]
    assert scorer.predict(paraphrases).labels().count("paraphrase") > len(paraphrases) / 2


@pytest.mark.parametrize("system", SYSTEMS)
def test_identical_training_pairs_do_not_break_a_learner(system):
    same = sts.LabelledPairs.of([CLOSE] * 10, [4] * 10, ["none"] * 9 + ["entailment"])
    assert sts.train(same, system, **LIGHT).score(*APART) == pytest.approx(4)


def test_a_system_is_also_a_plain_pipeline(data):
    pipeline = (
        hybrid.Settings(features=("tfidf", "coverage")).pipeline().fit(data.pairs, data.scores)
    )
    scorer = sts.train(data, "hybrid", **LIGHT)
    assert pipeline.predict([CLOSE])[0] == pytest.approx(scorer.score(*CLOSE))


@pytest.mark.parametrize("name", ["words.json", "arrays.safetensors"])
def test_a_damaged_folder(name, data, tmp_path):
    sts.train(data, "hybrid", tmp_path, **LIGHT)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:50])
    with pytest.raises(ModelError, match="damaged"):
        sts.load(tmp_path)


@pytest.mark.parametrize("system", SYSTEMS)
def test_models_of_the_first_format_still_give_their_answers(system):
    folder = FIXTURES / "formats" / f"model-1-{system}"
    expected = json.loads((folder / "answers.json").read_bytes())
    found = sts.load(folder).predict([CLOSE, APART])
    np.testing.assert_allclose(found.scores, expected["scores"], atol=1e-4)
    np.testing.assert_allclose(found.probabilities, expected["probabilities"], atol=1e-4)
