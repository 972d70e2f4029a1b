"""Kernel ridge regression, Gaussian processes and support vector machines.

An exact kernel needs memory or time in the square of the rows. Above `exact_limit` rows, every
learner here fits by least squares on a sample of landmark rows (Nyström's method), a slice of the
table at a time. The support vector machines are then least-squares ones.
"""

from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.linalg import solve
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC, SVR
from sklearn.utils.validation import check_is_fitted, validate_data

from sts.arrays import Array, Floats
from sts.models.steps import (
    ROWS_AT_ONCE,
    Linear,
    PolynomialKernel,
    RbfKernel,
    Softmax,
    Step,
    run,
)
from sts.papers.learners.base import StepRegressor

EXACT_LIMIT = 8000
_LANDMARKS = 2000
_CALIBRATION_FOLDS = 3
_KERNELS: dict[str, type[RbfKernel | PolynomialKernel]] = {
    "rbf": RbfKernel,
    "poly": PolynomialKernel,
}


class _KernelMachine(BaseEstimator):  # type: ignore[misc]
    """`kernel` is linear, poly or rbf. Its gamma is `sharpness` over the table's total variance."""

    def __init__(
        self,
        kernel: str = "rbf",
        sharpness: float = 0.2,
        penalty: float = 1.0,
        exact_limit: int = EXACT_LIMIT,
        random_state: int = 0,
    ) -> None:
        self.kernel = kernel
        self.sharpness = sharpness
        self.penalty = penalty
        self.exact_limit = exact_limit
        self.random_state = random_state

    def _gamma(self, table: Floats) -> float:
        return self.sharpness / (float(table.var(axis=0).sum()) or 1.0)

    def _expansion(self, points: Floats, gamma: float, weights: Floats, bias: Floats) -> list[Step]:
        if self.kernel == "linear":
            return [Linear(points.T @ weights, bias)]
        return [_KERNELS[self.kernel](points, np.array([gamma])), Linear(weights, bias)]

    def _libsvm_settings(self, gamma: float) -> dict[str, Any]:
        return {"kernel": self.kernel, "gamma": gamma, "coef0": 1, "C": 1 / self.penalty}

    def _least_squares(self, table: Floats, targets: Floats) -> list[Step]:
        if self.kernel == "linear":
            ridge = Ridge(alpha=self.penalty).fit(table, targets)
            weights = ridge.coef_.reshape(targets.shape[1], -1).T
            return [Linear(weights, np.atleast_1d(ridge.intercept_))]
        gamma, bias = np.array([self._gamma(table)]), targets.mean(axis=0)
        if len(table) <= self.exact_limit:
            kernel = _KERNELS[self.kernel](table, gamma)
            system, goal = kernel(table), targets - bias
            system.flat[:: len(table) + 1] += self.penalty
        else:
            count = min(_LANDMARKS, self.exact_limit)
            rows = np.random.default_rng(self.random_state).choice(len(table), count, replace=False)
            kernel = _KERNELS[self.kernel](table[rows], gamma)
            system = self.penalty * kernel(table[rows])
            goal = np.zeros((count, targets.shape[1]))
            for start in range(0, len(table), ROWS_AT_ONCE):
                similarity = kernel(table[start : start + ROWS_AT_ONCE])
                system += similarity.T @ similarity
                goal += similarity.T @ (targets[start : start + ROWS_AT_ONCE] - bias)
            # Repeated landmarks would make the system singular.
            system.flat[:: count + 1] += 1e-12 * system.trace()
        return [kernel, Linear(solve(system.T, goal, assume_a="pos", overwrite_a=True), bias)]


class KernelRidge(_KernelMachine, StepRegressor):
    """Kernel ridge regression around the mean of the target."""

    def learn(self, table: Floats, target: Floats) -> list[Step]:
        return self._least_squares(table, target[:, None])


class GaussianProcess(KernelRidge):
    """The posterior mean of a Gaussian process whose noise has the variance `penalty`.

    As in Weka, the kernel is fixed and not fitted, which makes the mean a kernel ridge regression.
    """


class SupportVectorRegressor(_KernelMachine, StepRegressor):
    """Support vector regression with C = 1 / `penalty`."""

    def learn(self, table: Floats, target: Floats) -> list[Step]:
        if len(table) > self.exact_limit:
            return self._least_squares(table, target[:, None])
        gamma = self._gamma(table)
        machine = SVR(epsilon=0.25 * target.std(), **self._libsvm_settings(gamma))
        machine.fit(table, target)
        points = table[machine.support_]
        return self._expansion(points, gamma, machine.dual_coef_.T, machine.intercept_)


def logistic_steps(model: LogisticRegression) -> list[Step]:
    weights, bias = model.coef_.T, model.intercept_
    if len(bias) == 1:  # with two classes, scikit-learn keeps the second one's weights only
        weights, bias = np.hstack([0 * weights, weights]), np.append(0, bias)
    return [Linear(weights, bias), Softmax()]


class SupportVectorClassifier(ClassifierMixin, _KernelMachine):  # type: ignore[misc]
    """One machine for each two classes, and probabilities fitted on held-out margins."""

    def _margins(self, table: Floats, classes: Array) -> list[Step]:
        count = len(self.classes_)
        if self.least_squares_:
            return self._least_squares(table, 2 * np.eye(count)[classes] - 1)
        gamma, duels = self._gamma(table), list(combinations(range(count), 2))
        weights, bias = np.zeros((len(table), len(duels))), np.zeros(len(duels))
        for position, duel in enumerate(duels):
            rows = np.flatnonzero(np.isin(classes, duel))
            machine = SVC(**self._libsvm_settings(gamma)).fit(table[rows], classes[rows])
            weights[rows[machine.support_], position] = machine.dual_coef_[0]
            bias[position] = machine.intercept_[0]
        support = weights.any(axis=1)
        return self._expansion(table[support], gamma, weights[support], bias)

    def _held_out_margins(self, table: Floats, classes: Array) -> tuple[Floats, Array]:
        folds = StratifiedKFold(_CALIBRATION_FOLDS, shuffle=True, random_state=self.random_state)
        margins, truth = [], []
        for seen, unseen in folds.split(table, classes):
            margins.append(run(self._margins(table[seen], classes[seen]), table[unseen]))
            truth.append(classes[unseen])
            if len(unseen) >= self.exact_limit:  # plenty for a handful of weights
                break
        return np.concatenate(margins), np.concatenate(truth)

    def fit(self, X: Any, y: Any) -> Self:
        table, labels = validate_data(self, X, y, dtype=np.float64)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        self.least_squares_ = len(table) > self.exact_limit
        machines = self._margins(table, classes)
        if np.bincount(classes).min() >= _CALIBRATION_FOLDS:
            margins, classes = self._held_out_margins(table, classes)
        else:
            margins = run(machines, table)
        calibration = LogisticRegression(C=10, max_iter=1000).fit(margins, classes)
        self.steps_ = machines + logistic_steps(calibration)
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        return run(self.steps_, validate_data(self, X, reset=False))

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        labels: Array = self.classes_[best]
        return labels
