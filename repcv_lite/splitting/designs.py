"""Read what a user says about a design: its size, its rules, or a table of its folds."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, as_pandas, count_rows, index_of, refuse_gaps, require_memory, shared_ids
from ..display.report import plural
from .labels import Labels, read_groups, read_strata

MOST_STRATA = 500  # The time to balance groups grows with the square of this.


def read_design(
    X: Any, n: int, groups: Any, strata: Any, bins: int | None
) -> tuple[pd.Index | None, Labels | None, Labels | None]:
    labels = read_groups(groups, n), read_strata(strata, bins, n)
    ids = shared_ids({"X": index_of(X), "groups": index_of(groups), "strata": index_of(strata)})
    return ids, *labels


def check_size(
    n: int, groups: Labels | None, strata: Labels | None, n_folds: int, n_repeats: int
) -> None:
    if groups and strata and len(strata) > MOST_STRATA:
        raise ValueError(
            f"strata has {len(strata):,} categories, and with groups the limit is {MOST_STRATA}. "
            "Merge them into broader ones, or leave strata out."
        )
    require_memory(
        n_repeats * (16 * n + 500), f"{n_repeats:,} partitions of {n:,} rows", "Use fewer repeats."
    )
    n_units, unit = (len(groups), "group") if groups else (n, "individual")
    if n_units < n_folds:
        remedy = f"Use n_folds={n_units} or fewer."
        if groups and n_units == 1:
            remedy = "If everyone is linked, group by the closest link alone, such as the family."
        raise ValueError(f"{plural(n_units, unit)} cannot fill {n_folds} folds. {remedy}")
    if n_units == n_folds and n_repeats > 1:
        raise ValueError(
            f"With {n_folds} folds and {n_units} {unit}s only one partition exists, so all "
            f"{n_repeats} repeats would be identical. Use n_repeats=1 to leave one {unit} out "
            "at a time, or use fewer folds."
        )


def read_fold_table(table: Any) -> Array:
    """The folds as repeats × individuals, numbered from 0."""
    if np.ndim(table) not in (1, 2) or np.size(table) == 0:
        raise ValueError(
            "The table needs one row per individual and one column per repeat. "
            "Read a saved one with pd.read_csv(path, index_col=0)."
        )
    frame = pd.DataFrame(as_pandas(table))
    return np.array([read_fold_column(column, frame.shape[1]) for _, column in frame.items()])


def read_fold_column(column: pd.Series, n_columns: int) -> Array:
    name = f"Column {column.name!r} of the table"
    refuse_gaps(name, column, "Every individual needs a fold in every repeat.")
    folds, labels = pd.factorize(column, sort=True)
    if (pd.to_numeric(labels.astype(str), errors="coerce") == -1).any():
        raise ValueError(
            f"{name} holds -1, which in scikit-learn means 'never held out', but a partition holds "
            "everyone out once. To score one fixed test set, fit the model on the other rows and "
            "predict that set; no repeats are involved. If -1 is a real fold, renumber the folds."
        )
    if len(labels) == 1:
        raise ValueError(f"{name} has a single fold. A repeat needs at least two.")
    if len(labels) == len(column) and n_columns > 1:
        raise ValueError(
            f"{name} differs in every row, so it looks like ids rather than folds. "
            "Make it the index, as in pd.read_csv(path, index_col=0)."
        )
    return np.asarray(folds, dtype=np.int32)


def check_same_rows(n: int, ids: pd.Index | None, data: dict[str, Any]) -> pd.Index | None:
    """Make sure that the data are the partitions' individuals, in order. Return their ids."""
    for name, values in data.items():
        if values is not None and count_rows(values) != n:
            raise ValueError(
                f"{name} has {count_rows(values):,} rows, but the partitions are of "
                f"{n:,} individuals. Select the same rows in every input, then call partition()."
            )
    indexes = {name: index_of(values) for name, values in data.items()}
    return shared_ids({"the partitions": ids, **indexes})


def check_groups_kept(groups: Any, folds: Array) -> None:
    """scikit-learn hands its groups= to the splitter, and trusts it to keep them together."""
    labels = read_groups(groups, folds.shape[1])
    if labels and labels.strays(folds).any():
        raise ValueError(
            "These partitions split some of the groups that were passed with them. "
            "Draw them with partition(groups=...), or leave groups out."
        )
