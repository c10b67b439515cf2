"""Individuals who are in the data twice."""

from itertools import count

import numpy as np
import pandas as pd
import pytest
from family_study import RAW, STUDY
from sklearn.linear_model import Ridge
from support import ROOT, checks_of, regression, wheat

import repcv_lite as rcv


def test_wheat_lines_that_were_entered_twice():
    X = wheat()[0].to_numpy()
    twice = np.vstack([X[:, :384]] * 2)
    (line,) = rcv.audit(rcv.partition(twice, n_repeats=1), twice).lines()
    assert "Duplicate individuals" in line and "several sites" in line
    apart = rcv.Partitions.from_table([1] * 599 + [2])
    for row in range(0, 599, 10):
        assert "duplicate individuals" in checks_of(rcv.audit(apart, np.vstack([X, X[row]])))


def test_relatives_that_share_one_long_region_are_no_duplicates():
    region = pd.read_csv(ROOT / "book/data/mice_markers.csv.gz", usecols=range(1, 201))
    lines = rcv.audit(rcv.partition(region, n_repeats=2), region).lines()
    assert lines[0].startswith("Identical rows") and all("cannot tell" in line for line in lines)


def test_one_line_at_two_sites_is_found_and_grouping_by_line_settles_it():
    X = pd.concat([RAW.assign(site="north"), RAW.assign(site="south")], ignore_index=True)
    assert checks_of(rcv.audit(rcv.partition(X), X)) == {"duplicate individuals"}
    assert rcv.audit(rcv.partition(X, groups=np.arange(240) % 120), X).ok


def test_patients_entered_twice_are_reported_though_strangers_could_match():
    rng = np.random.default_rng(0)
    X = np.tile(np.c_[rng.integers(30, 80, 300), rng.integers(0, 3, (300, 5))], (2, 1))
    (line,) = rcv.audit(rcv.partition(X, n_repeats=1), X).lines()
    assert line.startswith("Identical rows") and "cannot tell" in line


@pytest.mark.parametrize("columns", [[0], [40], [0, 40], [13, 14]])
def test_one_line_at_two_sites_is_found_beside_dummy_columns(columns):
    X = np.insert(np.tile(STUDY.X, (2, 1)), columns, (np.arange(240) // 120)[:, None], axis=1)
    assert checks_of(rcv.audit(rcv.partition(X), X)) == {"nearly identical rows"}
    assert rcv.audit(rcv.partition(X, groups=np.arange(240) % 120), X).ok


@pytest.mark.parametrize("width", [4, 6, 15])
def test_so_it_is_in_a_few_measured_columns(width):
    X = np.c_[np.tile(regression(90, width)[0], (2, 1)), np.eye(2).repeat(90, axis=0)]
    assert checks_of(rcv.audit(rcv.partition(X), X)) == {"nearly identical rows"}


def test_dummy_columns_alone_make_no_near_copies():
    X = np.c_[np.eye(100).repeat(3, axis=0), regression(300, 2)[0]]
    assert rcv.audit(rcv.partition(X), X).ok


def test_a_run_that_stopped_early_reports_only_the_repeats_that_it_kept():
    class Failing(Ridge):
        fits = count()

        def fit(self, X, y):
            assert next(self.fits) < 12
            return super().fit(X, y)

    X, y = np.tile(STUDY.X, (2, 1)), np.tile(STUDY.y, 2)
    with pytest.raises(ValueError, match="repeat 3, fold 3") as caught:
        rcv.evaluate(Failing(), X, y, rcv.partition(X, n_repeats=4), metric="mse")
    found = caught.value.partial.checks().findings
    assert [each.repeat for each in found if each.check == "duplicate individuals"] == [1, 2]
