import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from support import regression

import repcv_lite as rcv

X, y = regression()


def run(alpha=1, y=y, seed=0, n_repeats=4, **options):
    parts = rcv.partition(X, n_repeats=n_repeats, seed=seed)
    return rcv.evaluate(Ridge(alpha), X, y, parts, **{"metric": "mse"} | options)


def test_differences_are_each_model_minus_the_first():
    results = {"light": run(), "heavy": run(1000), "medium": run(10)}
    comparison = rcv.compare(results)
    expected = results["heavy"].estimates - results["light"].estimates
    assert list(comparison.differences) == ["heavy", "medium"]
    assert np.allclose(comparison.differences["heavy"], expected)
    assert comparison.summary().loc["heavy", "sd"] == pytest.approx(expected.std())
    assert "0 by heavy, 4 by light" in repr(comparison)
    assert np.allclose(comparison.plot().lines[1].get_ydata(), expected)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"seed": 1}, "partitions"),
        ({"n_repeats": 3}, "partitions"),
        ({"y": y + 1}, "outcome"),
        ({"metric": "mae"}, "metric"),
        ({"aggregate": "mean"}, "rule"),
    ],
)
def test_unpaired_results_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        rcv.compare({"a": run(), "b": run(**options)})


def test_it_takes_named_results():
    with pytest.raises(ValueError, match="dict"):
        rcv.compare([run(), run()])


def test_a_regressor_and_a_classifier_can_be_compared_by_auc():
    labels, parts = (y > 0) + 1, rcv.partition(X, strata=y > 0)
    ridge = rcv.evaluate(Ridge(), X, labels, parts, metric="auc", positive=2)
    bayes = rcv.evaluate(GaussianNB(), X, labels, parts, metric="auc")
    assert len(rcv.compare({"ridge": ridge, "bayes": bayes}).differences) == 10


def test_the_report_claims_no_spread_that_the_partitions_cannot_show():
    once = rcv.compare({"a": run(n_repeats=1), "b": run(9, n_repeats=1)})
    assert "One partition shows neither how the difference" in " ".join(once.report().split())
    copies = rcv.Partitions.from_table(np.tile(rcv.partition(X).table[["repeat_1"]], 3))
    results = {a: rcv.evaluate(Ridge(a), X, y, copies, metric="mse") for a in (1, 9)}
    assert "shows nothing about the split" in " ".join(rcv.compare(results).report().split())
