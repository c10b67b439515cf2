"""Bad input, awkward but valid input, and what survives a failure."""

import os
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from support import classification, regression

import repcv_lite as rcv
from repcv_lite.fitting import run

X, y = regression(60)
LABELS = classification(60)[1]
PARTS = rcv.partition(X, n_repeats=4)
FRAME = pd.DataFrame(X, index=[f"m{i}" for i in range(60)])
TRAIT = pd.Series(y, index=FRAME.index)


class NeverFits(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        pytest.fail("a fit ran")

    def predict(self, X):
        return X[:, 0]


class NeverClassifies(LogisticRegression):
    fit = NeverFits.fit


class FailsWithout(LinearRegression):
    """Fails in the training set that lacks exactly these outcomes."""

    def __init__(self, held_out=None, error=RuntimeError):
        super().__init__()
        self.held_out, self.error = held_out, error

    def fit(self, X, y):
        if not np.isin(self.held_out, y).any():
            raise self.error("boom")
        return super().fit(X, y)


def classifier(**options):
    return {"model": NeverClassifies(), "y": LABELS, "metric": "accuracy"} | options


@pytest.mark.parametrize(
    "options, message",
    [
        ({"X": FRAME, "y": TRAIT[::-1]}, "index of y differs.*m59"),
        ({"y": TRAIT[::-1], "parts": rcv.partition(FRAME)}, "that of the partitions"),
        ({"y": TRAIT[::-1], "parts": rcv.partition(X, strata=TRAIT, bins=2)}, "index of y"),
        ({"X": FRAME[::-1], "parts": rcv.partition(FRAME)}, "index of X"),
        ({"y": TRAIT.mask(TRAIT.index == "m7")}, "missing.*m7"),
        ({"y": np.where(np.arange(60) == 3, np.inf, y)}, "infinite.*: 3"),
        ({"y": y[1:]}, "59 rows"),
        ({"X": X[1:]}, "59 rows"),
        ({"y": X[:, :2]}, "one outcome"),
        ({"y": ["n/a", *map(str, y[1:])]}, "text.*n/a"),
        ({"y": np.ones(60), "metric": "r"}, "repeat 1, fold 1.*does not vary"),
        ({"parts": KFold()}, "partition"),
        ({"model": Ridge}, "instance"),
        ({"metric": "mean_squared"}, "Choose from mse"),
        ({"metric": "accuracy"}, "regressor"),
        ({"metric": "auc"}, "regressor"),
        ({"metric": lambda estimator, X, y: 0}, r"f\(y_true, y_pred\)"),
        ({"aggregate": "median"}, "weighted"),
        ({"algorithm_seed": "random"}, "vary"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"parts": rcv.partition(60, n_folds=60, n_repeats=1), "metric": "r"}, "pooled"),
        ({"parts": rcv.Partitions.from_table(PARTS.table, groups=np.arange(60) // 2)}, "Split"),
        ({"parts": rcv.Partitions.from_table(np.arange(60)[:, None] % [5, 5, 4])}, "repeat 3"),
        (classifier(metric="mse"), "classifier"),
        (classifier(y=y), "continuous"),
        (classifier(y=np.ones(60)), "only the class"),
        (classifier(y=np.arange(60) == 0), "training set has none"),
        (classifier(y=np.arange(60) < 3, metric="auc"), "repeat 1, fold.*strata=y"),
        (classifier(metric="f1", positive="case"), "not in y"),
        (classifier(metric=f1_score, y=LABELS + 1), "pos_label"),
        (classifier(metric=lambda y, predicted: 0, positive=1), "does not reach"),
        (classifier(metric=roc_auc_score), "metric='auc'"),
        (classifier(model=SVC(), metric="brier"), "probabilities"),
        (classifier(model=SVC(kernel="precomputed")), "n × n"),
    ],
)
def test_bad_input_is_refused_before_any_fit(options, message):
    call = {"model": NeverFits(), "X": X, "y": y, "parts": PARTS, "metric": "mse"} | options
    with pytest.raises(ValueError, match=message) as caught:
        rcv.evaluate(**call)
    assert "Stopped" not in str(caught.value)


GENOTYPES = np.random.default_rng(0).integers(0, 3, (60, 300)).astype(np.int8)
MIXED = FRAME.rename(columns=str).assign(sex=["F", "M"] * 30)
ENCODE = make_column_transformer((OneHotEncoder(), ["sex"]), remainder="passthrough")


@pytest.mark.parametrize(
    "model, data",
    [
        (Ridge(), GENOTYPES),
        (Ridge(), GENOTYPES > 0),
        (Ridge(), X.tolist()),
        (Ridge(), pd.DataFrame(GENOTYPES).astype("Int64")),
        (Ridge(), sparse.coo_matrix(GENOTYPES)),
        (rcv.GBLUP(), sparse.csr_array(GENOTYPES)),
        (make_pipeline(SimpleImputer(), Ridge()), np.where(X > 1.5, np.nan, X)),
        (make_pipeline(ENCODE, Ridge()), MIXED),
        (
            make_pipeline(make_column_transformer((OneHotEncoder(), ["sex"])), Ridge()),
            MIXED.assign(notes=[[1]] * 60),
        ),
        (make_pipeline(DictVectorizer(), Ridge()), MIXED.to_dict("records")),
        (
            make_pipeline(
                make_column_transformer((OneHotEncoder(), [6]), remainder="passthrough"), Ridge()
            ),
            MIXED.to_numpy().tolist(),
        ),
    ],
)
def test_awkward_but_valid_data(model, data):
    parts = PARTS.first(1)
    result = rcv.evaluate(model, data, y, parts, metric="mse")
    assert np.allclose(result.predictions["repeat_1"], cross_val_predict(model, data, y, cv=parts))
    assert "60" in result.report()


@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_pandas_labels(dtype):
    labels = pd.Series(np.where(LABELS, "AML", "ALL"), index=FRAME.index, dtype=dtype)
    parts = rcv.partition(FRAME, n_repeats=2, strata=labels)
    result = rcv.evaluate(LogisticRegression(), FRAME, labels, parts, metric="f1", positive="AML")
    assert set(result.predictions.to_numpy().ravel()) == {"ALL", "AML"}
    assert result.predictions.index.equals(FRAME.index)


@pytest.mark.parametrize(
    "error, raised, n_jobs",
    [
        (RuntimeError, ValueError, None),
        (RuntimeError, ValueError, 2),
        (KeyboardInterrupt, KeyboardInterrupt, None),
    ],
)
def test_a_failure_keeps_the_finished_repeats(error, raised, n_jobs):
    import joblib

    model = FailsWithout(y[PARTS.folds[2] == 3], error)
    with (
        joblib.parallel_config(backend="threading"),
        pytest.raises(raised, match=r"repeat 3, fold 4.*sys\.last_value\.partial") as caught,
    ):
        rcv.evaluate(model, X, y, PARTS, metric="mse", n_jobs=n_jobs)
    whole = rcv.evaluate(LinearRegression(), X, y, PARTS, metric="mse")
    assert caught.value.partial.estimates.equals(whole.estimates.iloc[:2])
    assert "stopped after 2 of 4 repeats" in " ".join(caught.value.partial.report().split())


def test_an_undefined_metric_keeps_every_fit():
    with pytest.raises(ValueError, match="repeat 1, fold 1.*constant.*rescore") as caught:
        rcv.evaluate(Lasso(alpha=100), X, y, PARTS, metric="r")
    partial = caught.value.partial
    assert "predictions are kept" in repr(partial)
    expected = rcv.evaluate(Lasso(alpha=100), X, y, PARTS, metric="mse").estimates
    assert partial.rescore("mse").estimates.equals(expected)


def test_a_metric_that_raises_keeps_every_fit():
    with pytest.raises(ValueError, match="ZeroDivisionError") as caught:
        rcv.evaluate(Ridge(), X, y, PARTS, metric=lambda y, predicted: 1 / 0)
    assert "ZeroDivisionError" in repr(caught.value.partial)
    assert len(caught.value.partial.rescore("mae").estimates) == 4


def test_ctrl_c_while_scoring_keeps_every_fit():
    def interrupted(y, predicted):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        rcv.evaluate(Ridge(), X, y, PARTS, metric=interrupted)
    assert len(caught.value.partial.rescore("mse").estimates) == 4


def test_ctrl_c_that_a_neural_network_swallows_still_stops_the_run(monkeypatch):
    from sklearn.neural_network import MLPRegressor

    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPRegressor, "_backprop", interrupted)
    with pytest.raises(KeyboardInterrupt, match="repeat 1, fold 1"):
        rcv.evaluate(MLPRegressor(), X, y, PARTS, metric="mse")


@pytest.mark.filterwarnings("error")
def test_warnings_as_errors_keep_every_fit():
    with pytest.raises(ConvergenceWarning) as caught:
        rcv.evaluate(Lasso(alpha=1e-4, max_iter=1), X, y, PARTS, metric="mse")
    assert len(caught.value.partial.estimates) == 4


def test_one_warning_stands_for_all_its_fits():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rcv.evaluate(Lasso(alpha=1e-4, max_iter=1), X, y, PARTS, metric="mse")
    assert [w.category for w in caught] == [ConvergenceWarning]
    assert "in 20 of 20 fits" in str(caught[0].message)


def test_the_progress_bar_is_for_slow_runs(monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)

    def shown(**options):
        rcv.evaluate(Ridge(), X, y, PARTS, metric="mse", **options)
        return "20/20" in capsys.readouterr().err

    monkeypatch.setattr(run, "QUIET_SECONDS", 1e6)
    assert (shown(), shown(progress=True)) == (False, True)
    monkeypatch.setattr(run, "QUIET_SECONDS", 0)
    assert (shown(), shown(progress=False)) == (True, False)


def forest_result(**options):
    model = RandomForestRegressor(3)
    return rcv.evaluate(model, X, y, PARTS, metric="mse", algorithm_seed="vary", **options)


def test_processes_change_nothing():
    assert forest_result(n_jobs=2).predictions.equals(forest_result().predictions)


@pytest.mark.slow
def test_a_dask_cluster_changes_nothing():
    import joblib

    distributed = pytest.importorskip("distributed", reason="needs the dev extra")
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster, distributed.Client(cluster):
        with joblib.parallel_config(backend="dask"):
            remote = forest_result(n_jobs=-1)
            here = os.getpid()

            class Elsewhere(LinearRegression):
                def predict(self, X):
                    return np.full(len(X), os.getpid() != here)

            where = rcv.evaluate(Elsewhere(), X, y, PARTS, metric="mse", n_jobs=-1)
        assert remote.predictions.equals(forest_result().predictions)
    assert where.predictions.all(axis=None)


def test_a_result_holds_neither_models_nor_markers():
    result = rcv.evaluate(RandomForestRegressor(5), GENOTYPES.astype(float), y, PARTS, metric="r")
    saved = pickle.dumps(result)
    assert len(saved) < 15_000
    assert pickle.loads(saved).report() == result.report()


def test_the_result_does_not_follow_later_changes_to_y():
    trait = y.copy()
    result = rcv.evaluate(Ridge(), X, trait, PARTS, metric="mse")
    trait[:] = 0
    assert result.rescore("mse").estimates.equals(result.estimates)


def test_the_report_has_no_inference():
    report = " ".join(rcv.evaluate(Ridge(), X, y, PARTS, metric="mse", units="g²").report().split())
    assert "MSE (g²) over 4 repeats" in report
    assert "a new sample would give, even from the same population" in report
    assert not any(word in report.lower() for word in ("standard error", "interval", "±"))
