"""The library's figures. Each takes plain numbers and returns the Axes."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .colours import DATASET, INK, MUTED, REPEAT, SECOND

MODEL_STYLES = [(REPEAT, "o"), (SECOND, "s"), (MUTED, "D"), (INK, "^")]


def labelled_axes(ax: Axes | None, x_label: str, y_label: str) -> Axes:
    if ax is None:
        _, ax = plt.subplots(figsize=(5.6, 3.4), layout="constrained")
    ax.set_xlabel(x_label)
    ax.set_ylabel(y_label, parse_math=False)  # Units may hold dollar signs.
    ax.spines[["top", "right"]].set_visible(False)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    return ax


def add_legend(ax: Axes, **changes: Any) -> None:
    """Above the plot, unless ``changes`` say otherwise."""
    place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": 3, "borderaxespad": 0}
    style = {"frameon": False, "columnspacing": 1, "handletextpad": 0.4, "handlelength": 1.2}
    for text in ax.legend(**(place | style | changes)).get_texts():
        text.set_parse_math(False)


def plot_repeats(estimates: pd.Series, label: str, ax: Axes | None) -> Axes:
    # No band or error bar: readers would take it for a confidence interval.
    ax = labelled_axes(ax, "Repeat (same data, new partition)", label)
    numbered = estimates.index.dtype.kind in "iu"
    repeats = estimates.index if numbered else np.arange(1, len(estimates) + 1)
    ax.vlines(repeats, estimates.mean(), estimates, color=REPEAT, alpha=0.3, linewidth=1)
    ax.plot(repeats, estimates, "o", color=REPEAT, label="Repeat estimate")
    ax.axhline(estimates.mean(), color=INK, linewidth=1.2, label="Mean of the repeats")
    ax.margins(x=0.04, y=0.12)
    add_legend(ax)
    return ax


def plot_comparison(estimates: pd.DataFrame, label: str, ax: Axes | None) -> Axes:
    """The differences; and, unless the caller has given one Axes, the estimates above them."""
    styles: dict[Any, dict[str, Any]] = {
        name: {"color": colour, "marker": marker, "fillstyle": "full" if i < 4 else "none"}
        for i, (name, (colour, marker)) in enumerate(zip(estimates, cycle(MODEL_STYLES)))
    }
    if ax is None:
        _, (above, ax) = plt.subplots(2, sharex=True, figsize=(5.6, 5.6), layout="constrained")
        labelled_axes(above, "", label)
        for name, values in estimates.items():
            above.plot(values, linestyle="none", label=str(name), **styles[name])
        above.margins(y=0.12)
        add_legend(above)
    ax = labelled_axes(ax, "Repeat (every model on the same partition)", f"Difference in {label}")
    ax.axhline(0, color=INK, linewidth=1.2)
    first, *others = estimates
    for name in others:
        difference = estimates[name] - estimates[first]
        ax.plot(difference, linestyle="none", label=f"{name} − {first}", **styles[name])
    ax.margins(y=0.12)
    add_legend(ax)
    return ax


def plot_datasets(datasets: Mapping[str, pd.Series], label: str, ax: Axes | None) -> Axes:
    ax = labelled_axes(ax, "Dataset", label)
    positions = np.arange(1, len(datasets) + 1)
    x = np.repeat(positions, [len(estimates) for estimates in datasets.values()])
    y = np.concatenate(list(datasets.values()))
    ax.plot(x, y, "o", color=REPEAT, alpha=0.5, markersize=4, label="Repeat estimate")
    means = np.array([estimates.mean() for estimates in datasets.values()])
    ax.hlines(means, positions - 0.35, positions + 0.35, DATASET, lw=2.5, label="Dataset mean")
    if len(datasets) <= 6:
        ax.set_xticks(positions, list(datasets), parse_math=False)
    add_legend(ax)
    return ax
