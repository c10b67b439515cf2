"""How good are the predictions? A formula for each metric, and three ways to aggregate.

Each formula scores one set of held-out individuals. Where no score exists it gives
NaN, never zero, and `Result` then says why.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from .arrays import Array

Score: TypeAlias = Any  # one number, NumPy's or Python's
Formula: TypeAlias = Callable[[Array, Array], Score]  # from observed and predicted values


def mse(y: Array, predicted: Array) -> Score:
    return np.mean((y - predicted) ** 2)


def rmse(y: Array, predicted: Array) -> Score:
    return np.sqrt(mse(y, predicted))


def mae(y: Array, predicted: Array) -> Score:
    return np.mean(np.abs(y - predicted))


def r(y: Array, predicted: Array) -> Score:
    if is_constant(y) or is_constant(predicted):
        return np.nan
    y, predicted = y - y.mean(), predicted - predicted.mean()
    return ratio(y @ predicted, np.sqrt((y @ y) * (predicted @ predicted)))


def r2(y: Array, predicted: Array) -> Score:
    return np.nan if is_constant(y) else 1 - mse(y, predicted) / np.var(y)


def accuracy(y: Array, predicted: Array) -> Score:
    return np.mean(y == predicted)


def f1(is_case: Array, called_case: Array) -> Score:
    return ratio(2 * np.sum(is_case & called_case), is_case.sum() + called_case.sum())


# In the next four, each table has a row per individual and a column per class.
# ``in_class`` is True in the column of the individual's real class.


def balanced_accuracy(in_class: Array, called: Array) -> Score:
    """The share of each class that was called rightly, averaged over the classes."""
    return np.mean(list(map(ratio, np.sum(in_class & called, axis=0), in_class.sum(axis=0))))


def auc(in_class: Array, ranking: Array) -> Score:
    """How often a case outranks a control, ties counting half; averaged over the columns."""
    areas = []
    for is_case, values in zip(in_class.T, ranking.T, strict=True):
        cases, controls = np.sort(values[is_case]), np.sort(values[~is_case])
        below = controls.searchsorted(cases, "left").sum()  # the controls below each case
        tied = controls.searchsorted(cases, "right").sum() - below
        areas.append(ratio(below + tied / 2, len(cases) * len(controls)))
    return sum(areas) / len(areas)


def log_loss(in_class: Array, probabilities: Array) -> Score:
    tiny = np.finfo(float).eps  # As in scikit-learn, one sure mistake is costly but not infinite.
    return np.mean(-np.log(probabilities[in_class].clip(tiny, 1 - tiny)))


def brier(in_class: Array, probabilities: Array) -> Score:
    error = np.mean(np.sum((in_class - probabilities) ** 2, axis=1))
    return error / 2 if in_class.shape[1] == 2 else error  # Two classes count each miss twice.


def is_constant(values: Array) -> bool:
    return bool((values == values[0]).all())


def ratio(top: Any, bottom: Any) -> Score:
    return top / bottom if bottom > 0 else np.nan


def score_folds(formula: Formula, y: Array, predicted: Array, held_out: list[Array]) -> list[float]:
    """One repeat's K fold scores. ``held_out`` has the rows of each fold."""
    return [float(formula(y[rows], predicted[rows])) for rows in held_out]


def repeat_estimate(
    formula: Formula, y: Array, predicted: Array, held_out: list[Array], rule: str
) -> float:
    """Turn one repeat into one number, by one of the three aggregation rules."""
    if rule == "pooled":  # Score everyone together, whichever fold they were in.
        return float(formula(y, predicted))
    scores = score_folds(formula, y, predicted, held_out)
    weights = [len(rows) if rule == "weighted" else 1 for rows in held_out]
    return float(np.dot(weights, scores) / sum(weights))


@dataclass(frozen=True)
class Metric:
    """A formula, and what the rest of the library must know about it."""

    formula: Formula
    label: str
    needs: Literal["numbers", "labels", "cases", "classes", "ranking", "probabilities", "anything"]
    better: Literal["lower", "higher"] | None
    rule: str = "weighted"  # its default aggregation rule
    needs_variety: bool = False  # A fold with a constant y, or a class missing, may have no score.
    chance: float | None = None  # the score of guessing, if that is the same for all data
    biased: bool = False  # in small folds, although it is always defined
    infinite_loss: bool = False  # for a class that the model never saw


METRICS = {
    "mse": Metric(mse, "MSE", "numbers", "lower"),
    "rmse": Metric(rmse, "RMSE", "numbers", "lower", "pooled", biased=True),
    "mae": Metric(mae, "MAE", "numbers", "lower"),
    # Pooling r or AUC mixes the folds' different offsets, which punishes a weak model.
    "r": Metric(r, "Correlation r", "numbers", "higher", chance=0, needs_variety=True),
    "r2": Metric(r2, "R²", "numbers", "higher", "pooled", needs_variety=True),
    "accuracy": Metric(accuracy, "Accuracy", "labels", "higher"),
    "balanced_accuracy": Metric(
        balanced_accuracy, "Balanced accuracy", "classes", "higher", "pooled", needs_variety=True
    ),
    "f1": Metric(f1, "F1", "cases", "higher", "pooled", needs_variety=True),
    "auc": Metric(auc, "AUC", "ranking", "higher", chance=0.5, needs_variety=True),
    "log_loss": Metric(log_loss, "Log loss", "probabilities", "lower", infinite_loss=True),
    "brier": Metric(brier, "Brier score", "probabilities", "lower"),
}
