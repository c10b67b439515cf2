"""A report claims only a seed that reached the model."""

import numpy as np
import pytest
from family_study import PARTS, run
from sklearn.base import BaseEstimator, RegressorMixin

import repcv_lite as rcv

ONE_PARTITION = rcv.Partitions.from_table(PARTS.table.to_numpy()[:, [0, 0]])


class Booster(RegressorMixin, BaseEstimator):
    """Like CatBoost, it lists only what was set. Like XGBoost, it lets `seed` win."""

    def __init__(self, random_state=None, **others):
        self.given = others | ({} if random_state is None else {"random_state": random_state})

    def get_params(self, deep=True):
        return dict(self.given)

    def set_params(self, **given):
        self.given |= given

    def fit(self, X, y):
        return self

    def predict(self, X):
        seed = self.given.get("seed", self.given.get("random_state", 0))
        return np.random.default_rng(seed).normal(size=len(X))


class Unseedable(rcv.GBLUP):
    def predict(self, X):
        return np.random.random(len(X))  # noqa: NPY002


def vary(model):
    return run(model, parts=ONE_PARTITION, algorithm_seed="vary")


@pytest.mark.parametrize("model, reached", [(Booster(), "Booster"), (Unseedable(), "NumPy's")])
def test_the_report_names_what_the_seed_reached(model, reached):
    result = vary(model)
    assert result.estimates.nunique() == 2
    assert f"new for every fit, in {reached}" in result.methods()


def test_a_seed_under_another_name_is_the_users_own():
    with pytest.raises(ValueError, match=r"conflicts with Booster\(seed=3\)"):
        vary(Booster(seed=3))
    assert "seed was set in Booster(seed=3)." in run(Booster(seed=3)).methods()


@pytest.mark.parametrize("shortcut", [True, False])
def test_a_seed_that_reached_nothing_is_not_claimed(shortcut):
    result = run(rcv.GBLUP(), algorithm_seed="vary", shortcut=shortcut)
    assert "no step of the model takes a seed" in result.report()
    assert "algorithm seed" not in result.methods()
