"""What is predicted, and what was predicted for it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array, listing
from ..splitting.labels import Labels

RANKINGS = ("decision_function", "predict_proba")  # In both, higher is likelier.
NO_PROBABILITIES = (
    "This model gives no probabilities. Use one with predict_proba, or a metric that needs "
    "only the classes, such as balanced_accuracy."
)


class UndefinedMetric(ValueError):
    """A score that does not exist."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """The observed ``y``. For a classifier, ``values`` are positions in ``classes``."""

    values: Array
    classes: Array | None = None

    def decode(self, values: Array) -> Array:
        """Turn class positions back into the user's labels."""
        return values if self.classes is None else self.classes[values]

    @cached_property
    def distinct(self) -> Array:
        """The classes. A regressor's y may be two classes that are coded as numbers."""
        return np.unique(self.values) if self.classes is None else self.classes

    def position(self, label: Any, given_as: str = "") -> int:
        if label not in (classes := self.distinct.tolist()):
            choices = listing(map(repr, classes))
            raise ValueError(f"{given_as}{label!r} is not in y. Choose from {choices}.")
        return int(classes.index(label))

    @cached_property
    def labels(self) -> Labels:
        codes = self.distinct.searchsorted(self.values) if self.classes is None else self.values
        return Labels(codes, tuple(map(str, self.distinct)))


@dataclass(frozen=True, eq=False)
class FoldFit:
    """What is kept of one fit. The model itself is thrown away."""

    values: Array
    evidence: dict[str, Array] = field(default_factory=dict)  # individuals × classes, by method
    chosen: dict[str, Any] = field(default_factory=dict)
    exact: bool = False
    stream: int | None = None  # where NumPy's global stream stood afterwards


@dataclass(eq=False)
class Predictions:
    """Held-out predictions, as repeats × individuals."""

    values: Array
    evidence: dict[str, Array] = field(default_factory=dict)  # with a last axis for the classes

    @classmethod
    def perfect(cls, outcome: Outcome, n_repeats: int) -> "Predictions":
        values = np.tile(outcome.values, (n_repeats, 1))
        if outcome.classes is None:
            return cls(values)
        return cls(values, dict.fromkeys(RANKINGS, np.eye(len(outcome.classes))[values]))

    def store(self, repeat: int, rows: Array, fit: FoldFit) -> None:
        self.values[repeat, rows] = fit.values
        for method, table in fit.evidence.items():
            if method not in self.evidence:
                self.evidence[method] = np.full((*self.values.shape, table.shape[1]), np.nan)
            self.evidence[method][repeat, rows] = table

    def first(self, n_repeats: int) -> "Predictions":
        evidence = {method: table[:n_repeats] for method, table in self.evidence.items()}
        return Predictions(self.values[:n_repeats], evidence)

    def given_by(self, *methods: str) -> Array:
        """The first that every fit gave. A search may have picked, in some, a model without it."""
        for method in methods:
            if method in self.evidence and not np.isnan(self.evidence[method]).any():
                return self.evidence[method]
        raise UndefinedMetric(NO_PROBABILITIES)


def restore_ties(values: Array) -> None:
    """Identical rows have one prediction. Rounding must not be what ranks them, in any repeat."""
    for row, in_order in zip(values, np.sort(values), strict=True):
        steps = np.diff(in_order)
        apart = steps > 1e-11 * (in_order[-1] - in_order[0]) + 1e-14 * np.abs(in_order[0])
        if steps[~apart].any():
            lowest = in_order[np.r_[True, apart]]
            row[:] = lowest[lowest.searchsorted(row, "right") - 1]
