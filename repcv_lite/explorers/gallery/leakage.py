"""Leakage: on pure noise, a narrow spread around a wrong answer."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from ... import evaluate, partition
from ...display.colours import REPEAT, WRONG
from ..charts import Tally, number, strips, trace, with_level
from ..controls import Control
from ..explorer import Explorer
from ..scene import Axis, Scene

N, N_KEPT, N_REPEATS = 60, 20, 15
FEATURES = (20, 50, 100, 200, 500, 1000, 2000, 5000)
TRUTH = 0.5  # Half are cases, and the features say nothing about which.
PLACES = {"inside the folds": REPEAT, "outside the folds": WRONG}
COLUMNS = {"inside the folds": "Inside\nthe folds", "outside the folds": "Outside\nthe folds"}


def noise(n_features: int) -> tuple[Any, Any]:
    """Features unrelated to the outcome. Asking for more keeps the earlier ones."""
    X = np.random.default_rng(0).normal(size=(n_features, N)).T
    return X, np.arange(N) % 2


def leakage() -> Explorer:
    """Show what selecting features before cross-validation does to pure noise.

    The data are simulated. The controls are ``selection`` and ``n_features``.
    """

    @cache
    def tally(selection: str, n_features: int) -> Tally:
        X, y = noise(n_features)
        if selection == "inside the folds":
            model = make_pipeline(SelectKBest(k=N_KEPT), GaussianNB())
        else:  # The mistake: the selection sees the outcomes that will be held out.
            model, X = GaussianNB(), SelectKBest(k=N_KEPT).fit_transform(X, y)
        parts = partition(X, n_repeats=N_REPEATS, strata=y)
        return Tally(evaluate(model, X, y, parts, metric="accuracy", progress=False).estimates)

    def compute(selection: str, n_features: int) -> Scene:
        tallies = {place: tally(place, n_features) for place in PLACES}
        y = Axis("Accuracy", 0.2, 1.02)
        columns = {COLUMNS[place]: (tallies[place], PLACES[place]) for place in PLACES}
        panels = [
            trace(f"Selection {selection}", tallies[selection], y, PLACES[selection]),
            strips("Both side by side", columns, y),
        ]
        panels = [with_level(panel, TRUTH, "True accuracy") for panel in panels]
        return Scene(panels, [_read(selection, n_features, tallies[selection])]).at(N_REPEATS)

    controls = [
        Control("selection", "Selection", tuple(PLACES), "outside the folds"),
        Control("n_features", "Features", FEATURES, 1000, grid=(20, 50, 200, 1000, 5000)),
    ]
    note = (
        f"Simulated data: {N} individuals, half of them cases, and features that are pure noise. "
        f"The {N_KEPT} features most associated with the outcome go to a naive Bayes classifier, "
        f"in {N_REPEATS} repeats of stratified 5-fold cross-validation."
    )
    return Explorer("leakage", "Leakage", note, controls, compute)


def _read(selection: str, n_features: int, tally: Tally) -> str:
    text = f"{tally.spread()} On pure noise, the true accuracy is {number(TRUTH)}. "
    if n_features == N_KEPT:
        return text + f"All {N_KEPT} features are kept, so nothing is selected and nothing leaks."
    if selection == "inside the folds":
        return text + (
            "The selection never sees a held-out outcome, so what is left of the gap is the luck "
            "of this small sample and its partitions."
        )
    return text + (
        f"Picking {N_KEPT} of {n_features:,} features used the held-out outcomes too. Every "
        "repeat shares that leak, so their spread gives no warning of it."
    )
