import json
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from scipy.stats import spearmanr

import lkb
from benchmarks.quality.similarity import DEV, read
from tests.support import TINY_SOURCES, run_lkb


def test_synonyms_lead_then_kin_then_strangers(tiny_kb):
    scores = [tiny_kb.similarity("carros", w) for w in ("carro", "automóvel", "ônibus", "alegria")]
    assert scores == sorted(set(scores), reverse=True)
    assert scores[0] == 1 and scores[-1] == 0
    assert all(type(score) is float for score in scores)


def test_opposites_are_not_alike(tiny_kb):
    assert tiny_kb.similarity("alegria", "tristeza") < 0.3
    assert tiny_kb.similarity("alegria", "felicidade") > 0.6


@pytest.mark.parametrize("measure", ["network", "wu-palmer"])
def test_a_batch_is_symmetric_in_range_and_the_same_as_single_calls(tiny_kb, tiny_db, measure):
    words = [*tiny_kb.words()[::6], "xyzzy"]
    pairs = list(product(words, words))
    scores = lkb.open(tiny_db).similarities(iter(pairs), measure)
    assert scores.tolist() == [tiny_kb.similarity(a, b, measure) for a, b in pairs]
    table = scores.reshape(len(words), -1)
    assert (table == table.T).all() and table.min() == 0 and table.max() == 1
    assert not table[-1].any()


def test_an_empty_batch(tiny_kb):
    assert tiny_kb.similarities([]).shape == (0,)


def test_a_word_outside_the_graph_is_like_no_other(tiny_kb):
    assert tiny_kb.similarity("cão", "cachorro", graph="tep") > 0.5
    assert tiny_kb.similarity("caniche", "cão", graph="tep") == 0


def test_threads_get_the_same_scores(tiny_kb, tiny_db):
    kb, words = lkb.open(tiny_db), tiny_kb.words()[:40]
    with ThreadPoolExecutor(4) as pool:
        scores = list(pool.map(lambda word: kb.similarity(word, "carro"), words))
    assert scores == [tiny_kb.similarity(word, "carro") for word in words]


def test_it_works_with_no_synsets(tmp_path):
    lkb.build(tmp_path / "lkb.db", sources_dir=TINY_SOURCES, offline=True, only=["pt-lkb"])
    kb = lkb.open(tmp_path / "lkb.db")
    assert kb.similarity("carro", "automóvel") > kb.similarity("carro", "bicicleta") > 0
    assert kb.nearest("carro")[0].word == "automóvel"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kb: kb.similarity("cão", "gato", "cosine"), "unknown measure"),
        (lambda kb: kb.similarity("cão", "gato", sense_a=1), "choose a measure"),
        (lambda kb: kb.similarity("cão", "gato", "path", graph="tep"), "graph all"),
        (lambda kb: kb.similarity("cão", "gato", graph="none"), "no graph"),
        (lambda kb: kb.similarity("cão", None), "must be text"),
        (lambda kb: kb.similarities(["pé", "pá"]), "two words"),
        (lambda kb: kb.similarities([("cão", "gato", "rato")]), "two words"),
        (lambda kb: kb.nearest("cão", -1), "whole number"),
    ],
)
def test_bad_arguments(tiny_kb, call, message):
    with pytest.raises(lkb.InputError, match=message):
        call(tiny_kb)


def test_edits_show_at_once(own_db):
    kb = lkb.open(own_db)
    before = {word: kb.similarity("carro", word) for word in ("automóvel", "veículo", "vagão")}
    kb.add("carro", "synonym", "popó")
    assert kb.similarity("popó", "carro") >= 0.9 > kb.similarity("popó", "automóvel") > 0.3
    assert kb.nearest("carro")[0].word == "popó"
    kb.block("carro", "synonym", "automóvel")
    assert kb.similarity("automóvel", "carro") < before["automóvel"] / 2
    kb.block("carro", "hypernym", "veículo")
    assert kb.similarity("veículo", "carro") < before["veículo"]
    kb.add("carro", "antonym", "vagão")
    assert kb.similarity("vagão", "carro") <= 0.15 < before["vagão"]


def test_nearest_words_are_ranked_by_similarity(tiny_kb):
    nearest = tiny_kb.nearest("carros", 5)
    assert len(nearest) == 5 and nearest[0].word == "automóvel"
    scores = [tiny_kb.similarity("carro", word) for word, _ in nearest]
    assert [score for _, score in nearest] == scores == sorted(scores, reverse=True)
    assert tiny_kb.nearest("carro", 0) == tiny_kb.nearest("xyzzy") == []


def test_nearest_words_are_in_use_and_in_the_variety(tiny_kb):
    assert "perro" not in dict(tiny_kb.nearest("cão"))
    assert tiny_kb.nearest("barato", variety="pt-PT")[0].word == "económico"


def test_a_file_of_pairs_keeps_its_columns(tiny_db, tiny_kb, tmp_path):
    file = tmp_path / "pairs.csv"
    file.write_text("id;palavra1;palavra2\n007;cão;gato\n8;cão;xyzzy\n", "cp1252")
    result = run_lkb("--db", tiny_db, "similarity", "--pairs", file, "--format", "json")
    score = tiny_kb.similarity("cão", "gato")
    assert json.loads(result.stdout) == [
        {"id": "007", "palavra1": "cão", "palavra2": "gato", "similarity": score},
        {"id": "8", "palavra1": "cão", "palavra2": "xyzzy", "similarity": 0},
    ]
    assert "not in the network: 1" in result.stderr


def test_the_real_network_agrees_with_the_dev_set(real_kb):
    pairs, grades = read(DEV)
    assert spearmanr(real_kb.similarities(pairs), grades).statistic > 0.87
