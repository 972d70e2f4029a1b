"""Silva and Rigo's hybrid system: substitute related words, then measure ten attributes."""

from dataclasses import dataclass
from typing import Any, Literal

from sklearn.linear_model import LogisticRegression

from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.settings import setting
from sts.models.training import TrainOptions
from sts.papers.design import Design, Normalisation, normalisation_setting
from sts.papers.learners.kernels import KernelRidge, SupportVectorRegressor
from sts.papers.learners.network import NeuralNetwork
from sts.papers.scorer import PaperScorer, fit
from sts.papers.scorer import load as load


@dataclass(frozen=True)
class Settings(Design):
    normalisation: Normalisation = normalisation_setting("z-score")  # noqa: RUF009
    learner: Literal["svm", "neural-network", "linear"] = setting(
        "svm", "The learner of similarity."
    )

    def families(self) -> tuple[str, ...]:
        return "hybrid", "coverage", "alignment"

    def regressor(self, seed: int) -> Any:
        return {
            "svm": SupportVectorRegressor("rbf", 0.2, penalty=1, random_state=seed),
            "neural-network": NeuralNetwork(units=15, random_state=seed),
            "linear": KernelRidge("linear", penalty=1),
        }[self.learner]

    def classifier(self, seed: int) -> Any:
        """The paper has no entailment; this is its linear model's counterpart for labels."""
        return LogisticRegression(max_iter=1000)


def train(data: LabelledPairs, options: TrainOptions) -> PaperScorer:
    return fit(options.settings(Settings), data, options)
