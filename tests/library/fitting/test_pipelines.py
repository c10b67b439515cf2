"""Nothing sees held-out rows; inner folds follow the design; seeds are under control."""

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import BaggingRegressor, RandomForestRegressor
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    RandomizedSearchCV,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from support import checks_of, classification, regression

import repcv_lite as rcv
from repcv_lite.display.facts import describe_procedure

X, y = regression(120)
X[:, 1] = np.arange(120)  # lets a spy tell who it was given
FAMILY = np.arange(120) // 4
STRATUM = FAMILY % 5 == 0
PARTS = rcv.partition(X, n_folds=3, n_repeats=2, groups=FAMILY, strata=STRATUM)
LOG = []


def reported(result, row):
    return describe_procedure(result)[row]


def who(X):
    return X[:, 1].astype(int)


class Spy(RegressorMixin, BaseEstimator):
    def __init__(self, alpha=0, random_state=None):
        self.alpha, self.random_state = alpha, random_state

    def fit(self, X, y):
        self.train_ = who(X)
        return self

    def predict(self, X):
        LOG.append((self.train_, who(X), self.random_state))
        return self.alpha * X[:, 0]


class SpyStep(TransformerMixin, Spy):
    def transform(self, X):
        self.predict(X)
        return X


@pytest.fixture(autouse=True)
def empty_log():
    LOG.clear()


def test_every_step_is_fitted_on_the_training_rows_alone():
    model = make_pipeline(SpyStep(), Spy())
    rcv.evaluate(model, X, y, PARTS, metric="mse")
    expected = [(list(a), list(b)) for train, test in PARTS.split() for a, b in
                [(train, train), (train, test), (train, test)]]  # fmt: skip
    assert [(list(train), list(test)) for train, test, _ in LOG] == expected
    assert not hasattr(model[0], "train_")


def search(cv):
    return GridSearchCV(Spy(), {"alpha": [0, 1]}, cv=cv)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    "model, n_inner, stratified",
    [
        (search(None), 5, True),
        (search(2), 2, True),
        (search(GroupKFold(4)), 4, False),
        (make_pipeline(StandardScaler(with_mean=False, with_std=False), search(2)), 2, True),
        (TransformedTargetRegressor(search(2)), 2, True),
        (RandomizedSearchCV(Spy(), {"alpha": [0, 1]}, n_iter=2, cv=2), 2, True),
    ],
)
def test_inner_folds_keep_families_together(model, n_inner, stratified, routing):
    with config_context(enable_metadata_routing=routing):
        result = rcv.evaluate(model, X, y, PARTS, metric="mse")
    per_fit = 2 * n_inner + 1
    assert len(LOG) == 6 * per_fit
    for i, (outer_train, _) in enumerate(PARTS.split()):
        for train, test, _ in LOG[i * per_fit : (i + 1) * per_fit - 1]:
            assert sorted([*train, *test]) == list(outer_train)
            assert not set(FAMILY[train]) & set(FAMILY[test])
            if stratified:
                assert abs(STRATUM[test].sum() - 16 / n_inner) < 4
    assert result.chosen.alpha.tolist() == [1] * 6


def test_models_with_built_in_tuning_get_the_groups_too():
    model = RidgeCV([0.1, 10, 1000], cv=GroupKFold(3))
    result = rcv.evaluate(model, X, y, PARTS, metric="mse")
    expected = [
        RidgeCV(model.alphas, cv=list(GroupKFold(3).split(train, groups=FAMILY[train])))
        .fit(X[train], y[train])
        .alpha_
        for train, _ in PARTS.split()
    ]
    assert result.chosen.alpha.tolist() == expected


def test_the_report_admits_inner_folds_that_ignore_the_groups():
    for model in (search(KFold(2)), BaggingRegressor(search(2), 1, bootstrap=False)):
        result = rcv.evaluate(model, X, y, PARTS, metric="mse")
        assert "ignore the groups" in reported(result, "Tuning")


@pytest.mark.parametrize(
    "cv, parts, message",
    [
        (GroupKFold(), rcv.partition(X), "groups= to partition"),
        (25, PARTS, "only 20 group"),
        (PARTS, PARTS, "fixed rows"),
    ],
)
def test_impossible_inner_folds_are_refused_before_any_fit(cv, parts, message):
    with pytest.raises(ValueError, match=message):
        rcv.evaluate(search(cv), X, y, parts, metric="mse")
    assert not LOG


@pytest.mark.parametrize("tuned", [False, True])
def test_a_precomputed_kernel_is_sliced_on_both_axes(tuned):
    def predictions(kernel, data):
        model = KernelRidge(kernel=kernel)
        model = GridSearchCV(model, {"alpha": [1, 100]}, cv=3) if tuned else model
        return rcv.evaluate(model, data, y, PARTS, metric="mse").predictions

    assert np.allclose(predictions("precomputed", X @ X.T), predictions("linear", X))


def test_unset_seeds_are_fixed_however_deep_and_set_ones_are_kept():
    grid = {"model": [Spy(1), Spy(0)]}
    model = GridSearchCV(
        Pipeline([("step", SpyStep(random_state=3)), ("model", Spy())]),
        grid,
        cv=KFold(2, shuffle=True),
    )
    result = rcv.evaluate(model, X, y, PARTS, metric="mse", algorithm_seed=7)
    assert {seed for _, _, seed in LOG} == {3, 7}
    assert reported(result, "Algorithm seed").endswith("; set in SpyStep(random_state=3)")
    assert grid["model"][0].random_state is None
    again = rcv.evaluate(model, X, y, PARTS, metric="mse", algorithm_seed=7)
    assert again.chosen.inner_score.equals(result.chosen.inner_score)


def test_the_default_seed_is_scikit_learns_random_state_0():
    parts = PARTS.first(1)
    result = rcv.evaluate(RandomForestRegressor(3), X, y, parts, metric="mse")
    expected = cross_val_predict(RandomForestRegressor(3, random_state=0), X, y, cv=parts)
    assert result.predictions["repeat_1"].tolist() == expected.tolist()


def test_vary_gives_every_fit_its_own_seed_and_says_so():
    result = rcv.evaluate(Spy(1), X, y, PARTS, metric="mse", algorithm_seed="vary")
    assert len({seed for _, _, seed in LOG}) == 6
    assert "the split and the algorithm seed together" in " ".join(result.report().split())
    with pytest.raises(ValueError, match="random_state=1"):
        model = make_pipeline(Ridge(random_state=1))
        rcv.evaluate(model, X, y, PARTS, metric="mse", algorithm_seed="vary")


def test_seeds_on_one_partition_are_not_called_split_sensitivity():
    one = rcv.Partitions.from_table(PARTS.table[["repeat_1"] * 3])
    result = rcv.evaluate(RandomForestRegressor(3), X, y, one, metric="r", algorithm_seed="vary")
    assert "only how the estimate depends on the algorithm seed" in result.methods()
    assert result.checks().ok


def test_a_frozen_step_is_named_and_left_untouched():
    step = SpyStep().fit(X, y)
    result = rcv.evaluate(make_pipeline(FrozenEstimator(step), Spy(1)), X, y, PARTS, metric="r")
    assert "except for the frozen SpyStep" in reported(result, "Fits")
    assert checks_of(result.checks()) == {"frozen step"}
    assert step.random_state is None


def test_functions_that_use_numpys_global_stream_are_seeded_and_it_is_put_back():
    def noise(X, y):
        return np.random.random(X.shape[1])  # noqa: NPY002

    def run(**options):
        model = make_pipeline(SelectKBest(noise, k=2), Ridge())
        return rcv.evaluate(model, X, y, PARTS, metric="mse", **options).estimates

    before = np.random.get_state()  # noqa: NPY002
    assert run().equals(run())
    selecting = make_pipeline(SelectKBest(noise, k=2), Ridge())
    assert "0x" not in rcv.evaluate(selecting, X, y, PARTS, metric="mse").report()
    assert not run().equals(run(algorithm_seed="vary"))
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


def test_inner_folds_balance_the_classes_whatever_the_strata():
    study = rcv.simulate_study(200, n_markers=10, prevalence=0.1)
    parts = rcv.partition(200, n_repeats=4, strata=np.arange(200) % 2)
    model = GridSearchCV(GaussianNB(), {"var_smoothing": [0.1, 1]}, scoring="roc_auc")
    result = rcv.evaluate(model, study.X, study.y, parts, metric="brier")
    assert result.chosen.inner_score.notna().all()


@pytest.mark.filterwarnings("ignore:One or more of the test scores")
def test_a_search_without_a_defined_score_is_flagged():
    model = search(2).set_params(scoring=lambda *_: np.nan)
    assert "failed tuning" in checks_of(rcv.evaluate(model, X, y, PARTS, metric="mse").checks())


def test_a_tuner_among_the_candidates_is_reported():
    model = GridSearchCV(Pipeline([("m", Ridge())]), {"m": [RidgeCV(cv=3)]}, cv=2)
    tuning = reported(rcv.evaluate(model, X, y, PARTS, metric="mse"), "Tuning")
    assert "RidgeCV, with inner folds of its own, which ignore the groups" in tuning


def test_ridge_cv_leaves_one_out_unless_there_are_groups():
    model, stratified = RidgeCV(store_cv_results=True), rcv.partition(X, strata=STRATUM)
    for parts, expected in [(stratified, "leave-one-out inner folds"), (PARTS, "follow the outer")]:
        assert expected in reported(rcv.evaluate(model, X, y, parts, metric="mse"), "Tuning")


def test_auc_when_a_search_picks_different_kinds_of_model():
    X, y = classification(120)
    grid = {"m": [LogisticRegression(), GaussianNB()]}
    model = GridSearchCV(Pipeline([("m", GaussianNB())]), grid, cv=StratifiedKFold(2))
    parts = rcv.partition(X, n_repeats=2)
    result = rcv.evaluate(model, X, y, parts, metric="auc")
    assert len({type(m) for m in result.chosen.m}) == 2
    assert np.allclose(
        result.fold_scores.score, cross_val_score(model, X, y, cv=parts, scoring="roc_auc")
    )
