"""What our estimators share: `fit` leaves steps in `steps_`, and predictions run them."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from sts.arrays import Floats
from sts.models.steps import Step, run


class StepRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    def learn(self, table: Floats, target: Floats) -> list[Step]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        table, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.steps_ = self.learn(table, target.astype(np.float64))
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        return run(self.steps_, validate_data(self, X, reset=False))[:, 0]
