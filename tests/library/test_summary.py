import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from support import regression

import repcv_lite as rcv

LESSON = [
    [0.82, 0.91, 0.76, 1.01, 0.90],
    [1.10, 0.80, 0.95, 0.85, 0.90],
    [0.70, 0.88, 0.94, 0.98, 0.85],
]
LONG = pd.DataFrame(
    [(r + 1, k + 1, score) for r, row in enumerate(LESSON) for k, score in enumerate(row)],
    columns=["repeat", "fold", "score"],
)
WIDE = pd.DataFrame(LESSON, columns=[f"Fold {k}" for k in range(1, 6)])


@pytest.mark.parametrize(
    "arguments",
    [
        {"fold_scores": LESSON},
        {"fold_scores": pd.DataFrame(LESSON)},
        {"fold_scores": np.ravel(LESSON), "n_folds": 5},
        {"fold_scores": LONG.sample(frac=1, random_state=0)},
        {"fold_scores": LONG.pivot(index="fold", columns="repeat", values="score")},
        {"fold_scores": pd.DataFrame(np.transpose(LESSON), columns=["Rep1", "Rep2", "Rep3"])},
        {"fold_scores": WIDE.assign(Run=[1, 2, 3])},
        {"fold_scores": WIDE.assign(seed=[11, 42, 7], std=WIDE.std(axis=1))},
        {"fold_scores": pd.DataFrame(LESSON).assign(Repeat=[1, 2, 3])},
        {"fold_scores": pd.concat([WIDE, WIDE.agg(["mean", "std"])])},
        {"fold_scores": LONG.pivot(index="repeat", columns="fold", values="score")},
        {"fold_scores": LONG.set_index(["repeat", "fold"])},
        {"fold_scores": LONG.convert_dtypes().astype({"repeat": "category"})},
        {"fold_scores": LONG.assign(fold=["Ayr", "Ely", "Rye", "Wye", "Usk"] * 3)},
        {"fold_scores": LONG.assign(environment=list("abcde") * 3, alpha=np.arange(15) / 7)},
        {"fold_scores": pd.DataFrame({"fit_time": 1, "test_r2": np.ravel(LESSON)}), "n_folds": 5},
        {"estimates": [0.88, 0.92, 0.87]},
    ],
)
def test_first_worked_example(arguments):
    s = rcv.summarize(**arguments)
    assert s.estimates.tolist() == pytest.approx([0.88, 0.92, 0.87])
    assert [s.n_repeats, s.mean, s.min, s.max, s.range] == pytest.approx(
        [3, 0.89, 0.87, 0.92, 0.05]
    )
    assert s.sd == pytest.approx(0.0007**0.5)
    assert "0.870 to 0.920 (0.050)" in s.report()
    assert "0.0265" in s.report()
    assert "a new sample would give, even from the same population" in s._repr_html_()


def test_sizes_weight_the_folds_and_the_report_says_so():
    weighted = rcv.summarize([[1, 2], [3, 5]], sizes=[30, 10])
    assert weighted.estimates.tolist() == [1.25, 3.5]
    assert "weighted" in weighted.report()
    assert "equal fold sizes assumed" in rcv.summarize([[1, 2], [3, 5]]).report()


def test_a_dataframe_without_any_labels_is_an_array():
    assert rcv.summarize(pd.DataFrame([[1, 2], [3, 4], [2, 3]])).n_repeats == 3


def test_a_table_keeps_its_own_repeat_labels():
    assert list(rcv.summarize(LONG.assign(repeat=LONG.repeat - 1)).estimates.index) == [0, 1, 2]


@pytest.fixture(scope="module")
def uneven():
    X, y = regression(23)
    return rcv.evaluate(Ridge(), X, y, rcv.partition(X, n_folds=4, n_repeats=2), metric="mse")


@pytest.fixture(params=["in memory", "pd.read_csv", "csv", "xlsx"])
def saved(request, tmp_path):
    def saved(table):
        table.to_csv(tmp_path / "scores.csv")
        if request.param == "xlsx":
            table.to_excel(tmp_path / "scores.xlsx", index=False)
        if request.param in ("csv", "xlsx"):
            return rcv.read_scores(tmp_path / f"scores.{request.param}")
        return table if request.param == "in memory" else pd.read_csv(tmp_path / "scores.csv")

    return saved


@pytest.mark.parametrize(
    "metric, rule, extra",
    [("r2", "weighted", []), ("mse", "weighted", []), ("mse", "mean", ["aggregate"])],
)
def test_a_results_fold_scores_give_its_estimates(uneven, saved, metric, rule, extra):
    result = uneven.rescore(metric, rule)
    assert list(result.fold_scores) == ["repeat", "fold", "size", "score", *extra]
    summary = rcv.summarize(saved(result.fold_scores))
    assert summary.estimates.tolist() == pytest.approx(result.estimates.tolist(), rel=1e-12)


@pytest.mark.parametrize("metric", ["r2", "rmse", "r", "mse"])
def test_fold_scores_cannot_give_a_pooled_estimate(uneven, saved, metric):
    with pytest.raises(ValueError, match=r"'pooled'.*result\.summary"):
        rcv.summarize(saved(uneven.rescore(metric, "pooled").fold_scores))


def test_pooling_is_the_cause_given_for_folds_without_a_score(saved):
    X, y = regression(8)
    parts = rcv.partition(X, n_folds=8, n_repeats=1)
    with pytest.raises(ValueError, match="'pooled'"):
        rcv.summarize(saved(rcv.evaluate(Ridge(), X, y, parts, metric="r2").fold_scores))


def test_the_printed_range_is_the_difference_of_the_printed_ends():
    assert "0.370 to 0.410 (0.040)" in rcv.summarize(estimates=[0.3704, 0.4096]).report()


def test_one_repeat_has_no_sd():
    summary = rcv.summarize(LESSON[:1])
    assert np.isnan(summary.sd)
    assert "undefined with one repeat" in summary.report()


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({}, "either"),
        ({"fold_scores": [1, 2, 3]}, "n_folds=.*estimates="),
        ({"fold_scores": [1, 2, 3], "n_folds": 2}, "whole repeats"),
        ({"fold_scores": LESSON, "n_folds": 3}, "Rows must be repeats"),
        ({"fold_scores": [[1, 2], [1]]}, "same number of folds"),
        ({"fold_scores": [[1, 2], [1, np.nan]]}, "repeat 2, fold 2"),
        ({"fold_scores": LONG.drop(7)}, "repeat 2 lacks fold 3"),
        ({"fold_scores": pd.concat([LONG, LONG.iloc[[6]]])}, "both repeat 2, fold 2"),
        ({"fold_scores": LONG.iloc[:0]}, "no scores"),
        ({"fold_scores": WIDE.assign(alpha=[1, 2, 3])}, "'alpha' may or may not"),
        ({"fold_scores": WIDE.set_axis(["ridge", "lasso", "rf"])}, "'ridge' does not"),
        ({"fold_scores": WIDE.set_axis(list("vwxyz"), axis=1)}, "to_numpy"),
        ({"fold_scores": WIDE.reindex(range(4))}, "row 3: a score is empty"),
        ({"fold_scores": pd.concat([WIDE, WIDE.agg(["mean"])], ignore_index=True)}, "the mean"),
        ({"fold_scores": LONG.assign(n_val=LONG.fold * 10)}, "'n_val' could hold.*\n.*read_scores"),
        ({"fold_scores": LONG.assign(size=10), "sizes": [1] * 5}, "size column already"),
        ({"fold_scores": LESSON, "sizes": [1, 2]}, "sizes"),
        ({"fold_scores": LESSON, "sizes": [1, 2, 3, 4, 0]}, "positive"),
        ({"fold_scores": pd.DataFrame({"fit_time": [1], "test_score": [2]})}, "n_folds="),
        ({"estimates": LESSON}, "one number per repeat"),
        ({"estimates": [1, np.inf]}, "repeat 2"),
    ],
)
def test_bad_scores_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        rcv.summarize(**arguments)


def test_the_plot_shows_the_estimates_and_units_stay_text():
    summary = rcv.summarize(LESSON, units=r"<b>$\x$")
    ax = summary.plot()
    ax.figure.canvas.draw()
    assert list(ax.lines[0].get_ydata()) == summary.estimates.tolist()
    assert "<b>" not in summary._repr_html_()


def test_summarizing_loads_no_heavy_library():
    code = (
        "import sys, repcv_lite; assert 'numpy' not in sys.modules;"
        "repcv_lite.summarize([[1, 2], [2, 3]]).report();"
        "assert not {'sklearn', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_decompose_recovers_known_terms():
    rng = np.random.default_rng(0)
    terms = rcv.decompose(rng.normal(0, 1, (4000, 1)) + rng.normal(0, 2, (4000, 3)))
    assert terms.between_datasets == pytest.approx(1, abs=0.15)  # 2.33 without the subtraction
    assert terms.within_dataset == pytest.approx(4, abs=0.2)
    assert "too few" not in repr(terms)


def test_second_worked_example():
    terms = rcv.decompose({"first": [0.88, 0.92, 0.87], "second": [0.98, 1.02, 0.99]})
    assert terms.means.diff().iloc[1] == pytest.approx(0.1067, abs=5e-5)
    assert "too few to quantify" in repr(terms)
    assert [label.get_text() for label in terms.plot().get_xticklabels()] == ["first", "second"]


def test_a_negative_first_term_is_kept_and_explained():
    terms = rcv.decompose([[1, 3], [3, 1]])
    assert terms.between_datasets == -1
    assert "negative" in repr(terms)


def test_decompose_refuses_what_is_not_several_datasets():
    X, y = regression()
    same = [rcv.evaluate(Ridge(), X, y, rcv.partition(X, seed=s), metric="mse") for s in (0, 1)]
    for datasets, message in [
        (same, "one dataset"),
        ([same[0], same[1].rescore("r")], "different metrics"),
        ([same[0], same[1].rescore("mse", "mean")], "one fixed analysis"),
        ([[1, 2]], "at least two datasets"),
        ([[1, 2], [1]], "one repeat"),
        (pd.DataFrame(LESSON), "rows or its columns"),
    ]:
        with pytest.raises(ValueError, match=message):
            rcv.decompose(datasets)


@pytest.mark.parametrize("n_folds", [-3, 1, 2.5])
def test_n_folds_is_checked_beside_estimates_too(n_folds):
    with pytest.raises(ValueError, match="n_folds must be"):
        rcv.summarize(estimates=[1, 2], n_folds=n_folds)


@pytest.mark.parametrize("form", ["{}2020", "{} 2020", "{}_north_20"])
def test_a_site_called_sd_is_no_summary_row(form):
    def mean(*last):
        sites = [*map(form.format, ["IA", "NE", "MN", "SD"]), *last]
        scores = [0.5, 0.52, 0.48, 0.1, 0.4][: len(sites)]
        return rcv.summarize(pd.DataFrame({"fold": sites, "score": scores})).mean

    assert mean() == mean("Mean") == pytest.approx(0.4)
    with pytest.raises(ValueError, match="may be a summary"):
        mean("SD2021")
