"""Tuning: shuffled inner folds, under the outer design."""

import numpy as np
import pandas as pd
import pytest
from family_study import FAMILIES, PARTS, STUDY, run
from sklearn import ensemble
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LassoCV, Ridge, RidgeClassifierCV, RidgeCV
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import TargetEncoder
from support import checks_of, regression, wheat

import repcv_lite as rcv


def test_tuning_on_the_wheat_neither_widens_the_spread_nor_suffers_from_sorted_rows():
    X, y = wheat()
    model = GridSearchCV(Ridge(), {"alpha": np.logspace(1, 5, 5)})
    assert run(model, X, y, rcv.partition(X, n_repeats=10), "r").summary().sd < 0.02
    y = y.sort_values()
    assert run(model, X.loc[y.index], y, rcv.partition(599, n_repeats=2), "r2").summary().mean > 0.2


class NeedsShuffledRows(Ridge):
    def predict(self, X):
        assert np.ptp(X[:, 0]) > 1.5 * len(X), "a block of consecutive rows"
        return super().predict(X)


SEARCH = GridSearchCV(NeedsShuffledRows(), {"alpha": [1, 2]}, error_score="raise")


@pytest.mark.parametrize(
    "model",
    [
        SEARCH,
        make_pipeline(SimpleImputer(), SEARCH),
        ensemble.StackingRegressor([("search", SEARCH)], Ridge()),
        GridSearchCV(Pipeline([("m", Ridge())]), {"m": [SEARCH]}, error_score="raise"),
    ],
)
def test_every_tuner_gets_shuffled_folds_however_deep(model):
    result = run(model, np.arange(120.0)[:, None], parts=PARTS.first(1))
    assert "with 5 inner folds, shuffled" in " ".join(result.report().split())
    assert SEARCH.cv is None


def test_built_in_tuning_is_shuffled_too():
    assert run(LassoCV(cv=3), parts=PARTS.first(1)).procedure.tuners[0].folds_from == "design"


@pytest.mark.parametrize("model, metric", [(RidgeCV, "mse"), (RidgeClassifierCV, "accuracy")])
def test_groups_leave_ridge_cvs_criterion_alone(model, metric):
    """With one row per group and per inner fold, it must equal its own leave-one-out."""
    X, y, model = regression(10)[0], np.arange(10) % 2, model([0.1, 30])
    parts = rcv.Partitions.from_table([1] * 5 + [2] * 5, groups=range(10))
    expected = [model.fit(X[train], y[train]).best_score_ for train, _ in parts.split()]
    assert np.allclose(run(model, X, y, parts, metric).chosen.inner_score, expected)


@pytest.mark.parametrize("shortcut", [True, False])
def test_the_algorithm_seed_shuffles_the_inner_folds(shortcut):
    model = GridSearchCV(Ridge(), {"alpha": [10, 100]})
    first, again, other = (
        run(model, algorithm_seed=seed, shortcut=on).chosen.inner_score
        for seed, on in [(1, shortcut), (1, False), ("vary", shortcut)]
    )
    assert np.allclose(first, again) and not np.allclose(first, other)


@pytest.mark.parametrize(
    "model",
    [
        ensemble.GradientBoostingRegressor(n_estimators=3, n_iter_no_change=2),
        ensemble.HistGradientBoostingRegressor(max_iter=3, early_stopping=True),
    ],
)
def test_early_stopping_is_reported_and_flagged_with_groups(model):
    plain, grouped = run(model), run(model, parts=FAMILIES)
    assert "with early stopping" in " ".join(plain.report().split())
    assert "inner split ignores groups" in checks_of(grouped.checks()) - checks_of(plain.checks())
    assert not run(ensemble.HistGradientBoostingRegressor(max_iter=1)).procedure.tuners


@pytest.mark.skipif(
    "cv_object" not in TargetEncoder._parameter_constraints["cv"], reason="needs scikit-learn 1.9"
)
def test_a_target_encoder_gets_the_groups():
    def model(cv):
        return make_pipeline(TargetEncoder(cv=cv), Ridge())

    predicted = run(model(GroupKFold(3)), parts=FAMILIES).predictions["repeat_1"]
    train, test = next(FAMILIES.split())
    inner = list(GroupKFold(3).split(train, groups=pd.factorize(STUDY.family[train])[0]))
    by_hand = model(inner).fit(STUDY.X[train], STUDY.y[train]).predict(STUDY.X[test])
    assert np.allclose(predicted[test], by_hand)
    assert run(model(3), algorithm_seed="vary").procedure.seed_varied
