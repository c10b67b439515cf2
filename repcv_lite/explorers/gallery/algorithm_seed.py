"""A random algorithm: what each kind of spread contains."""

from functools import partial

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from ... import Partitions, evaluate, partition, simulate_study
from ...display.colours import MUTED, REPEAT, SECOND
from ..charts import Tally, axis_around, strips, trace
from ..controls import Control, repeats_control
from ..explorer import Explorer
from ..scene import Scene

N, N_MARKERS, MOST_REPEATS = 80, 20, 50
MODEL = ExtraTreesRegressor(n_estimators=4, min_samples_leaf=3, max_features=0.5)
COLOURS = {"partitions": REPEAT, "seeds": SECOND, "both": MUTED}
CONTENTS = {
    "partitions": "Only the partition changes, so this is split sensitivity under one fixed seed.",
    "seeds": "The partition never changes, so this spread comes from the algorithm alone.",
    "both": "This spread mixes partition and algorithm randomness, and a report must say so.",
}


def algorithm_seed() -> Explorer:
    """Show the spread of a small random forest as partitions, seeds or both vary.

    The data are simulated. The controls are ``varies`` and ``n_repeats``.
    """
    study = simulate_study(N, n_markers=N_MARKERS)
    many = partition(study.X, n_repeats=MOST_REPEATS)
    one = Partitions.from_table(np.tile(many.table.iloc[:, :1], MOST_REPEATS))
    fit = partial(evaluate, MODEL, study.X, study.y, metric="mse", progress=False)
    tallies = {
        "partitions": Tally(fit(many, algorithm_seed=0).estimates),
        "seeds": Tally(fit(one, algorithm_seed="vary").estimates),
        "both": Tally(fit(many, algorithm_seed="vary").estimates),
    }
    y = axis_around("MSE", [each.estimates for each in tallies.values()], 0.1)
    names = ("Partitions,\none seed", "Seeds, one\npartition", "Both\nvary")
    columns = dict(zip(names, zip(tallies.values(), COLOURS.values(), strict=True), strict=True))

    def compute(varies: str) -> Scene:
        panels = [
            trace(f"What varies: {varies}", tallies[varies], y, COLOURS[varies]),
            strips("All three side by side", columns, y),
        ]
        first, *later = map(tallies[varies].spread, range(MOST_REPEATS))
        return Scene(panels, [first, *(f"{spread} {CONTENTS[varies]}" for spread in later)])

    controls = [
        Control("varies", "What varies", tuple(tallies), "partitions"),
        repeats_control(MOST_REPEATS, MOST_REPEATS),
    ]
    note = (
        f"Simulated data: {N} individuals with {N_MARKERS} markers. Model: a forest of "
        f"{MODEL.n_estimators} randomized trees, in random 5-fold cross-validation."
    )
    return Explorer("algorithm_seed", "Algorithm seed", note, controls, compute)
