"""From a user's choice of metric to a Scoring, if the choice suits the outcome."""

from inspect import signature
from typing import Any

import pandas as pd

from ..arrays import listing, one_column, refuse_gaps
from ..display.wording import RULES
from ..metrics import METRICS, Metric, r
from ..partitions import Partitions
from ..splitting.labels import Labels, as_labels, looks_continuous
from .predictions import Outcome
from .scoring import Scoring


def find_metric(metric: Any) -> Metric:
    if isinstance(metric, str) and metric in METRICS:
        return METRICS[metric]
    if not callable(metric):
        raise ValueError(
            f"There is no metric {metric!r}. Choose from {', '.join(METRICS)}, "
            "or pass a function f(y_true, y_pred)."
        )
    wanted = set(list(signature(metric).parameters)[:3])
    # Older versions of scikit-learn call the log loss's probabilities y_pred.
    function = getattr(metric, "func", metric)  # what a functools.partial wraps
    theirs = str(getattr(function, "__module__", "")).startswith("sklearn.")
    log_loss = theirs and "log_loss" in repr(function)
    if log_loss or wanted & {"estimator", "y_score", "y_proba", "y_prob"}:
        raise ValueError(
            "A metric function gets f(y_true, y_pred), with predicted values or classes. "
            "For scores or probabilities, use metric='auc', 'log_loss' or 'brier'."
        )
    label = getattr(metric, "__name__", "<lambda>")
    return Metric(metric, "Custom metric" if label == "<lambda>" else label, "anything", None)


def choose_scoring(
    outcome: Outcome,
    metric: Any,
    aggregate: str | None,
    positive: Any,
    within: Labels | None,
    units: str | None,
) -> Scoring:
    """Check that the metric, the rule and the outcome suit each other."""
    found = find_metric(metric)
    if aggregate not in (None, *RULES):
        raise ValueError(f"aggregate must be one of {', '.join(RULES)}, not {aggregate!r}.")
    if within and found.formula is not r:
        raise ValueError(f"within= is for metric='r', not {found.label}. Leave it out, or use r.")
    if found.needs == "anything":
        check_own_positive_class(metric, positive, outcome)
    else:
        check_kind_of_outcome(found, outcome)
    if positive is not None or found.needs == "cases":
        check_positive_class(positive, outcome.distinct.tolist())
    return Scoring(outcome, found, aggregate or found.rule, positive, within, units)


def read_within(within: Any, parts: Partitions) -> Labels | None:
    if within is None:
        return None
    values = one_column("within", within, parts.n_individuals)
    parts.check_rows(within=within if isinstance(within, pd.Series | pd.DataFrame) else None)
    refuse_gaps("within", values, "Give those individuals a label such as 'unknown'.")
    if values.dtype.kind == "f" and (values % 1).any() and looks_continuous(values):
        raise ValueError("within takes labels, not a measurement. Cut it up first, with pd.qcut.")
    return as_labels(values)


def change_scoring(
    old: Scoring,
    metric: Any,
    aggregate: str | None,
    positive: Any,
    within: Labels | None,
    units: str | None,
) -> Scoring:
    """Another scoring, which keeps the units and the positive class where they still apply."""
    new = find_metric(metric)
    if positive is None and (new == old.metric or new.needs == "cases"):
        positive = old.positive
    if within is None and new == old.metric and (aggregate or units):
        within = old.within  # Only a bare rescore("r") asks for the overall r.
    units = units or (old.units if new == old.metric else None)
    return choose_scoring(old.outcome, metric, aggregate, positive, within, units)


def check_kind_of_outcome(metric: Metric, outcome: Outcome) -> None:
    if outcome.classes is not None and metric.needs == "numbers":
        raise ValueError(
            f"{metric.label} is for a measured trait, but the model is a classifier. "
            "Use a regressor, or a metric such as balanced_accuracy, auc or brier."
        )
    ranks_two_classes = metric.needs == "ranking" and len(outcome.distinct) == 2
    if outcome.classes is None and metric.needs != "numbers" and not ranks_two_classes:
        raise ValueError(
            f"{metric.label} is for classes, but the model is a regressor. "
            "Use a classifier, or a metric such as mse or r."
        )


def check_positive_class(positive: Any, classes: list[Any]) -> None:
    choices = listing(map(repr, classes))
    if positive is not None and positive not in classes:
        raise ValueError(f"positive={positive!r} is not in y. Choose from {choices}.")
    if positive is None and classes != [0, 1]:
        raise ValueError(
            f"F1 scores one class, and y holds {choices}. "
            "Name the cases with positive=. In PLINK files they are 2."
        )


def check_own_positive_class(function: Any, positive: Any, outcome: Outcome) -> None:
    """scikit-learn's f1_score, recall_score and the like take 1 for the cases, unasked."""
    told = {"pos_label", "average"} & set(getattr(function, "keywords", ()))
    assumes_one = "pos_label" in signature(function).parameters and not told
    if positive is not None or (assumes_one and outcome.distinct.tolist() != [0, 1]):
        raise ValueError(
            "positive= does not reach a metric function, which must be told the cases itself. "
            "Use functools.partial(function, pos_label=...), or metric='f1' with positive=."
        )
