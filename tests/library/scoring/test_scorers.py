"""Metrics that are not ours: plain functions, and scikit-learn's scorers."""

from functools import partial

import numpy as np
import pytest
from family_study import CASES, run
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB


def test_a_metric_is_judged_by_what_it_is_and_not_by_its_name():
    def squared_log_loss(y, predicted):
        return np.mean((y - predicted) ** 2)

    assert np.allclose(run(metric=squared_log_loss).estimates, run().estimates)
    for metric in (log_loss, partial(log_loss, normalize=True)):
        with pytest.raises(ValueError, match="metric='auc', 'log_loss'"):
            run(GaussianNB(), y=CASES, metric=metric)
