"""Recognize the ridge models that have a shortcut: alone, or after a scaler and an imputer."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from ...arrays import Estimator


class NoShortcut(Exception):
    """Says why every fold must be refitted."""


@dataclass(frozen=True)
class Recipe:
    ridge: Estimator
    alpha_name: str  # what a grid calls its alpha
    fills: bool  # gaps, with the training set's means
    scales: bool  # by the training set's SDs
    scales_first: bool  # Then the SDs are of the observed values alone.

    @classmethod
    def of(cls, model: Estimator) -> "Recipe | None":
        *steps, (name, ridge) = model.steps if type(model) is Pipeline else [("", model)]
        by_kind = {type(step): step for _, step in steps}
        known = set(by_kind) <= {SimpleImputer, StandardScaler} and len(by_kind) == len(steps)
        if type(ridge) is not Ridge or not known:
            return None
        for step in (*by_kind.values(), ridge):
            step._validate_params()  # A setting that the refit would refuse must not pass here.
        if ridge.positive is not False or ridge.fit_intercept is not True:
            raise NoShortcut("the shortcut needs positive=False and an intercept")
        if ridge.solver not in ("auto", "cholesky", "svd"):
            raise NoShortcut(f"the solver {ridge.solver!r} is approximate")
        imputer, scaler = by_kind.get(SimpleImputer), by_kind.get(StandardScaler)
        if imputer is not None and (
            imputer.strategy != "mean"
            or imputer.add_indicator
            or imputer.missing_values is not np.nan
        ):
            raise NoShortcut("the imputer does more than fill NaN with the mean")
        scales = scaler is not None and scaler.with_std
        first = scales and steps[0][1] is scaler
        return cls(ridge, f"{name}__alpha" if name else "alpha", imputer is not None, scales, first)

    def penalty(self, alpha: Any) -> float:
        if not (isinstance(alpha, Real) and 0 <= float(alpha) < np.inf):
            raise NoShortcut("alpha is not a single penalty")
        return float(alpha)
