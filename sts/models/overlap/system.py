"""Jaccard+ and Cosine+ as scorers, calibrated to the scale of 1 to 5."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lkb import KnowledgeBase
from sts.alignment.stems import DEFAULT_GRAPH
from sts.datasets.checks import Pair
from sts.models.folder import Manifest
from sts.models.overlap.measures import WEIGHTS, Overlap, overlaps
from sts.models.scorer import Scorer
from sts.models.settings import setting
from sts.results import HIGHEST, LABELS, LOWEST, Factor, Predictions, Reasons

if TYPE_CHECKING:
    from sts.datasets.labelled_pairs import LabelledPairs
    from sts.models.training import TrainOptions

_WEIGHT_SHAPES = ((6, 2), (6, 3))
_DISTANCE_NAMES = ("forms of one lemma", "related words", "words two steps apart")


@dataclass(frozen=True)
class Settings:
    graph: str = setting(DEFAULT_GRAPH, "The graph that relates words.")


def _label_features(found: Overlap) -> np.ndarray:
    """How much of each text the other covers, how much is left over, and one-sided negation."""
    covered = found.shared[:, None] + found.gammas
    negation = found.negated[:, 0] != found.negated[:, 1]
    coverage, left_over = covered / np.maximum(found.sizes, 1), np.log1p(found.sizes - covered)
    return np.column_stack([coverage, left_over, negation, np.ones(len(covered))])


class PlusScorer(Scorer):
    kb: KnowledgeBase
    batch_size = 1024

    def __init__(
        self,
        system: str,
        kb: KnowledgeBase,
        graph: str,
        curve: np.ndarray,
        label_weights: np.ndarray | None,
    ) -> None:
        self.system, self.kb, self.graphs = system, kb, (graph,)
        self.curve, self.label_weights = curve, label_weights
        self.has_entailment = label_weights is not None

    def overlap(self, pairs: list[Pair]) -> Overlap:
        return overlaps(pairs, self.kb, self.graphs)[0]

    def divisor(self, found: Overlap) -> np.ndarray:
        return found.union if self.system == "jaccard+" else found.norm

    def _calibrated(self, measure: np.ndarray) -> np.ndarray:
        knots = np.arange(len(self.curve)) / (len(self.curve) - 1)
        return np.asarray(np.interp(measure, knots, self.curve))

    def _predict(self, pairs: list[Pair]) -> Predictions:
        found = self.overlap(pairs)
        scores = self._calibrated(found.matched / self.divisor(found))
        if self.label_weights is None:
            return Predictions(scores)
        logits = _label_features(found) @ self.label_weights
        odds = np.zeros((len(pairs), len(LABELS)))
        odds[:, : logits.shape[1]] = np.exp(logits - logits.max(axis=1, keepdims=True))
        return Predictions(scores, odds / odds.sum(axis=1, keepdims=True))

    def _explain(self, a: str, b: str) -> Reasons:
        from sts.alignment.stem_links import align

        found = self.overlap([(a, b)])
        counts = np.array([found.shared[0], *found.near[0, found.gammas[0].argmin()]])
        measures = np.cumsum([0, *counts * [1, *WEIGHTS]]) / self.divisor(found)
        effects = np.diff(self._calibrated(measures))
        factors = [
            Factor(name, float(effect), f"{count} of {found.union[0]} distinct stems")
            for name, effect, count in zip(
                ("shared stems", *_DISTANCE_NAMES), effects, counts, strict=True
            )
            if count
        ]
        return align(a, b, self.kb, self.graphs[0])._replace(factors=factors)

    def _save(self, folder: Path) -> dict[str, Any]:
        return {"curve": self.curve, "label_weights": self.label_weights}


def train(data: "LabelledPairs", options: "TrainOptions") -> PlusScorer:
    from sts.models.overlap.calibration import fit_curve, fit_label_weights

    system, kb, graph = options.system, options.kb, options.settings(Settings).graph
    straight = PlusScorer(system, kb, graph, np.array([LOWEST, HIGHEST]), None)
    found = straight.overlap(data.pairs)
    measure = found.matched / straight.divisor(found)
    curve = fit_curve(measure[data.scored], data.scores[data.scored]).round(4)
    weights = None
    if data.labelled.any():
        features = _label_features(found)[data.labelled]
        weights = fit_label_weights(features, data[data.labelled]).round(4)
    return PlusScorer(system, kb, graph, curve, weights)


def load(folder: Path, manifest: Manifest, kb: KnowledgeBase) -> PlusScorer:
    curve, weights = manifest.settings["curve"], manifest.settings["label_weights"]
    scorer = PlusScorer(
        manifest.system,
        kb,
        manifest.graphs[0],
        np.array(curve, float),
        None if weights is None else np.array(weights, float),
    )
    if not np.isfinite(scorer.curve).all() or len(scorer.curve) < 2:
        raise ValueError("its curve is not a list of scores")
    if weights is not None and np.shape(weights) not in _WEIGHT_SHAPES:
        raise ValueError("its label weights have the wrong shape")
    return scorer
