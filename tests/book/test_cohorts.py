"""The two breast cancer cohorts, and the bootstrap that draws whole families."""

import runpy

import numpy as np
import pandas as pd
import pytest
from support import ROOT

family_interval = runpy.run_path(str(ROOT / "book/book_bootstrap.py"))["family_interval"]
breast_cohorts = runpy.run_path(str(ROOT / "book/book_data.py"))["breast_cohorts"]


def test_the_cohorts_are_as_their_page_describes_them():
    X, patients = breast_cohorts()
    german = patients["cohort"] == "GBSG"
    lost = (patients["days"] < 3 * 365.25) & (patients["event"] == 0)
    assert [(~german).sum(), german.sum()] == [2982, 686]
    assert [lost[~german].sum(), lost[german].sum()] == [32, 131]
    assert (X["log_nodes"][german] > 0).all()
    assert np.isfinite(X).all(axis=None)
    assert not {"days", "event", "cohort"} & set(X)


def test_families_of_copies_are_worth_one_individual_each():
    values = np.random.default_rng(0).normal(size=80)
    family = pd.Series(np.tile(np.arange(80), 5), index=np.arange(400)[::-1])
    low, high = family_interval(np.mean, family, np.tile(values, 5))
    assert low < values.mean() < high
    assert high - low == pytest.approx(2 * 1.96 * values.std() / np.sqrt(80), rel=0.1)
