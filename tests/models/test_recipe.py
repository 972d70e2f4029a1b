"""The parts of the recipe that a wrong model would come from unnoticed."""

import importlib.util

import numpy as np
import pytest

from sts.alignment.aligner import Aligner
from sts.alignment.evidence import gather_evidence
from sts.alignment.lexicon import MODELS, load_lexicon
from sts.arrays import read_arrays
from sts.datasets.labelled_files import read_labelled
from sts.models.shipped.adjustment import LEARNED, fingerprint
from sts.models.shipped.head import head_inputs
from sts.models.shipped.runtime import open_session
from sts.recipe.corpora import FILES, TEST_FILES, block_examples, other_dev_examples, read_corpora
from sts.recipe.written import training_blocks
from tests.support import require


def test_the_weights_fit_their_budget():
    files = [path for name in ("accurate", "fast") for path in (MODELS / name).iterdir()]
    assert sum(path.stat().st_size for path in files) < 60e6


def test_the_shipped_models_learned_no_held_out_pair(shared_data):
    train, _ = read_corpora(shared_data)
    learned = set(read_arrays(MODELS / "fast", LEARNED)["pairs"].tolist())
    assert learned == {fingerprint(e.a, e.b, e.low if e.low == e.high else np.nan) for e in train}
    files = [*TEST_FILES, *(dev for _, dev in FILES.values())]
    held_out = {frozenset(pair) for pair in read_labelled(*(shared_data / f for f in files)).pairs}
    held_out |= {frozenset(example[:2]) for example in other_dev_examples(shared_data)}
    written = block_examples(training_blocks())
    assert held_out.isdisjoint(frozenset(example[:2]) for example in train + written)


def test_an_exported_head_answers_as_in_training(tiny_kb, tmp_path):
    require(importlib.util.find_spec("torch"), "torch")
    import torch

    from sts.recipe.export import export
    from sts.recipe.head import Head

    aligner = Aligner(load_lexicon(MODELS / "fast"), tiny_kb)
    pairs = [aligner.read("cão", "Um animal não corre"), aligner.read("O carro parou", "parou")]
    inputs = head_inputs(gather_evidence(pairs, aligner.links), aligner.lexicon)
    torch.manual_seed(0)
    head = Head(aligner.lexicon.vectors.shape[1], 16).eval()
    tensors = {name: torch.from_numpy(array) for name, array in inputs.items()}
    export(head, [tensors], ["scores", "logits", "hidden"], tmp_path / "head.onnx")
    exported = open_session(tmp_path / "head.onnx").run(None, inputs)
    for found, expected in zip(exported, head(**tensors), strict=True):
        assert found == pytest.approx(expected.detach().numpy(), abs=1e-4)
