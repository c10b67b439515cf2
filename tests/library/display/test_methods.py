"""Reports, paragraphs and plots say what ran."""

import re

import numpy as np
import pandas as pd
import pytest
from site_trial import SITE, STUDY, X, Y, run, said
from sklearn.compose import make_column_transformer
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LassoCV, LinearRegression, LogisticRegressionCV, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import repcv_lite as rcv
from repcv_lite.display.models import in_words
from repcv_lite.fitting.tuners import criterion


def test_the_methods_paragraph_and_the_report_say_what_ran():
    parts = rcv.partition(120, n_folds=4, n_repeats=3, groups=STUDY.family, seed=7)
    result = run(rcv.GBLUP(), parts=parts, metric="rmse", units="g")
    facts = ["(GBLUP)", "120 individuals", "150 markers", "3 repeats of 4-fold", "seed 7"]
    facts += [
        "20 groups",
        "REML",
        f"{result.summary().mean:.2f}",
        "new sample",
        rcv.__version__,
    ]
    assert [fact for fact in facts if fact not in result.methods()] == []
    assert "stratified" not in result.methods()
    assert "Columns of X 150" in said(result.report()) and rcv.__version__ in result.report()


def test_a_comparisons_plot_shows_each_models_estimates():
    results = {"light": run(Ridge(1)), "heavy": run(Ridge(500))}
    above, _ = rcv.compare(results).plot().figure.axes
    for line, result in zip(above.lines, results.values(), strict=True):
        assert np.allclose(line.get_ydata(), result.estimates)


def test_the_paragraph_gives_steps_names_and_tuning_in_words():
    model = make_pipeline(StandardScaler(), SelectKBest(f_regression, k=20), Ridge())
    search = GridSearchCV(
        model, {"ridge__alpha": np.logspace(0, 3, 6)}, cv=3, scoring="neg_mean_absolute_error"
    )
    design = {"groups": pd.Series(STUDY.family, name="sire"), "strata": pd.Series(Y, name="yield")}
    text = run(search, parts=rcv.partition(120, n_folds=2, n_repeats=1, bins=2, **design)).methods()
    facts = ["standardization, then selection", "k = 20", "6 values from 1 to 1000", "by sire"]
    facts += ["2 quantile bins of yield", "3 inner folds that follow", "by mean absolute error"]
    assert [fact for fact in facts if fact not in text] == []
    assert not re.search(r"marker|PLINK|Pipeline|\w\(|__", text)


def test_a_comparison_shows_each_models_baseline_and_findings():
    fixed = run(rcv.GBLUP(["site"]), X.assign(site=SITE))
    comparison = rcv.compare({"ridge": run(Ridge(100)), "gblup": fixed})
    report, text = said(comparison.report()), comparison.methods()
    assert "ridge: 0.000, from chance" in report and "gblup: Baseline explains most" in report
    assert f"gblup: {fixed.baseline.score:.3f}, from the fixed effects alone (site)" in report
    assert f"'gblup' minus 'ridge' was {comparison.summary()['mean'].iloc[0]:.3f}" in text
    assert text.count("5-fold") == text.count("new sample") == 1


@pytest.mark.parametrize(
    "model, expected",
    [
        (
            GridSearchCV(make_pipeline(PCA(), Ridge()), {"ridge__alpha": [2, 5]}),
            "principal component analysis, then ridge regression, with a search over alpha = 2, 5",
        ),
        (
            GridSearchCV(
                Pipeline([("m", Ridge())]), [{"m": [LinearRegression(), PLSRegression()]}]
            ),
            "a step that the search chose, with a search over m = linear regression, "
            "PLS regression (n_components = 2)",
        ),
        (
            make_column_transformer((StandardScaler(), ["age", "bmi"]), ("drop", lambda X: [0])),
            "column transformer (standardization on columns age, bmi, drop)",
        ),
    ],
)
def test_only_settings_that_ran_are_put_into_words(model, expected):
    assert in_words(model) == expected


@pytest.mark.parametrize(
    "tuner, expected",
    [
        (LogisticRegressionCV(), "accuracy"),
        (LassoCV(), "mean squared error"),
        (GridSearchCV(Ridge(), {}, scoring={"a": "r2", "b": "max_error"}, refit="b"), "max error"),
    ],
)
def test_a_tuners_criterion(tuner, expected):
    assert criterion(tuner) == expected
