"""What a judge, the network that compares two texts, is given and answers."""

from typing import NamedTuple

import numpy as np

from sts.alignment.grid import Grid
from sts.alignment.lexicon import Lexicon
from sts.results import ENTAILMENT, NONE, PARAPHRASE

JUDGE = "judge.onnx"
NEITHER, FORWARD, BACKWARD, BOTH = range(4)
LABEL_OF_WAY = [NONE, ENTAILMENT, NONE, PARAPHRASE]


class Verdicts(NamedTuple):
    scores: np.ndarray
    logits: np.ndarray
    """For NEITHER, FORWARD (only `a` implies `b`), BACKWARD and BOTH."""
    hidden: np.ndarray
    """By pair: features of the pair in any order, of `a` then `b`, and of `b` then `a`."""


def judge_inputs(grid: Grid, lexicon: Lexicon) -> dict[str, np.ndarray]:
    inputs = {"cells": grid.cells}
    for side, words in (("a", grid.a), ("b", grid.b)):
        inputs[f"vectors_{side}"] = lexicon.vectors.take(words["row"], axis=0)
        inputs[f"traits_{side}"] = words["traits"].astype(np.int32)
    return inputs
