"""The checks that need a result."""

import pytest
from family_study import CASES, run
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import (
    GridSearchCV,
)
from sklearn.neighbors import KNeighborsRegressor


@pytest.mark.parametrize("shortcut", [True, False])
@pytest.mark.parametrize(
    "model, flagged",
    [
        (GridSearchCV(Ridge(), {"alpha": [0.01, 0.1, 1]}), "highest alpha, 1,"),
        (RidgeCV([1e3, 1e4, 1e5]), "lowest alpha, 1000,"),
        (GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 2, 3]}), "highest n_neighbors"),
        (GridSearchCV(Ridge(), {"alpha": [0.1, 30, 1e4]}), None),
    ],
)
def test_tuning_at_the_edge_of_its_grid(model, flagged, shortcut):
    checks = run(model, metric="r", shortcut=shortcut).checks()
    assert checks.ok if flagged is None else flagged in checks.findings[0].cause


def test_r_on_a_yes_or_no_outcome_points_to_auc():
    result = run(y=CASES, metric="r")
    assert "rescore('auc')" in result.checks().findings[0].remedy
    assert result.rescore("auc").checks().ok
