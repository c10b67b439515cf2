"""Time and peak memory at ten times the wheat data's rows and columns."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

from sklearn.linear_model import Ridge

import repcv_lite as rcv

from .clock import best_time

COLUMNS = ["Rows × columns", "R", "X (MB)", "Ridge", "GBLUP"]
SHAPES = [
    (599, 1279, 20),
    (5990, 1279, 20),
    (599, 12790, 20),
    (5990, 12790, 20),
    (100_000, 50, 20),
]


def rows() -> Iterator[list[str]]:
    for n, p, n_repeats in SHAPES:
        study = rcv.simulate_study(n, n_markers=p)
        parts = rcv.partition(n, n_repeats=n_repeats)
        row = [f"{n:,} × {p:,}", str(n_repeats), f"{study.X.nbytes / 1e6:,.0f}"]
        for model in (Ridge(p / 2), rcv.GBLUP()):
            if isinstance(model, rcv.GBLUP) and n * p * n_repeats > 1e9:
                row.append("not run")
                continue
            work = partial(rcv.evaluate, model, study.X, study.y, parts, metric="r", progress=False)
            seconds = best_time(work)
            tracemalloc.start()  # Tracing slows the work, so it has a run of its own.
            work()
            row.append(f"{seconds:.3g} s, {tracemalloc.get_traced_memory()[1] / 1e6:,.0f} MB")
            tracemalloc.stop()
        yield row
