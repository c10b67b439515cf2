"""What is predicted, and what was predicted for it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array, listing
from ..splitting.labels import Labels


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

    @cached_property
    def labels(self) -> Labels:
        codes = self.distinct.searchsorted(self.values) if self.classes is None else self.values
        return Labels(codes, tuple(map(str, self.distinct)))


@dataclass(frozen=True, eq=False)
class FoldFit:
    """What is kept of one fit. The model itself is thrown away."""

    values: Array
    probabilities: Array | None = None  # individuals × classes
    decisions: Array | None = None  # individuals × classes; any scale, higher is likelier
    chosen: dict[str, Any] = field(default_factory=dict)
    exact: bool = False
    stream: int | None = None  # where NumPy's global stream stood afterwards


@dataclass(eq=False)
class Predictions:
    """Held-out predictions, as repeats × individuals."""

    values: Array
    probabilities: Array | None = None
    decisions: Array | None = None

    @classmethod
    def perfect(cls, outcome: Outcome, n_repeats: int) -> "Predictions":
        values = np.tile(outcome.values, (n_repeats, 1))
        sure = None if outcome.classes is None else np.eye(len(outcome.classes))[values]
        return cls(values, sure, sure)

    def store(self, repeat: int, rows: Array, fit: FoldFit) -> None:
        self.values[repeat, rows] = fit.values
        for name in ("probabilities", "decisions"):  # A model may give either, both or neither.
            if (table := getattr(fit, name)) is not None:
                if getattr(self, name) is None:
                    setattr(self, name, np.full((*self.values.shape, table.shape[1]), np.nan))
                getattr(self, name)[repeat, rows] = table

    def first(self, n_repeats: int) -> "Predictions":
        tables = self.probabilities, self.decisions
        scores = (None if each is None else each[:n_repeats] for each in tables)
        return Predictions(self.values[:n_repeats], *scores)

    def probability_of(self, label: Any, outcome: Outcome) -> Array:
        if self.probabilities is None or np.isnan(self.probabilities).any():
            raise ValueError("This model gives no probabilities. Use one with predict_proba.")
        classes = outcome.distinct.tolist()
        if label not in classes:
            raise ValueError(f"{label!r} is not in y. Choose from {listing(map(repr, classes))}.")
        return self.probabilities[:, :, classes.index(label)]


def restore_ties(values: Array) -> None:
    """Identical rows have one prediction. Rounding must not be what ranks them, in any repeat."""
    for row, in_order in zip(values, np.sort(values), strict=True):
        steps = np.diff(in_order)
        apart = steps > 1e-11 * (in_order[-1] - in_order[0]) + 1e-14 * np.abs(in_order[0])
        if steps[~apart].any():
            lowest = in_order[np.r_[True, apart]]
            row[:] = lowest[lowest.searchsorted(row, "right") - 1]
