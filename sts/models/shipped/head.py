"""What a head, the network that compares two texts, is given and answers."""

from typing import NamedTuple

import numpy as np

from sts.alignment.evidence import Evidence
from sts.alignment.lexicon import Lexicon
from sts.results import ENTAILMENT, LABELS, NONE, PARAPHRASE, Predictions

HEAD = "judge.onnx"
CASES = 5
NEUTRAL, FORWARD, BACKWARD, BOTH, CONTRADICTION = range(CASES)
"""FORWARD is where only `a` implies `b`, and BACKWARD where only `b` implies `a`."""
LABEL_OF_CASE = [NONE, ENTAILMENT, NONE, PARAPHRASE, NONE]
NEVER = -100.0
"""The logit of a case that a head cannot tell."""


class Outputs(NamedTuple):
    scores: np.ndarray
    logits: np.ndarray
    """For each of the cases."""
    hidden: np.ndarray
    """By pair: features of the pair in any order, of `a` then `b`, and of `b` then `a`."""


class Answers(NamedTuple):
    scores: np.ndarray
    chances: np.ndarray
    """For each of the cases."""

    def implied(self, backward: bool = False) -> np.ndarray:
        """Return the chance that `a` implies `b`, or that `b` implies `a`."""
        return np.asarray(
            self.chances[:, BACKWARD if backward else FORWARD] + self.chances[:, BOTH]
        )

    def predictions(self, contradictions: bool = True) -> Predictions:
        labels = self.chances @ np.eye(len(LABELS))[LABEL_OF_CASE]
        denied = self.chances[:, CONTRADICTION] if contradictions else None
        return Predictions(self.scores, labels, denied)


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(1, keepdims=True), dtype=float)
    return np.asarray(odds / odds.sum(1, keepdims=True))


def head_inputs(evidence: Evidence, lexicon: Lexicon) -> dict[str, np.ndarray]:
    inputs = {"cells": evidence.cells}
    for side, words in (("a", evidence.a), ("b", evidence.b)):
        inputs[f"vectors_{side}"] = lexicon.vectors.take(words["row"], axis=0)
        inputs[f"traits_{side}"] = words["traits"].astype(np.int32)
    return inputs
