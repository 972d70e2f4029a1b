"""The parts of the recipe that a wrong model would come from unnoticed."""

import importlib.util

import numpy as np
import pytest

from sts.alignment.aligner import Aligner
from sts.alignment.grid import build_grid
from sts.alignment.lexicon import MODELS, load_lexicon
from sts.arrays import read_arrays
from sts.datasets.labelled_files import read_labelled
from sts.models.shipped.adjustment import LEARNED, fingerprint
from sts.models.shipped.judges import judge_inputs
from sts.models.shipped.runtime import open_session
from sts.recipe.corpora import FILES, TEST_FILES, read_corpora
from tests.support import require


def test_the_weights_fit_their_budget():
    assert sum(path.stat().st_size for path in MODELS.rglob("*") if path.is_file()) < 45e6


def test_the_shipped_models_learned_no_held_out_pair(shared_data):
    train, _ = read_corpora(shared_data)
    learned = set(read_arrays(MODELS / "fast", LEARNED)["pairs"].tolist())
    assert learned == {fingerprint(e.a, e.b, e.low if e.low == e.high else np.nan) for e in train}
    files = [*TEST_FILES, *(dev for _, dev in FILES.values())]
    held_out = {frozenset(pair) for pair in read_labelled(*(shared_data / f for f in files)).pairs}
    assert held_out.isdisjoint(frozenset(example[:2]) for example in train)


def test_an_exported_judge_answers_as_in_training(tiny_kb, tmp_path):
    require(importlib.util.find_spec("torch"), "torch")
    import torch

    from sts.recipe.export import Committee, export_judges
    from sts.recipe.judge import Judge

    aligner = Aligner(load_lexicon(MODELS / "fast"), tiny_kb)
    pairs = [aligner.read("cão", "Um animal não corre"), aligner.read("O carro parou", "parou")]
    inputs = judge_inputs(build_grid(pairs, aligner.links), aligner.lexicon)
    torch.manual_seed(0)
    judge = Judge(aligner.lexicon.vectors.shape[1], 16).eval()
    export_judges(Committee([judge], [1.0]), tmp_path / "judge.onnx")
    exported = open_session(tmp_path / "judge.onnx").run(None, inputs)
    for found, expected in zip(
        exported, judge(*map(torch.from_numpy, inputs.values())), strict=True
    ):
        assert found == pytest.approx(expected.detach().numpy(), abs=1e-4)
