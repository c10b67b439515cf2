"""Predictions and every metric against scikit-learn, on the same unequal folds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import (
    BaggingClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    FixedThresholdClassifier,
    PredefinedSplit,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from support import classification, regression

import repcv_lite as rcv
from repcv_lite.metrics import METRICS

FOR_NUMBERS = {
    "mse": sk.mean_squared_error,
    "rmse": sk.root_mean_squared_error,
    "mae": sk.mean_absolute_error,
    "r": lambda y, predicted: np.corrcoef(y, predicted)[0, 1],
    "r2": sk.r2_score,
}
FOR_CLASSES = {
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "f1": sk.f1_score,
    "auc": sk.roc_auc_score,
    "log_loss": sk.log_loss,
    "brier": sk.brier_score_loss,
}


@pytest.mark.parametrize("rule", ["weighted", "mean", "pooled"])
@pytest.mark.parametrize("metric", [*FOR_NUMBERS, *FOR_CLASSES])
def test_every_metric_and_rule(metric, rule):
    # Nearest neighbours give many tied scores.
    if metric in FOR_NUMBERS:
        (X, y), model = regression(83), KNeighborsRegressor(2)
    else:
        (X, y), model = classification(), KNeighborsClassifier(4)
    reference = (FOR_NUMBERS | FOR_CLASSES)[metric]
    parts = rcv.partition(X, n_repeats=2, strata=y, bins=2 if metric in FOR_NUMBERS else None)
    result = rcv.evaluate(model, X, y, parts, metric=metric, aggregate=rule)

    for repeat, folds in enumerate(parts.folds, start=1):
        method = "predict_proba" if metric in ("auc", "log_loss", "brier") else "predict"
        predicted = cross_val_predict(model, X, y, cv=PredefinedSplit(folds), method=method)
        predicted = predicted[:, 1] if predicted.ndim == 2 else predicted
        scores = [reference(y[folds == k], predicted[folds == k]) for k in range(5)]
        expected = {
            "weighted": np.average(scores, weights=np.bincount(folds)),
            "mean": np.mean(scores),
            "pooled": reference(y, predicted),
        }
        assert result.estimates[repeat] == pytest.approx(expected[rule], abs=1e-12)
        table = result.fold_scores.query(f"repeat == {repeat}")
        assert table.score.tolist() == pytest.approx(scores, abs=1e-12)
        assert table["size"].tolist() == np.bincount(folds).tolist()
    assert f"{rule}:" in result.report()


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        GaussianNB(),
        KNeighborsClassifier(4),
        SVC(),
        BaggingClassifier(KNeighborsClassifier(2), 2, random_state=0),
        CalibratedClassifierCV(GaussianNB(), cv=StratifiedKFold(2)),
        VotingClassifier([("a", GaussianNB()), ("b", KNeighborsClassifier())], voting="soft"),
        RandomForestClassifier(4, random_state=0),
        GradientBoostingClassifier(n_estimators=5, random_state=0),
    ],
)
def test_predicted_text_labels_are_the_models_own(model, n_classes):
    X, y = classification(n_classes=n_classes)
    y = np.array(["well", "ill", "carrier"])[y]
    parts = rcv.partition(X, n_repeats=1, strata=y)
    result = rcv.evaluate(model, X, y, parts, metric="accuracy")
    assert result.predictions["repeat_1"].tolist() == list(cross_val_predict(model, X, y, cv=parts))


def test_a_moved_threshold_is_respected():
    X, y = classification()
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.1)
    parts = rcv.partition(X, n_repeats=1)
    result = rcv.evaluate(model, X, y, parts, metric="accuracy")
    assert result.predictions["repeat_1"].tolist() == list(cross_val_predict(model, X, y, cv=parts))


@pytest.mark.parametrize(
    "model, n_classes, metric, scorer, sign",
    [
        (StackingClassifier([("a", GaussianNB())], cv=StratifiedKFold(2)), 2, "auc", "roc_auc", 1),
        (SVC(), 2, "auc", "roc_auc", 1),
        (LogisticRegression(), 3, "auc", "roc_auc_ovr", 1),
        (LogisticRegression(), 3, "log_loss", "neg_log_loss", -1),
        (LogisticRegression(), 3, "balanced_accuracy", "balanced_accuracy", 1),
    ],
)
def test_rescoring_matches_scikit_learns_scorers(model, n_classes, metric, scorer, sign):
    X, y = classification(n_classes=n_classes)
    parts = rcv.partition(X, n_repeats=2, strata=y)
    result = rcv.evaluate(model, X, y, parts, metric="accuracy").rescore(metric)
    expected = sign * cross_val_score(model, X, y, cv=parts, scoring=scorer)
    assert result.fold_scores.score.to_numpy() == pytest.approx(expected)


def test_a_regressor_can_rank_cases():
    X, y = classification()
    parts = rcv.partition(X, n_repeats=1, strata=y)
    result = rcv.evaluate(Ridge(), X, y + 1, parts, metric="auc", aggregate="pooled")
    assert result.estimates[1] == pytest.approx(sk.roc_auc_score(y, result.predictions))


def test_plink_labels_need_the_positive_class():
    X, y = classification()
    parts = rcv.partition(X, n_repeats=2, strata=y)
    with pytest.raises(ValueError, match="positive="):
        rcv.evaluate(GaussianNB(), X, y + 1, parts, metric="f1")
    plink = rcv.evaluate(GaussianNB(), X, y + 1, parts, metric="f1", positive=2)
    assert plink.estimates.equals(rcv.evaluate(GaussianNB(), X, y, parts, metric="f1").estimates)
    assert "positive class is 2" in plink.report()


@given(st.integers(11, 60), st.integers(2, 7), st.integers(0, 99))
def test_weighted_mse_equals_pooled_mse(n, n_folds, seed):
    X, y = regression(n, seed=seed)
    parts = rcv.partition(X, n_folds=n_folds, n_repeats=2, seed=seed)
    result = rcv.evaluate(Ridge(), X, y, parts, metric="mse")
    assert np.allclose(result.estimates, result.rescore("mse", "pooled").estimates)
    assert np.allclose(result.estimates, rcv.summarize(result.fold_scores).estimates)


def test_default_rules():
    pooled = {name for name, m in METRICS.items() if m.rule == "pooled"}
    assert pooled == {"rmse", "r2", "f1", "balanced_accuracy"}


def test_a_function_as_the_metric():
    X, y = regression()
    parts = rcv.partition(X, n_repeats=2)
    result = rcv.evaluate(DummyRegressor(), X, y, parts, metric=sk.median_absolute_error)
    scores = cross_val_score(DummyRegressor(), X, y, cv=parts, scoring="neg_median_absolute_error")
    assert result.fold_scores.score.to_numpy() == pytest.approx(-scores)
    assert "median_absolute_error" in result.report()


def test_scores_are_right_for_many_individuals():
    X, y = regression(30_000, 2)
    result = rcv.evaluate(Ridge(), X, y, rcv.partition(X, n_repeats=7), metric="mse")
    assert np.allclose(result.estimates, (result.predictions.sub(y, axis=0) ** 2).mean())


def test_f1s_positive_class_does_not_change_what_auc_means():
    X, y = classification(n_classes=3)
    parts = rcv.partition(X, n_repeats=1, strata=y)
    via_f1 = rcv.evaluate(GaussianNB(), X, y, parts, metric="f1", positive=1).rescore("auc")
    assert via_f1.estimates.equals(rcv.evaluate(GaussianNB(), X, y, parts, metric="auc").estimates)
