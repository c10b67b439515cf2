"""scikit-learn's scorers, as formulas for the stored predictions."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np

from ..arrays import Array, is_scikit_learns
from ..metrics import Metric, Score

OURS = {
    "neg_mean_squared_error": "mse",
    "neg_root_mean_squared_error": "rmse",
    "neg_mean_absolute_error": "mae",
    "neg_log_loss": "log_loss",
    "neg_brier_score": "brier",
    "roc_auc": "auc",
    "roc_auc_ovr": "auc",
}


@dataclass(frozen=True)
class Borrowed:
    """A scorer's function with its options. It takes y in the user's own labels."""

    function: Callable[..., Score]
    options: dict[str, Any]
    methods: tuple[str, ...]  # of a model, whose answers it can score

    def __call__(self, y: Array, predicted: Array, positive: Any = None) -> Score:
        options = self.options
        if positive is not None and self.takes_label:
            options = options | {"pos_label": positive}
        elif positive is not None:
            y, predicted = y == positive, predicted == positive
        # Where no score exists, scikit-learn warns and gives 0.
        with warnings.catch_warnings():
            warnings.filterwarnings("error", category=UserWarning, module="sklearn")
            try:
                return self.function(y, predicted, **options)
            except UserWarning:
                return np.nan

    @cached_property
    def takes_label(self) -> bool:
        return "pos_label" in signature(self.function).parameters

    @property
    def scores_one_class(self) -> bool:
        is_ratio = getattr(self.function, "__name__", "").endswith("likelihood_ratio")
        return (self.takes_label or is_ratio) and self.options.get("average", "binary") == "binary"


def scorer_metric(scorer: Any, name: str | None = None) -> Metric:
    """A scorer has no public attributes, so the tests hold these to scikit-learn's own results."""
    function, options, methods = scorer._score_func, scorer._kwargs, scorer._response_method
    methods = (methods,) if isinstance(methods, str) else tuple(methods)
    needs: Any = {"predict_proba": "probabilities", "decision_function": "ranking"}.get(methods[0])
    if needs is None and is_scikit_learns(function):
        needs = "numbers" if function.__module__.endswith("_regression") else "labels"
    label = (name or getattr(function, "__name__", "scorer")).removeprefix("neg_")
    if options and not name:
        label += f" ({', '.join(f'{key}={value!r}' for key, value in options.items())})"
    return Metric(
        Borrowed(function, options, methods),
        label[0].upper() + label[1:].replace("_", " "),
        needs or "anything",
        "higher" if scorer._sign > 0 else "lower",  # Losses stay positive.
        needs_variety=needs not in (None, "numbers"),
    )
