"""How likely each answer is to be one that a user wants: a logistic model over `evidence`."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from lkb.builder.evidence import signs
from lkb.builder.network import Network
from lkb.builder.vocabulary import Vocabulary
from lkb.paths import DATA
from lkb.relations import BY_NAME
from lkb.sources.catalogue import Source
from lkb.sources.harvest import Harvest
from lkb.sources.own import OWN_SOURCE
from lkb.storage.layout import FULL_CONFIDENCE, LABELS

WEIGHTS_FILE = DATA / "ranking.json"
# Each sign has a weight for each of these relations, and a last one for all the others.
WEIGHTED_APART = ("synonym", "antonym", "hypernym", "hyponym")

_ODDS_KEPT = {"archaic": 0.1, "obscene": 0.01}
# A word that is archaic by one dictionary but common in today's text has another, living sense.
_ZIPF_OF_A_LIVING_WORD = 3.0
_LEAST_FOR_OUR_OWN_PAIRS = 0.8


def weight_columns(relation: np.ndarray) -> np.ndarray:
    column = np.full(256, len(WEIGHTED_APART), np.uint8)
    column[[BY_NAME[name].code for name in WEIGHTED_APART]] = range(len(WEIGHTED_APART))
    columns: np.ndarray = column[relation]
    return columns


def confidence(
    network: Network,
    vocabulary: Vocabulary,
    harvests: Mapping[str, Harvest],
    sources: Sequence[Source],
) -> np.ndarray:
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    columns = weight_columns(network.relation)
    log_odds = np.zeros(len(columns), np.float32)
    for name, values in signs(network, vocabulary, harvests, sources):
        # A source that the weights were not fitted on counts by its votes and reliability alone.
        if name in weights or not name.startswith("from "):
            log_odds += np.array(weights[name], np.float32)[columns] * values

    held_back = np.zeros(len(columns), bool)
    for label, kept in _ODDS_KEPT.items():
        marked = vocabulary.labels & LABELS[label] != 0
        if label == "archaic":
            marked &= vocabulary.zipf < _ZIPF_OF_A_LIVING_WORD
        unasked = marked[network.target] & ~marked[network.word]
        log_odds += np.log(kept) * unasked
        held_back |= unasked

    ours = network.sources >> sources.index(OWN_SOURCE) & 1
    likelihood = np.maximum(expit(log_odds), ours * _LEAST_FOR_OUR_OWN_PAIRS)
    # Full confidence is kept for the user's own relations, and the least for what must not lead.
    thousandths = np.clip(np.rint(likelihood * FULL_CONFIDENCE), 2, FULL_CONFIDENCE - 1)
    ceiling = np.maximum(network.best_of_list(thousandths * ~held_back) - 1, 1)
    return np.asarray(np.where(held_back, np.minimum(thousandths, ceiling), thousandths), np.uint16)
