import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from support import DATA, families, regression, wheat

import repcv_lite as rcv
from repcv_lite.splitting.sampler import signature


@st.composite
def designs(draw):
    n_folds = draw(st.integers(2, 6))
    sizes = draw(st.lists(st.integers(1, 12), min_size=n_folds + 1, max_size=50))
    groups, seed = families(sizes), draw(st.integers(0, 99))
    strata = np.random.default_rng(seed).choice(["a", "b", "c"], len(groups), p=[0.7, 0.2, 0.1])
    return {
        "X": len(groups),
        "n_folds": n_folds,
        "groups": groups if draw(st.booleans()) else None,
        "strata": strata if draw(st.booleans()) else None,
        "seed": seed,
    }


@given(designs())
def test_everyone_is_held_out_once_per_repeat_in_k_nonempty_folds(design):
    parts, K = rcv.partition(**design, n_repeats=3), design["n_folds"]
    splits = list(parts.split())
    assert len(splits) == parts.get_n_splits() == 3 * K
    for start in range(0, 3 * K, K):
        held_out = np.concatenate([test for _, test in splits[start : start + K]])
        assert sorted(held_out) == list(range(design["X"]))
    for train, test in splits:
        assert len(test) > 0
        assert sorted([*train, *test]) == list(range(design["X"]))
        if design["groups"] is not None:
            assert not set(design["groups"][train]) & set(design["groups"][test])


@given(designs())
def test_more_repeats_keep_the_earlier_ones(design):
    many = rcv.partition(**design, n_repeats=6)
    for n_repeats in (1, 3):
        few = rcv.partition(**design, n_repeats=n_repeats)
        pd.testing.assert_frame_equal(few.table, many.table.iloc[:, :n_repeats])


@given(designs())
def test_ungrouped_folds_differ_by_at_most_one_in_size_and_in_each_stratum(design):
    table = rcv.partition(**design | {"groups": None}, n_repeats=2).table
    for _, folds in table.items():
        assert np.ptp(folds.value_counts()) <= 1
        if design["strata"] is not None:
            assert np.ptp(pd.crosstab(folds, design["strata"]).to_numpy(), axis=0).max() <= 1


def test_families_with_two_cases_each_give_balanced_and_different_partitions():
    sizes = np.arange(5, 25)
    groups = families(sizes)
    y = np.concatenate([[1, 1] + [0] * (size - 2) for size in sizes])
    draws = [
        rcv.partition(len(y), n_repeats=1, groups=groups, strata=y, seed=seed).folds[0]
        for seed in range(100)
    ]
    assert len({signature(folds) for folds in draws}) >= 95
    for folds in draws:
        assert np.bincount(folds, y).tolist() == [8] * 5
        assert np.abs(np.bincount(folds) / 58 - 1).max() <= 0.1


def test_five_large_families_among_small_ones():
    groups = families([100] * 5 + [2] * 45)
    parts = rcv.partition(len(groups), n_repeats=100, groups=groups)
    assert np.abs(parts.fold_sizes / 118 - 1).max() <= 0.1
    assert parts.n_distinct == 100


def test_rare_cases_among_many_groups_are_shared_out():
    groups = np.arange(20_000) // 4
    y = np.isin(np.arange(20_000), np.arange(20) * 1000)
    for folds in rcv.partition(len(y), groups=groups, strata=y).folds:
        assert np.bincount(folds, y).tolist() == [4] * 5


@pytest.mark.parametrize("n_folds", [2, 3, 4, 5])
def test_conflicting_groups_and_strata_leave_no_fold_empty_and_no_false_zero_spread(n_folds):
    groups = families([17, 25, 18, 30, 39])
    strata = np.array([2, 1, 1, 0, 0])[groups]
    n_repeats = 1 if n_folds == 5 else 5
    for seed in range(5):
        parts = rcv.partition(
            129, n_folds=n_folds, n_repeats=n_repeats, groups=groups, strata=strata, seed=seed
        )
        assert parts.fold_sizes.shape == (n_repeats, n_folds)
        assert parts.fold_sizes.min() > 0
        assert parts.n_distinct >= min(2, n_repeats)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"n_folds": 30}, "only one partition exists.*n_repeats=1"),
        ({"groups": np.arange(30) % 5}, "only one partition exists.*one group out"),
        ({"groups": np.arange(30) % 3}, "3 groups cannot fill 5 folds"),
        ({"n_folds": 31}, "30 individuals cannot fill"),
        ({"n_folds": 1}, "n_folds must be.*at least 2"),
        ({"n_folds": 2.5}, "whole number"),
        ({"n_repeats": 0}, "n_repeats"),
        ({"seed": None}, "seed"),
        ({"strata": np.linspace(0, 1, 30)}, "bins="),
        ({"strata": np.arange(150, 180)}, "bins="),
        ({"bins": 3}, "strata="),
        ({"strata": ["a", "b"] * 15, "bins": 3}, "numeric"),
        ({"strata": [0] * 29 + [1], "bins": 3}, "ties"),
        ({"groups": np.ones((30, 2))}, "single column.*Join"),
        ({"groups": pd.Series([(i, i) for i in range(30)])}, "single column"),
        ({"groups": "family"}, "column itself"),
        ({"groups": np.arange(29)}, "29 values.*30 individuals"),
        ({"groups": [*range(29), None]}, "missing.*29.*id of its own"),
        ({"groups": [*map(str, range(29)), " "]}, "missing"),
        ({"strata": [0.0] * 29 + [np.nan]}, "missing"),
        ({"n_repeats": 10**12}, "GB of memory.*limit"),
    ],
)
def test_bad_designs_are_refused_with_the_reason(options, message):
    with pytest.raises(ValueError, match=message):
        rcv.partition(30, **options)


def test_one_repeat_leaves_each_site_out():
    site = np.arange(30) % 3
    folds = rcv.partition(30, n_folds=3, n_repeats=1, groups=site).table["repeat_1"]
    assert sorted(pd.crosstab(folds, site).to_numpy().ravel()) == [0] * 6 + [10] * 3


def test_families_as_numbers_or_text_give_the_same_folds():
    numbers = np.random.default_rng(0).integers(1, 25, 100)
    mixed = [f"{g} " if i % 2 else int(g) for i, g in enumerate(numbers)]
    expected = rcv.partition(100, groups=numbers).table
    for groups in (numbers.astype(str), numbers.astype(float), pd.Categorical(numbers), mixed):
        pd.testing.assert_frame_equal(rcv.partition(100, groups=groups).table, expected)


def test_bins_are_quantiles_and_are_stated():
    parts = rcv.partition(101, strata=np.arange(101.0), bins=4)
    assert "4 quantile bins: 0 to 25, 25 to 50, 50 to 75, 75 to 100" in repr(parts)
    assert np.bincount(parts.folds[0][76:]).tolist() == [5] * 5


@pytest.mark.parametrize("name", ["groups", "strata"])
def test_a_different_index_is_refused(name):
    X = pd.DataFrame({"marker": range(20)}, index=[f"m{i}" for i in range(20)])
    with pytest.raises(ValueError, match=f"index of {name} differs"):
        rcv.partition(X, **{name: (X.marker % 7).iloc[::-1]})


def test_partitions_cannot_be_changed():
    parts = rcv.partition(10)
    table = parts.table
    table.iloc[:] = 9
    assert parts.table.max().max() == 5
    with pytest.raises(ValueError, match="read-only"):
        parts.folds[0, 0] = 1
    with pytest.raises(AttributeError):
        parts.folds = None


def test_n_distinct_ignores_fold_labels():
    assert rcv.Partitions.from_table([[1, 2, 1], [1, 2, 2], [2, 1, 2], [2, 1, 1]]).n_distinct == 2


def test_it_is_a_scikit_learn_cv():
    X, y = regression()
    parts = rcv.partition(X, n_repeats=2)
    assert len(cross_validate(Ridge(), X, y, cv=parts)["test_score"]) == 10
    assert GridSearchCV(Ridge(), {"alpha": [1, 2]}, cv=parts).fit(X, y).n_splits_ == 10
    with pytest.raises(ValueError, match="52 rows"):
        cross_val_score(Ridge(), X[1:], y[1:], cv=parts)


def test_a_saved_table_comes_back_whole(tmp_path):
    X, _ = wheat()
    parts = rcv.partition(X.rename(index=str), n_repeats=11)
    parts.table.to_csv(tmp_path / "folds.csv")
    again = rcv.Partitions.from_table(pd.read_csv(tmp_path / "folds.csv", index_col=0))
    assert np.array_equal(again.folds, parts.folds)
    assert len(list(again.split(X.rename(index=str)))) == 55
    with pytest.raises(ValueError, match="looks like ids.*index_col=0"):
        rcv.Partitions.from_table(pd.read_csv(tmp_path / "folds.csv"))


def test_the_stored_table_format_still_opens():
    table = pd.read_csv(DATA / "wheat_folds_3x5.csv", index_col=0)
    pd.testing.assert_frame_equal(rcv.Partitions.from_table(table).table, table)


def test_tables_may_label_folds_in_any_way():
    for labels in ([0, 1, 1, 0], ["Fold1", "Fold2", "Fold2", "Fold1"]):
        assert rcv.Partitions.from_table(labels).table["repeat_1"].tolist() == [1, 2, 2, 1]
    with pytest.raises(ValueError, match="needs a fold"):
        rcv.Partitions.from_table([1, 2, None, 1])
