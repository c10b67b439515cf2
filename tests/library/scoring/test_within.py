"""r within sites, sexes or families."""

import numpy as np
import pandas as pd
import pytest
from site_trial import PARTS, SITE, STUDY, Y, both_routes, run, said
from sklearn.linear_model import Ridge
from support import checks_of

import repcv_lite as rcv


@pytest.mark.parametrize("rule", ["weighted", "pooled"])
def test_within_centres_each_label_in_each_fold(rule):
    result = run(Ridge(100), within=SITE, aggregate=rule)
    table = pd.DataFrame({"y": Y, "predicted": result.predictions.repeat_1})
    table -= table.groupby([PARTS.folds[0], SITE]).transform("mean")
    cells = PARTS.folds[0] * (rule == "weighted")
    expected = np.mean([part.y.corr(part.predicted) for _, part in table.groupby(cells)])
    assert result.estimates[1] == pytest.approx(expected)
    assert result.report().startswith("Correlation r within site")
    with pytest.raises(ValueError, match="differ in their metric"):
        rcv.compare({"within": result, "overall": result.rescore("r")})
    assert result.rescore("r", "mean").summary().metric == "Correlation r within site"


@pytest.mark.parametrize(
    "options, message",
    [
        ({"within": SITE, "metric": "mse"}, "for metric='r'"),
        ({"within": SITE[::-1]}, "index of within"),
        ({"within": "site"}, "column itself"),
        ({"within": np.arange(120)}, "undefined in repeat 1"),
    ],
)
def test_a_wrong_within_is_refused_before_any_fit(options, message):
    with pytest.raises(ValueError, match=message) as caught:
        run(Ridge(), **options)
    assert getattr(caught.value, "partial", None) is None


def test_those_alone_with_their_label_are_counted_and_flagged():
    labels = np.arange(120) // 4
    result = run(Ridge(100), within=labels)
    sizes = [pd.Series(labels).groupby([folds, labels]).transform("size") for folds in PARTS.folds]
    counted = np.mean([(size > 1).sum() for size in sizes])
    assert f"{counted:.0f} of 120 individuals" in said(result.report())
    assert "thin cells" in checks_of(result.checks())
    assert "thin cells" not in checks_of(result.rescore("r", within=SITE).checks())
    with pytest.raises(ValueError, match="alone with their label.*broader labels"):
        result.rescore("r", within=np.arange(120))


@pytest.mark.parametrize("model", [rcv.GBLUP(), Ridge(0.1)])
@both_routes
def test_identical_genotypes_keep_their_ties(model, shortcut):
    line = np.repeat(np.arange(31), 7)
    clones, case = STUDY.X[line], np.random.default_rng(0).integers(2, size=len(line))
    parts = rcv.partition(clones, n_repeats=2, groups=line)
    result = run(model, clones, case, parts, "auc", shortcut=shortcut)
    assert (result.predictions.groupby(line).nunique() == 1).all(axis=None)
    with pytest.raises(ValueError, match="undefined"):
        result.rescore("r", within=line)
