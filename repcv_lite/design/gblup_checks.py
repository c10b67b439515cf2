"""What can be known about a GBLUP analysis before its first fit."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, Estimator, Features, as_numeric, listing
from ..fitting.components import components, last_step
from ..gblup.fixed_effects import FixedEffects, fixed_columns, split_columns
from ..gblup.model import GBLUP, check_kernel
from ..gblup.reml import centred_with_gaps
from ..partitions import Partitions, train_and_test
from .disguises import Doubt


def read_covariates(
    model: Estimator, X: Features, parts: Partitions
) -> tuple[Features, pd.DataFrame | None, Array]:
    """The markers; and any GBLUP's fixed effects, as given and as uncorrelated columns."""

    def read(names: Any) -> tuple[Features, pd.DataFrame | None, Array]:
        markers, covariates = split_columns(X, names)
        fixed = fixed_columns(covariates, parts.n_individuals)
        if covariates is not None:
            check_estimable(covariates, fixed, parts)
        return markers, covariates, fixed

    if isinstance(model, GBLUP):
        return read(model.fixed)
    for part in components(model):
        # An earlier step may move, make or fill columns. Names are the best guide there is.
        if isinstance(part, GBLUP) and np.asarray(part.fixed).dtype.kind == "U":
            with suppress(ValueError):
                return read(part.fixed)
    return read(None)


def check_estimable(covariates: pd.DataFrame, fixed: Array, parts: Partitions) -> None:
    """A fold that holds all of some direction of the fixed effects leaves nothing to learn it."""
    fixed = np.column_stack([fixed, np.full(len(fixed), len(fixed) ** -0.5)])
    for fit, rows in enumerate(parts.every_fold()):
        if np.linalg.norm(fixed[rows], 2) > 1 - 1e-9:
            repeat, fold = divmod(fit, parts.n_folds)
            train, test = train_and_test(parts.folds[repeat], fold)
            try:
                FixedEffects.of(covariates.take(train)).columns(covariates.take(test))
            except ValueError as error:
                raise ValueError(f"Repeat {repeat + 1}, fold {fold + 1}: {error}") from None


def check_markers(model: Estimator, X: Features) -> Iterator[Doubt]:
    gblup = last_step(model)
    if not isinstance(gblup, GBLUP) or (gblup.kernel and gblup is not model):
        return
    values, is_table = as_numeric(X), isinstance(X, pd.DataFrame)
    if values is not None:
        # Rows that were reordered or selected leave a relationship matrix's ids in its columns.
        named = is_table and not isinstance(X.columns, pd.RangeIndex) and X.index.dtype.kind == "O"
        across = named and X.index.isin(X.columns.map(str)).all()
        check_kernel(
            gblup, values, bool(across and np.triu(values, 1).any())
        )  # not a Cholesky factor
    if gblup is not model or gblup.kernel:
        return
    if values is None and is_table:
        text = X.select_dtypes(exclude=["number", "bool"]).columns
        raise ValueError(
            f"X holds text in {listing(map(repr, text))}. Name such columns in "
            "GBLUP(fixed=[...]), or drop them."
        )
    if values is not None and len(huge := huge_columns(values)):
        yield Doubt(
            "column on another scale",
            f"Column {listing(map(repr, X.columns[huge] if is_table else huge.tolist()))} varies "
            "far more than the markers. GBLUP treats all alike, so its heritability means little.",
            "If it is a covariate, name it in GBLUP(fixed=[...]).",
        )


def huge_columns(X: Array) -> Array:
    sample = centred_with_gaps(X[:: max(1, len(X) // 200)])[0]  # Enough rows to judge a scale.
    squares = np.einsum("ij,ij->j", sample, sample)
    return np.flatnonzero(squares > 1e3 * (np.quantile(squares, 0.9, method="lower") or np.inf))
