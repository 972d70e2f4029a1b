"""Floors under the shipped models' quality, on dev sets. Each is a little below its measure."""

import numpy as np
import pytest

import sts
from sts.recipe.corpora import FILES, block_examples, labelled_examples
from sts.recipe.report import figures
from sts.recipe.written import (
    TRAINING,
    read_blocks,
    read_intents,
    training_blocks,
    training_intents,
)

FLOORS = {
    ("fast", "hard"): {"pearson": 0.68, "accuracy": 0.79, "contradiction": 0.65},
    ("fast", "ptpt"): {"pearson": 0.81, "accuracy": 0.86},
    ("fast", "assin2"): {"pearson": 0.85, "accuracy": 0.89},
    ("accurate", "hard"): {"pearson": 0.77, "accuracy": 0.84, "contradiction": 0.7},
    ("accurate", "ptpt"): {"pearson": 0.85, "accuracy": 0.87},
    ("accurate", "assin2"): {"pearson": 0.88, "accuracy": 0.92},
}


@pytest.mark.parametrize(("model", "corpus"), FLOORS)
def test_pairs(model, corpus, real_kb, shared_data):
    if corpus == "hard":
        examples = block_examples(read_blocks(TRAINING / "dev/pairs.txt"), corpus)
    else:
        examples = labelled_examples(shared_data / FILES[corpus][1], corpus)
    found = figures(examples, sts.load(model, real_kb).answers([e[:2] for e in examples]))
    assert {k: v for k, v in found.items() if v < FLOORS[model, corpus][k]} == {}


def test_embeddings_find_the_intent_of_a_customers_message():
    intents = [one for one in read_intents(TRAINING / "dev/faq-gym.txt") if one.answer]
    means = np.array([sts.embed(one.phrasings[:3]).mean(0) for one in intents])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    right = [
        (sts.embed(one.phrasings[3:]) @ means.T).argmax(1) == n for n, one in enumerate(intents)
    ]
    assert np.concatenate(right).mean() > 0.58


def test_the_training_data_is_whole():
    assert sum(len(block.lines) for block in training_blocks()) >= 40_000
    intents = training_intents()
    assert len(intents) >= 400 and all(one.answer and len(one.phrasings) >= 12 for one in intents)
