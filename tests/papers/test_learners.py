import tracemalloc

import numpy as np
import pytest
from sklearn import gaussian_process, kernel_ridge, svm
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline

from sts.models.steps import pack, run, unpack
from sts.papers import asapp, hybrid, inesc_id
from sts.papers.learners.freezing import freeze
from sts.papers.learners.kernels import (
    GaussianProcess,
    KernelRidge,
    SupportVectorClassifier,
    SupportVectorRegressor,
)
from sts.papers.learners.m5 import M5Rules, M5Tree
from sts.papers.learners.network import NeuralNetwork

DESIGNS = [
    *(asapp.Settings(learner=name) for name in ("gaussian-process", "random-subspace", "m5-rules")),
    asapp.Settings(learner="m5-tree", normalisation="z-score"),
    *(hybrid.Settings(learner=name) for name in ("svm", "neural-network", "linear")),
    *(inesc_id.Settings(kernel=name) for name in ("polynomial", "linear")),
]


def two_planes(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, (rows, 4))
    return x, np.where(x[:, 0] > 0, 3 + x[:, 1], -x[:, 2]) + random.normal(0, 0.05, rows)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("classes", [2, 3])
def test_saved_steps_give_what_scikit_learn_gives(design, classes):
    x, y = two_planes(120)
    unseen = 1.5 * two_planes(30, seed=1)[0]
    regressor = make_pipeline(*design.scalers(), design.regressor(0)).fit(x, y)
    classifier = make_pipeline(*design.scalers(), design.classifier(0))
    classifier.fit(x, np.digitize(y, [0, 3][: classes - 1]))
    for fitted, expected in (
        (regressor, regressor.predict(unseen)[:, None]),
        (classifier, classifier.predict_proba(unseen)),
    ):
        steps = unpack(*pack(freeze(fitted), "head"), "head")
        np.testing.assert_allclose(run(steps, unseen), expected, atol=1e-9)


@pytest.mark.parametrize("learner", [M5Tree(), M5Rules()])
def test_m5_finds_two_planes_and_prunes_the_rest(learner):
    fitted = clone(learner).fit(*two_planes(1500))
    x, y = two_planes(500, seed=1)
    assert np.median(np.abs(fitted.predict(x) - y)) < 0.06
    assert 2 <= len(fitted.steps_[0].bias) <= 8


@pytest.mark.parametrize("rows", [30, 600])
def test_the_network_learns_from_few_rows_and_from_many(rows):
    x = np.random.default_rng(0).normal(size=(rows + 100, 4))
    y = np.tanh(x[:, 0]) - x[:, 1]
    assert NeuralNetwork().fit(x[:rows], y[:rows]).score(x[rows:], y[rows:]) > 0.8


def test_m5_on_a_plane_is_a_linear_regression():
    x, _ = two_planes(600)
    y = x @ [1, -2, 0.5, 1] + np.random.default_rng(1).normal(0, 0.1, len(x))
    expected = LinearRegression().fit(x, y).predict(x)
    np.testing.assert_allclose(M5Tree().fit(x, y).predict(x), expected, atol=0.02)


def test_exact_kernels_agree_with_scikit_learn():
    x, y = two_planes(150)
    gamma, centred = 0.5 / x.var(axis=0).sum(), y - y.mean()
    rbf = gaussian_process.kernels.RBF((2 * gamma) ** -0.5)
    for ours, theirs in (
        (KernelRidge("poly", 0.5, 2), kernel_ridge.KernelRidge(2, kernel="poly", gamma=gamma)),
        (
            GaussianProcess("rbf", 0.5, 2),
            gaussian_process.GaussianProcessRegressor(rbf, alpha=2, optimizer=None),
        ),
        (SupportVectorRegressor("rbf", 0.5, 2), svm.SVR(gamma=gamma, C=0.5, epsilon=y.std() / 4)),
    ):
        expected = theirs.fit(x, centred).predict(x) + y.mean()
        np.testing.assert_allclose(ours.fit(x, y).predict(x), expected, atol=5e-3)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_landmarks_come_close_to_the_exact_kernel(kernel):
    x, y = two_planes(600)
    exact = KernelRidge(kernel).fit(x, y).predict(x)
    approximate = KernelRidge(kernel, exact_limit=150).fit(
        np.vstack([x[:1]] * 9 + [x]), [y[0]] * 9 + [*y]
    )
    assert np.abs(approximate.predict(x) - exact).mean() < 0.05


@pytest.mark.parametrize("exact_limit", [10_000, 100])
def test_the_classifier_gives_calibrated_probabilities(exact_limit):
    (x, y), (unseen, truth) = two_planes(600), two_planes(300, seed=1)
    names = np.array(["low", "middle", "high"])
    fitted = SupportVectorClassifier("rbf", 1, 0.1, exact_limit).fit(
        x, names[np.digitize(y, [0, 1.5])]
    )
    truth = names[np.digitize(truth, [0, 1.5])]
    assert fitted.score(unseen, truth) > 0.9
    assert log_loss(truth, fitted.predict_proba(unseen)) < 0.25


def test_memory_does_not_grow_with_the_square_of_the_rows():
    x, y = two_planes(20_000)
    tracemalloc.start()
    SupportVectorRegressor(exact_limit=200).fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6
