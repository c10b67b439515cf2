"""A small trial at three sites, and an evaluation of it in which a test can change one thing."""

import numpy as np
import pandas as pd
import pytest

import repcv_lite as rcv

STUDY = rcv.simulate_study(120, n_markers=150)
SITE = pd.Series(np.array(["north", "south", "east"])[np.arange(120) % 3], name="site")
X = pd.DataFrame(STUDY.X).add_prefix("snp")
Y = STUDY.y + 2 * (np.arange(120) % 3)
PARTS = rcv.partition(120, n_repeats=2, strata=SITE)
BY_SITE = rcv.partition(120, n_folds=3, n_repeats=1, groups=SITE)
both_routes = pytest.mark.parametrize("shortcut", [True, False])


def run(model, X=X, y=Y, parts=PARTS, metric="r", **options):
    return rcv.evaluate(model, X, y, parts, metric=metric, **options)


def said(text):
    return " ".join(text.split())
