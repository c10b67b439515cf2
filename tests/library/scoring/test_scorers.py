"""Metrics that are not ours: plain functions, and scikit-learn's scorers."""

from functools import partial

import numpy as np
import pytest
from family_study import CASES, run
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import (
    average_precision_score,
    get_scorer,
    get_scorer_names,
    log_loss,
    make_scorer,
    recall_score,
)
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC
from support import regression

import repcv_lite as rcv


def test_a_metric_is_judged_by_what_it_is_and_not_by_its_name():
    def squared_log_loss(y, predicted):
        return np.mean((y - predicted) ** 2)

    assert np.allclose(run(metric=squared_log_loss).estimates, run().estimates)
    for metric in (log_loss, partial(log_loss, normalize=True)):
        with pytest.raises(ValueError, match="metric='auc', 'log_loss'"):
            run(GaussianNB(), y=CASES, metric=metric)


X, TRAIT = regression(150)
NAMES = np.array(["ill", "mild", "well"])
KINDS = {
    "trait": (Ridge(), 20 + TRAIT),
    "two": (LogisticRegression(), (TRAIT + X[::-1, 0] > 0.5) * 1),
    "three": (LogisticRegression(), NAMES[np.digitize(TRAIT, [-0.5, 0.5])]),
    "no probabilities": (LinearSVC(), (TRAIT + X[::-1, 0] > 0.5) * 1),
}
UNEQUAL = rcv.partition(150, n_folds=4, n_repeats=1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_every_scorer_that_applies_agrees_with_scikit_learn(kind):
    model, y = KINDS[kind]
    result = run(model, X, y, UNEQUAL, "mse" if kind == "trait" else "accuracy")
    fitted = [(clone(model).fit(X[train], y[train]), test) for train, test in UNEQUAL.split()]
    n_checked = 0
    for name in get_scorer_names():
        scorer = get_scorer(name)
        if ("_regression" in scorer._score_func.__module__) != (kind == "trait"):
            continue
        try:
            expected = [scorer(each, X[test], y[test]) for each, test in fitted]
        except (ValueError, AttributeError):
            continue
        if name.startswith("top_k") and len(set(y)) == 2:  # Always 1, and it warns so.
            continue
        for metric in (name, scorer):
            ours = result.rescore(metric, "weighted")
            assert np.allclose(ours.fold_scores.score, np.multiply(expected, scorer._sign)), name
            assert (ours.scoring.metric.better == "lower") == name.startswith("neg_")
        n_checked += 1
    assert n_checked >= 10


def test_average_precision_of_a_named_class_and_its_baseline():
    y = NAMES[2 * (TRAIT < 1)]
    scorer = make_scorer(average_precision_score, response_method="predict_proba", pos_label="ill")
    expected = cross_val_score(LogisticRegression(), X, y, cv=UNEQUAL, scoring=scorer)
    result = run(LogisticRegression(), X, y, UNEQUAL, "average_precision", positive="ill")
    assert np.allclose(result.fold_scores.score, expected)
    assert np.allclose(result.rescore("auc").rescore(scorer).fold_scores.score, expected)
    assert result.baseline.score == pytest.approx(np.mean(y == "ill"))
    assert "the positive class is ill" in result.rescore("recall").methods()
    assert (
        rcv.compare({"a": result, "b": result.rescore("average_precision")})
        .summary()
        .sd.isna()
        .all()
    )


def test_a_name_with_a_counterpart_means_ours():
    assert run(metric="neg_root_mean_squared_error").report() == run(metric="rmse").report()


@pytest.mark.parametrize(
    "model, y, metric, message",
    [
        (LogisticRegression(), 1 + (TRAIT > 0), "average_precision", "positive="),
        (LogisticRegression(), np.arange(150) < 2, "average_precision", "a class is absent"),
        (LogisticRegression(), KINDS["three"][1], "recall", "does not suit.*multiclass"),
        (Ridge(), TRAIT, "recall", "is for classes"),
        (Ridge(), TRAIT, "neg_mean_gamma_deviance", "does not suit"),
        (LinearSVC(), TRAIT > 0, "roc_auc_ovo", "probabilities"),
    ],
)
def test_a_scorer_that_does_not_suit_is_refused_before_any_fit(model, y, metric, message):
    with pytest.raises(ValueError, match=message) as caught:
        run(model, X, y, UNEQUAL, metric)
    assert getattr(caught.value, "partial", None) is None


def test_an_ill_defined_score_is_not_zero():
    with pytest.raises(ValueError, match="Precision is undefined.*never predicted"):
        run(LogisticRegression(C=1e-9), X, TRAIT > 0.7, UNEQUAL, "precision")


def test_a_plain_function_keeps_its_own_choice_of_class():
    def recall(y, called, **options):
        return recall_score(y, called, **options)

    def specificity(y, called, pos_label=0):
        return recall(y, called, pos_label=pos_label)

    result = run(LogisticRegression(), X, KINDS["two"][1], UNEQUAL, "recall", positive=1)
    expected = result.rescore("recall", positive=0).estimates
    assert not expected.equals(result.estimates)
    for metric in (specificity, partial(recall, pos_label=0)):
        assert result.rescore(metric).estimates.equals(expected)


def test_the_report_says_what_a_plain_function_was_given():
    result = run(GaussianNB(), y=CASES - 1, metric=lambda y, p: average_precision_score(y, p))
    assert "given predicted classes, not probabilities" in result.methods()


@pytest.mark.parametrize("metric", ["positive_likelihood_ratio", "d2_brier_score", "jaccard"])
def test_the_declared_class_is_the_one_scored_through_every_rescore(metric):
    if metric not in get_scorer_names():
        metric = "recall"  # Older versions of scikit-learn lack one.
    ill = KINDS["two"][1]
    coded = run(LogisticRegression(), X, ill, UNEQUAL, metric, aggregate="pooled")
    named = run(LogisticRegression(), X, NAMES[2 - 2 * ill], UNEQUAL, "f1", positive="ill")
    assert np.allclose(named.rescore("auc").rescore(metric, "pooled").estimates, coded.estimates)
