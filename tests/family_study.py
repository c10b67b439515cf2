"""A small study of families, and an evaluation of it in which a test can change one thing."""

import pandas as pd
from sklearn.linear_model import Ridge

import repcv_lite as rcv

STUDY = rcv.simulate_study(120, n_markers=40)
PARTS = rcv.partition(120, n_repeats=2)
FAMILIES = rcv.partition(120, n_repeats=2, groups=STUDY.family)
CASES = (STUDY.y > 0) + 1
RAW = pd.DataFrame(STUDY.X).add_prefix("snp")


def run(model=None, X=STUDY.X, y=STUDY.y, parts=PARTS, metric="mse", **options):
    return rcv.evaluate(
        Ridge(30) if model is None else model, X, y, parts, metric=metric, **options
    )
