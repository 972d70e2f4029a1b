"""The hybrid paper's neural network: one hidden layer of sigmoid units."""

import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from sts.arrays import Floats
from sts.models.steps import Linear, Sigmoid, Step
from sts.papers.learners.base import StepRegressor

# Chosen on ASSIN's 5,000 pairs. Left as it is, it would flatten a network trained on a few dozen.
_PENALTY, _AT_ROWS = 9, 5000


class NeuralNetwork(StepRegressor):
    def __init__(self, units: int = 15, iterations: int = 300, random_state: int = 0) -> None:
        self.units = units
        self.iterations = iterations
        self.random_state = random_state

    def learn(self, table: Floats, target: Floats) -> list[Step]:
        network = MLPRegressor(
            hidden_layer_sizes=(self.units,),
            activation="logistic",
            solver="lbfgs",
            alpha=_PENALTY * (len(table) / _AT_ROWS) ** 0.5,
            max_iter=self.iterations,
            random_state=self.random_state,
        )
        with warnings.catch_warnings():
            # The number of iterations is a budget, not a test of convergence.
            warnings.simplefilter("ignore", ConvergenceWarning)
            network.fit(table, target)
        hidden, output = map(Linear, network.coefs_, network.intercepts_)
        return [hidden, Sigmoid(), output]
