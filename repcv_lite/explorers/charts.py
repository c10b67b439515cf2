"""Plots and phrases that several explorers share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..display.colours import INK, MUTED
from .scene import Axis, Mark, Panel, rows


class Tally:
    """Repeat estimates, and their summary after each repeat: entry 0 covers the first alone."""

    def __init__(self, estimates: ArrayLike) -> None:
        self.estimates = np.asarray(estimates, dtype=float)
        self.repeat = np.arange(1, len(self.estimates) + 1)
        so_far = pd.Series(self.estimates).expanding()
        # so_far.mean() adds in another order than a report, and could round 0.7975 the other way.
        self.mean = so_far.apply(np.mean, raw=True).to_numpy()
        self.sd = so_far.std(ddof=1).to_numpy()
        self.min, self.max = so_far.min().to_numpy(), so_far.max().to_numpy()
        self.range = self.max - self.min

    def spread(self, last: int = -1) -> str:
        """The sentence that sums up the repeats as far as entry ``last``."""
        if self.repeat[last] == 1:
            return f"One repeat gives {number(self.mean[last])}, and cannot show a spread."
        low, high = self.min[last], self.max[last]
        return (
            f"{self.repeat[last]} repeats give a mean of {number(self.mean[last])} and run from "
            f"{number(low)} to {number(high)} "
            f"(range {printed_gap(low, high):f}, SD {number(self.sd[last], 3)})."
        )


def trace(title: str, tally: Tally, y: Axis, colour: str, most: int | None = None) -> Panel:
    """Each repeat's estimate in turn, over the range and the SD of the repeats so far."""
    repeat, mean, sd = tally.repeat, tally.mean, tally.sd
    x = repeat_axis(most or len(repeat))
    extremes = rows(x.low, tally.min, x.high, tally.max)
    one_sd = rows(x.low, mean - sd, x.high, mean + sd)[1:]  # One repeat has no SD.
    marks = [
        Mark("boxes", extremes, colour, "Range", opacity=0.14, repeat=repeat, stays=False),
        Mark("boxes", one_sd, colour, "Mean ± SD", opacity=0.3, repeat=repeat[1:], stays=False),
        dots(tally, repeat, colour, "One repeat", size=4.5 if len(repeat) > 40 else 6),
        Mark("line", rows(repeat, mean), INK, "Running mean", size=1.6, repeat=repeat),
    ]
    return Panel(title, x, y, marks)


def strips(title: str, tallies: Mapping[str, tuple[Tally, str]], y: Axis) -> Panel:
    """Named tallies side by side, each with its colour and a bar at its mean."""
    x = Axis("", 0.5, len(tallies) + 0.5, names=tuple(enumerate(tallies, start=1)))
    marks = []
    for position, (tally, colour) in enumerate(tallies.values(), start=1):
        marks += cluster(tally, position, colour)
    return Panel(title, x, y, marks)


def cluster(tally: Tally, x: float, colour: str, label: str = "", size: float = 5) -> list[Mark]:
    # Steps of the golden ratio scatter the dots evenly, however many are shown.
    jitter = (tally.repeat * 0.618 - 0.118) % 1 - 0.5
    bar = rows(x - 0.36, tally.mean, x + 0.36, tally.mean)
    return [
        dots(tally, x + 0.55 * jitter, colour, label, size),
        Mark("segments", bar, INK, "Mean of the repeats", repeat=tally.repeat, stays=False),
    ]


def dots(tally: Tally, x: ArrayLike, colour: str, label: str, size: float) -> Mark:
    points = rows(x, tally.estimates)
    return Mark("dots", points, colour, label, size=size, opacity=0.85, repeat=tally.repeat)


def with_level(panel: Panel, level: float, label: str) -> Panel:
    """The panel with a dashed line across it."""
    ends = rows(panel.x.low, level, panel.x.high, level)
    line = Mark("segments", ends, MUTED, label, dashed=True)
    return replace(panel, marks=[line, *panel.marks])


def repeat_axis(most: int) -> Axis:
    numbers = [at for at, _ in Axis("", 0, most).ticks() if at > 1 and at.is_integer()]
    names = tuple((at, f"{at:g}") for at in [1, *numbers])
    margin = max(0.6, 0.03 * most)
    return Axis("Repeat", 1 - margin, most + margin, names)


def axis_around(label: str, values: Sequence[ArrayLike], room: float) -> Axis:
    """An axis for all the values, plus ``room`` times their range at each end."""
    everything = np.concatenate([np.ravel(part) for part in values])
    low, high = float(everything.min()), float(everything.max())
    margin = room * (high - low or abs(high) or 1)
    return Axis(label, low - margin, high + margin)


def metric_units(metric: Any, units: str | None) -> str | None:
    """The units of a metric, given those of the outcome. Most metrics have none."""
    return units and {"rmse": units, "mae": units, "mse": f"{units}²"}.get(metric)


def number(value: float, digits: int = 2) -> str:
    """Three decimals, as in the lesson. Values below 0.1 keep ``digits`` significant digits."""
    size = round(abs(value), 12)
    decimals = 1 if size >= 100 else 3
    if 0 < size < 0.1:
        decimals = digits - 1 - Decimal(f"{size:.{digits}g}").adjusted()
    return f"{value if size else 0:.{decimals}f}".replace("-", "−")


def printed_gap(a: float, b: float) -> Decimal:
    """How far apart two values are as `number` prints them, so that a reader can check it."""
    first, second = (Decimal(number(value).replace("−", "-")) for value in (a, b))
    return abs(first - second)
