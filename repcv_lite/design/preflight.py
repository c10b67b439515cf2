"""Everything that can be found wrong with a call to `evaluate` before the first fit."""

from numbers import Real
from typing import Any

from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from ..arrays import Estimator, Features, is_scikit_learns, listing, require_memory, whole_number
from ..fitting.components import components, is_search
from ..partitions import Partitions
from ..scoring.predictions import NO_PROBABILITIES, Outcome
from ..scoring.scoring import Scoring
from .audit import changing_folds, require_partitions, split_groups
from .disguises import doubts_about, refuse_coded_outcome
from .findings import Finding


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


def check_values(model: Estimator, X: Features, outcome: Outcome, pairwise: bool) -> list[Finding]:
    """Refuse what is surely wrong with X and y, and return what may be."""
    refuse_coded_outcome(outcome.values, outcome.classes)
    steps = list(components(model))
    declared = [c for step in steps if isinstance(c := getattr(step, "missing_values", ""), Real)]
    # Such a step may recode or drop the column before the model sees it.
    rewritten = any(
        isinstance(step, ColumnTransformer | FunctionTransformer | OneHotEncoder)
        or (hasattr(step, "transform") and not is_scikit_learns(type(step)))
        for step in steps
    )
    return [] if pairwise else list(doubts_about(X, outcome.values, declared, refuse=not rewritten))


def check_model(model: Estimator, scoring: Scoring) -> None:
    lacking = not any(hasattr(model, method) for method in scoring.methods)
    # A search may swap in a step that has them, and a stack hides them until it is fitted.
    may_hide = is_search(model) or not hasattr(model, "predict")
    if scoring.outcome.classes is not None and lacking and not may_hide:
        raise ValueError(NO_PROBABILITIES)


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
