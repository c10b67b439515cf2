"""From R repeat estimates to their mean, range and SD.

The spread shows how the estimate depends on the split, for this dataset and design.
Every repeat reuses the same individuals, so it does not show what a new sample would
give, even from the same population.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .display.report import Axes, Report, Reportable, plural
from .display.wording import summary_report


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Reportable):
    """The mean and spread of the repeat estimates, which are in ``estimates``.

    It has no standard error or confidence interval, because repeats of one
    dataset cannot give one.
    """

    estimates: pd.Series
    rule: str | None = None  # the aggregation rule; None if the estimates came ready-made
    metric: str | None = None
    units: str | None = None
    n_folds: int | None = None
    sizes_known: bool = True
    split_varied: bool = True  # What changed between the repeats is what the spread shows.
    seed_varied: bool = False
    read: dict[str, str] | None = None  # which column of a table was read as what

    @property
    def n_repeats(self) -> int:
        """The number of repeat estimates, R."""
        return len(self.estimates)

    @property
    def mean(self) -> float:
        """The repeated-CV mean."""
        return float(self.estimates.mean())

    @property
    def min(self) -> float:
        """The smallest repeat estimate."""
        return float(self.estimates.min())

    @property
    def max(self) -> float:
        """The largest repeat estimate."""
        return float(self.estimates.max())

    @property
    def range(self) -> float:
        """The largest minus the smallest. It tends to grow with R."""
        return self.max - self.min

    @property
    def sd(self) -> float:
        """The sample SD of the repeat estimates, dividing by R − 1. NaN for one repeat."""
        if self.n_repeats == 1:
            return np.nan
        # The deviations are taken from the estimates' own mean, so they add up to zero, and
        # only R − 1 of them are free to vary. Dividing by R would understate the variance
        # over all the partitions that could have been drawn.
        deviations = self.estimates.to_numpy() - self.mean
        return float(np.sqrt(np.sum(deviations**2) / (self.n_repeats - 1)))

    @property
    def label(self) -> str:
        return (self.metric or "Score") + (f" ({self.units})" if self.units else "")

    @property
    def title(self) -> str:
        return f"{self.label} over {plural(self.n_repeats, 'repeat')}"

    def report(self) -> Report:
        """The summary, how it was made, and what the spread does not mean."""
        return summary_report(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the repeat estimates around their mean."""
        from .display.plots import plot_repeats  # matplotlib is slow to load

        return plot_repeats(self.estimates, self.label, ax)


def by_repeat(estimates: Any, repeats: Any = None) -> pd.Series:
    """Label the estimates with their repeats, counted from 1 unless a table has named them."""
    labels = range(1, len(estimates) + 1) if repeats is None else repeats
    return pd.Series(estimates, pd.Index(labels, name="repeat"), name="estimate")
