"""The baseline is what the user declared, and never a guess."""

import numpy as np
import pandas as pd
import pytest
from site_trial import PARTS, SITE, STUDY, X, Y, baseline, run, said
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline

import repcv_lite as rcv


def test_site_means_that_explain_r_are_shown_and_named():
    sites = pd.get_dummies(SITE, dtype=float)
    result = run(Ridge(100), X.join(9 * sites))
    means = [
        np.corrcoef(Y[test], SITE[test].map(pd.Series(Y)[train].groupby(SITE).mean()))[0, 1]
        for train, test in PARTS.split()
    ]
    assert baseline(result) == f"{np.mean(means):.3f}, from predicting each stratum's mean"
    assert "within=" in result.checks().findings[-1].remedy
    assert "baseline explains most of r" in result.methods()
    assert result.rescore("r", within=SITE).checks().ok


SCORE = np.digitize(STUDY.y, [-1, -0.3, 0.3, 1])
ZERO_INFLATED, TIED = STUDY.y.clip(0) + 3 * (STUDY.y > 0), pd.Series(np.round(3 * STUDY.y))


@pytest.mark.parametrize(
    "y, strata",
    [
        (STUDY.y, pd.qcut(STUDY.y, 4)),
        (STUDY.y, STUDY.y > 1),
        (STUDY.y, SITE + (STUDY.y > 0).astype(str)),
        (Y, SITE + (pd.Series(Y).groupby(SITE).rank() > 20).astype(str)),
        (SCORE, SCORE >= 3),
        (ZERO_INFLATED, ZERO_INFLATED > 0),
        (TIED, pd.qcut(TIED.rank(method="first"), 4)),
    ],
)
def test_strata_made_from_y_are_no_baseline(y, strata):
    result = run(Ridge(100), y=y, parts=rcv.partition(120, strata=strata), metric="mse")
    assert baseline(result).endswith("the training set's mean")


def test_real_sites_are_a_baseline_however_far_apart():
    for shift in (3, 5, 6, 8, 30):
        y = STUDY.y + shift * (np.arange(120) % 3)
        assert "stratum" in baseline(run(Ridge(100), y=y, metric="mse"))


def test_a_wrapped_gblup_keeps_its_baseline_and_the_report_names_slopes():
    data, model = X.assign(site=SITE, pen=np.arange(120) % 4), rcv.GBLUP(["site", "pen"])
    parts = rcv.partition(120, n_repeats=1)
    bare, wrapped = (run(each, data, parts=parts) for each in (model, make_pipeline(model)))
    assert baseline(bare) == baseline(wrapped) and "fixed effects" in baseline(bare)
    assert "site (3 levels), pen (a slope)" in said(bare.report())


def test_the_baseline_for_classes():
    cases = Y > 2
    assert "stratum's majority" in baseline(run(LogisticRegression(), y=cases, metric="accuracy"))
    parts = rcv.partition(120, n_repeats=1, strata=cases)
    assert baseline(run(LogisticRegression(), X, cases, parts, "auc")) == "0.500, from chance"
