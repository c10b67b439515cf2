"""The sources of fits: the plain loop, shortcuts and workers."""

import warnings

import joblib
import numpy as np
import pytest
from family_study import run
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import (
    GridSearchCV,
)
from sklearn.tree import DecisionTreeRegressor

import repcv_lite as rcv
from repcv_lite import evaluation


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_multiprocessing_backend():
    model = DecisionTreeRegressor()  # A model that uses OpenMP can hang in any forked process.
    with joblib.parallel_config(backend="multiprocessing"):
        result = run(model, n_jobs=2)
    assert result.predictions.equals(run(model).predictions)


@pytest.mark.parametrize("n_jobs", [None, 2])
@pytest.mark.parametrize("n_done", [0, 3])
def test_a_shortcut_that_runs_out_of_memory_hands_over_to_the_refit(monkeypatch, n_done, n_jobs):
    from repcv_lite.fitting.shortcuts import exact_fits

    def failing(task):
        fits = exact_fits(task)
        yield from (next(fits) for _ in range(n_done))
        raise MemoryError

    expected = run().predictions
    monkeypatch.setattr("repcv_lite.fitting.run.exact_fits", failing)
    with joblib.parallel_config(backend="threading"):
        result = run(n_jobs=n_jobs)
    assert result.procedure.n_exact == n_done
    assert np.allclose(result.predictions, expected)


@pytest.mark.parametrize(
    "model", [Ridge(tol=-1), GridSearchCV(Ridge(), {"alpha": [1, 9]}, verbose=-1)]
)
def test_the_shortcut_accepts_no_setting_that_the_refit_refuses(model):
    with pytest.raises(ValueError, match="parameter of .* must be"):
        run(model)


def test_a_placeholder_that_the_grid_replaces_is_no_error():
    grid = {"alpha": [1, 9]}
    result, expected = (run(GridSearchCV(ridge, grid)) for ridge in (Ridge(None), Ridge()))
    assert np.allclose(result.predictions, expected.predictions)


def test_the_plain_loop_is_the_real_one_and_its_order_does_not_matter(monkeypatch):
    expected, plain, seen = run(rcv.GBLUP(), shortcut=False), evaluation.refit_every_fold, []

    def backwards(task):
        seen.extend(plain(task))
        return reversed(seen)

    monkeypatch.setattr(evaluation, "refit_every_fold", backwards)
    result = run(rcv.GBLUP(), shortcut=False)
    assert len(seen) == 10
    assert result.predictions.equals(expected.predictions) and result.chosen.equals(expected.chosen)


def test_a_loop_that_leaves_out_a_fold_gives_no_result(monkeypatch):
    plain = evaluation.refit_every_fold
    monkeypatch.setattr(evaluation, "refit_every_fold", lambda task: list(plain(task))[1:])
    with pytest.raises(ValueError, match="repeat 1, fold 1"):
        run(shortcut=False)


@pytest.mark.parametrize("module, n_shown", [("sklearn", 0), ("another", 1)])
def test_a_filter_by_module_reaches_the_fits_warnings(module, n_shown):
    with warnings.catch_warnings(record=True, action="always") as shown:
        warnings.filterwarnings("ignore", module=module)
        run(Lasso(1e-5, max_iter=2))
    assert len(shown) == n_shown
