"""From a user's choice of metric to a Scoring, if the choice suits the outcome."""

from inspect import signature
from typing import Any, NamedTuple

import pandas as pd

from ..arrays import is_scikit_learns, listing, one_column
from ..display.wording import RULES
from ..metrics import METRICS, Metric, r
from ..partitions import Partitions
from ..splitting.labels import Labels, as_labels, looks_continuous
from .predictions import Outcome, Predictions
from .scorers import OURS, Borrowed, scorer_metric
from .scoring import Scoring


class Choice(NamedTuple):
    """The arguments of `evaluate` and `rescore` that say how to score."""

    metric: Any
    aggregate: str | None
    positive: Any
    within: Any
    baseline: Any
    units: str | None


def find_metric(metric: Any) -> Metric:
    if isinstance(metric, str) and (name := OURS.get(metric, metric)) in METRICS:
        return METRICS[name]
    from sklearn.metrics import get_scorer, get_scorer_names  # It is slow to load.

    if isinstance(metric, str) and metric in get_scorer_names():
        return scorer_metric(get_scorer(metric), metric)
    if hasattr(metric, "_score_func"):
        return scorer_metric(metric)
    if not callable(metric):
        raise ValueError(
            f"There is no metric {metric!r}. Choose from {', '.join(METRICS)} or "
            "sklearn.metrics.get_scorer_names(), or pass a function f(y_true, y_pred)."
        )
    wanted = set(list(signature(metric).parameters)[:3])
    # Older versions of scikit-learn call the log loss's probabilities y_pred.
    inner = getattr(metric, "func", metric)  # what a functools.partial wraps
    log_loss = is_scikit_learns(inner) and "log_loss" in repr(inner)
    if log_loss or wanted & {"estimator", "y_score", "y_proba", "y_prob"}:
        raise ValueError(
            "A metric function gets f(y_true, y_pred), with predicted values or classes. "
            "For scores or probabilities, use metric='auc', 'log_loss' or another scorer's name, "
            "or make_scorer(function, response_method='predict_proba')."
        )
    label = getattr(metric, "__name__", "<lambda>").replace("<lambda>", "Custom metric")
    return Metric(metric, label, "anything", None)


def choose_scoring(
    choice: Choice, outcome: Outcome, parts: Partitions, before: Scoring | None = None
) -> Scoring:
    """Check that the metric, the rule and the outcome suit each other."""
    metric, positive, units = find_metric(choice.metric), choice.positive, choice.units
    within = read_labels("within", choice.within, parts)
    baseline = read_labels("baseline", choice.baseline, parts)
    borrowed = metric.formula if isinstance(metric.formula, Borrowed) else None
    one_class = metric.needs == "cases"
    if borrowed and len(outcome.distinct) == 2:
        one_class = borrowed.scores_one_class
        positive = borrowed.options.get("pos_label") if positive is None else positive
    if before:  # Keep what was declared, where it still applies.
        same = metric == before.metric
        if positive is None and (same or one_class):
            positive = before.positive if same else before.last_positive
        if same and (choice.aggregate or units or baseline):  # A bare rescore("r") is overall r.
            within = within or before.within
        baseline, units = baseline or before.baseline, units or (before.units if same else None)

    if choice.aggregate not in (None, *RULES):
        raise ValueError(f"aggregate must be one of {', '.join(RULES)}, not {choice.aggregate!r}.")
    if within and metric.formula is not r:
        raise ValueError(f"within= is for metric='r', not {metric.label}. Leave it out, or use r.")
    if metric.needs != "anything":
        check_kind_of_outcome(metric, outcome)
    elif not borrowed:
        check_own_positive_class(metric.formula, positive, outcome)
    if borrowed and not one_class and choice.positive is not None:
        raise ValueError(f"{metric.label} does not score one class here. Leave positive out.")
    if positive is not None:
        outcome.position(positive, "positive=")  # It must be one of the classes.
    elif one_class and (classes := outcome.distinct.tolist()) != [0, 1]:
        holds = f"y holds {listing(map(repr, classes))}"
        raise ValueError(f"{metric.label} scores one class, and {holds}. Name it with positive=.")
    rule = choice.aggregate or metric.rule
    last = before.last_positive if before and positive is None else positive
    scoring = Scoring(outcome, metric, rule, positive, within, baseline, units, last)
    if borrowed:
        try_out(scoring)
    return scoring


def read_labels(name: str, labels: Any, parts: Partitions) -> Labels | None:
    if labels is None:
        return None
    remedy = "Give those individuals a label such as 'unknown'."
    values = one_column(name, labels, parts.n_individuals, remedy)
    parts.check_rows(**{name: labels if isinstance(labels, pd.Series | pd.DataFrame) else None})
    if values.dtype.kind == "f" and (values % 1).any() and looks_continuous(values):
        raise ValueError(f"{name} takes labels, not a measurement. Cut it up first, with pd.qcut.")
    return as_labels(values)


def try_out(scoring: Scoring) -> None:
    """Only a scorer knows which outcomes it takes, so ask it before any fit."""
    y, perfect = scoring.arguments(Predictions.perfect(scoring.outcome, 1))
    try:
        scoring.formula(y, perfect[0])
    except ValueError as error:
        raise ValueError(f"{scoring.label} does not suit this y: {error}") from None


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


def check_own_positive_class(function: Any, positive: Any, outcome: Outcome) -> None:
    """scikit-learn's f1_score, recall_score and the like take 1 for the cases, unasked."""
    told = {"pos_label", "average"} & set(getattr(function, "keywords", ()))
    assumes_one = "pos_label" in signature(function).parameters and not told
    if positive is not None or (assumes_one and outcome.distinct.tolist() != [0, 1]):
        raise ValueError(
            "positive= does not reach a metric function, which must be told the cases itself. "
            "Use functools.partial(function, pos_label=...), or metric='f1' with positive=."
        )
