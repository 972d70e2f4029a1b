"""From the candidates' features and a model's opinion to each one's chance of being right.

There are three fitted steps, whose weights `python -m sts.recipe.search` writes: features give
points, the model adjusts the points of the leaders, and the winner's lead and evidence give its
chance.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lkb.paths import DATA
from sts.models.scorer import Scorer
from sts.results import NONE
from sts.search.differences import Comparer
from sts.search.mismatch import DIFFERENT, mismatch
from sts.search.retrieval import Candidates, Collection, same_words
from sts.search.titles import Role, things_first

WEIGHTS_FILE = DATA / "search.json"
# The model reads the leaders: at most so many, within so many points of the first.
_MOST_RERANKED, _WITHIN_REACH = 2, 2.0
# The models learned from sentences, and would take seconds over documents.
_MOST_CHARACTERS_RERANKED = 1000
# A score of 1 is kept for the query's own words.
_MOST_FOR_OTHER_WORDS = 0.9999
_CLASH_POINTS, _SHARE_IF_MARKED = 3.0, 0.2
# Only a text that shares much with the query can be taken for it: the first hit, and others.
_LEAST_SHARED, _MOST_MARKED = (0.3, 0.6), 20

Weights = Mapping[str, float]


class Ranked(NamedTuple):
    place: int
    """Among the candidates."""
    score: float
    mismatch: str | None


@cache
def fitted() -> Any:
    return json.loads(WEIGHTS_FILE.read_bytes())


def kind_of(found: Candidates) -> str:
    """Name the weights that suit these candidates."""
    if "group alike" in found.features:
        return "groups"
    return "rows" if "sentence vectors alike" in found.features else "words"


def weighed(features: Mapping[str, Any], weights: Weights) -> Any:
    return np.array([weights.get(name, 0) for name in features]) @ np.array([*features.values()])


def leaders(points: np.ndarray) -> np.ndarray:
    order = np.argsort(-points, kind="stable")[:_MOST_RERANKED]
    return np.asarray(order[points[order] >= points.max() - _WITHIN_REACH])


def opinions(
    asked: Sequence[tuple[Candidates, np.ndarray]], scorer: Scorer | None
) -> list[dict[str, np.ndarray]]:
    """Return what the model says of the candidates at these places, or nothing if it cannot."""
    pairs, bounds = list[tuple[str, str]](), [0]
    for found, places in asked:
        own = [(found.query.text, found.texts[place].text) for place in places]
        if all(len(text) <= _MOST_CHARACTERS_RERANKED for pair in own for text in pair):
            pairs += own
        bounds.append(len(pairs))
    if scorer is None or not pairs:
        return [{} for _ in asked]
    said = scorer.predict(pairs)
    chances, denied = said.probabilities, said.contradictions
    every = {
        "model's score": said.scores - 3,
        "model's entailment": (said.scores - 1) / 4 if chances is None else 1 - chances[:, NONE],
        "no contradiction": np.zeros(len(pairs)) if denied is None else -denied,
    }
    return [
        {name: values[start:end] for name, values in every.items() if start < end}
        for start, end in pairwise(bounds)
    ]


def blended(
    points: np.ndarray, first: np.ndarray, said: Mapping[str, Any], by: Weights
) -> np.ndarray:
    """Add the model's points to the leaders'. The others get the fewest that it gave."""
    if not said:
        return points.copy()
    added = weighed(said, by)
    found: np.ndarray = by.get("points", 0) * points + added.min()
    found[first] += added - added.min()
    return found


def evidence(
    found: Candidates,
    points: np.ndarray,
    first: np.ndarray,
    said: Mapping[str, np.ndarray],
    floor: float,
) -> dict[str, float]:
    """Return what tells whether the candidate with most points is right.

    However few the entries, it has one rival: no entry at all, which has `floor` points.
    """
    best = int(points.argmax())
    forms = found.texts[best].forms
    rivals = [n for n, text in enumerate(found.texts) if n == best or text.forms != forms]
    read = int((first == best).argmax())
    return {
        "intercept": 1.0,
        "lead": float(points[best] - np.logaddexp.reduce(points[rivals], initial=floor)),
        **{name: values.item(best) for name, values in found.features.items()},
        **{name: values.item(read) for name, values in said.items()},
    }


class _Shortlist(NamedTuple):
    """One query's candidates before a model has read any."""

    found: Candidates
    weights: Any
    points: np.ndarray
    exact: list[int]
    """The places of those that are the query itself."""
    first: np.ndarray

    @classmethod
    def of(cls, found: Candidates, by_kind: Any) -> "_Shortlist":
        weights, query = by_kind[kind_of(found)], found.query
        points = weighed(found.features, weights["points"])
        things_first(points, found.roles, found.features["query covered"], _CLASH_POINTS)
        exact = [n for n, text in enumerate(found.texts) if same_words(query.words, text.words)]
        exact.sort(key=lambda n: found.texts[n].text != query.text)
        return cls(found, weights, points, exact, leaders(points))


def ranked(
    queries: Sequence[Candidates],
    collection: Collection,
    comparer: Comparer,
    scorer: Scorer | None,
    limit: int,
    by_kind: Any = None,
) -> list[list[Ranked]]:
    """The model reads all the queries' leaders at once. `by_kind` replaces the shipped weights."""
    lists = [_Shortlist.of(found, by_kind or fitted()) for found in queries]
    said = opinions([(one.found, one.first[: 0 if one.exact else None]) for one in lists], scorer)
    return [
        _ranked(one, own, collection, comparer, scorer, limit)
        for one, own in zip(lists, said, strict=True)
    ]


def _ranked(
    shortlist: _Shortlist,
    said: dict[str, np.ndarray],
    collection: Collection,
    comparer: Comparer,
    scorer: Scorer | None,
    limit: int,
) -> list[Ranked]:
    found, weights, points, exact, first = shortlist
    # A user's own model is trusted as far as the best shipped one.
    line = (
        weights.get(scorer.system, weights.get("accurate")) if scorer and said else weights["none"]
    )
    points = blended(points, first, said, line.get("blend", {}))
    points[exact] = points.max() + _CLASH_POINTS
    implied = first[said["model's entailment"] > 0.5].tolist() if said else []
    order = np.argsort(-points, kind="stable")[: max(limit, 2)].tolist()
    shared = found.features["all words covered"]
    marks = {
        place: mismatch(
            found.query,
            found.texts[place],
            collection.phrasings(found.rows[place]),
            comparer,
            place in implied,
        )
        for place in order[:_MOST_MARKED]
        if place not in exact and shared[place] >= _LEAST_SHARED[place != order[0]]
    }
    for place, role in enumerate(found.roles):
        if role == Role.ACCESSORY and not marks.get(place):
            marks[place] = DIFFERENT
    points[[place for place, mark in marks.items() if mark and mark != DIFFERENT]] -= _CLASH_POINTS
    order = exact + sorted(set(order) - set(exact), key=lambda place: (-points[place], place))

    log_odds = weighed(evidence(found, points, first, said, line["floor"]), line["chance"])
    scores = np.exp(np.minimum(points[order] - points[order[0]], 0)) / (1 + np.exp(-log_odds))
    scores[[bool(marks.get(place)) for place in order]] *= _SHARE_IF_MARKED
    scores = np.minimum.accumulate(scores).clip(0, _MOST_FOR_OTHER_WORDS)
    scores[: len(exact)] = 1
    pairs = zip(order[:limit], scores.round(4).tolist(), strict=False)
    return [Ranked(place, score, marks.get(place)) for place, score in pairs]
