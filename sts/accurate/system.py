"""How sts.load and sts.train reach `accurate`."""

from typing import TYPE_CHECKING

from sts.accurate.model import AccurateScorer

if TYPE_CHECKING:
    from sts.dataset import LabelledPairs
    from sts.scorer import Scorer
    from sts.training import TrainOptions

load = AccurateScorer


def train(data: "LabelledPairs", options: "TrainOptions") -> "Scorer":
    from sts.fast.adaptation import adapt

    return adapt(AccurateScorer.shipped(options.kb), data, options)
