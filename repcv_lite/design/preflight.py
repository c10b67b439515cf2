"""Everything that can be found wrong with a call to `evaluate` before the first fit."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import is_classifier, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from ..arrays import (
    Estimator,
    Features,
    listing,
    one_column,
    refuse_gaps,
    require_memory,
    whole_number,
)
from ..fitting.components import components
from ..fitting.tuners import is_search
from ..partitions import Partitions
from ..scoring.choosing import find_metric
from ..scoring.predictions import Outcome
from ..scoring.scoring import Scoring, no_probabilities
from .audit import changing_folds, require_partitions, split_groups
from .disguises import Doubt, doubts_about, refuse_coded_outcome


def check_options(model: Estimator, parts: Any, algorithm_seed: Any) -> None:
    if isinstance(model, type):
        raise ValueError(f"model is a class. Pass an instance, such as {model.__name__}().")
    # Look at the class, because a stack shows its predict only once it is fitted.
    if not all(hasattr(type(model), name) for name in ("fit", "predict", "__sklearn_tags__")):
        raise ValueError(
            f"model must be a scikit-learn estimator that predicts, not {type(model).__name__}. "
            "A class of your own should inherit from sklearn.base.BaseEstimator."
        )
    require_partitions(parts)
    if algorithm_seed != "vary":
        whole_number("algorithm_seed, unless it is 'vary',", algorithm_seed, 0)


def read_features(X: Features, pairwise: bool) -> Features:
    if isinstance(X, pd.DataFrame):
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


def check_values(model: Estimator, X: Features, outcome: Outcome, pairwise: bool) -> list[Doubt]:
    """Refuse what is surely wrong with X and y, and return what may be."""
    refuse_coded_outcome(outcome.values, outcome.classes)
    steps = list(components(model))
    declared = [c for step in steps if isinstance(c := getattr(step, "missing_values", ""), Real)]
    doubts = [] if pairwise else list(doubts_about(X, outcome.values, declared))
    # Such a step may recode or drop the column before the model sees it.
    rewritten = any(
        isinstance(step, ColumnTransformer | FunctionTransformer | OneHotEncoder)
        or (hasattr(step, "transform") and not type(step).__module__.startswith("sklearn."))
        for step in steps
    )
    for doubt in doubts:
        if doubt.certain and not rewritten:
            raise ValueError(f"{doubt.cause} {doubt.remedy}")
    return doubts


def read_outcome(y: Any, model: Estimator, metric: Any, parts: Partitions) -> Outcome:
    values = one_column("y", y, parts.n_individuals)
    refuse_gaps("y", values, "Drop those individuals from every input, then call partition().")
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


def check_model(model: Estimator, scoring: Scoring) -> None:
    if scoring.outcome.classes is None or hasattr(model, "predict_proba"):
        return
    ranks = len(scoring.outcome.classes) == 2 and hasattr(model, "decision_function")
    lacking = scoring.metric.needs == "probabilities" or (
        scoring.metric.needs == "ranking" and not ranks
    )
    # A search may swap in a step that has them, and a stack hides them until it is fitted.
    if lacking and not is_search(model) and hasattr(model, "predict"):
        raise no_probabilities(scoring.metric)


def check_design(parts: Partitions, scoring: Scoring) -> None:
    classes = scoring.outcome.classes
    n_values = 1 if classes is None else 3 + len(classes)
    require_memory(
        8 * parts.folds.size * n_values * 2,
        f"The predictions of {parts.n_repeats:,} repeats",
        "Use fewer repeats.",
    )
    for check in (split_groups, changing_folds):
        if finding := next(check(parts), None):
            raise ValueError(f"These partitions do not follow one design. {finding}")
    scoring.check_folds(parts)
    if classes is None:
        return
    by_fold = scoring.outcome.labels.counts_by_fold(parts.folds, parts.n_folds)
    for repeat, counts in enumerate(by_fold, start=1):
        absent = counts == counts.sum(axis=0)
        # With one class left nothing can be learnt, and log loss has no value for an unseen one.
        fatal = absent.sum(axis=1) >= (1 if scoring.metric.infinite_loss else len(classes) - 1)
        if fatal.any():
            raise ValueError(
                f"Repeat {repeat}, fold {fatal.argmax() + 1} holds every individual of class "
                f"{listing(classes[absent[fatal.argmax()]])}, so its training set has none. "
                "Pass strata=y to partition(); if the class lies in one group, it takes more data."
            )
