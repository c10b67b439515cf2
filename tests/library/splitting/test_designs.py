"""Designs and fold tables that look sound and are not."""

import pandas as pd
import pytest
from family_study import FAMILIES, PARTS, RAW, STUDY, run
from sklearn.linear_model import Ridge
from sklearn.model_selection import (
    cross_val_score,
)

import repcv_lite as rcv


def test_no_fold_loses_a_stratum_for_the_sake_of_variety():
    design = {"n_folds": 2, "groups": list("abbccd"), "strata": [1, 1, 0, 0, 2, 2]}
    for seed in range(8):
        folds = rcv.partition(6, n_repeats=1, seed=seed, **design).folds[0]
        assert (folds == folds[0]).tolist() == [True, False, False, True, True, False]
    with pytest.raises(ValueError, match="Only one partition.*n_repeats=1"):
        rcv.partition(6, n_repeats=2, **design)


@pytest.mark.parametrize("never", [-1, -1.0, "-1"])
def test_never_held_out_is_not_a_fold(never):
    with pytest.raises(ValueError, match="never held out.*one fixed test set"):
        rcv.Partitions.from_table([never, never, 0, 0])


def test_scikit_learns_groups_are_not_ignored():
    data = Ridge(), STUDY.X, STUDY.y
    assert len(cross_val_score(*data, groups=STUDY.family, cv=FAMILIES)) == 10
    with pytest.raises(ValueError, match="split some of the groups"):
        cross_val_score(*data, groups=STUDY.family, cv=PARTS)


def test_ids_that_lost_their_zeros_get_a_remedy_that_works(tmp_path):
    X = RAW.rename(index="{:03}".format)
    rcv.partition(X).table.to_csv(tmp_path / "folds.csv")

    def saved(**options):
        table = pd.read_csv(tmp_path / "folds.csv", **options)
        return rcv.Partitions.from_table(table.set_index(table.columns[0]))

    with pytest.raises(ValueError, match=r"as text.*dtype=\{0: str\}"):
        run(X=X, parts=saved())
    assert run(X=X, parts=saved(dtype={0: str})).predictions.index.equals(X.index)
