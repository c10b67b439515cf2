"""Two models on the same partitions, or on different ones."""

from typing import Any

import numpy as np
from sklearn.linear_model import Ridge

from ... import Result, compare, evaluate, partition
from ...display.colours import MUTED, REPEAT, SECOND
from ..charts import Tally, axis_around, metric_units, number, repeat_axis, trace, with_level
from ..controls import Control, repeats_control
from ..data import own_or_simulated
from ..explorer import Explorer
from ..scene import Mark, Panel, Scene, rows

WORDS = {"same": "the same partitions", "different": "different partitions"}
LESSONS = {
    "same": "Luck that a partition brings to both models cancels in their difference.",
    "different": "Each model has its own luck of the draw, and the difference carries both.",
}


def paired(
    X: Any = None,
    y: Any = None,
    *,
    groups: Any = None,
    alphas: tuple[float, float] = (100, 300),
    metric: str = "r",
    units: str | None = None,
    max_repeats: int = 50,
    source: str | None = None,
) -> Explorer:
    """Show how sharing the partitions steadies the difference between two ridge models.

    The controls are ``partitions`` and ``n_repeats``. The other arguments are as in `repeats`.

    Parameters
    ----------
    groups : array-like, optional
        Each individual's family, for family-wise folds.
    alphas : pair of float, default (100, 300)
        The penalties of models A and B.
    metric : str, default "r"
        The name of a metric for a continuous outcome.
    """
    X, y, _, about_data = own_or_simulated(X, y, groups, source)  # Simulated folds stay random.
    if np.shape(alphas) != (2,) or alphas[0] == alphas[1]:
        raise ValueError(f"alphas must be two different penalties, as in (100, 300), not {alphas}.")
    controls = [
        Control("partitions", "Partitions", ("same", "different"), "same"),
        repeats_control(max_repeats, max_repeats),
    ]
    scoring: dict[str, Any] = {"metric": metric, "units": metric_units(metric, units)}

    def fit(alpha: float, seed: int) -> Result:
        parts = partition(X, n_repeats=max_repeats, groups=groups, seed=seed)
        return evaluate(Ridge(alpha=alpha), X, y, parts, progress=False, **scoring)

    a = fit(alphas[0], seed=0)
    b = {"same": fit(alphas[1], seed=0), "different": fit(alphas[1], seed=1)}
    tallies = {  # of the differences, B minus A
        "same": Tally(compare({"A": a, "B": b["same"]}).differences["B"]),
        # compare() refuses different partitions, so this is the mistake made by hand.
        "different": Tally(b["different"].estimates - a.estimates),
    }
    label = a.summary().label
    scores = axis_around(label, [one.estimates for one in (a, *b.values())], 0.08)
    gaps = axis_around(f"{label}, B minus A", [0, *(d.estimates for d in tallies.values())], 0.1)

    def compute(partitions: str) -> Scene:
        tally = tallies[partitions]
        links = rows(tally.repeat, a.estimates, tally.repeat, b[partitions].estimates)
        marks = [
            Mark("segments", links, MUTED, size=1, repeat=tally.repeat),
            Mark("dots", links[:, :2], REPEAT, "Model A", size=6, repeat=tally.repeat),
            Mark("diamonds", links[:, 2:], SECOND, "Model B", size=5.5, repeat=tally.repeat),
        ]
        panels = [
            Panel(f"Two models on {WORDS[partitions]}", repeat_axis(max_repeats), scores, marks),
            with_level(trace("Their difference", tally, gaps, REPEAT), 0, "No difference"),
        ]
        return Scene(panels, [_read(partitions, tallies, last) for last in range(max_repeats)])

    note = (
        f"{about_data} Model A is ridge with alpha {alphas[0]:g}, and B with alpha "
        f"{alphas[1]:g}, in {'random' if groups is None else 'family-wise'} 5-fold "
        "cross-validation."
    )
    return Explorer("paired", "Paired comparison", note, controls, compute)


def _read(partitions: str, tallies: dict[str, Tally], last: int) -> str:
    tally, other = tallies[partitions], "different" if partitions == "same" else "same"
    opening, mean = f"On {WORDS[partitions]}, B minus A", number(tally.mean[last])
    if last == 0:
        return f"{opening} is {mean} in one repeat, which cannot show a spread."
    return (
        f"{opening} has a mean of {mean} and an SD of {number(tally.sd[last])}, and is above zero "
        f"in {np.sum(tally.estimates[: last + 1] > 0)} of {last + 1} repeats. On {WORDS[other]} "
        f"its SD is {number(tallies[other].sd[last])}. {LESSONS[partitions]} Neither SD says which "
        "model would win in a new sample, even from the same population."
    )
