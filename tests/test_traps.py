"""Analyses that look sound and are not. Each must get the right number, a refusal or a finding."""

from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.calibration import CalibratedClassifierCV
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LassoCV, LogisticRegression, Ridge, RidgeClassifierCV, RidgeCV
from sklearn.metrics import log_loss
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, TargetEncoder, scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support import ROOT, checks_of, classification, regression, wheat

import repcv_lite as rcv
from repcv_lite.fitting.predicting import PREDICTS_TOP_SCORE

STUDY = rcv.simulate_study(120, n_markers=40)
PARTS = rcv.partition(120, n_repeats=2)
FAMILIES = rcv.partition(120, n_repeats=2, groups=STUDY.family)


def run(model=None, X=STUDY.X, y=STUDY.y, parts=PARTS, metric="mse", **options):
    return rcv.evaluate(
        Ridge(30) if model is None else model, X, y, parts, metric=metric, **options
    )


def with_value(values, value, where=slice(4)):
    changed = np.array(values, dtype=float)
    changed[where] = value
    return changed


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
    assert "with shuffled inner folds" in " ".join(result.report().split())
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


TOP_SCORE_MODELS = [
    ensemble.BaggingClassifier(SVC(), 4, random_state=0),
    ensemble.BaggingClassifier(LogisticRegression(), 3, max_samples=0.3, random_state=0),
    CalibratedClassifierCV(SVC(), cv=StratifiedKFold(2), method="isotonic"),
    DecisionTreeClassifier(max_depth=2, class_weight="balanced", random_state=0),
    ensemble.ExtraTreesClassifier(4, min_samples_leaf=3, random_state=0),
    GaussianNB(var_smoothing=0.5),
    ensemble.GradientBoostingClassifier(n_estimators=3, subsample=0.5, random_state=0),
    ensemble.HistGradientBoostingClassifier(max_iter=3, class_weight="balanced"),
    KNeighborsClassifier(6, weights="distance"),
    KNeighborsClassifier(2, algorithm="brute", metric="manhattan"),
    LogisticRegression(C=1e-3, class_weight="balanced"),
    ensemble.RandomForestClassifier(2, class_weight="balanced_subsample", random_state=0),
    SVC(class_weight="balanced", decision_function_shape="ovo"),
    SVC(kernel="poly", break_ties=True),
    ensemble.VotingClassifier([("a", GaussianNB()), ("b", SVC())]),
    ensemble.VotingClassifier(
        [("a", GaussianNB()), ("b", KNeighborsClassifier())], voting="soft", weights=[1, 3]
    ),
]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("model", TOP_SCORE_MODELS)
def test_the_top_score_is_the_models_own_prediction(model, n_classes):
    assert {type(each).__name__ for each in TOP_SCORE_MODELS} == PREDICTS_TOP_SCORE
    X, y = classification(150, n_classes, seed=1)
    parts = rcv.partition(X, n_folds=2, n_repeats=1, strata=y)
    ours = run(model, X[:, 1:], y, parts, "accuracy").predictions["repeat_1"]
    assert ours.tolist() == cross_val_predict(model, X[:, 1:], y, cv=parts).tolist()


def test_no_fold_loses_a_stratum_for_the_sake_of_variety():
    design = {"n_folds": 2, "groups": list("abbccd"), "strata": [1, 1, 0, 0, 2, 2]}
    for seed in range(8):
        folds = rcv.partition(6, n_repeats=1, seed=seed, **design).folds[0]
        assert (folds == folds[0]).tolist() == [True, False, False, True, True, False]
    with pytest.raises(ValueError, match="Only one partition.*n_repeats=1"):
        rcv.partition(6, n_repeats=2, **design)


@pytest.mark.parametrize("never", [-1, -1.0, "-1"])
def test_never_held_out_is_not_a_fold(never):
    with pytest.raises(ValueError, match="never held out.*one fixed test set"):
        rcv.Partitions.from_table([never, never, 0, 0])


CASES = (STUDY.y > 0) + 1
RAW = pd.DataFrame(STUDY.X).add_prefix("snp")


@pytest.mark.parametrize(
    "call, message",
    [
        *(({"X": with_value(STUDY.X, code)}, f"X holds {code},") for code in (-9, -999, -1, 9)),
        ({"X": with_value(STUDY.X, -127, (5, 7)).astype(np.int8)}, "Column 7 of X holds -127"),
        ({"X": RAW.assign(sex="F", age=with_value(STUDY.y + 50, -999))}, "'age' of X holds"),
        ({"X": with_value(STUDY.X > 0, 9)}, "X holds 9,"),
        ({"X": with_value(STUDY.X - 1, 9)}, "X holds 9,"),
        ({"y": with_value(5000 + 1000 * STUDY.y, -9)}, "y holds -9"),
        ({"X": RAW.assign(raw=with_value(5 * STUDY.y, np.nan).round(1)), "y": 5 * STUDY.y}, "is y"),
        ({"X": RAW.assign(raw=5 * STUDY.y), "y": scale(STUDY.y)}, "'raw' of X is y"),
        ({"X": RAW.assign(status=3 - CASES), "y": CASES}, "'status' of X is y"),
        ({"y": with_value(STUDY.y, -9)}, "y holds -9.*Drop those"),
        ({"y": with_value(30 + 4 * STUDY.y, -9)}, "y holds -9"),
        ({"y": with_value(STUDY.y, -999, 0)}, "y holds -999"),
        ({"y": with_value(CASES, -9, 0)}, "y holds -9"),
        ({"y": with_value(CASES, -9), "model": GaussianNB(), "metric": "accuracy"}, "y holds -9"),
        ({"X": RAW.assign(FID="a", PHENOTYPE=STUDY.y.round(5))}, "'PHENOTYPE' of X is y"),
        ({"X": RAW.assign(PHENOTYPE=CASES), "y": CASES - 1}, "first six columns"),
    ],
)
def test_disguised_input_is_refused_before_any_fit(call, message):
    with pytest.raises(ValueError, match=message) as caught:
        run(**call)
    assert not hasattr(caught.value, "partial")


@pytest.mark.parametrize(
    "call",
    [
        {"y": np.round(4 * STUDY.y).clip(-9)},
        {"y": with_value(STUDY.y, -9, 0)},
        {"X": np.round(3 * regression(120, 40)[0]).clip(-9, 9)},
        {"X": STUDY.X - 1},
        {"X": np.random.default_rng(0).poisson(1, (120, 400))},
        {"X": RAW.assign(litter=[1, 2, 5] * 40)},
        {
            "X": with_value(STUDY.X, -9),
            "model": make_pipeline(SimpleImputer(missing_values=-9), Ridge()),
        },
    ],
)
def test_real_values_that_resemble_codes_pass(call):
    assert np.isfinite(run(**call).estimates).all()


def test_what_may_be_a_disguise_is_a_finding():
    recode = FunctionTransformer(lambda X: np.where(X == -9, 1, X))
    result = run(make_pipeline(recode, Ridge(30)), with_value(STUDY.X, -9))
    assert "missing-value code" in checks_of(result.checks())
    result = run(X=RAW.assign(weight=30 + 4 * STUDY.y), y=np.log(30 + 4 * STUDY.y))
    assert "outcome among the columns" in checks_of(result.checks())


@pytest.mark.parametrize("shortcut", [True, False])
def test_the_algorithm_seed_shuffles_the_inner_folds(shortcut):
    model = GridSearchCV(Ridge(), {"alpha": [10, 100]})
    first, again, other = (
        run(model, algorithm_seed=seed, shortcut=on).chosen.inner_score
        for seed, on in [(1, shortcut), (1, False), ("vary", shortcut)]
    )
    assert np.allclose(first, again) and not np.allclose(first, other)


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


def test_wheat_lines_that_were_entered_twice():
    X = wheat()[0].to_numpy()
    twice = np.vstack([X[:, :384]] * 2)
    (line,) = rcv.audit(rcv.partition(twice, n_repeats=1), twice).lines()
    assert "Duplicate individuals" in line and "several sites" in line
    apart = rcv.Partitions.from_table([1] * 599 + [2])
    for row in range(0, 599, 10):
        assert "duplicate individuals" in checks_of(rcv.audit(apart, np.vstack([X, X[row]])))


def test_relatives_that_share_one_long_region_are_no_duplicates():
    region = pd.read_csv(ROOT / "book/data/mice_markers.csv.gz", usecols=range(1, 201))
    assert rcv.audit(rcv.partition(region, n_repeats=2), region).ok


def test_one_line_at_two_sites_is_found_and_grouping_by_line_settles_it():
    X = pd.concat([RAW.assign(site="north"), RAW.assign(site="south")], ignore_index=True)
    assert checks_of(rcv.audit(rcv.partition(X), X)) == {"duplicate individuals"}
    assert rcv.audit(rcv.partition(X, groups=np.arange(240) % 120), X).ok


def test_r_on_a_yes_or_no_outcome_points_to_auc():
    result = run(y=CASES, metric="r")
    assert "rescore('auc')" in result.checks().findings[0].remedy
    assert result.rescore("auc").checks().ok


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


def test_scikit_learns_groups_are_not_ignored():
    data = Ridge(), STUDY.X, STUDY.y
    assert len(cross_val_score(*data, groups=STUDY.family, cv=FAMILIES)) == 10
    with pytest.raises(ValueError, match="split some of the groups"):
        cross_val_score(*data, groups=STUDY.family, cv=PARTS)


def test_a_metric_is_judged_by_what_it_is_and_not_by_its_name():
    def squared_log_loss(y, predicted):
        return np.mean((y - predicted) ** 2)

    assert np.allclose(run(metric=squared_log_loss).estimates, run().estimates)
    for metric in (log_loss, partial(log_loss, normalize=True)):
        with pytest.raises(ValueError, match="metric='auc', 'log_loss'"):
            run(GaussianNB(), y=CASES, metric=metric)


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


def test_ids_that_lost_their_zeros_get_a_remedy_that_works(tmp_path):
    X = RAW.rename(index="{:03}".format)
    rcv.partition(X).table.to_csv(tmp_path / "folds.csv")

    def saved(**options):
        table = pd.read_csv(tmp_path / "folds.csv", **options)
        return rcv.Partitions.from_table(table.set_index(table.columns[0]))

    with pytest.raises(ValueError, match=r"as text.*dtype=\{0: str\}"):
        run(X=X, parts=saved())
    assert run(X=X, parts=saved(dtype={0: str})).predictions.index.equals(X.index)
