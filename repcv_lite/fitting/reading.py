"""Read X and y into the forms that the fits use."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import is_classifier, is_regressor

from ..arrays import DROP_THEM, Estimator, Features, as_pandas, listing, one_column
from ..partitions import Partitions
from ..scoring.choosing import find_metric
from ..scoring.predictions import Outcome


def read_features(X: Features, pairwise: bool) -> Features:
    if isinstance(X := as_pandas(X), pd.DataFrame):
        X = X.copy()  # Joins the columns of a freshly read file, which makes slicing fast.
    elif isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # Plain asarray would turn numbers beside text into text.
        if all(isinstance(value, Real) for value in X.flat):
            X = X.astype(float)
    elif not isinstance(X, pd.Series):
        X = X.tocsr() if issparse(X) else np.asarray(X)
    if pairwise and (X.ndim != 2 or X.shape[0] != X.shape[1]):
        raise ValueError(
            f"The model takes a precomputed kernel, so X must be n × n, not {X.shape}. "
            "Pass the kernel of all individuals; it is sliced for each fold."
        )
    if pairwise and isinstance(X, pd.DataFrame):
        rows, columns = X.index.astype(str), X.columns.astype(str)
        if set(rows) == set(columns) and not rows.equals(columns):
            raise ValueError("The kernel's columns and rows are in different orders. Reorder them.")
        return X.to_numpy()
    return X


def read_outcome(y: Any, model: Estimator, metric: Any, parts: Partitions) -> Outcome:
    values = one_column("y", y, parts.n_individuals, DROP_THEM)
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(values.cat.categories.dtype)
    numeric = pd.api.types.is_numeric_dtype(values)
    needs = find_metric(metric).needs
    # A model that does not say what it is gets the benefit of the doubt.
    guessed = not numeric or needs in ("labels", "classes", "cases", "probabilities")
    guessed = guessed or (needs == "ranking" and hasattr(model, "predict_proba"))
    if is_regressor(model) or not (is_classifier(model) or guessed):
        if not numeric:
            words = values[pd.to_numeric(values, errors="coerce").isna()]
            examples = listing(map(repr, (words if len(words) else values).unique()))
            raise ValueError(
                f"The model is a regressor, but y holds text ({examples}). "
                "Convert y with pd.to_numeric, or use a classifier."
            )
        return Outcome(np.array(values, dtype=float))

    if numeric and (values.to_numpy(dtype=float) % 1).any():
        raise ValueError(
            "y is a continuous trait, but the model or the metric is for classes. "
            "Use a regressor, with a metric such as mse or r."
        )
    if not numeric and len({type(label) for label in values.unique()}) > 1:
        raise ValueError("y mixes text and numbers. Make its labels one kind, with y.astype(str).")
    codes, classes = pd.factorize(values, sort=True)
    if len(classes) < 2:
        raise ValueError(f"y holds only the class {classes[0]!r}. A classifier needs two or more.")
    return Outcome(codes, np.array(classes.tolist(), dtype=None if numeric else object))
