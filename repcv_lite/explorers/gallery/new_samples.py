"""The same data again, or a new sample? The two terms of the law of total variance."""

from functools import cache, partial

import numpy as np
from sklearn.linear_model import Ridge

from ... import evaluate, partition, simulate_study
from ...arrays import Array
from ...display.colours import DATASET, REPEAT
from ...estimates.decomposition import FEW_DATASETS, decompose
from ..charts import Tally, cluster, number
from ..controls import Control, repeats_control
from ..explorer import Explorer
from ..scene import Axis, Mark, Panel, Scene, rows

MOST_DATASETS, MOST_REPEATS, N_MARKERS = 20, 30, 100
MODEL = Ridge(alpha=30)


def new_samples() -> Explorer:
    """Show repeats of one dataset beside new samples from the same population.

    The data are simulated. The controls are ``n``, ``n_datasets`` and ``n_repeats``.
    """

    @cache
    def tally(n: int, dataset: int) -> Tally:
        study = simulate_study(n, n_markers=N_MARKERS, seed=dataset)
        parts = partition(study.X, n_repeats=MOST_REPEATS, seed=dataset)
        result = evaluate(MODEL, study.X, study.y, parts, metric="mse", progress=False)
        return Tally(result.estimates)

    def compute(n: int, n_datasets: int) -> Scene:
        tallies = [tally(n, dataset) for dataset in range(1, n_datasets + 1)]
        estimates = np.array([one.estimates for one in tallies])
        repeat = np.arange(2, MOST_REPEATS + 1)  # It takes two repeats to tell the terms apart.
        terms = [decompose(estimates[:, :r]) for r in repeat]
        between = np.array([term.between_datasets for term in terms])
        within = np.array([term.within_dataset for term in terms])
        sentences = [
            "With one repeat of each dataset, the two sources of variation cannot be told "
            "apart. Raise R to see how much of this scatter comes from the partitions.",
            *map(partial(_read, n_datasets), repeat.tolist(), between, within),
        ]
        return Scene([_clusters(tallies), _bars(repeat, between, within)], sentences)

    controls = [
        Control("n", "Individuals, n", range(60, 401, 20), 100, grid=(100, 200, 400)),
        Control("n_datasets", "Datasets", range(2, MOST_DATASETS + 1), 20, (2, 3, 5, 10, 15)),
        repeats_control(MOST_REPEATS, 10),
    ]
    note = (
        f"Simulated data: each dataset is a new sample from one population, with {N_MARKERS} "
        f"markers. Model: {MODEL!r}, in random 5-fold cross-validation."
    )
    return Explorer("new_samples", "Same data or new samples", note, controls, compute)


def _clusters(tallies: list[Tally]) -> Panel:
    marks = [
        mark
        for position, tally in enumerate(tallies, start=1)
        for mark in cluster(tally, position, REPEAT, "One repeat", size=3.5)
    ]
    x = Axis("Dataset", 0.3, MOST_DATASETS + 0.7, tuple((i, str(i)) for i in (1, 5, 10, 15, 20)))
    return Panel("Each cluster is one dataset", x, Axis("MSE", 0.4, 1.22), marks)


def _bars(repeat: Array, between: Array, within: Array) -> Panel:
    """The terms as SDs: as variances, the smaller ones would be too small to see."""
    bars = {
        "Between\ndatasets": (between.clip(min=0), DATASET, 1),
        "Between\npartitions": (within, REPEAT, 1),
        "Noise left\nin a mean": (within / repeat, REPEAT, 0.55),
    }
    marks = []
    for x, (variance, colour, opacity) in enumerate(bars.values(), start=1):
        box = rows(x - 0.3, 0, x + 0.3, np.sqrt(variance))
        marks.append(Mark("boxes", box, colour, opacity=opacity, repeat=repeat, stays=False))
    names = Axis("", 0.5, 3.5, tuple(enumerate(bars, start=1)))
    return Panel("The terms of the variance, as SDs", names, Axis("SD of the MSE", 0, 0.21), marks)


def _read(n_datasets: int, n_repeats: int, between: float, within: float) -> str:
    text = (
        f"The SD between datasets is estimated at {number(max(between, 0) ** 0.5)}, and that "
        f"between partitions of one dataset at {number(within**0.5)}. Averaging {n_repeats} "
        f"repeats cuts the second to {number((within / n_repeats) ** 0.5)}. More repeats steady "
        "each dataset’s mean, but never bring the datasets together."
    )
    if between < 0:
        text += " The first variance came out negative, and is shown as zero: these datasets "
        text += "happen to lie closer together than partition noise alone would put them."
    worth = "just an illustration" if n_datasets < FEW_DATASETS else "still rough"
    return f"{text} With {n_datasets} datasets, the first figure is {worth}."
