"""The two rules of a design: groups stay together, and strata are shared out evenly."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, one_column, whole_number


@dataclass(frozen=True, eq=False)
class Labels:
    """A label per individual: ``names[codes[i]]`` is that of individual ``i``."""

    codes: Array
    names: tuple[str, ...]
    binned: bool = False
    title: str = ""  # the name of the column, if it had one

    def __post_init__(self) -> None:
        self.codes.flags.writeable = False

    def __len__(self) -> int:
        return len(self.names)

    def first_members(self) -> Array:
        """The first row that has each label."""
        return np.unique(self.codes, return_index=True)[1]

    def strays(self, folds: Array) -> Array:
        """As repeats × individuals: who is not in the same fold as the first with their label?"""
        return np.asarray(folds != folds[:, self.first_members()[self.codes]])

    def counts_by_fold(self, partitions: Iterable[Array], n_folds: int) -> Array:
        """How many have each label, as repeats × folds × labels."""
        shape = n_folds, len(self)
        return np.array([cross_count(folds, self.codes, shape) for folds in partitions])


def as_labels(values: pd.Series) -> Labels:
    # Numbering by first appearance, not by sorting, makes 2, 10 and "2", "10" the same design.
    codes, distinct = pd.factorize(values)
    # A stray space, or 7 beside "7", must not split a family in two.
    merged, names = pd.factorize(np.array([str(v).strip() for v in distinct.tolist()], object))
    return Labels(merged[codes], tuple(names), title=title_of(values))


def read_groups(groups: Any, n: int) -> Labels | None:
    remedy = "Give each unrelated individual a group id of its own, or drop the rows whose "
    remedy += "relatives are unknown."
    return None if groups is None else as_labels(one_column("groups", groups, n, remedy))


def read_strata(strata: Any, bins: int | None, n: int) -> Labels | None:
    if strata is None:
        if bins is not None:
            raise ValueError("bins needs a trait to cut. Pass it as strata=, or leave bins out.")
        return None
    remedy = "Drop those rows, or give them a category such as 'unknown'."
    values = one_column("strata", strata, n, remedy)
    if bins is not None:
        return cut_at_quantiles(values, whole_number("bins", bins, 2))
    if looks_continuous(values):
        raise ValueError(
            f"strata has {values.nunique():,} different numbers, so it looks like a continuous "
            "trait. Add bins=4, say, to cut it at its quantiles. If the numbers are categories, "
            "pass them as text, with .astype(str)."
        )
    return as_labels(values)


def looks_continuous(values: pd.Series) -> bool:
    if not pd.api.types.is_numeric_dtype(values):
        return False
    distinct = np.unique(values.to_numpy(dtype=float))
    most_categories = 10 if (distinct % 1).any() else 20
    return len(distinct) > min(most_categories, max(2, len(values) // 2))


def cut_at_quantiles(values: pd.Series, bins: int) -> Labels:
    if not pd.api.types.is_numeric_dtype(values):
        raise ValueError("bins cuts a numeric trait, but strata holds categories. Leave bins out.")
    if bins > len(values):
        raise ValueError(f"bins={bins} is more than the {len(values)} individuals. Use fewer.")
    codes, edges = pd.qcut(values.to_numpy(float), bins, False, retbins=True, duplicates="drop")
    if len(edges) < 3 or np.ptp(codes) == 0:
        raise ValueError(
            "strata has so many ties that its quantiles make a single bin. Leave bins out "
            "and pass categories, such as strata=(y > 0)."
        )
    names = tuple(f"{low:.4g} to {high:.4g}" for low, high in pairwise(edges))
    return Labels(codes, names, binned=True, title=title_of(values))


def cross_count(rows: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """How many individuals have each pair of codes, such as (fold, stratum)."""
    pairs = rows.astype(np.intp) * shape[1] + columns
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


def rows_by_code(codes: Array) -> list[Array]:
    """The rows with code 0, the rows with code 1, and so on."""
    ends = np.bincount(codes).cumsum().tolist()
    small = codes.astype(np.min_scalar_type(len(ends)))  # Small integers sort much faster.
    order = small.argsort(kind="stable")
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def codes_of(labels: Labels | None) -> Array | None:
    return labels.codes if labels else None


def title_of(values: pd.Series) -> str:
    return values.name if isinstance(values.name, str) else ""
