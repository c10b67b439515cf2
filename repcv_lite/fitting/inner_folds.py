"""Inner cross-validation: inside the training set, shuffled, and under the outer design."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold

from ..arrays import Array, Estimator, Features
from ..partitions import Partitions, deal, train_and_test
from ..scoring.predictions import Outcome
from ..splitting.labels import codes_of
from .components import components
from .procedure import Tuner
from .tuners import DEFAULT_FOLDS, fewest_units, leaves_one_out, part_at, takes_rows_in_order


class InnerFolds:
    """Gives each tuner in a model its folds, one training set at a time."""

    def __init__(self, tuners: list[Tuner], parts: Partitions, outcome: Outcome) -> None:
        self.y = outcome.decode(outcome.values)
        self.groups, self.strata = codes_of(parts.groups), codes_of(parts.strata)
        if outcome.classes is not None:  # scikit-learn's own inner folds would balance the classes.
            within = 0 if self.strata is None else self.strata * len(outcome.classes)
            self.strata = pd.factorize(within + outcome.values)[0]
        # The tuners whose folds are made here, and how many folds if a tuner leaves that open.
        self.paths = [one.path or "" for one in tuners if one.folds_from in ("design", "splitter")]
        self.n_folds = min(DEFAULT_FOLDS, fewest_units(parts)) if self.paths else 0

    def splits(self, cv: Any, train: Array, seed: int) -> list[tuple[Array, Array]]:
        groups = None if self.groups is None else pd.factorize(self.groups[train])[0]
        if hasattr(cv, "split"):
            return list(cv.split(np.empty((len(train), 1)), self.y[train], groups))
        strata = None if self.strata is None else self.strata[train]
        # With a fixed seed, a training set alone decides its inner folds.
        folds = deal(len(train), cv or self.n_folds, groups, strata, np.random.default_rng(seed))
        return [train_and_test(folds, fold) for fold in range(folds.max() + 1)]

    def give_to(self, model: Estimator, train: Array, seed: int) -> None:
        for path in self.paths:
            tuner = part_at(model, path)
            if leaves_one_out(tuner):  # Given folds, it would switch to R² or accuracy unasked.
                tuner.store_cv_results, tuner.scoring = False, tuner.scoring or ridge_criterion
            tuner.cv = self.splits(tuner.cv, train, seed)


def shuffle_inner_folds(model: Estimator, tuners: list[Tuner], outcome: Outcome) -> None:
    """Tuners that InnerFolds cannot reach must still not depend on the order of the rows."""
    reached = [part_at(model, each.path or "") for each in tuners if each.folds_from == "design"]
    splitter = KFold if outcome.classes is None else StratifiedKFold
    for part in list(components(model)):
        if takes_rows_in_order(part) and not any(part is other for other in reached):
            part.cv = splitter(part.cv or DEFAULT_FOLDS, shuffle=True)  # It is seeded later.


def ridge_criterion(model: Estimator, X: Features, y: Array) -> float:
    """What RidgeCV and RidgeClassifierCV maximize by default: minus the mean squared error."""
    if not hasattr(model, "classes_"):
        return -float(np.mean((model.predict(X) - y) ** 2))
    fitted = model.decision_function(X).reshape(len(y), -1)
    targets = np.where(y[:, None] == model.classes_[-fitted.shape[1] :], 1, -1)
    return -float(np.mean((fitted - targets) ** 2))
