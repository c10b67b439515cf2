"""What can be known about a GBLUP analysis before its first fit."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from ..arrays import Array, Estimator, Features, as_numeric, listing
from ..fitting.components import components, last_step
from ..gblup.fixed_effects import FixedEffects, is_factor, split_columns
from ..gblup.model import GBLUP, check_kernel
from ..gblup.reml import centred_with_gaps
from ..partitions import Partitions, train_and_test
from .findings import Finding


def read_covariates(
    model: Estimator, X: Features, parts: Partitions
) -> tuple[Features, Array, dict[str, int | None]]:
    """The markers; and any GBLUP's fixed effects, as uncorrelated columns and by their levels."""
    for part in list(components(model))[1:]:  # inside the model
        # An earlier step may move, make or fill columns, so only names can be followed.
        if isinstance(part, GBLUP) and np.asarray(part.fixed).dtype.kind == "U":
            with suppress(ValueError):
                return read_covariates(part, X, parts)
    markers, covariates = split_columns(X, model.fixed if isinstance(model, GBLUP) else None)
    if covariates is None:
        return markers, np.empty((parts.n_individuals, 0)), {}
    fixed = FixedEffects(covariates).columns(covariates)
    check_estimable(covariates, fixed, parts)
    levels = {str(key): c.nunique() if is_factor(c) else None for key, c in covariates.items()}
    return markers, fixed, levels


def check_estimable(covariates: pd.DataFrame, fixed: Array, parts: Partitions) -> None:
    """A fold that holds all of some direction of the fixed effects leaves nothing to learn it."""
    fixed = np.column_stack([fixed, np.full(len(fixed), len(fixed) ** -0.5)])
    for fit, rows in enumerate(parts.every_fold()):
        if np.linalg.norm(fixed[rows], 2) > 1 - 1e-9:
            repeat, fold = divmod(fit, parts.n_folds)
            train, test = train_and_test(parts.folds[repeat], fold)
            try:
                FixedEffects(covariates.take(train)).columns(covariates.take(test))
            except ValueError as error:
                raise ValueError(f"Repeat {repeat + 1}, fold {fold + 1}: {error}") from None


def check_markers(model: Estimator, X: Features) -> Iterator[Finding]:
    gblup = last_step(model)
    if not isinstance(gblup, GBLUP) or (gblup.kernel and gblup is not model):
        return
    values, is_table = as_numeric(X), isinstance(X, pd.DataFrame)
    if values is not None:
        # Rows that were reordered or selected leave a relationship matrix's ids in its columns.
        named = is_table and not isinstance(X.columns, pd.RangeIndex) and X.index.dtype.kind == "O"
        across = named and X.index.isin(X.columns.map(str)).all()
        across = across and np.triu(values, 1).any()  # and it is not a Cholesky factor
        check_kernel(gblup, values, bool(across))
    if gblup is not model or gblup.kernel:
        return
    if values is None and is_table:
        text = X.select_dtypes(exclude=["number", "bool"]).columns
        raise ValueError(
            f"X holds text in {listing(map(repr, text))}. Name such columns in "
            "GBLUP(fixed=[...]), or drop them."
        )
    if values is not None and len(huge := huge_columns(values)):
        yield Finding(
            "column on another scale",
            f"Column {listing(map(repr, X.columns[huge] if is_table else huge.tolist()))} varies "
            "far more than the markers. GBLUP treats all alike, so its heritability means little.",
            "If it is a covariate, name it in GBLUP(fixed=[...]).",
        )


def huge_columns(X: Array) -> Array:
    sample = centred_with_gaps(X[:: max(1, len(X) // 200)])[0]  # Enough rows to judge a scale.
    squares = np.einsum("ij,ij->j", sample, sample)
    return np.flatnonzero(squares > 1e3 * (np.quantile(squares, 0.9, method="lower") or np.inf))
