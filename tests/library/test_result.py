"""What a result hands out."""

import numpy as np
import pytest
from site_trial import BY_SITE, SITE, Y, run
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_predict
from support import classification

import repcv_lite as rcv


def test_leaving_one_site_out_names_the_sites():
    result = run(Ridge(100), parts=BY_SITE, metric="mse")
    errors = (result.predictions.repeat_1 - Y) ** 2
    scores = result.fold_scores.set_index("group").score
    assert np.allclose(scores, errors.groupby(SITE).mean()[scores.index])
    assert "leaving out one site at a time" in result.methods()
    by_year = rcv.partition(120, n_folds=3, n_repeats=1, groups=2020 + np.arange(120) % 3)
    for each in (result, run(Ridge(100), parts=by_year)):
        assert rcv.summarize(each.fold_scores).mean == pytest.approx(each.estimates[1])


def test_probabilities_of_one_class():
    features, y = classification()
    y, parts = np.array(["well", "ill"])[y], rcv.partition(83, n_repeats=1)
    result = run(LogisticRegression(), features, y, parts, "auc")
    expected = cross_val_predict(
        LogisticRegression(), features, y, cv=parts, method="predict_proba"
    )
    assert np.allclose(result.probabilities("ill").repeat_1, expected[:, 0])
    with pytest.raises(ValueError, match="Choose from 'ill', 'well'"):
        result.probabilities(1)
    with pytest.raises(ValueError, match="no probabilities"):
        run(Ridge()).probabilities(1)
