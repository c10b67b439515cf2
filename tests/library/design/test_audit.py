import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from support import ROOT, checks_of, families, regression, wheat

import repcv_lite as rcv
from repcv_lite.design.result_checks import unusual_repeats

STUDY = rcv.simulate_study(prevalence=0.3, n_families=40)


def table(n_repeats=5, **design):
    return rcv.partition(200, n_repeats=n_repeats, **design).table.to_numpy()


def joined(*tables, **design):
    return rcv.Partitions.from_table(np.hstack(tables), **design)


def where(audit, check):
    return {finding.repeat for finding in audit.findings if finding.check == check}


def test_a_group_split_in_some_repeats_only():
    folds = table(groups=STUDY.family).copy()
    folds[7, 3] = folds[7, 3] % 5 + 1
    (finding,) = rcv.audit(joined(folds, groups=STUDY.family)).findings
    assert (finding.check, finding.repeat, finding.fold) == ("split group", 4, folds[7, 3])
    assert "Group ids: 2." in finding.cause
    assert "groups=" in finding.remedy


def test_k_changing():
    audit = rcv.audit(joined(table(), table(1, n_folds=4)))
    assert where(audit, "changing number of folds") == {6}


def test_stratification_is_checked_only_where_it_is_declared():
    tables = table(strata=STUDY.y), table()
    assert rcv.audit(joined(*tables), y=STUDY.y).ok
    found = where(rcv.audit(joined(*tables, strata=STUDY.y)), "changing stratification")
    assert len(found) >= 3
    assert found <= {6, 7, 8, 9, 10}


def test_stratification_changing_within_a_family_design():
    both, only_groups = table(groups=STUDY.family, strata=STUDY.y), table(groups=STUDY.family)
    audit = rcv.audit(joined(both, only_groups, groups=STUDY.family, strata=STUDY.y))
    assert set() < where(audit, "changing stratification") <= {6, 7, 8, 9, 10}


def test_few_cases():
    y = np.arange(200) < 6
    audit = rcv.audit(rcv.partition(200, strata=y), y=y)
    assert checks_of(audit) == {"few cases"}
    assert len(audit.lines()) == 1


def test_a_group_larger_than_a_fold():
    audit = rcv.audit(rcv.partition(200, groups=families([80] + [4] * 30)))
    assert checks_of(audit) == {"large group"}


def test_identical_and_nearly_identical_repeats():
    first = table(1)
    nearly = first.copy()
    nearly[:8] = nearly[:8] % 5 + 1
    audit = rcv.audit(joined(first, table(1, seed=1), first % 5 + 1, nearly))
    assert where(audit, "identical repeats") == {3}
    assert where(audit, "nearly identical repeats") == {4}


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        sparse.csr_matrix,
        lambda X: X.astype(np.int8),
        lambda X: np.where(X == 1, np.nan, X),
        lambda X: pd.DataFrame(X).rename(columns=str).assign(site="north"),
    ],
)
def test_duplicate_individuals(form):
    X = STUDY.X.copy()
    X[150] = X[3]
    parts = rcv.partition(X)
    audit = rcv.audit(parts, form(X))
    apart = np.flatnonzero(parts.folds[:, 3] != parts.folds[:, 150]) + 1
    assert where(audit, "duplicate individuals") == set(apart)
    assert "3 and 150" in repr(audit)
    assert "duplicate individuals" in checks_of(
        rcv.evaluate(DummyClassifier(), form(X), STUDY.y, parts, metric="accuracy").checks()
    )


def test_duplicates_in_a_few_measured_columns():
    X, _ = regression(200, 4)
    X[150] = X[3]
    assert checks_of(rcv.audit(rcv.partition(X), X)) == {"duplicate individuals"}


def test_strangers_who_match_on_a_few_markers_are_no_duplicates():
    assert checks_of(rcv.audit(rcv.partition(200), STUDY.X[:, :8])) == {"identical rows"}


@pytest.mark.parametrize("n_markers", [20, 60, 100])
def test_real_mice_that_match_in_one_linked_region_are_no_duplicates(n_markers):
    region = pd.read_csv(ROOT / "book/data/mice_markers.csv.gz", usecols=range(1, n_markers + 1))
    lines = rcv.audit(rcv.partition(region, n_repeats=2), region).lines()
    assert lines[0].startswith("Identical rows") and all("cannot tell" in line for line in lines)


def test_a_count_is_not_taken_for_classes():
    assert rcv.audit(rcv.partition(200), y=np.random.default_rng(0).poisson(5, 200)).ok


def test_a_design_with_few_balanced_partitions_says_so():
    parts = rcv.partition(129, n_folds=3, groups=families([17, 25, 18, 30, 39]))
    assert f"Only {parts.n_distinct} balanced partitions" in rcv.audit(parts).lines()[-1]


@pytest.mark.parametrize("seed", range(10))
def test_sound_designs_are_clean(seed):
    X, y, family = STUDY.X, STUDY.y, STUDY.family
    for design in ({}, {"strata": y}, {"groups": family, "strata": y}):
        drawn = rcv.partition(X, seed=seed, **design)
        assert rcv.audit(drawn, X, y).ok
        assert rcv.audit(rcv.Partitions.from_table(drawn.table, **design), X, y).ok
    # In older scikit-learn, shuffling spoils StratifiedGroupKFold's balance; relabel instead.
    relabelled = np.random.default_rng(seed).permutation(41)[family]
    shuffled = StratifiedKFold(shuffle=True, random_state=seed)
    for splitter, groups in ((shuffled, None), (StratifiedGroupKFold(), relabelled)):
        folds = np.empty(200)
        for k, (_, test) in enumerate(splitter.split(X, y, groups)):
            folds[test] = k
        assert rcv.audit(rcv.Partitions.from_table(folds, groups=groups, strata=y), X, y).ok


def test_the_wheat_report_is_clean():
    X, y = wheat()
    assert rcv.evaluate(Ridge(500), X, y, rcv.partition(X, n_repeats=20), metric="r").checks().ok


def test_unusual_repeats_are_flagged_and_chance_rarely_is():
    rng = np.random.default_rng(0)
    alarms = sum(any(unusual_repeats(pd.Series(rng.normal(size=20)), 0)) for _ in range(300))
    assert alarms <= 3
    estimates = pd.Series(rng.normal(size=20), index=range(1, 21))
    estimates[[4, 9]] = 12
    assert [finding.repeat for finding in unusual_repeats(estimates, 0)] == [4, 9]


def test_an_unusual_repeat_stays_in_the_summary():
    X, y = regression(200)
    sorted_by_outcome = y.argsort().argsort()[:, None] // 40
    result = rcv.evaluate(Ridge(), X, y, joined(table(9), sorted_by_outcome), metric="mse")
    assert where(result.checks(), "unusual repeat") == {10}
    assert result.summary().max == result.estimates[10]


def test_folds_too_small_for_the_metric():
    X, y = regression(40)
    result = rcv.evaluate(Ridge(), X, y, rcv.partition(X, n_folds=10), metric="r")
    assert checks_of(result.checks()) == {"small folds"}
    assert result.rescore("mse").checks().ok


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "auc", "brier", "log_loss"])
def test_a_classifier_that_knows_nothing(metric):
    parts = rcv.partition(200, strata=STUDY.y)
    result = rcv.evaluate(DummyClassifier(), STUDY.X, STUDY.y, parts, metric=metric)
    assert checks_of(result.checks()) == {"baseline not beaten"}


def test_a_regressor_that_knows_nothing():
    noise = rcv.simulate_study(heritability=0)
    result = rcv.evaluate(Ridge(), noise.X, noise.y, rcv.partition(200), metric="mse")
    assert "training set's mean" in result.checks().findings[0].cause
