"""How likely each answer is to be right and useful."""

from collections.abc import Mapping

import numpy as np

from lkb.builder.network import Network
from lkb.builder.vocabulary import Vocabulary
from lkb.sources.catalogue import Source
from lkb.sources.harvest import Harvest
from lkb.storage.layout import FULL_CONFIDENCE


def confidence(
    network: Network,
    vocabulary: Vocabulary,
    harvests: Mapping[str, Harvest],
    sources: Mapping[str, Source],
) -> np.ndarray:
    odds = 1.5 * np.log1p(network.votes) + 0.4 * vocabulary.zipf[network.target] - 3.5
    return np.rint(FULL_CONFIDENCE / (1 + np.exp(-odds))).astype(np.uint16)
