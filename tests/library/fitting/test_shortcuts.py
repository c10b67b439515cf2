"""Exact means exact: each shortcut against the refit that it replaces."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import DATA, regression, wheat

import repcv_lite as rcv
from repcv_lite.fitting.shortcuts.tall import TallRidge

pytestmark = pytest.mark.filterwarnings("ignore:.*(ill-conditioned|[sS]ingular matrix|Ill-cond)")


@st.composite
def hard_data(draw):
    n, p = draw(st.sampled_from([(12, 40), (30, 29), (40, 200), (60, 20), (400, 3), (900, 5)]))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    X = rng.integers(0, 3, (n, p)).astype(np.int8)
    y = draw(st.sampled_from([0, 0.3, 3])) * X @ rng.normal(size=p) / p**0.5 + rng.normal(size=n)
    if draw(st.booleans()):
        X[1::4] = X[0]
    if draw(st.booleans()):
        X[:, 0] = 1
        X[:, 1] = np.arange(n) == 5  # constant in one training set only
    if draw(st.booleans()):
        X = X * draw(st.sampled_from([1e-3, 1.0, 1e3])) + draw(st.sampled_from([0, 1e3]))
    parts = rcv.partition(n, n_folds=draw(st.sampled_from([2, 3, 5])), n_repeats=3)
    return X, y + draw(st.sampled_from([0, 1e5])), parts


def both(model, X, y, parts):
    return [rcv.evaluate(model, X, y, parts, metric="mse", shortcut=on) for on in (True, False)]


def gap(fast, slow):
    return (fast.predictions - slow.predictions).abs().max().max()


def exact_fits(result):
    return result.procedure.n_exact


@settings(max_examples=200)
@given(hard_data(), st.sampled_from([0, 1e-10, 1e-5, 1e-2, 1, 100, 1e6, 1e14]))
def test_ridge_equals_the_refit(data, alpha):
    assert gap(*both(Ridge(alpha), *data)) < 1e-8


@pytest.mark.parametrize("n, p, n_folds", [(50, 200, 5), (200, 50, 5), (4000, 8, 3), (60, 4, 60)])
def test_ordinary_ridge_is_never_refitted(n, p, n_folds):
    X, y = regression(n, p)
    parts = rcv.partition(X, n_folds=n_folds, n_repeats=1 if n == n_folds else 7)
    fast, slow = both(Ridge(), X, y, parts)
    assert (exact_fits(fast), exact_fits(slow)) == (parts.get_n_splits(), 0)
    assert gap(fast, slow) < 1e-10


@pytest.mark.parametrize("alpha, settles", [(300, True), (1, False), (0.1, False)])
def test_ridge_by_steps_equals_the_refit_or_hands_over(monkeypatch, alpha, settles):
    X, y = regression(1100, 150)
    folds = rcv.partition(X, n_folds=2, n_repeats=2).table
    X[folds.repeat_1 == 1, :100] *= np.logspace(-3, 0, 100)  # Its other fold knows too little.
    parts, direct = rcv.Partitions.from_table(folds), []
    monkeypatch.setattr(TallRidge, "share", lambda *a, f=TallRidge.share: direct.append(1) or f(*a))
    fast, slow = both(Ridge(alpha), X, y + 100, parts)
    assert (not direct) == settles and exact_fits(fast) == 4
    assert np.allclose(fast.predictions, slow.predictions, rtol=1e-8, atol=1e-8)


def test_large_data_with_very_few_fits_is_refitted_because_that_is_quicker():
    X, y = regression(1100, 1200)
    few, many = (rcv.partition(X, n_folds=K, n_repeats=R) for K, R in [(2, 1), (5, 3)])
    assert "quicker" in rcv.evaluate(Ridge(), X, y, few, metric="mse").procedure.why_refitted
    assert exact_fits(rcv.evaluate(Ridge(), X, y, many, metric="mse")) == 15


def test_an_outlier_that_would_spoil_the_subtraction_is_refitted():
    X, y = regression(2000, 3)
    X[0, 0] = 1e7
    fast, slow = both(Ridge(), X, y, rcv.partition(X, n_repeats=2))
    assert exact_fits(fast) == 8
    assert gap(fast, slow) < 1e-8


@pytest.mark.parametrize("model", [Ridge(), rcv.GBLUP()])
@pytest.mark.parametrize("shape", [(40, 100), (1000, 4)])
def test_held_out_outcomes_do_not_reach_their_predictions(model, shape):
    X, y = regression(*shape)
    parts = rcv.partition(X, n_repeats=1)
    held_out = parts.folds[0] == 0
    first, second = (
        rcv.evaluate(model, X, trait, parts, metric="mse").predictions[held_out]
        for trait in (y, np.where(held_out, -3 * y, y))
    )
    assert np.allclose(first, second, atol=1e-5)


def test_constant_markers_give_an_undefined_r_and_not_rounding_noise():
    with pytest.raises(ValueError, match="constant"):
        rcv.evaluate(
            Ridge(), np.full((30, 40), 0.1), regression(30)[1], rcv.partition(30), metric="r"
        )


def with_gaps(X):
    X = np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X)
    X[1:, -1] = np.nan  # Some training sets have no call at all.
    return X


STEPS = [
    [StandardScaler()],
    [StandardScaler(with_mean=False)],
    [SimpleImputer()],
    [SimpleImputer(), StandardScaler()],
    [StandardScaler(), SimpleImputer()],
]
# scikit-learn warns of the marker that has no calls.
no_calls = pytest.mark.filterwarnings("ignore:Skipping features", "ignore:invalid value")


def fills(steps):
    return any(isinstance(step, SimpleImputer) for step in steps)


@no_calls
@settings(max_examples=150)
@given(hard_data(), st.sampled_from(STEPS), st.sampled_from([1e-5, 1e-2, 1, 100, 1e6]))
def test_a_prepared_ridge_equals_the_refit(data, steps, alpha):
    X, y, parts = data
    model = make_pipeline(*steps, Ridge(alpha))
    assert gap(*both(model, with_gaps(X) if fills(steps) else X, y, parts.first(1))) < 1e-7


@no_calls
@pytest.mark.parametrize("shape", [(60, 200), (300, 8)])
@pytest.mark.parametrize("steps", STEPS)
@pytest.mark.parametrize("tuned", [False, True])
def test_held_out_rows_change_nothing_in_a_prepared_ridge(shape, steps, tuned):
    X, y = regression(*shape)
    X, parts = with_gaps(X) if fills(steps) else X, rcv.partition(X, n_repeats=1)
    model = make_pipeline(*steps, Ridge(10))
    model = GridSearchCV(model, {"ridge__alpha": [1, 30, 1000]}, cv=2) if tuned else model
    fast, slow = both(model, X, y, parts)
    assert exact_fits(fast) == 5 and gap(fast, slow) < 1e-8
    pd.testing.assert_frame_equal(fast.chosen, slow.chosen, atol=1e-9)

    watched, *others = parts.held_out(0)[0]
    X, y = X.copy(), y.copy()
    X[others], y[[watched, *others]] = 1.5 * X[others] + 1, 3
    changed = rcv.evaluate(model, X, y, parts, metric="mse")
    assert exact_fits(changed) == 5
    assert abs(changed.predictions - fast.predictions).iloc[watched, 0] < 1e-8


def test_a_fold_that_does_not_converge_is_refitted(monkeypatch):
    monkeypatch.setattr("repcv_lite.fitting.shortcuts.prepared.MOST_STEPS", 1)
    X, y = regression(40, 90)
    fast, slow = both(make_pipeline(StandardScaler(), Ridge()), X, y, rcv.partition(X, n_repeats=1))
    assert (exact_fits(fast), gap(fast, slow)) == (0, 0)


def test_float32_and_a_bool_column_get_the_shortcut():
    X, y = regression(50, 80)
    table = pd.DataFrame(X).add_prefix("snp").assign(male=y > np.roll(y, 1))
    for data, accuracy in [(X.astype(np.float32), 1e-4), (table, 1e-9)]:
        fast, slow = both(Ridge(), data, y, rcv.partition(X, n_repeats=1))
        assert exact_fits(fast) == 5 and gap(fast, slow) < accuracy


class MyRidge(Ridge):
    def predict(self, X):
        return super().predict(X) + 1


@pytest.mark.parametrize(
    "model",
    [
        MyRidge(),
        Ridge(positive=True),
        Ridge(fit_intercept=False),
        Ridge(solver="lsqr"),
        make_pipeline(MinMaxScaler(), Ridge()),
        make_pipeline(SimpleImputer(strategy="median"), Ridge()),
        make_pipeline(SimpleImputer(add_indicator=True), Ridge()),
        make_pipeline(SelectKBest(f_regression, k=2), Ridge()),
        GridSearchCV(Ridge(), {"fit_intercept": [True, False]}),
        GridSearchCV(Ridge(), {"alpha": [1, 9]}, scoring="explained_variance"),
        GridSearchCV(Ridge(), {"alpha": [1, 9]}, cv=ShuffleSplit(2, train_size=0.5, test_size=0.2)),
        GridSearchCV(Ridge(), {"alpha": [1, 1]}),
    ],
)
def test_everything_else_is_refitted(model):
    X, y = regression()
    fast, slow = both(model, X, y, rcv.partition(X, n_repeats=1))
    assert "refitted in all 5" in fast.report()
    assert gap(fast, slow) == 0


@settings(max_examples=25)
@given(
    hard_data().filter(lambda data: len(data[1]) > 12),
    st.sampled_from([None, "neg_mean_squared_error", "neg_mean_absolute_error"]),
)
def test_the_search_picks_the_same_alpha(data, scoring):
    X, y, parts = data
    model = GridSearchCV(Ridge(), {"alpha": [0.1, 10, 1e3, 1e9]}, cv=3, scoring=scoring)
    fast, slow = both(model, X, y, parts.first(1))
    assert fast.chosen.alpha.equals(slow.chosen.alpha)
    assert gap(fast, slow) < 1e-8


@pytest.mark.parametrize("cv", [None, 3, GroupKFold(3), KFold(3, shuffle=True)])
@pytest.mark.parametrize("n_markers", [3, 150])
def test_the_search_shortcut_uses_the_same_inner_folds(cv, n_markers):
    study = rcv.simulate_study(100, n_markers=n_markers)
    parts = rcv.partition(100, n_repeats=1, groups=study.family)
    model = GridSearchCV(
        Ridge(), {"alpha": [1, 30, 1000]}, cv=cv, scoring="neg_root_mean_squared_error"
    )
    fast, slow = both(model, study.X, study.y, parts)
    assert exact_fits(fast) == 5
    pd.testing.assert_frame_equal(fast.chosen, slow.chosen, atol=1e-9)


@settings(max_examples=150)
@given(hard_data())
def test_gblup_equals_reml_in_every_training_set(data):
    assert gap(*both(rcv.GBLUP(), *data)) < 1e-5


@settings(max_examples=100)
@given(hard_data().filter(lambda data: len(data[1]) > 12), st.booleans(), st.booleans())
def test_gblup_with_gaps_and_fixed_effects_equals_the_refit(data, gaps, fixed):
    X, y, parts = data
    X = pd.DataFrame(with_gaps(X) if gaps else X).add_prefix("snp")
    age = np.random.default_rng(1).normal(50, 5, len(y))
    covariates = {"sex": np.arange(len(y)) % 2 == 0, "age": age, "days": 365 * age} if fixed else {}
    fast, slow = both(rcv.GBLUP(list(covariates)), X.assign(**covariates), y + fixed * age, parts)
    assert gap(fast, slow) < 1e-5
    assert np.allclose(fast.chosen.heritability, slow.chosen.heritability, atol=1e-4)


def test_gblup_matches_rrblup():
    X, y = wheat()
    parts = rcv.Partitions.from_table(pd.read_csv(DATA / "wheat_folds_3x5.csv", index_col=0))
    reference = pd.read_csv(DATA / "wheat_e1_rrblup.csv.gz")
    expected = reference.pivot(index="line", columns="rep", values="pred").loc[X.index]
    fast, slow = both(rcv.GBLUP(), X, y, parts)
    assert exact_fits(fast) == 15
    for result in (fast, slow):
        assert np.abs(result.predictions.to_numpy() - expected.to_numpy()).max() < 1e-4


@pytest.mark.parametrize("n_markers", [100, 1200])
def test_gblup_recovers_the_simulated_variances_and_is_a_ridge(n_markers):
    study = rcv.simulate_study(1000, n_markers=n_markers, n_families=200, heritability=0.6)
    model = rcv.GBLUP().fit(study.X, study.y)
    assert model.heritability_ == pytest.approx(0.6, abs=0.1)
    assert model.residual_variance_ == pytest.approx(0.4, abs=0.1)
    assert model.genetic_variance_ == pytest.approx(0.6, abs=0.15)
    assert np.allclose(model.coef_, Ridge(model.alpha_).fit(study.X, study.y).coef_)


@parametrize_with_checks([rcv.GBLUP()])
def test_gblup_is_a_scikit_learn_estimator(estimator, check):
    if "array_api" not in repr(check):  # GBLUP takes NumPy arrays only.
        check(estimator)


@pytest.mark.parametrize(
    "model", [Ridge(), rcv.GBLUP(), GridSearchCV(Ridge(), {"alpha": [1, 1e5]})]
)
def test_tall_data_builds_no_n_by_n_matrix(model):
    X, y = regression(100_000, 50)
    parts = rcv.partition(X, n_repeats=2)
    tracemalloc.start()
    result = rcv.evaluate(model, X, y, parts, metric="mse")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert exact_fits(result) == 10
    assert peak < 3 * X.nbytes


def test_little_memory_means_refitting_or_a_refusal_that_names_the_limit(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 5e4}))
    X, y = regression(50, 100)
    parts = rcv.partition(X, n_repeats=1)
    assert (
        "not fit in memory" in rcv.evaluate(Ridge(), X, y, parts, metric="r").procedure.why_refitted
    )
    with pytest.raises(ValueError, match="limit is the .* GB"):
        rcv.evaluate(rcv.GBLUP(), X, y, parts, metric="r")
