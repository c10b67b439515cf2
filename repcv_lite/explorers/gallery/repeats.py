"""How far does a repeat move the estimate, and how far does the design?"""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.linear_model import Ridge

from ... import Partitions, Result, evaluate, partition
from ...arrays import whole_number
from ...display.colours import GROUPED, REPEAT
from ...display.wording import NEW_SAMPLE
from ..charts import Tally, axis_around, metric_units, number, printed_gap, strips, trace
from ..controls import DESIGNS, Control, constraints, keeps_families, repeats_control
from ..data import own_or_simulated
from ..explorer import Explorer
from ..scene import Axis, Scene

N_BINS = 2  # Whole families are hard, and slow, to balance over finer bins.
ENOUGH_REPEATS = 10  # A range of fewer says little about how far a repeat can move.
ONE_PARTITION = (
    "With one family or individual in each fold there is only one partition, so there is nothing "
    "to repeat. Set R to 1 to read its estimate, or lower K."
)


def repeats(
    X: Any = None,
    y: Any = None,
    *,
    groups: Any = None,
    model: Any = None,
    units: str | None = None,
    metrics: Sequence[str] | None = None,
    positive: Any = None,
    n_folds: int = 5,
    max_repeats: int = 100,
    seed: int = 0,
    source: str | None = None,
) -> Explorer:
    """Show the repeat estimates as they add up, beside those of other designs.

    The controls are ``design``, ``metric``, ``n_folds`` and ``n_repeats``.

    Parameters
    ----------
    X, y : array-like, optional
        Your predictors and outcome. Leave both out for a simulated study.
    groups : array-like, optional
        Each individual's family. Without it, there are no family-wise designs to choose.
    model : scikit-learn estimator, optional
        ``Ridge(alpha=1500)`` by default, which suits a few thousand marker dosages.
    units : str, optional
        The outcome's units, such as ``"g"``.
    metrics : sequence of str, optional
        The metrics to offer: ``r`` and ``rmse`` by default, or for a classifier
        ``accuracy``, ``balanced_accuracy`` and ``auc``.
    positive : label, optional
        The class that counts as a case, as in `evaluate`.
    n_folds : int, default 5
        K at the start, and in the designs that stay on show for comparison. The slider
        offers this K and those from 2 to 10.
    max_repeats : int, default 100
        Each new design or K runs this many repeats at once. Lower it for a slow model.
    seed : int, default 0
        The seed of the partitions.
    source : str, optional
        A name for your data, to go under the figure.
    """
    X, y, groups, about_data = own_or_simulated(X, y, groups, source)
    n_folds = whole_number("n_folds", n_folds, 2)
    model = Ridge(alpha=1500) if model is None else deepcopy(model)
    usual = ["accuracy", "balanced_accuracy", "auc"] if is_classifier(model) else ["r", "rmse"]
    offered = [metrics] if isinstance(metrics, str) else list(metrics or usual)
    has_classes = is_classifier(model) or len(pd.unique(np.ravel(y))) <= N_BINS
    bins = None if has_classes else N_BINS
    designs = [name for name in DESIGNS if groups is not None or not keeps_families(name)]
    controls = [
        Control("design", "Design", designs, "random"),
        Control("metric", "Metric", offered, offered[0]),
        Control("n_folds", "Folds, K", sorted({*range(2, 11), n_folds}), n_folds, grid=(2, 5, 10)),
        repeats_control(max_repeats, max_repeats),
    ]

    def parts(design: str, k: int, n_repeats: int) -> Partitions:
        rules = constraints(design, groups, y, bins)
        return partition(X, n_folds=k, n_repeats=n_repeats, seed=seed, **rules)

    results: dict[tuple[str, int], Result] = {}

    @cache
    def score(design: str, k: int, metric: str) -> Result:
        scoring: dict[str, Any] = {"metric": metric, "units": metric_units(metric, units)}
        if (design, k) in results:  # Another metric needs no new fits.
            return results[design, k].rescore(**scoring)
        try:
            folds = parts(design, k, max_repeats)
        except ValueError:  # With one family in each fold, a single repeat is still possible.
            folds = parts(design, k, 1)
        result = evaluate(model, X, y, folds, positive=positive, progress=False, **scoring)
        results[design, k] = result
        return result

    # These designs stay on show, whatever the controls say.
    fixed = ["random"]
    parts("random", n_folds, 2)
    if groups is not None:
        parts("family-wise", 2, 1)  # Faulty groups are an error now, not a message later.
        with suppress(ValueError):  # The families may be too few for this K.
            parts("family-wise", n_folds, 2)
            fixed.append("family-wise")

    def compute(design: str, metric: str, n_folds: int, fixed_k: int = n_folds) -> Scene:
        summary = score(design, n_folds, metric).summary()
        chosen = Tally(summary.estimates)
        others = {name: Tally(score(name, fixed_k, metric).estimates) for name in fixed}
        y_axis = _axis(summary.label, list(others.values()))
        columns = {
            f"{name.capitalize()}\nK = {fixed_k}": (others[name], _colour(name)) for name in fixed
        }
        columns["Your\nchoice"] = (chosen, _colour(design))
        in_full = "stratified family-wise" if design == "both" else design
        title = f"Your choice: {in_full}, K = {n_folds}"
        panels = [
            trace(title, chosen, y_axis, _colour(design), most=max_repeats),
            strips("Designs side by side", columns, y_axis),
        ]
        rival = "random" if keeps_families(design) else fixed[-1]
        other = None if (rival, fixed_k) == (design, n_folds) else others[rival]
        other_name = f"{fixed_k} {rival} folds"
        sentences = [_read(chosen, other, other_name, last) for last in range(summary.n_repeats)]
        if len(sentences) == 1:
            sentences.append(ONE_PARTITION)
        return Scene(panels, sentences)

    strata = "the classes" if has_classes else "outcomes above and below the median"
    note = f"{about_data} Model: {model!r}. Stratified designs balance {strata}."
    return Explorer("repeats", "Repeats and designs", note, controls, compute)


def _colour(design: str) -> str:
    return GROUPED if keeps_families(design) else REPEAT


def _axis(label: str, tallies: Sequence[Tally]) -> Axis:
    """Room for the designs not yet run: one more range above and below those on show."""
    room = max(tally.range[-1] for tally in tallies)
    return axis_around(label, [one.estimates + s for one in tallies for s in (-room, room)], 0.02)


def _read(tally: Tally, other: Tally | None, other_name: str, last: int) -> str:
    text = tally.spread(last)
    if other is not None:
        text += f" With {other_name} the mean is {number(other.mean[last])}."
    if other is not None and (width := printed_gap(tally.min[last], tally.max[last])):
        gap = printed_gap(tally.mean[last], other.mean[last])
        ratio = float(gap / width)
        text += f" That gap of {gap:f} is "
        if ratio <= 1:
            text += "no more than this range."
        elif tally.repeat[last] < ENOUGH_REPEATS:
            text += f"{ratio:.1f} times this range, though a range tends to grow with R."
        else:
            text += f"{ratio:.1f} times this range: the design matters more than the repeat."
    return f"{text} The spread does not show {NEW_SAMPLE}."
