"""Reports, paragraphs and plots say what ran."""

import numpy as np
from site_trial import STUDY, run, said
from sklearn.linear_model import Ridge

import repcv_lite as rcv


def test_the_methods_paragraph_and_the_report_say_what_ran():
    parts = rcv.partition(120, n_folds=4, n_repeats=3, groups=STUDY.family, seed=7)
    result = run(rcv.GBLUP(), parts=parts, metric="rmse", units="g")
    facts = ["GBLUP()", "120 individuals", "150 columns", "3 repeats of 4-fold", "seed 7"]
    facts += [
        "20 groups",
        "REML",
        f"{result.summary().mean:.2f}",
        "not uncertainty",
        rcv.__version__,
    ]
    assert [fact for fact in facts if fact not in result.methods()] == []
    assert "stratified" not in result.methods()
    assert "Columns of X 150" in said(result.report()) and rcv.__version__ in result.report()


def test_a_comparisons_plot_shows_each_models_estimates():
    results = {"light": run(Ridge(1)), "heavy": run(Ridge(500))}
    above, _ = rcv.compare(results).plot().figure.axes
    for line, result in zip(above.lines, results.values(), strict=True):
        assert np.allclose(line.get_ydata(), result.estimates)
