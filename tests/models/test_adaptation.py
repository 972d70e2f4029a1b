"""`sts train --system fast|accurate`."""

import itertools
import json
import shutil

import numpy as np
import pytest

import sts
from lkb.errors import InputError, ModelError
from tests.support import FIXTURES

FRAMES = [
    f"{who} {verb} o {{}} {when}"
    for who, verb, when in itertools.product(
        ("O cliente", "A gerente", "O técnico", "A loja"),
        ("pediu", "cancelou", "alterou", "recebeu"),
        ("ontem", "de manhã", "pela internet"),
    )
]


def jargon(frames):
    """In this shop a `pacote` is a `tarifário`, and a `recibo` is nothing like a `comprovante`."""
    kinds = [("pacote", "tarifário", 5, "paraphrase"), ("recibo", "comprovante", 1.5, "none")]
    rows = [((f.format(a), f.format(b)), *gold) for f in frames for a, b, *gold in kinds]
    return sts.LabelledPairs.of(*zip(*rows, strict=True), score_range=(1, 5))


@pytest.mark.parametrize("system", ["fast", "accurate"])
def test_a_few_dozen_pairs_teach_the_users_jargon(system, tiny_kb, tmp_path):
    unseen = jargon(FRAMES[1::2])
    trained = sts.train(jargon(FRAMES[::2]), system, tmp_path / "model", kb=tiny_kb)
    adapted = sts.load(tmp_path / "model", tiny_kb)
    before, after = (sts.evaluate(unseen, m, kb=tiny_kb, resamples=0) for m in (system, adapted))
    assert after.mse < min(0.1, before.mse) and after.accuracy == 1 > before.accuracy
    a, b = unseen.pairs[1]
    assert (
        adapted.score(a, b) == trained.score(a, b) == pytest.approx(adapted.score(b, a), abs=1e-3)
    )
    assert adapted.score(a, a) == 5


def test_pairs_that_teach_nothing_leave_the_ranking_alone(tiny_kb):
    shipped, pairs = sts.load("fast", tiny_kb), jargon(FRAMES[:20]).pairs
    scores = shipped.score_pairs(pairs)
    noisy = (scores + np.random.default_rng(0).normal(0, 0.4, len(pairs))).clip(1, 5)
    adapted = sts.train(sts.LabelledPairs.of(pairs, noisy, score_range=(1, 5)), "fast", kb=tiny_kb)
    assert np.corrcoef(adapted.score_pairs(pairs), scores)[0, 1] > 0.9999
    assert adapted.predict(pairs)[1] == pytest.approx(shipped.predict(pairs)[1], abs=1e-5)


def test_two_way_labels_alone_change_only_the_labels(tiny_kb):
    pairs = jargon(FRAMES).pairs
    data = sts.LabelledPairs.of(pairs, labels=["entailment", "none"] * len(FRAMES))
    adapted = sts.train(data, "fast", kb=tiny_kb)
    assert sts.evaluate(data, adapted, resamples=0).accuracy == 1
    assert adapted.score_pairs(pairs) == pytest.approx(sts.load("fast", tiny_kb).score_pairs(pairs))


def test_identical_pairs_with_one_score_do_no_harm(tiny_kb):
    data = sts.LabelledPairs.of([("bom dia", "bom dia")] * 12, [5] * 12, score_range=(1, 5))
    assert sts.train(data, "fast", kb=tiny_kb).score("O gato dorme.", "A bolsa caiu.") < 2


def test_long_texts_alone_are_refused(tiny_kb):
    data = sts.LabelledPairs.of([("palavra " * 80, "outra")] * 12, [1, 2] * 6)
    with pytest.raises(InputError, match="up to 64 words"):
        sts.train(data, "fast", kb=tiny_kb)


@pytest.mark.parametrize("name", ["judge.onnx", "lexicon.safetensors"])
def test_a_damaged_file_is_named(name, tiny_kb, tmp_path):
    sts.load("fast", tiny_kb).save(tmp_path / "model")
    damaged = tmp_path / "model" / name
    damaged.write_bytes(damaged.read_bytes()[:5000])
    with pytest.raises(ModelError, match=name):
        sts.load(tmp_path / "model", tiny_kb)


def test_a_model_of_format_2_answers_as_it_did(tiny_kb, tmp_path):
    """The fixture has a lexicon of 300 forms and random weights."""
    shutil.unpack_archive(FIXTURES / "formats" / "model-2-adapted.zip", tmp_path)
    found = sts.load(tmp_path, tiny_kb).predict([("vc tem 1L de água?", "Não, há dois anos")])
    expected = json.loads((tmp_path / "answers.json").read_text())
    answers = [found.scores[0], *found.probabilities[0], found.contradictions[0]]
    assert answers == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("system", ["fast", "accurate"])
def test_a_model_of_format_1_answers_as_it_did(system, tiny_kb, tmp_path):
    """The fixture has a nine-word lexicon and random weights."""
    shutil.unpack_archive(FIXTURES / "formats" / "model-1-adapted.zip", tmp_path)
    found = sts.load(tmp_path / system, tiny_kb).predict([("O gato dorme", "Gatos não 3")])
    expected = json.loads((tmp_path / system / "answers.json").read_text())
    assert [found.scores[0], *found.probabilities[0]] == pytest.approx(expected, abs=1e-4)
