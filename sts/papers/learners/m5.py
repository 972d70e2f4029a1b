"""M5 model trees (Quinlan, 1992; Wang and Witten, 1997) and M5 rules (Holmes et al., 1999).

scikit-learn grows the tree, so splits reduce the variance where M5 reduces the standard deviation.
The rest is M5: a linear model at each node, pruning on the estimated error, and smoothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from sts.arrays import Array, Floats
from sts.models.steps import Rules, Step
from sts.papers.learners.base import StepRegressor

_SMOOTHING = 15
_PRUNING_PENALTY = 2
_RIDGE = 1e-3
# Larger trees would be pruned away, and cost time in proportion to the data.
_MOST_LEAVES = 300
_MOST_RULES = 20


@dataclass
class _Node:
    rows: int
    model: Floats
    """One weight for each column, then the bias."""
    squared_error: float
    parameters: int
    tested: frozenset[int]
    split: "tuple[int, float, _Node, _Node] | None" = None

    @property
    def expected_error(self) -> float:
        """The training error, raised for a model with many parameters and few rows."""
        spare = self.rows - self.parameters
        factor = (self.rows + _PRUNING_PENALTY * self.parameters) / spare if spare > 0 else 10
        return float(np.sqrt(self.squared_error / self.rows)) * factor


def _linear_node(table: Floats, target: Floats, tested: frozenset[int]) -> _Node:
    """Fit the tested columns, dropping those that Akaike's criterion does not pay for."""
    columns = np.array(sorted(tested), dtype=int)
    inputs = table[:, columns]
    means = inputs.mean(axis=0)
    inputs, outputs = inputs - means, target - target.mean()
    inverse = np.linalg.inv(inputs.T @ inputs + _RIDGE * np.eye(len(columns)))
    weights = inverse @ (inputs.T @ outputs)
    noise = np.square(outputs - inputs @ weights).sum() / max(len(target) - len(columns) - 1, 1)
    kept = np.ones(len(columns), dtype=bool)
    while kept.any():
        loss = np.where(kept, weights**2 / np.where(kept, inverse.diagonal(), 1), np.inf)
        weakest = loss.argmin()
        if loss[weakest] > 2 * noise:
            break
        # A rank-one update gives the fit without that column.
        pivot = inverse[weakest] / inverse[weakest, weakest]
        weights -= pivot * weights[weakest]
        inverse -= np.outer(pivot, inverse[weakest])
        kept[weakest] = False
    weights *= kept
    model = np.zeros(table.shape[1] + 1)
    model[columns], model[-1] = weights, target.mean() - means @ weights
    error = float(np.square(outputs - inputs @ weights).sum())
    return _Node(len(target), model, error, int(kept.sum()) + 1, tested)


def _pruned_tree(table: Floats, target: Floats, min_rows: int) -> _Node:
    grown = DecisionTreeRegressor(
        min_samples_leaf=max(min_rows, len(target) // _MOST_LEAVES), max_depth=30, random_state=0
    )
    tree = grown.fit(table, target).tree_

    def prune(node: int, rows: Array) -> _Node:
        if tree.children_left[node] < 0:
            return _linear_node(table[rows], target[rows], frozenset())
        column, threshold = int(tree.feature[node]), float(tree.threshold[node])
        goes_left = table[rows, column].astype(np.float32) <= tree.threshold[node]
        left = prune(tree.children_left[node], rows[goes_left])
        right = prune(tree.children_right[node], rows[~goes_left])
        leaf = _linear_node(table[rows], target[rows], left.tested | right.tested | {column})
        branch = _Node(
            leaf.rows,
            leaf.model,
            left.squared_error + right.squared_error,
            left.parameters + right.parameters + 1,
            leaf.tested,
            (column, threshold, left, right),
        )
        return leaf if leaf.expected_error <= branch.expected_error + 1e-9 else branch

    return prune(0, np.arange(len(target)))


def _leaves(node: _Node, lower: Floats, upper: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yield each leaf's bounds, and its model smoothed with those of its ancestors."""
    if node.split is None:
        yield lower, upper, node.model
        return
    column, threshold, left, right = node.split
    below, above = upper.copy(), lower.copy()
    below[column] = above[column] = threshold
    for child, bounds in ((left, (lower, below)), (right, (above, upper))):
        share = child.rows / (child.rows + _SMOOTHING)
        for low, high, model in _leaves(child, *bounds):
            yield low, high, share * model + (1 - share) * node.model


def _tree_rules(table: Floats, target: Floats, min_rows: int) -> Rules:
    unbounded = np.full(table.shape[1], np.inf)
    leaves = _leaves(_pruned_tree(table, target, min_rows), -unbounded, unbounded)
    lower, upper, models = (np.array(part) for part in zip(*leaves, strict=True))
    return Rules(lower, upper, models[:, :-1], models[:, -1], np.zeros(len(models), dtype=int))


def join(lists: list[Rules]) -> Rules:
    return Rules(*(np.concatenate(field) for field in zip(*lists, strict=True)))


class M5Tree(StepRegressor):
    """A regression tree with a linear model in each leaf."""

    def __init__(self, min_rows: int = 4) -> None:
        self.min_rows = min_rows

    def learn(self, table: Floats, target: Floats) -> list[Step]:
        return [_tree_rules(table, target, self.min_rows)]


class M5Rules(M5Tree):
    """A decision list: the widest leaf of a model tree is a rule, and the rest is learnt anew."""

    def learn(self, table: Floats, target: Floats) -> list[Step]:
        chosen: list[Rules] = []
        while True:
            leaves = _tree_rules(table, target, self.min_rows)
            if len(leaves.bias) == 1 or len(chosen) == _MOST_RULES:
                return [join([*chosen, leaves])]
            covered = leaves.holds(table)
            widest = covered.sum(axis=1).argmax()
            chosen.append(Rules(*(field[[widest]] for field in leaves)))
            table, target = table[~covered[widest]], target[~covered[widest]]
