"""GBLUP's fixed effects: columns of X, such as sex or site, that are fitted without a penalty."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..arrays import Array, Features, as_pandas, listing, refuse_gaps
from .reml import centred


def split_columns(X: Features, fixed: Any) -> tuple[Features, pd.DataFrame | None]:
    """The markers, and the columns that ``fixed`` names."""
    wanted = [fixed] if isinstance(fixed, str | Integral) else [] if fixed is None else list(fixed)
    if not wanted:
        return X, None
    table = pd.DataFrame(X.toarray() if issparse(X) else as_pandas(X))
    names = [column_name(table.columns, column) for column in wanted]
    if len(set(names)) < len(names) or len(names) == table.shape[1]:
        raise ValueError(
            "fixed lists columns of X by name or position, each once, and the markers are the "
            "rest. Add a covariate to X first, as in X.assign(sex=sex) with fixed=['sex']."
        )
    covariates = table[names].infer_objects()
    for name, column in covariates.items():
        remedy = "Drop those individuals, or fill the gaps yourself, say with a level 'unknown'."
        refuse_gaps(f"The fixed effect {name!r}", column, remedy)
    return table.drop(columns=names).infer_objects(), covariates


def column_name(columns: pd.Index, column: Any) -> Any:
    if column in columns:
        return column
    if isinstance(column, Integral) and -len(columns) <= int(column) < len(columns):
        return columns[column]
    raise ValueError(
        f"fixed names {column!r}, which is not a column of X. Add it, as in "
        "X.assign(sex=traits['sex']), or give its position."
    )


def is_factor(column: pd.Series) -> bool:
    return pd.api.types.is_bool_dtype(column) or not pd.api.types.is_numeric_dtype(column)


class FixedEffects:
    """Turns covariates into uncorrelated columns, which copes with collinear ones."""

    def __init__(self, covariates: pd.DataFrame) -> None:
        self.levels = {name: pd.Index(c.unique()) for name, c in covariates.items() if is_factor(c)}
        values = encode(covariates, self.levels)
        self.mean = values.mean(axis=0)
        self.scale = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1)
        _, lengths, axes = np.linalg.svd(centred(values) / self.scale, full_matrices=False)
        real = lengths > 1e-9 * lengths[0]
        if len(values) - real.sum() < 2:
            raise ValueError(
                f"The fixed effects {listing(covariates)} explain every individual exactly. Leave "
                "out any column of ids, and pass measurements as numbers rather than as text."
            )
        self.axes, self.lengths = axes[real], lengths[real]  # along which the training rows vary

    def columns(self, covariates: pd.DataFrame) -> Array:
        """For the training rows, these are centred, at right angles and of length 1."""
        values = (encode(covariates, self.levels) - self.mean) / self.scale
        along = values @ self.axes.T
        if np.abs(values - along @ self.axes).max() > 1e-6:
            raise ValueError(
                f"The training rows cannot tell the effects of {listing(covariates)} apart for "
                "these individuals. Leave one of them out of fixed."
            )
        return np.asarray(along / self.lengths)


def encode(covariates: pd.DataFrame, levels: dict[Any, pd.Index]) -> Array:
    """A column for each measurement, and one of 0s and 1s for each level of each factor."""
    columns = []
    for name, column in covariates.items():
        if name not in levels:
            columns.append(column.to_numpy(dtype=float))
            continue
        codes = levels[name].get_indexer(column)
        if (codes < 0).any():
            raise ValueError(
                f"No training row has {name} = {listing(column[codes < 0].unique())}, so its "
                f"effect is unknown. Leave {name!r} out of fixed, and use within= to score r "
                "inside its levels; or share its levels among the folds with strata=."
            )
        columns.append(codes[:, None] == np.arange(len(levels[name])))
    return np.column_stack(columns).astype(float)
