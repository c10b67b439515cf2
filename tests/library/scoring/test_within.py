"""r within sites, sexes or families."""

import numpy as np
import pandas as pd
import pytest
from site_trial import PARTS, SITE, Y, run
from sklearn.linear_model import Ridge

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
