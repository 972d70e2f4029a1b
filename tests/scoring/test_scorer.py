import json
import pickle
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pytest

import sts
from lkb.errors import InputError, LimitError, ModelError
from sts.arrays import read_arrays, write_arrays
from sts.models.settings import parse_settings
from tests.scoring.sts_command import EXAMPLES
from tests.support import FIXTURES

DATA = sts.read_labelled(EXAMPLES)


@pytest.fixture(scope="module", params=["jaccard+", "cosine+"])
def scorer(request, tiny_kb):
    return sts.load(request.param, kb=tiny_kb)


def test_the_scale(scorer):
    assert scorer.score("O cão corre.", "o cão  corre") == scorer.score("?", "?") == 5
    assert scorer.score("cão", "iceberg") == 1
    assert 5 > scorer.score("o carro", "o automóvel") > scorer.score("o carro", "o iceberg") > 1


def test_text_as_it_is_typed_or_pasted(scorer):
    a, b = "O avião e o automóvel", "O avião e o carro"
    for typed in (unicodedata.normalize("NFD", a), "O\xa0avi\xadão e o auto\u200bmóvel", a.upper()):
        assert scorer.score(typed, b) == scorer.score(a, b)


def test_batches_threads_and_pickles_agree(scorer):
    alone = [scorer.score(*pair) for pair in DATA.pairs]
    for pairs in (DATA.pairs, iter(DATA.pairs), np.array(DATA.pairs), pd.DataFrame(DATA.pairs)):
        assert scorer.score_pairs(pairs).tolist() == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda pair: scorer.score(*pair), DATA.pairs)) == alone
    assert pickle.loads(pickle.dumps(scorer)).score_pairs(DATA.pairs).tolist() == alone
    assert (scorer.score_pairs([]).shape, scorer.entailments([])) == ((0,), [])


def test_entailment_has_a_direction_and_sees_negation(scorer):
    long, short = "Um cão castanho corre pela praia deserta", "Um cão corre pela praia"
    found = scorer.entailment(long, short)
    assert found.label == "entailment"
    assert sum(found.probabilities.values()) == pytest.approx(1)
    others = scorer.entailments([(short, long), (short, "Um cão não corre pela praia")])
    assert others[0].probabilities["entailment"] < found.probabilities["entailment"] / 2
    assert others[1].label == "none"


def test_an_explanation_adds_up(scorer):
    found = scorer.explain("O gato viu um carro azul", "O cavalo viu automóveis")
    assert [(link.a, link.b, link.relation, link.via) for link in found.links] == [
        ("O", "O", "same", None),
        ("gato", "cavalo", "two-steps", "animal"),
        ("viu", "viu", "same", None),
        ("carro", "automóveis", "synonym", None),
    ]
    assert found.links[3].votes > 2 and found.b[slice(*found.links[3].span_b)] == "automóveis"
    assert (found.unmatched_a, found.unmatched_b) == (["um", "azul"], [])
    assert 1 + sum(factor.effect for factor in found.factors) == pytest.approx(found.score)


@pytest.mark.parametrize(
    ("pairs", "error", "message"),
    [
        ([("a", "b"), ("a", " \u200b")], InputError, r"pairs\[1\]: the second text is empty"),
        ([(None, "b")], InputError, "first text is missing"),
        ([(7, "b")], InputError, "not int"),
        (["ab"], InputError, "not two texts"),
        ([("a", "b", "c")], InputError, "not two texts"),
        ([("a\udc80", "b")], InputError, "not valid Unicode"),
        ([("a " * 25_001, "b")], LimitError, "limit is 50,000"),
    ],
)
def test_bad_input(scorer, pairs, error, message):
    with pytest.raises(error, match=message):
        scorer.score_pairs(pairs)


def test_training_saves_what_it_returns(tiny_kb, tmp_path):
    trained = sts.train(EXAMPLES, "cosine+", tmp_path / "m", kb=tiny_kb, graph="tep")
    loaded = sts.load(tmp_path / "m", kb=tiny_kb)
    assert loaded.graphs == ("tep",)
    assert loaded.entailments(DATA.pairs) == trained.entailments(DATA.pairs)
    shipped = sts.evaluate(DATA, "cosine+", kb=tiny_kb, resamples=0)
    assert sts.evaluate(DATA, loaded, resamples=0).mse < shipped.mse


def test_a_model_answers_only_what_it_was_taught(tiny_kb):
    scores_only = sts.train(sts.LabelledPairs.of(DATA.pairs, DATA.scores), "cosine+", kb=tiny_kb)
    assert scores_only.explain("a", "b").entailment is None
    with pytest.raises(ModelError, match="without entailment labels"):
        scores_only.entailment("a", "b")
    two_way = sts.train(DATA[DATA.labels < 2], "cosine+", kb=tiny_kb)
    assert two_way.entailment("a", "a").probabilities["paraphrase"] == 0


def test_the_first_format_still_opens(tiny_kb):
    scorer = sts.load(FIXTURES / "formats" / "model-1", kb=tiny_kb)
    assert scorer.score("o carro", "o automóvel") == 1 + 4 * 1.75 / 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "newer release"),
        ({"system": "future"}, "needs a newer"),
        ({"format": "other"}, "not a model of lkb-pt"),
        ({"settings": {}}, "damaged"),
        ({"settings": {"curve": [1, 5], "label_weights": [[1]]}}, "damaged"),
        ({"network": {"graphs": ["conceptnet"], "content_id": ""}}, "conceptnet. Run `lkb build`"),
    ],
)
def test_unusable_models_are_refused(tiny_kb, tmp_path, change, message):
    manifest = json.loads((FIXTURES / "formats" / "model-1" / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(manifest | change))
    with pytest.raises(ModelError, match=message):
        sts.load(tmp_path, kb=tiny_kb)


def test_arrays_keep_their_values_whatever_their_strides(tmp_path):
    turned = np.arange(6.0).reshape(2, 3).T
    write_arrays(tmp_path, {"turned": turned})
    assert (read_arrays(tmp_path)["turned"] == turned).all()


def test_settings_are_typed():
    @dataclass
    class Settings:
        learner: Literal["svm", "ridge"] = "svm"
        layer_sizes: tuple[int, ...] = ()
        rate: float | None = None
        swap: bool = True

    given = {"learner": "ridge", "layer-sizes": "8,4", "rate": "1e-3", "swap": "No"}
    assert parse_settings(Settings, given) == Settings("ridge", (8, 4), 0.001, False)
    with pytest.raises(InputError, match=r"takes svm\|ridge, not 'tree'"):
        parse_settings(Settings, {"learner": "tree"})
    for wrong in ({"rate": "nan"}, {"rate": ["1", "2"]}, {"layer_sizes": [2.5]}, {"swap": None}):
        with pytest.raises(InputError, match="the setting"):
            parse_settings(Settings, wrong)


def test_one_pair_imports_no_heavy_library(tiny_db):
    code = (
        "import sys, sts.cli; sts.cli.main(sys.argv[1:], standalone_mode=False);"
        "sys.exit(sorted({'pandas', 'scipy', 'numba', 'sklearn', 'rich'} & set(sys.modules)) or 0)"
    )
    arguments = ["score", "carro", "automóvel", "--model", "jaccard+", "--db", tiny_db]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr
