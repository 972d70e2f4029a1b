"""How sts.load and sts.train reach `fast`."""

from typing import TYPE_CHECKING

from sts.fast.model import FastScorer

if TYPE_CHECKING:
    from sts.dataset import LabelledPairs
    from sts.scorer import Scorer
    from sts.training import TrainOptions

load = FastScorer


def train(data: "LabelledPairs", options: "TrainOptions") -> "Scorer":
    from sts.fast.adaptation import adapt

    return adapt(FastScorer.shipped(options.kb), data, options)
