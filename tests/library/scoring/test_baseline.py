"""The baseline is what the user declared, and never a guess."""

import numpy as np
import pandas as pd
import pytest
from site_trial import BY_SITE, PARTS, SITE, STUDY, X, Y, run, said
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from support import checks_of

import repcv_lite as rcv

WITH_SITES = X.join(9 * pd.get_dummies(SITE, dtype=float))
SCORE, QUARTER = np.clip(np.round(5 + 2 * STUDY.y), 1, 9), pd.qcut(STUDY.y, 4, labels=False)


def by_hand(labels, y, parts, score):
    labels, y = pd.Series(labels), pd.Series(y)
    scores = [
        score(y[test], labels[test].map(y[train].groupby(labels).mean()).fillna(y[train].mean()))
        for train, test in parts.split()
    ]
    return np.average(scores, weights=parts.fold_sizes.ravel())


@pytest.mark.parametrize("labels", [SITE, np.arange(120) // 2])  # Some pairs share a fold.
@pytest.mark.parametrize(
    "metric, score", [("r", pd.Series.corr), ("mse", lambda y, p: ((y - p) ** 2).mean())]
)
def test_each_label_is_predicted_by_its_training_mean(labels, metric, score):
    result = run(Ridge(100), metric=metric, baseline=labels)
    assert result.baseline.score == pytest.approx(by_hand(labels, Y, PARTS, score))
    assert (
        run(Ridge(100), metric="mae").rescore(metric, baseline=labels).baseline == result.baseline
    )
    assert result.rescore("mae").rescore(metric).baseline == result.baseline


def test_classes_are_predicted_by_their_training_frequencies():
    result = run(GaussianNB(), y=Y > 2, metric="brier", baseline=SITE)
    expected = by_hand(SITE, 1.0 * (Y > 2), PARTS, lambda y, p: ((y - p) ** 2).mean())
    assert result.baseline.score == pytest.approx(expected)
    assert "majority class of each site" in result.rescore("accuracy").baseline.name


def test_new_labels_have_no_baseline_for_r_and_chance_still_counts():
    backwards = TransformedTargetRegressor(
        Ridge(100), func=np.positive, inverse_func=np.negative, check_inverse=False
    )
    result = run(backwards, y=STUDY.y, parts=BY_SITE, baseline=SITE)
    assert np.isnan(result.baseline.score) and "Baseline undefined" in said(result.report())
    assert result.estimates[1] < 0 and "does not beat chance" in said(result.report())


@pytest.mark.parametrize(
    "y, design, question",
    [
        (STUDY.y, {"strata": STUDY.y, "bins": 3}, False),
        (STUDY.y, {"strata": STUDY.y + 0.1 * Y, "bins": 3}, False),
        (SCORE, {"strata": SCORE}, False),
        (STUDY.y, {"strata": SITE + QUARTER.astype(str)}, True),
        (STUDY.y, {"strata": SITE}, False),
        (Y, {"strata": SITE}, True),
    ],
)
def test_strata_never_supply_the_baseline_but_may_raise_a_question(y, design, question):
    result = run(Ridge(100), WITH_SITES, y, rcv.partition(120, n_repeats=3, **design))
    assert (result.baseline.name, result.baseline.score) == ("chance", 0)
    assert "Chance is 0." in result.methods() and "aseline" not in result.methods()
    assert checks_of(result.checks()) == ({"strata may explain r"} if question else set())
    assert result.rescore("mse").baseline.name.endswith("the training set's mean")


def test_declaring_the_sites_answers_the_question():
    result = run(Ridge(100), WITH_SITES)
    assert "baseline= or within=" in result.checks().findings[0].remedy
    assert result.rescore("r", within=SITE).checks().ok
    declared = result.rescore("r", baseline=SITE)
    assert checks_of(declared.checks()) == {"baseline explains most of r"}
    assert "the training mean of each site" in declared.methods()


@pytest.mark.parametrize("shift", [0.3, 0.6, 0.9, 2])
def test_most_of_r_is_over_half_of_its_square_and_names_the_fixed_effects(shift):
    y = STUDY.y + shift * (np.arange(120) % 3)
    result = run(rcv.GBLUP(["site"]), X.assign(site=SITE), y)
    share = (result.baseline.score / result.summary().mean) ** 2
    assert result.baseline.name == "the fixed effects alone (site)"
    assert checks_of(result.checks()) == ({"baseline explains most of r"} if share > 0.5 else set())


def test_a_baseline_that_wins_is_said_once():
    assert checks_of(run(Ridge(100), baseline=SITE).checks()) == {"baseline not beaten"}


def test_fixed_effects_that_explain_nothing_get_no_r_from_rounding():
    rows = np.arange(120)
    y, site = np.where(rows % 2, 0.7, -0.7), (rows // 2 % 3).astype(str)  # Every site's mean is 0.
    parts = rcv.partition(120, n_repeats=1, strata=rows % 6)
    result = run(rcv.GBLUP(["site"]), X.assign(site=site), y, parts, "auc").rescore("r", "pooled")
    assert "fixed effects" in result.baselines[-1].name and np.isnan(result.baselines[-1].score)


def test_a_wrapped_gblup_keeps_its_baseline_and_the_report_names_slopes():
    data, model = X.assign(site=SITE, pen=np.arange(120) % 4), rcv.GBLUP(["site", "pen"])
    bare, wrapped = (
        run(each, data, parts=PARTS.first(1)) for each in (model, make_pipeline(model))
    )
    assert bare.baseline == wrapped.baseline and "(site, pen)" in bare.baseline.name
    assert "site (3 levels), pen (a slope)" in said(bare.report())


@pytest.mark.parametrize(
    "labels, message",
    [
        (Y, "labels, not a measurement"),
        (SITE[::-1], "index of baseline"),
        ("site", "column itself"),
    ],
)
def test_a_wrong_baseline_is_refused(labels, message):
    with pytest.raises(ValueError, match=message):
        run(Ridge(), baseline=labels)
