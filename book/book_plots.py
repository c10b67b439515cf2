"""The one kind of figure that many chapters share, and what they draw on it."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from repcv_lite.display import colours


def dot_rows(rows: Mapping[str, Any], x_label: str, row_colours: Sequence[str] = ()) -> Axes:
    """One named row of dots for each set of numbers, with a bar at its mean."""
    _, ax = plt.subplots(figsize=(5.6, 0.8 + 0.85 * len(rows)))
    for row, (name, values) in enumerate(rows.items()):
        colour = row_colours[row] if row_colours else colours.REPEAT
        # Steps of the golden ratio spread the sorted dots evenly, so that ties stay visible.
        jitter = 0.36 * (np.arange(len(values)) * 0.618 % 1 - 0.5) * (len(values) > 5)
        ax.axhline(row, color=colours.MUTED, alpha=0.3, linewidth=0.8)
        size = 5 if len(values) > 30 else 7 if len(values) > 5 else 9
        ax.plot(np.sort(values), row + jitter, "o", color=colour, alpha=0.8, markersize=size, mew=0)
        if len(values) > 1:
            ax.vlines(np.mean(values), row - 0.27, row + 0.27, colours.INK, linewidth=1.2)
        ax.text(0, row - 0.32, name, transform=ax.get_yaxis_transform(), va="bottom")
    ax.text(1, 1.01, "bar = mean", transform=ax.transAxes, ha="right", va="bottom")
    ax.set(xlabel=x_label, yticks=[], ylim=(len(rows) - 0.55, -0.65))
    ax.spines["left"].set_visible(False)
    return ax


def mark(ax: Axes, x: float, text: str) -> None:
    """A dashed, named reference line."""
    ax.axvline(x, color=colours.MUTED, linestyle="--", linewidth=1.2)
    ax.text(x, 1.01, text, transform=ax.get_xaxis_transform(), ha="center", va="bottom")


def diamond(ax: Axes, row: int, score: float, interval: Sequence[float]) -> None:
    """A score on new data, with its interval, in a row that `dot_rows` was given empty."""
    ax.plot(interval, [row, row], color=colours.DATASET, linewidth=3, solid_capstyle="butt")
    ax.plot(score, row, "D", color=colours.DATASET, mec=colours.INK, markersize=9)
