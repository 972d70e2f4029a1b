"""`python -m sts.recipe.search DATA` fits data/search.json to the development sets.

Run it when the embedder, a shipped model or the features change. It prints how each set does under
weights that were fitted without it.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from scipy import optimize, special
from sklearn.metrics import roc_auc_score

from sts.models.loading import load
from sts.models.scorer import Scorer
from sts.recipe.search_tasks import Task, development
from sts.results import Predictions
from sts.search import ranking
from sts.search.calibration import threshold_for
from sts.search.differences import Comparer
from sts.search.retrieval import Candidates, Collection

_RANK_PENALTY, _CHANCE_PENALTY = 3e-4, 2e-4
# Nine answers in ten should be right on other data too, so a little more is asked here.
_PRECISION, _LEAST_THRESHOLD = 0.91, 0.6
# No entry at all gets the points of a weak winner among the queries that have none.
_FLOOR_PERCENTILE = 25
_MODELS = ("accurate", "fast")
# How much each set counts, if not 1. Three of them stand for all the close rephrasings.
_SHARES = {"questions": 2.0, "questions-formal": 3.0, "ASSIN": 1.5, "FaQuAD": 0.3, "names": 0.5}


class Case(NamedTuple):
    task: Task
    collection: Collection
    found: Candidates
    in_scope: bool
    right: int | None
    """The place of the right entry, if it is among the candidates."""
    share: float


class Remembering(Scorer):
    """A model that reads each pair once."""

    def __init__(self, scorer: Scorer) -> None:
        self.system, self._scorer = scorer.system, scorer
        self._said: dict[tuple[str, str], list[Any]] = {}

    def _predict(self, pairs: list[tuple[str, str]]) -> Predictions:
        if new := list(dict.fromkeys(pair for pair in pairs if pair not in self._said)):
            said = self._scorer.predict(new)
            parts: Any = said.scores, said.probabilities, said.contradictions
            self._said.update(zip(new, map(list, zip(*parts, strict=True)), strict=True))
        return Predictions(*map(np.array, zip(*map(self._said.__getitem__, pairs), strict=True)))

    def _save(self, folder: Path) -> dict[str, Any]:
        raise NotImplementedError


def _cases(task: Task, scorer: Scorer) -> Iterator[Case]:
    index = task.indexed(scorer.kb, scorer)
    for each in [index] if index.group else [index, index.reranked_by(None)]:
        for query, entry in task.queries:
            found = each.candidates(query)
            entries = [task.rows[row]["entry"] for row in found.rows]
            right = entries.index(entry) if entry in entries else None
            share = _SHARES.get(task.source, 1) / len(task.queries)
            yield Case(task, each.collection(), found, entry is not None, right, share)


def _table(rows: Sequence[Mapping[str, Any]]) -> tuple[list[str], np.ndarray]:
    names = list(dict.fromkeys(name for row in rows for name in row))
    blanks = [np.zeros_like(next(iter(row.values()))) for row in rows]
    columns = [np.hstack([r.get(n, b) for r, b in zip(rows, blanks, strict=True)]) for n in names]
    return names, np.column_stack(columns).astype(float)


def _named(names: list[str], weights: np.ndarray) -> dict[str, float]:
    return {name: w for name, w in zip(names, weights.round(3).tolist(), strict=True) if w}


def _listwise(lists: Sequence[tuple[Mapping[str, np.ndarray], int, float]]) -> dict[str, float]:
    """Fit weights, none negative, that put the wanted row of each list first."""
    names, rows = _table([features for features, _, _ in lists])
    sizes = np.array([len(next(iter(features.values()))) for features, _, _ in lists])
    starts = np.cumsum(sizes) - sizes
    wanted = starts + [place for _, place, _ in lists]
    shares = np.array([share for *_, share in lists])
    shares /= shares.sum()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        points = rows @ weights
        norms = np.logaddexp.reduceat(points, starts)
        slopes = np.exp(points - norms.repeat(sizes))
        slopes[wanted] -= 1
        value = shares @ (norms - points[wanted]) + _RANK_PENALTY * weights @ weights
        return value, (slopes * shares.repeat(sizes)) @ rows + 2 * _RANK_PENALTY * weights

    start = np.ones(len(names))
    return _named(
        names, optimize.minimize(loss, start, jac=True, bounds=[(0, None)] * len(names)).x
    )


def _logistic(cases: Sequence[tuple[Mapping[str, float], bool, float]]) -> dict[str, float]:
    """Fit a chance that no evidence in favour can lower."""
    names, rows = _table([evidence for evidence, _, _ in cases])
    right, shares = (np.array(column, float) for column in list(zip(*cases, strict=True))[1:])
    shares /= shares.sum()
    free = np.array([name == "intercept" for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, held = rows @ weights, weights * ~free
        value = shares @ (np.logaddexp(0, odds) - right * odds) + _CHANCE_PENALTY * held @ held
        return value, (shares * (special.expit(odds) - right)) @ rows + 2 * _CHANCE_PENALTY * held

    bounds = [(None if unbound else 0, None) for unbound in free]
    return _named(names, optimize.minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x)


def _fit(cases: list[Case], scorers: Sequence[Scorer]) -> dict[str, Any]:
    lists = [(c.found.features, c.right, c.share) for c in cases if c.right is not None]
    weights: dict[str, Any] = {"points": _listwise(lists)}
    points = [ranking.weighed(case.found.features, weights["points"]) for case in cases]
    firsts = list(map(ranking.leaders, points))
    for scorer in (None, *scorers):
        said = ranking.opinions([(c.found, f) for c, f in zip(cases, firsts, strict=True)], scorer)
        each, blend = list(zip(cases, points, firsts, said, strict=True)), {}
        if scorer is not None:
            blend = _listwise(
                [
                    (
                        {"points": own[first], **opinion},
                        first.tolist().index(case.right),
                        case.share,
                    )
                    for case, own, first, opinion in each
                    if opinion and case.right in first
                ]
            )
        each = [(c, ranking.blended(own, f, o, blend), f, o) for c, own, f, o in each]
        wrong = [own.max() for case, own, *_ in each if not case.in_scope]
        floor = round(float(np.percentile(wrong, _FLOOR_PERCENTILE)), 3)
        winners = [
            (
                ranking.evidence(c.found, own, first, opinion, floor),
                own.argmax() == c.right,
                c.share,
            )
            for c, own, first, opinion in each
        ]
        name = scorer.system if scorer else "none"
        weights[name] = {"blend": blend, "floor": floor, "chance": _logistic(winners)}
    return weights


def _outcomes(
    cases: list[Case], weights: Any, comparer: Comparer, scorer: Scorer | None
) -> Iterator[tuple[str, float, bool, bool]]:
    for case in cases:
        [[hit]] = ranking.ranked([case.found], case.collection, comparer, scorer, 1, weights)
        yield case.task.name, hit.score * (not hit.mismatch), hit.place == case.right, case.in_scope


def _report(outcomes: list[tuple[str, float, bool, bool]], threshold: float) -> Iterator[str]:
    names, scores, right, in_scope = map(np.array, zip(*outcomes, strict=True))
    for name in [*Counter(names.tolist()), "all"]:
        own = (names == name) | (name == "all")
        answered = own & (scores >= threshold)
        figures = (
            right[own & in_scope].mean(),
            roc_auc_score(in_scope[own], scores[own]),
            right[answered].sum() / max(answered.sum(), 1),
            right[answered].sum() / (own & in_scope).sum(),
        )
        yield f"| {name} ({own.sum():,}) | {' | '.join(f'{figure:.2f}' for figure in figures)} |"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--quick", is_flag=True, help="Report on the weights as they were fitted to all sets."
)
def main(data: Path, quick: bool) -> None:
    models = [load(name) for name in _MODELS]
    scorers, comparer = list(map(Remembering, models)), Comparer(models[0].kb)
    by_kind: dict[str, list[Case]] = {}
    for task in development(data):
        for case in _cases(task, models[0]):
            by_kind.setdefault(ranking.kind_of(case.found), []).append(case)
    weights: dict[str, Any] = {}
    outcomes: dict[str, list[Any]] = {kind: [] for kind in by_kind}
    for kind, cases in by_kind.items():
        used = [] if kind == "words" else scorers
        weights[kind] = _fit(cases, used)
        for source in dict.fromkeys(case.task.source for case in cases):
            others = [case for case in cases if case.task.source != source]
            fitted = weights[kind] if quick else _fit(others, used[:1])
            own = [case for case in cases if case.task.source == source]
            outcomes[kind] += _outcomes(own, {kind: fitted}, comparer, next(iter(used), None))
    _, scores, right, _ = map(np.array, zip(*outcomes["groups"], *outcomes["rows"], strict=True))
    # In steps of 0.05, so that noise does not move a documented default.
    threshold = max(threshold_for(scores, right, _PRECISION), _LEAST_THRESHOLD)
    weights["threshold"] = round(threshold * 20) / 20
    ranking.WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    for kind, found in outcomes.items():
        click.echo(f"\n| {kind} | Top 1 | AUC | Precision at {weights['threshold']} | Recall |")
        click.echo("\n".join(_report(found, weights["threshold"])))


if __name__ == "__main__":
    main()
