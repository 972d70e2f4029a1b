"""From a candidate's features, and a similarity model's second opinion, to its score."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from lkb.paths import DATA
from sts.datasets.checks import Pair
from sts.models.scorer import Scorer
from sts.search.retrieval import Candidates

WEIGHTS_FILE = DATA / "search.json"
RERANKED = 8
# The models learned from sentences, and would take seconds over eight documents.
_MOST_CHARACTERS_RERANKED = 1000
# A score of 1 is kept for the query's own words.
_MOST_FOR_OTHER_WORDS = 0.9999


@cache
def _weights() -> Any:
    return json.loads(WEIGHTS_FILE.read_bytes())


def evidence(found: Candidates, weights: Mapping[str, float]) -> np.ndarray:
    return np.asarray(sum(weights[name] * values for name, values in found.features.items()))


def _log_odds(points: np.ndarray, pairs: list[Pair], scorer: Scorer | None) -> np.ndarray:
    lines = _weights()["log odds"]
    log_odds: np.ndarray = lines["none"]["intercept"] + lines["none"]["features"] * points
    if scorer is not None:
        short = [
            n for n, pair in enumerate(pairs) if max(map(len, pair)) <= _MOST_CHARACTERS_RERANKED
        ]
        # A user's own model is trusted as far as the best shipped one.
        line = lines.get(scorer.system, lines["accurate"])
        log_odds[short] = line["intercept"] + line["features"] * points[short]
        log_odds[short] += line["model"] * scorer.score_pairs([pairs[n] for n in short])
    return log_odds


def ranked(
    query: str, found: Candidates, scorer: Scorer | None, limit: int
) -> list[tuple[int, float]]:
    """Return the places among the candidates of the best ones, with their scores."""
    points = evidence(found, _weights()["features"])
    best = np.lexsort((-points, ~found.identical))[: max(limit, RERANKED)]
    log_odds = _log_odds(points[best], [(query, found.texts[n]) for n in best], scorer)
    scores = np.minimum(1 / (1 + np.exp(-log_odds)), _MOST_FOR_OTHER_WORDS)
    scores[found.identical[best]] = 1
    verbatim = np.array([found.texts[n] == query for n in best])
    order = np.lexsort((-log_odds, ~verbatim, -scores))[:limit]
    return list(zip(best[order].tolist(), scores[order].round(4).tolist(), strict=True))
