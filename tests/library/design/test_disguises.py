"""Codes for missing values, and y among the columns."""

import numpy as np
import pytest
from family_study import CASES, RAW, STUDY, run
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, scale
from support import checks_of, regression


def with_value(values, value, where=slice(4)):
    changed = np.array(values, dtype=float)
    changed[where] = value
    return changed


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
        *(({"y": with_value(y, -9, 7)}, "y holds -9") for y in (STUDY.y, 170 + 8 * STUDY.y)),
        ({"y": with_value(np.exp(2 * STUDY.y), -9, 7)}, "y holds -9"),
        ({"X": RAW.assign(age=with_value(np.arange(120), -9, 7))}, "'age' of X holds -9"),
        ({"y": with_value(100 + 30 * STUDY.y, [-9, -99], slice(2))}, "y holds -99"),
        ({"y": with_value(CASES, -9, 0)}, "y holds -9"),
        ({"y": with_value(CASES, -9), "model": GaussianNB(), "metric": "accuracy"}, "y holds -9"),
        ({"X": RAW.assign(FID="a", PHENOTYPE=STUDY.y.round(5))}, "'PHENOTYPE' of X is y"),
        ({"X": RAW.assign(PHENOTYPE=CASES), "y": CASES - 1}, "columns of ids"),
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
        {"X": np.c_[STUDY.X[:, :20], np.random.default_rng(0).integers(1, 6, (120, 2))]},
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
