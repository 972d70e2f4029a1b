"""ASAPP 2.0: lexical, syntactic, semantic and distributional features, and a regression."""

from dataclasses import dataclass
from typing import Any, Literal

from sklearn.ensemble import BaggingRegressor

from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.settings import setting
from sts.models.training import TrainOptions
from sts.papers.design import Design
from sts.papers.learners.kernels import GaussianProcess, SupportVectorClassifier
from sts.papers.learners.m5 import M5Rules, M5Tree
from sts.papers.scorer import PaperScorer, fit
from sts.papers.scorer import load as load


@dataclass(frozen=True)
class Settings(Design):
    learner: Literal["gaussian-process", "random-subspace", "m5-rules", "m5-tree"] = setting(
        "gaussian-process", "The learner of similarity."
    )

    def families(self) -> tuple[str, ...]:
        return "asapp", "coverage", "alignment"

    def regressor(self, seed: int) -> Any:
        return {
            "gaussian-process": GaussianProcess("rbf", 0.2, penalty=0.3, random_state=seed),
            "random-subspace": BaggingRegressor(
                M5Tree(), n_estimators=10, max_features=0.5, bootstrap=False, random_state=seed
            ),
            "m5-rules": M5Rules(),
            "m5-tree": M5Tree(),
        }[self.learner]

    def classifier(self, seed: int) -> Any:
        """The paper has no entailment; this is the INESC-ID paper's learner."""
        return SupportVectorClassifier("poly", 0.1, penalty=0.3, random_state=seed)


def train(data: LabelledPairs, options: TrainOptions) -> PaperScorer:
    return fit(options.settings(Settings), data, options)
