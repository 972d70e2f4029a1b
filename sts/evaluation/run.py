"""Evaluating a model, or answers from anywhere, on one labelled dataset."""

from lkb.paths import StrPath
from sts.batch.cores import predict_on_cores
from sts.datasets.checks import checked_pairs
from sts.datasets.comparison import Answers, Evaluation, compare
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models.loading import scorer_for
from sts.models.scorer import Scorer
from sts.models.systems import DEFAULT_MODEL
from sts.models.training import Data, as_dataset
from sts.network import Network


def model_answers(
    scorer: Scorer, data: LabelledPairs, jobs: int | None = None, show_progress: bool = False
) -> Answers:
    pairs = checked_pairs(data.pairs, scorer.max_characters)
    return Answers.of(predict_on_cores(scorer, pairs, jobs, show_progress))


def evaluate(
    data: Data,
    model: Scorer | StrPath = DEFAULT_MODEL,
    *,
    kb: Network = None,
    resamples: int = 1000,
    seed: int = 0,
) -> Evaluation:
    """Evaluate a model on a labelled file. Several files are taken as one dataset."""
    scorer, pairs = scorer_for(model, kb), as_dataset(data)
    return compare(pairs, model_answers(scorer, pairs), resamples, seed)
