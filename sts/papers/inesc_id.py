"""INESC-ID@ASSIN: 96 string measures over six representations, kernel ridge and an SVM."""

from dataclasses import dataclass
from typing import Any, Literal

from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.settings import setting
from sts.models.training import TrainOptions
from sts.papers.design import Design, Normalisation, normalisation_setting
from sts.papers.learners.kernels import KernelRidge, SupportVectorClassifier
from sts.papers.scorer import PaperScorer, fit
from sts.papers.scorer import load as load


@dataclass(frozen=True)
class Settings(Design):
    normalisation: Normalisation = normalisation_setting("z-score")  # noqa: RUF009
    kernel: Literal["polynomial", "linear"] = setting("polynomial", "The kernel of both learners.")

    def families(self) -> tuple[str, ...]:
        return "inesc-id", "coverage"

    def regressor(self, seed: int) -> Any:
        if self.kernel == "linear":
            return KernelRidge("linear", penalty=10)
        return KernelRidge("poly", 0.1, penalty=0.3, random_state=seed)

    def classifier(self, seed: int) -> Any:
        if self.kernel == "linear":
            return SupportVectorClassifier("linear", penalty=3, random_state=seed)
        return SupportVectorClassifier("poly", 0.03, penalty=0.1, random_state=seed)


def train(data: LabelledPairs, options: TrainOptions) -> PaperScorer:
    return fit(options.settings(Settings), data, options)
