"""What an explorer shows: marks to draw and sentences to read, with no drawing library."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Axis:
    """A labelled interval. ``names`` puts words at given positions, in place of numbers."""

    label: str
    low: float
    high: float
    names: tuple[tuple[float, str], ...] = ()

    def ticks(self) -> list[tuple[float, str]]:
        if self.names:
            return list(self.names)
        values = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
        slack = 1e-9 * (self.high - self.low)
        inside = [float(v) for v in values if self.low - slack <= v <= self.high + slack]
        texts = (f"{0 if abs(v) < slack else v:g}".replace("-", "−") for v in inside)
        return list(zip(inside, texts, strict=True))

    def holding(self, values: NDArray[np.float64]) -> "Axis":
        """This axis, widened if it must be to show every value."""
        margin = 0.04 * (self.high - self.low)
        low, high = float(values.min(initial=self.low)), float(values.max(initial=self.high))
        return replace(
            self,
            low=low - margin if low < self.low else low,
            high=high + margin if high > self.high else high,
        )


@dataclass(frozen=True, eq=False)
class Mark:
    """Shapes of one kind and colour, with one row of ``rows`` for each.

    A row is ``x, y`` for dots, diamonds and the corners of a line, and ``x, y, x2, y2``
    for segments and boxes. ``size`` is a diameter or a thickness, in pixels.

    More repeats keep the earlier ones, so one scene serves every R. Row i appears when R
    reaches ``repeat[i]``. It then stays if ``stays``; otherwise it belongs to that R alone.
    """

    kind: Literal["dots", "diamonds", "line", "segments", "boxes"]
    rows: NDArray[np.float64]
    colour: str
    label: str = ""
    size: float = 2
    opacity: float = 1
    dashed: bool = False
    repeat: NDArray[np.int_] | None = None
    stays: bool = True

    def at(self, n_repeats: int) -> "Mark":
        if self.repeat is None:
            return self
        shown = self.repeat <= n_repeats if self.stays else self.repeat == n_repeats
        return replace(self, rows=self.rows[shown], repeat=None)


def rows(*columns: ArrayLike) -> NDArray[np.float64]:
    """Put columns side by side. A single number fills its whole column."""
    return np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, columns))).astype(float)


@dataclass(frozen=True)
class Panel:
    """One plot. Its marks are drawn in order, and those with a label make up its legend."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark] = ()

    def legend(self) -> list[Mark]:
        return list({mark.label: mark for mark in self.marks if mark.label}.values())


@dataclass(frozen=True)
class Scene:
    """The panels, and their reading in words: one sentence for each R, or just one.

    A scene that is ``impossible`` has empty panels or none, and its sentence gives the reason.
    """

    panels: Sequence[Panel]
    sentences: Sequence[str]
    impossible: bool = False

    @property
    def sentence(self) -> str:
        return self.sentences[-1]

    def at(self, n_repeats: int) -> "Scene":
        """The scene as it stands after the first ``n_repeats`` repeats."""
        panels = [
            replace(panel, marks=[mark.at(n_repeats) for mark in panel.marks])
            for panel in self.panels
        ]
        return replace(self, panels=panels, sentences=[self.sentences[:n_repeats][-1]])
