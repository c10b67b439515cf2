"""Who is held out when: R partitions of the same individuals into K folds, under one design."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from .arrays import Array, Features, count_rows, whole_number
from .display.facts import describe_design
from .display.report import Report, Reportable
from .splitting.balancing import TOLERANCE, group_counts, place_groups
from .splitting.designs import (
    check_groups_kept,
    check_same_rows,
    check_size,
    read_design,
    read_fold_table,
)
from .splitting.labels import Labels, codes_of, rows_by_code
from .splitting.sampler import deal_repeats, signature


def deal(
    n: int, n_folds: int, groups: Array | None, strata: Array | None, rng: Generator, slack: int = 1
) -> Array:
    """One partition: shuffle the individuals, and deal them into the folds like cards."""
    if groups is not None:  # Whole groups are dealt instead, and then evened out.
        return np.asarray(place_groups(group_counts(groups, strata), n_folds, rng, slack)[groups])
    order = rng.permutation(n)
    if strata is not None:  # One stratum after another, so that each fold gets its share of each.
        turn = rng.permutation(strata.max() + 1)[strata]
        order = order[np.argsort(turn[order], kind="stable")]
    folds = np.empty(n, dtype=np.int32)
    folds[order] = np.arange(n) % n_folds
    return folds


def partition(
    X: Features | int,
    *,
    n_folds: int = 5,
    n_repeats: int = 10,
    groups: Any = None,
    strata: Any = None,
    bins: int | None = None,
    seed: int = 0,
) -> "Partitions":
    """Draw random partitions of the same individuals, all under one design.

    Parameters
    ----------
    X : array, DataFrame or int
        The data, or its number of rows. A pandas index becomes the individuals' ids.
    n_folds : int
        K, the number of folds in each partition.
    n_repeats : int
        R, the number of partitions. Raising it keeps the earlier ones.
    groups : array-like, optional
        One id per individual, such as the family. A group is never split.
    strata : array-like, optional
        One category per individual, such as case or control. Each is shared out
        among the folds as evenly as the groups allow.
    bins : int, optional
        Cut a continuous ``strata`` into this many bins, at its quantiles.
    seed : int
        The same seed and design give the same partitions.

    Examples
    --------
    >>> parts = partition(12, n_folds=3, n_repeats=2, groups=list("aabbccddeeff"))
    >>> parts.table.shape, parts.n_distinct
    ((12, 2), 2)
    """
    n = whole_number("The number of rows", X, 2) if isinstance(X, Number) else count_rows(X)
    n_folds = whole_number("n_folds", n_folds, 2)
    n_repeats = whole_number("n_repeats", n_repeats, 1)
    seed = whole_number("seed", seed, 0)
    ids, groups, strata = read_design(X, n, groups, strata, bins)
    check_size(n, groups, strata, n_folds, n_repeats)
    # Every repeat is a new deal under the same design, from a random stream of its own.
    one_deal = partial(deal, n, n_folds, codes_of(groups), codes_of(strata))
    folds, tolerance = deal_repeats(one_deal, n_folds, n_repeats, groups, codes_of(strata), seed)
    return Partitions(folds, ids, groups, strata, seed, tolerance)


@dataclass(frozen=True, eq=False, repr=False)
class Partitions(Reportable):
    """The fold of every individual in every repeat. It cannot be changed.

    Make one with `partition` or `Partitions.from_table`. It also works as
    ``cv=`` in scikit-learn's ``cross_validate``, ``cross_val_score`` and searches.
    """

    folds: Array  # folds[repeat, individual] is a fold's number, counted from 0
    ids: pd.Index | None = None
    groups: Labels | None = None
    strata: Labels | None = None
    seed: int | None = None  # None for a table made elsewhere
    tolerance: float = TOLERANCE  # how far from its share a fold of groups was let be

    def __post_init__(self) -> None:
        self.folds.flags.writeable = False

    def held_out(self, repeat: int) -> list[Array]:
        """For each fold of one repeat, the rows of the individuals in it."""
        return rows_by_code(self.folds[repeat])

    def every_fold(self) -> Iterator[Array]:
        """The same for all R × K folds, repeat by repeat."""
        return (rows for repeat in range(self.n_repeats) for rows in self.held_out(repeat))

    @classmethod
    def from_table(
        cls, table: Any, *, groups: Any = None, strata: Any = None, bins: int | None = None
    ) -> "Partitions":
        """Take folds that were saved or made elsewhere.

        Parameters
        ----------
        table : DataFrame or array
            One row per individual and one column per repeat, like `Partitions.table`.
            Any labels will do for the folds. A pandas index becomes the ids.
        groups, strata, bins : optional
            The rules that the folds are meant to follow, as in `partition`.
            `audit` checks them, and inner tuning follows them.
        """
        folds = read_fold_table(table)
        return cls(folds, *read_design(table, folds.shape[1], groups, strata, bins))

    @property
    def n_individuals(self) -> int:
        """The number of individuals, n."""
        return int(self.folds.shape[1])

    @property
    def n_repeats(self) -> int:
        """The number of repeats, R."""
        return len(self.folds)

    @cached_property
    def n_folds(self) -> int:
        """The number of folds, K."""
        return int(self.folds.max()) + 1

    @cached_property
    def n_distinct(self) -> int:
        """How many different partitions there are, ignoring the folds' labels."""
        return len({signature(folds) for folds in self.folds})

    @property
    def table(self) -> pd.DataFrame:
        """One row per individual and one column per repeat, with folds numbered from 1."""
        return self.as_table(self.folds.astype(int) + 1)

    def as_table(self, values: Array) -> pd.DataFrame:
        columns = [f"repeat_{r + 1}" for r in range(self.n_repeats)]
        return pd.DataFrame(values.T, index=self.ids, columns=columns, copy=True)

    @cached_property
    def fold_sizes(self) -> Array:
        sizes = np.array([np.bincount(folds, minlength=self.n_folds) for folds in self.folds])
        sizes.flags.writeable = False
        return sizes

    def first(self, n_repeats: int) -> "Partitions":
        """The first ``n_repeats`` repeats."""
        if whole_number("n_repeats", n_repeats, 1) > self.n_repeats:
            raise ValueError(
                f"There are only {self.n_repeats} repeats. Draw more with partition()."
            )
        return replace(self, folds=self.folds[:n_repeats])

    def split(
        self, X: Any = None, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Array, Array]]:
        """Yield the training and held-out rows of each fold, repeat by repeat."""
        self.check_rows(X=X, y=y, groups=groups)
        check_groups_kept(groups, self.folds)
        for folds in self.folds:
            yield from (train_and_test(folds, fold) for fold in range(folds.max() + 1))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return int(np.count_nonzero(self.fold_sizes))

    def check_rows(self, **data: Any) -> pd.Index | None:
        """Make sure that the data are these individuals in this order, and return their ids."""
        return check_same_rows(self.n_individuals, self.ids, data)

    def report(self) -> Report:
        return Report.of("Partitions", {"": describe_design(self)})


def train_and_test(folds: Array, fold: int) -> tuple[Array, Array]:
    """In one partition, the rows outside a fold and the rows in it."""
    return np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
