"""read_scores: every layout gives the known answer, and every fault names its row and cause."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import DATA, ROOT

from repcv_lite import read_scores, summarize
from repcv_lite.score_files.cells import MAX_BYTES

FILES = DATA / "score-tables"
FROM_R = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))

SCORES = [
    [0.82, 0.91, 0.76, 1.01, 0.90],
    [1.10, 0.80, 0.95, 0.85, 0.90],
    [0.70, 0.88, 0.94, 0.98, 0.85],
]


def long_text(header="repeat,fold,score", row="{r},{k},{s:.2f}"):
    """The lesson's scores, a line per fold. i counts from 0, and j from 1."""
    lines = [
        row.format(r=r + 1, k=k + 1, s=s, i=5 * r + k, j=5 * r + k + 1, twice=2 * s)
        for (r, k), s in np.ndenumerate(SCORES)
    ]
    return "\n".join([header, *lines]) + "\n"


LONG = long_text()
WIDE = """Repeat,Fold 1,Fold 2,Fold 3,Fold 4,Fold 5,Repeat estimate
1,0.82,0.91,0.76,1.01,0.90,0.880
2,1.10,0.80,0.95,0.85,0.90,0.920
3,0.70,0.88,0.94,0.98,0.85,0.870
"""
PASTED = """| Repeat | Five fold-level mean squared errors | Repeat estimate |
|---|---|---|
| 1 | 0.82, 0.91, 0.76, 1.01, 0.90 | 0.880 |
| 2 | 1.10, 0.80, 0.95, 0.85, 0.90 | 0.920 |
| 3 | 0.70, 0.88, 0.94, 0.98, 0.85 | 0.870 |
"""
QUOTED = re.sub(r"(?m)^\| (.*) \| (.*) \| (.*) \|$", r'\1,"\2",\3', PASTED).replace("|", "")
UNLABELLED = re.sub(r"(?m)^[^,]*,", "", WIDE)
FOLD_MEANS = "0.87,0.86,0.88,0.95,0.88,0.890\n"
SIZED = long_text("repeat,fold,size,score", "{r},{k},{k}0,{s:.2f}")


@pytest.fixture
def read(tmp_path):
    def read(text, name="scores.csv", **options):
        (tmp_path / name).write_bytes(text.encode("utf-8") if isinstance(text, str) else text)
        return read_scores(tmp_path / name, **options)

    return read


def tool_file(name):
    return (FILES / name).read_text(encoding="utf-8")


def without_row(text, row):
    lines = text.splitlines(keepends=True)
    return "".join(lines[: row - 1] + lines[row:])


def european(text):
    return text.replace(",", ";").replace(".", ",")


def assert_lesson(table):
    assert list(table.columns) == ["repeat", "fold", "score"]
    assert table["repeat"].tolist() == [1] * 5 + [2] * 5 + [3] * 5
    assert table["fold"].tolist() == [1, 2, 3, 4, 5] * 3
    np.testing.assert_allclose(table["score"], np.ravel(SCORES), rtol=1e-14)


def assert_as_in_r(table, expected, sign=1):
    summary = summarize(table)
    means = sign * np.array(list(expected["per_repeat_mean"].values()))
    np.testing.assert_allclose(summary.estimates, means, rtol=1e-12)
    assert summary.sd == pytest.approx(expected["sd"], rel=1e-10)


# The tools' own files


@pytest.mark.parametrize(
    ("name", "metric"),
    [(name, metric) for name in FROM_R if "_all" not in name for metric in FROM_R[name]],
)
def test_tools_agree_with_r(name, metric):
    n_folds = 5 if name.startswith(("mlr3", "sklearn")) else None
    table = read_scores(FILES / name, metric=metric, n_folds=n_folds)
    assert_as_in_r(table, FROM_R[name][metric], -1 if "neg_" in metric else 1)
    assert table.attrs["metric"] == metric.removeprefix("test_").removeprefix("neg_")


@pytest.mark.parametrize("metric", ["RMSE", "Rsquared", "MAE"])
@pytest.mark.parametrize("model", ["lambda=1", "lambda=3", "lambda=10"])
def test_tuning_candidates_agree_with_r(model, metric):
    table = read_scores(FILES / "caret_resample_all.csv", metric=metric, model=model)
    assert_as_in_r(table, FROM_R["caret_resample_all.csv"][model][metric])


def test_one_message_lists_all_the_choices():
    with pytest.raises(ValueError) as error:
        read_scores(FILES / "caret_resample_all.csv")
    assert "--model on the command line): 'lambda=1', 'lambda=3', 'lambda=10'." in str(error.value)
    assert "--metric on the command line): 'MAE', 'RMSE', 'Rsquared'." in str(error.value)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tidymodels_metrics.csv", {}, r"2 metrics.*: 'rmse', 'rsq'\."),
        ("mlr3_score.csv", {"n_folds": 5}, r": 'regr.mse', 'regr.rmse'\."),
        ("sklearn_cross_validate.csv", {"n_folds": 5}, r": 'test_neg_mean\w+', 'test_r2'\."),
        ("caret_resample.csv", {"metric": "AUC"}, "no metric 'AUC'.*'MAE', 'RMSE'"),
        ("caret_resample.csv", {"metric": "MAE", "model": "rf"}, "names no models"),
        ("caret_resample_all.csv", {"metric": "MAE", "model": "lambda=2"}, "no model 'lambda=2'"),
        ("mlr3_score.csv", {"metric": "mse", "n_folds": 5, "model": "rf"}, "no model .*rpart"),
        ("mlr3_score.csv", {}, "where each repeat ends.*n_folds="),
        ("sklearn_cross_validate.csv", {}, "where each repeat ends.*--n-folds"),
        ("mlr3_score.csv", {"metric": "mse", "n_folds": 4}, "rows 14, 15, 16: .*n_folds is 4"),
        ("caret_resample.csv", {"metric": "MAE", "n_folds": 3}, "5 folds, but n_folds is 3"),
        ("mlr3_score.csv", {"n_folds": 0}, "at least 2"),
        ("caret_results_AGGREGATED.csv", {}, "already aggregated.*RMSESD"),
        ("caret_results_AGGREGATED.csv", {"n_folds": 3, "metric": "RMSE"}, "already aggregated"),
    ],
)
def test_tools_messages(name, options, message):
    with pytest.raises(ValueError, match=message):
        read_scores(FILES / name, **options)


@pytest.mark.parametrize("metric", ["mean_squared_error", "neg_mean_squared_error"])
def test_a_loss_has_one_sign_whatever_it_is_called(metric):
    table = read_scores(FILES / "sklearn_cross_validate.csv", metric=metric, n_folds=5)
    assert table["score"][0] == 0.7519086947500766


def test_negative_test_score_is_ambiguous_until_named(read):
    text = long_text(",fit_time,test_score", "{i},{twice},-{s}")
    with pytest.raises(ValueError, match="every test_score is negative"):
        read(text, n_folds=5)
    assert_lesson(read(text, n_folds=5, metric="neg_mean_squared_error"))
    assert read(text, n_folds=5, metric="r2")["score"][0] == -0.82


def test_negative_predictive_value_is_no_negated_loss(read):
    table = read(long_text("Resample,Neg_Pred_Value", "Fold{k}.Rep{r},{s}"))
    assert_lesson(table)
    assert table.attrs["metric"] == "Neg_Pred_Value"


@pytest.mark.parametrize("label", ["Fold{k:02}.Rep{r:02}", "Fold{k}.Rep{r}"])
def test_many_shuffled_repeats_come_in_natural_order(read, label):
    rows = [f"{r}.{k:02},{label.format(r=r, k=k)}" for r in range(1, 13) for k in range(1, 11)]
    table = read("\n".join(["RMSE,Resample", *np.random.default_rng(0).permutation(rows)]))
    assert table["repeat"].unique().tolist() == list(range(1, 13))
    assert table["score"].is_monotonic_increasing


@pytest.mark.parametrize(
    "text",
    [
        "RMSE,Resample\n1.5,Fold1\n2.5,Fold2",
        "id,.metric,.estimator,.estimate\nFold1,rmse,standard,1.5\nFold2,rmse,standard,2.5",
        "fold,score\n1,1.5\n2,2.5",
    ],
)
def test_one_repeat(read, text):
    assert summarize(read(text)).estimates.tolist() == [2]


@pytest.mark.parametrize("header", ["iteration,regr.mse", ",test_score"])
def test_sorted_rows_follow_their_saved_numbers(read, header):
    _, *rows = long_text(header, "{j},{s}" if "iter" in header else "{i},{s}").splitlines()
    assert_lesson(read("\n".join([header, *sorted(rows)]), n_folds=5))


# Files as people save them

SAVED_AS = {
    "clean": lambda text: text,
    "semicolons and decimal commas": european,
    "tabs": lambda text: text.replace(",", "\t"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "upper case": str.upper,
    "lower case": str.lower,
    "blank rows": lambda text: "\n" + text.replace("\n", "\n,,\n  \n"),
    "title": lambda text: "Scores by repeat, fold, and model\nFolds,5\n\n" + text,
    "title and semicolons": lambda text: "Wheat, 2024\n" + european(text),
    "footnote": lambda text: text + "\nSource: our trial\n",
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "spaces": lambda text: text.replace(",", " , "),
    "empty columns": lambda text: re.sub(r"(?m)^(.+)$", r",\1,,", text),
    "notes": lambda text: text.replace("\n", ",ok\n").replace(",ok", ",Notes", 1),
    "code fence": lambda text: f"```csv\n{text}```\n",
}


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("text", [LONG, WIDE], ids=["long", "wide"])
def test_saved_forms(read, text, form):
    assert_lesson(read(SAVED_AS[form](text)))


LAYOUTS = {
    "pasted from the lesson": PASTED,
    "copied from a browser": re.sub(r" ?\| ?", "\t", PASTED),
    "five scores in a quoted cell": QUOTED,
    "five scores with decimal commas": PASTED.replace(",", ";").replace(".", ","),
    "five scores without spaces": PASTED.replace(", ", ","),
    "a list of scores": PASTED.replace("Five fold-level mean squared errors", "Scores"),
    "mean row under lists": PASTED + "| **Mean** | | 0.890 |\n",
    "mean and SD rows": WIDE + "Mean," + FOLD_MEANS + "SD,,,,,,0.0265\n",
    "mean of 5 column": WIDE.replace("Repeat estimate", "Mean of 5 folds"),
    "mean column named for the metric": WIDE.replace("Repeat estimate", "MSE"),
    "bare fold numbers": WIDE.replace("Fold ", ""),
    "both names in the corner": WIDE.replace("Fold ", "").replace("Repeat,", "Repeat/Fold,"),
    "R's matrix": WIDE.replace("Fold ", "V"),
    "worded labels": re.sub(r"(?m)^(\d)", r"Repeat \1", WIDE).replace("Repeat,", ",", 1),
    "no labels": UNLABELLED,
    "a row per fold": "Fold,Rep 1,Rep 2,Rep 3,Average\n"
    + "".join(f"{k + 1},{a},{b},{c},9\n" for k, (a, b, c) in enumerate(zip(*SCORES, strict=True))),
    "merged repeat cells": re.sub(r"(?m)^\d(,[2-5])", r"\1", LONG),
    "mean rows in a long table": LONG + "1,mean,0.88\nOverall,,0.89\n",
    "labels as decimals": long_text(row="{r}.0,{k}.0,{s}"),
    "other names and order": long_text("Value,Fold no.,Rep_ID", "{s},Fold {k},rep{r}"),
    "iteration for repeat": long_text("iteration,fold,score"),
    "index, seed and timing": long_text(
        ",repeat,fold,seed,time,mse", "{i},{r},{k},{r}7,{twice},{s}"
    ),
    "means beside a long table": long_text("repeat,fold,MSE,Mean", "{r},{k},{s},0.{r}"),
    "R's write.table": long_text('"repeat" "fold" "score"', '"{j}" {r} {k} {s}'),
    "aligned with spaces": long_text("repeat  fold  score", "  {r}       {k}     {s}"),
    "percentages": long_text(row="{r},{k},{s:.0%}"),
    "exponents": long_text(row="{r},{k},{s:.2E}"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(read, layout):
    assert_lesson(read(LAYOUTS[layout]))


def test_folds_counted_through_the_repeats(read):
    summary = summarize(read(long_text(row="{r},{j},{s}")))
    assert summary.estimates.tolist() == pytest.approx([0.88, 0.92, 0.87])


def test_repeats_can_be_lettered(read):
    table = read("Repeat,F1,F2\nB,3,4\nA,1,2")
    assert table["repeat"].tolist() == ["A", "A", "B", "B"]
    assert table["score"].tolist() == [1, 2, 3, 4]


def test_typographic_minus_and_three_decimals_after_a_comma(read):
    assert read("fold;score\n1;−1,234\n2;2,500")["score"].tolist() == [-1.234, 2.5]


def test_metric_names_unnamed_scores(read):
    assert not any("metric" in read(text).attrs for text in (WIDE, LONG, PASTED))
    assert read(PASTED, metric="MSE").attrs["metric"] == "MSE"


@pytest.mark.parametrize(
    "text",
    [
        "repeat,fold,n_test,score\n1,1,10,1\n1,2,30,2",
        "Repeat,F1,F2,Size 1,Size 2\n1,1,2,10,30",
        "Fold,size,Rep 1,Rep 2\n1,10,1,1\n2,30,2,2",
    ],
)
def test_sizes_weight_the_folds(read, text):
    table = read(text)
    assert table["size"].tolist()[:2] == [10, 30]
    assert summarize(table).mean == 1.75


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append([float(c) if re.fullmatch(r"[\d.]+", c) else c for c in line.split(",")])
    book.save(path)
    return path


@pytest.mark.parametrize("text", [LONG, WIDE], ids=["long", "wide"])
def test_workbook(tmp_path, text):
    path = workbook(
        tmp_path / "scores.XLSX", About="Our trial\nModel,ridge", Data="A title\n\n" + text
    )
    assert_lesson(read_scores(path))


def test_workbook_messages(tmp_path, read):
    path = tmp_path / "scores.xlsx"
    with pytest.raises(ValueError, match=r"several sheets.*'ridge', 'lasso'"):
        read_scores(workbook(path, ridge=LONG, lasso=LONG))
    with pytest.raises(ValueError, match="row 5: the score '#DIV/0!'"):
        read_scores(workbook(path, Data="Title\n\n" + LONG.replace("0.91", "#DIV/0!")))
    with pytest.raises(ValueError, match=r"not a readable \.xlsx"):
        read(LONG, name="text.xlsx")


# Never mixed

TWO_MODELS = {
    "named": ("model,repeat,fold,score", "a,{r},{k},{s}\nb,{r},{k},{twice}", "a"),
    "any text column": ("kernel,repeat,fold,score", "a,{r},{k},{s}\nb,{r},{k},{twice}", "kernel=a"),
    "other repeats": ("model,repeat,fold,score", "a,{r},{k},{s}\nb,1{r},{k},{twice}", "A"),
    "setting in other repeats": ("C,repeat,fold,score", "1,{r},{k},{s}\n2,1{r},{k},{twice}", "C=1"),
    "two settings": (
        "C,gamma,RMSE,Resample",
        "1,0.1,{s},Fold{k}.Rep{r}\n1,0.2,{twice},Fold{k}.Rep{r}\n2,0.1,{twice},Fold{k}.Rep{r}",
        "gamma=0.1,C=1",
    ),
    "tidymodels": (
        "id,id2,penalty,.metric,.estimate,.config",
        "Repeat{r},Fold{k},0.1,rmse,{s},pre0_mod1\nRepeat{r},Fold{k},1,rmse,{twice},pre0_mod2",
        "pre0_mod1",
    ),
    "mlr3": ("nr,learner_id,iteration,regr.mse", "1,a,{j},{s}\n2,b,{j},{twice}", "a"),
    "scikit-learn": ("model,test_score", "a,{s}\nb,{twice}", "a"),
}


@pytest.mark.parametrize("case", TWO_MODELS)
def test_models_are_never_mixed(read, case):
    header, rows, model = TWO_MODELS[case]
    with pytest.raises(ValueError, match=r"models\. Choose one with model="):
        read(long_text(header, rows), n_folds=5)
    assert_lesson(read(long_text(header, rows), n_folds=5, model=model))


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("Model,Fold 1,Fold 2\na,1,2\nb,3,4", {"model": "b"}),
        ("Repeat,alpha,Fold 1,Fold 2\n1,0.1,1,2\n1,0.5,3,4", {"model": "alpha=0.5"}),
        ("Repeat,Metric,Fold 1,Fold 2\n1,MSE,1,2\n1,MAE,3,4", {"metric": "mae"}),
        ("Repeat,MSE fold 1,MSE fold 2,MAE fold 1,MAE fold 2\n1,1,2,3,4", {"metric": "MAE"}),
        ("repeat,fold,F1,R2\n1,1,1,3\n1,2,2,4", {"metric": "R2"}),
    ],
)
def test_wide_tables_are_never_mixed(read, text, choice):
    with pytest.raises(ValueError, match=f"Choose one with {next(iter(choice))}="):
        read(text)
    assert read(text, **choice)["score"].tolist() == [3, 4]


def test_stacked_runs_of_cross_validate_are_not_repeats(read):
    text = "test_score,alpha\n0.1,1\n0.2,1\n0.3,10\n0.4,10"
    with pytest.raises(ValueError, match="'alpha=1', 'alpha=10'"):
        read(text, n_folds=2)
    assert read(text, n_folds=2, model="alpha=10")["score"].tolist() == [0.3, 0.4]


def test_a_gap_in_one_metric_leaves_the_other_readable(read):
    assert_lesson(read(long_text("repeat,fold,RMSE,Rsquared", "{r},{k},{s},NA"), metric="RMSE"))


# Asking instead of guessing

# A file, what it asks if read with no options, the answer, and the estimates worked by hand.
CASES = [
    ("tidymodels_group_vfold.csv", None, {}, [1.1, 1.0]),
    ("grid_cv_results.csv", "n_folds=", {"n_folds": 3, "model": "alpha=1"}, [0.4, 0.5]),
    ("pycaret_repeated.csv", "2 metrics", {"n_folds": 3, "metric": "MAE"}, [1.1, 1.4]),
    ("named_scorer.csv", "n_folds=", {"n_folds": 3, "metric": "mse"}, [0.4, 0.5]),
    ("cycle_fold.csv", "'repeat': 'cycle'", {"columns": {"repeat": "cycle"}}, [0.45, 0.55]),
    ("size_other_name.csv", "'n_test_plots' could", {"columns": {"size": "n_test_plots"}}, [0.825]),
    ("size_other_name.csv", "'size': None", {"columns": {"size": None}}, [0.6]),
    ("whole_number_scores.csv", "'acc', 'alpha'", {"metric": "acc"}, [82, 84]),
    ("whole_number_scores.csv", "2 metrics", {"columns": {"score": "acc"}}, [82, 84]),
]


@pytest.mark.parametrize("load", [Path, pd.read_csv], ids=["file", "DataFrame"])
@pytest.mark.parametrize(("name", "question", "answer", "estimates"), CASES)
def test_a_question_and_its_answer(load, name, question, answer, estimates):
    if question:
        with pytest.raises(ValueError, match=question):
            read_scores(load(FILES / name))
    summary = summarize(read_scores(load(FILES / name), **answer))
    assert summary.estimates.tolist() == pytest.approx(estimates)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("uncached_size_formulas.xlsx", "row 2: a formula has no saved value"),
        ("thousands_point.csv", "row 2: '1.000' could hold decimals or thousands"),
        ("unlabelled_summary_rows.csv", "row 5 equals the mean"),
    ],
)
def test_what_no_option_can_settle(name, message):
    with pytest.raises(ValueError, match=message):
        read_scores(FILES / name)


def test_formulas_give_their_saved_values(tmp_path):
    """An empty text is a saved value too, as in a template that is filled down too far."""
    path = workbook(tmp_path / "typed.xlsx", Data="fold,size,score\n1,=90,1\n2,=10,2\n,=0,")
    saved = {"90": "><f>90</f><v>90", "10": "><f>10</f><v>10", "0": ' t="str"><f>""</f><v>'}
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            pattern = r"><f>(\d+)</f><v ?(/>|></v>)"
            new.writestr(name, re.sub(pattern, lambda found: saved[found[1]] + "</v>", text))
    assert summarize(read_scores(tmp_path / "saved.xlsx")).mean == pytest.approx(1.1)


@pytest.mark.parametrize(
    "text", ["fold;mse;r\n1;1.234;0.5\n2;1.200;0.6", "fold,mse\n1,1.234\n2,1.200"]
)
def test_a_point_that_can_only_mark_decimals(read, text):
    assert read(text, metric="mse")["score"].tolist() == [1.234, 1.2]


RENAMED = {
    "no known name": (
        long_text("Wdh;Teil;Fehler", "{r};{k};{s}"),
        {"repeat": "Wdh", "fold": "teil", "score": "Fehler"},
    ),
    "a seed for each repeat": (long_text("seed,fold,score"), {"repeat": "seed"}),
    "folds that count on": (long_text("cycle,fold,score", "{r},{j},{s}"), {"repeat": "cycle"}),
    "two names for the repeat": (long_text("run,rep,fold,r", "1,{r},{k},{s}"), {"repeat": "rep"}),
    "a rival to the score": (long_text("rep,fold,score,r", "{r},{k},1,{s}"), {"score": "r"}),
    "wide": (WIDE.replace("Repeat,", "cycle,"), {"repeat": "cycle"}),
    "folds side by side": (WIDE.replace("Fold", "Block"), {"fold": "Block"}),
    "families": (long_text("rep,fold,r", "{r},F{k},{s}").replace("F2", "G7"), {"fold": "fold"}),
    "folds named after sites": (long_text("rep,site,r", "{r},Site {k},{s}"), {"fold": "site"}),
}


@pytest.mark.parametrize("case", RENAMED)
def test_any_name_has_a_remedy(read, case):
    text, columns = RENAMED[case]
    with pytest.raises(ValueError, match=r"columns=|metric="):
        read(text)
    summary = summarize(read(text, columns=columns))
    assert summary.estimates.tolist() == pytest.approx([0.88, 0.92, 0.87])


def test_a_column_can_be_denied_its_role(read):
    """caret's neural networks tune a parameter called size."""
    text = long_text("size,RMSE,Resample", "1,{s},Fold{k}.Rep{r}\n3,{twice},Fold{k}.Rep{r}")
    assert_lesson(read(text, columns={"size": None}, model="size=1"))


def test_one_repeat_with_a_column_that_could_be_repeats(read):
    text = "fold,soil,score\n1,clay,1\n2,clay,2\n3,sand,3\n4,sand,6"
    with pytest.raises(ValueError, match="'soil' may number the repeats"):
        read(text)
    assert summarize(read(text, columns={"repeat": None})).estimates.tolist() == [3]


def test_folds_numbered_with_gaps_need_their_count(read):
    text = "fold,score\n3,1\n7,2"
    with pytest.raises(ValueError, match=r"lacks fold 1.*n_folds="):
        read(text)
    assert summarize(read(text, n_folds=2)).mean == 1.5


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"size": "n_val"}, "no column 'n_val'.*'fold'"), ({"rep": "a"}, "keys"), (["fold"], "dict")],
)
def test_mistakes_in_columns(read, columns, message):
    with pytest.raises(ValueError, match=message):
        read(LONG, columns=columns)


def test_the_report_says_what_was_read_and_what_was_not(read):
    text = "cycle,fold,n_val,mse,note\n1,1,10,-1,a\n1,2,30,-2,b\nMean,,,-1.5,"
    table = read(text, columns={"repeat": "cycle", "size": "n_val"})
    assert table.attrs["read"] == {
        "Repeat": "'cycle'",
        "Fold": "'fold'",
        "Score": "'mse'",
        "Size": "'n_val'",
        "Sign": "reversed: the losses were saved negated",
        "Not used": "'note'",
        "Skipped rows": "4",
    }
    assert re.search(r"Size +'n_val'", summarize(table).report())


@pytest.mark.parametrize(
    ("name", "options", "sign"),
    [
        *((name, {}, 1) for name in ("MSE", "test_rmse", "log_loss", "neg_deviance", "regr.mae")),
        ("score", {"metric": "RMSE"}, 1),
        ("test_pinball", {"metric": "neg_pinball"}, 1),
        ("test_pinball", {"columns": {"score": "test_pinball"}}, -1),
        *((name, {}, -1) for name in ("r", "test_r2", "score")),
    ],
)
def test_a_loss_is_never_negative_and_a_gain_keeps_its_sign(read, name, options, sign):
    table = read(f"fold,{name}\n1,-1\n2,-2", **options)
    assert table["score"].tolist() == [sign, 2 * sign]


@pytest.mark.parametrize("name", ["test_pinball", "mean_error", "loss", "MSE (kg)"])
def test_negative_scores_that_may_be_a_loss(read, name):
    with pytest.raises(ValueError, match="If it is a negated loss"):
        read(f"fold,{name}\n1,-1\n2,-2")


# Faults

FAULTS = {
    "missing fold": (without_row(LONG, 8), "rows 7, 8, 9, 10: repeat 2 lacks fold 2"),
    "missing last fold": (without_row(LONG, 16), "rows 12, .*repeat 3 has 4 folds.*missing"),
    "missing everywhere": (re.sub(r"\d,1,.*\n", "", LONG), "repeat 1 lacks fold 1"),
    "doubled fold": (LONG + "2,2,0.80\n", "rows 8 and 17 are both repeat 2, fold 2"),
    "doubled repeat": (WIDE.replace("\n3,", "\n2,"), "rows 3 and 4 are both repeat 2"),
    "K changes": (LONG + "3,6,0.8\n", "repeat 3 has 6 folds, but repeat 1 has 5"),
    "K changes in a list": (PASTED.replace("1.10, ", ""), "row 4: a score is empty"),
    "empty score": (LONG.replace("0.91", ""), "row 3: a score is empty"),
    "empty wide score": (WIDE.replace("0.95", ""), "row 3: a score is empty"),
    "label alone": (WIDE + "Repeat 4\n", "row 5: a score is empty"),
    "rows count from the top": ("Title\n\n" + LONG.replace("0.91", "NA"), "row 5: the score 'NA'"),
    "NaN": (LONG.replace("0.91", "NaN"), "row 3: the score 'NaN' is not a number"),
    "overflow": (LONG.replace("0.91", "1e999"), "row 3: the score '1e999'"),
    "word in a list": (PASTED.replace("0.95", "n/a"), "row 4: the score 'n/a'"),
    "one percentage": (LONG.replace("0.91", "91%"), "row 2: .*no % sign"),
    "mixed decimals": (european(LONG).replace("0,91", "0.91"), "row 2: .*decimals or thousands"),
    "thousands": ('fold,score\n1,"1,234"\n2,987', "row 2: .*decimals or thousands"),
    "grouped digits": ("fold;score\n1;987,5\n2;1.234,5", "row 3: .*thousands separator"),
    "large repeat means": ('repeat,mse\n1,"1,234.5"\n2,"1,321.5"', "already aggregated"),
    "intervals": ('repeat,mse,ci\n1,0.88,"[0.8, 0.9]"\n2,0.92,"[0.9, 1.0]"', "already aggregated"),
    "bare decimal commas": (LONG.replace(".", ","), "row 2 has 4 cells"),
    "unquoted list": (QUOTED.replace('"', ""), "has 7 cells.*quotes"),
    "unnamed mean column": (WIDE.replace(",Repeat estimate", ""), "row 2 has 7 cells"),
    "foreign mean column": (WIDE.replace("Repeat estimate", "Mittel"), "row 2: .*'Mittel'"),
    "misspelt fold": (WIDE.replace("Fold 5", "Flod 5"), "row 2: .*'Flod 5'"),
    "foreign mean row": (WIDE + "Mittel," + FOLD_MEANS, "row 5: 'Mittel'"),
    "mean row without label": (WIDE + "," + FOLD_MEANS, "row 5: the repeat is empty"),
    "mean row, no labels at all": (UNLABELLED + FOLD_MEANS, "row 5 equals the mean"),
    "rows may be models": (",Fold 1,Fold 2\nridge,1,2\nlasso,3,4", "row 2: 'ridge' does not"),
    "numbered models": (",Fold 1,Fold 2\nModel 1,1,2\nModel 2,3,4", "row 2: 'Model 1' does not"),
    "named runs": ("run,fold,score\nridge,1,1\nridge,2,2\nrf,1,3\nrf,2,4", "row 2: 'ridge'"),
    "columns are traits": (WIDE.replace("Fold", "Trait"), "one row per repeat"),
    "rows are folds": ("Repeat,1,2\nFold 1,0.1,0.2\nFold 2,0.3,0.4", "row 2: 'Fold 1' does not"),
    "rows may be settings": (WIDE.replace("Repeat,", "alpha,"), "the column 'alpha'.*columns="),
    "model named once": ("Model,Repeat,F1,F2\na,1,1,2\n,2,3,4", "row 3: the model is empty"),
    "two tables": (LONG + "\n" + LONG, "row 18 repeats the header"),
    "numbers above the header": ("0.1,0.2\n" + LONG, "row 1 holds numbers"),
    "two score columns": (LONG.replace("score", "score,Score"), "two columns are called"),
    "no fold column": (long_text("repeat,score", "{r},{s}"), "no column is called 'fold'"),
    "no score column": (long_text("repeat,fold", "{r},{k}"), "no column holds scores"),
    "no header": (without_row(WIDE, 1), "no header"),
    "header only": ("repeat,fold,score\n", "no scores under the header in row 1"),
    "empty file": ("", "it is empty"),
    "not UTF-8": (LONG.encode("utf-16"), "not UTF-8"),
    "size with a fraction": (SIZED.replace("1,2,20", "1,2,0.2"), "row 3: the size '0.2'"),
    "size of zero": (SIZED.replace(",20,", ",0,"), "row 3: a fold's size is 0"),
    "sizes disagree": (
        SIZED.replace("1,2,20", "1,2,21"),
        "repeat 1 has 151 held out, but repeat 2 has 150",
    ),
    "repeat means": ("repeat,mse\n1,0.88\n2,0.92", r"already aggregated.*estimates="),
    "only summaries": ("fold,score\nmean,0.88\nsd,0.1", "already aggregated"),
    "one fold": ("repeat,fold,score\n1,1,0.88\n2,1,0.92", "row 2: .*only one score"),
    "tidymodels' means": (".metric,mean,n,std_err\nrmse,0.8,15,0.01", "already aggregated"),
    "a grid search": (
        "param_C,split0_test_score,split1_test_score,mean_test_score\n1,0.1,0.2,0.15\n2,.2,.3,.25",
        "where each repeat ends",
    ),
    "models side by side": ("metric,fold,a,b\nmse,1,1,2\nmse,2,3,4", "several columns hold scores"),
    "numbers may be years": ("fold,2021,2022\n1,0.1,0.2\n2,0.3,0.4", "2 metrics"),
    "numbers may be repeats": ("model,1,2\nridge,0.1,0.2", "no column is called 'fold'"),
    "a tuned depth is no maximum": ("max_depth,Fold 1,Fold 2\n2,1,2\n4,3,4", "'max_depth'"),
    "SD row, no labels at all": (UNLABELLED + "0.21,0.06,0.11,0.09,0.03,0.03", "row 5 equals"),
    "a site called SE": ("fold,score\nNW,1\nSE,2\nSW,3", "row 3: 'SE' may be a summary"),
    "a fold without a size": ("Repeat,F1,F2,F3,n1,n2\n1,1,2,3,10,30", "not numbered alike"),
    "a fold named twice": ("Repeat,Fold 1,Fold 2,Fold 02\n1,1,2,3", "row 2: .*'Fold 02'"),
    "a loss with both signs": ("fold,mse\n1,0.4\n2,-0.5", "loss mse are negative"),
    "caret's bootstrap": ("RMSE,Resample\n0.8,Resample01\n0.9,Resample02", "row 2: .*not a K-fold"),
    "mlr3's bootstrap": ("resampling_id,iteration,mse\nbootstrap,1,0.8", "row 2: .*not K-fold"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_faults_name_the_row_and_cause(read, fault):
    text, message = FAULTS[fault]
    with pytest.raises(ValueError, match=rf"^scores\.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("name", "row", "options", "message"),
    [
        ("caret_resample.csv", 2, {"metric": "MAE"}, "repeat 1 lacks fold 2"),
        ("caret_resample_all.csv", 7, {"metric": "MAE", "model": "3"}, "repeat 1 lacks fold 2"),
        ("tidymodels_metrics.csv", 4, {"metric": "rmse"}, "repeat 1 lacks fold 2"),
        ("mlr3_score.csv", 8, {"metric": "mse", "n_folds": 5}, "repeat 2 lacks fold 2"),
        ("sklearn_cross_validate.csv", 8, {"metric": "r2", "n_folds": 5}, "repeat 2 lacks fold 2"),
    ],
)
def test_a_row_lost_or_doubled_in_a_tools_file(read, name, row, options, message):
    text = tool_file(name)
    with pytest.raises(ValueError, match=message):
        read(without_row(text, row), **options)
    with pytest.raises(ValueError, match=f"rows {row} and .* are both"):
        read(text + text.splitlines()[row - 1], **options)


def test_the_manuals_tables_are_read(read):
    page = ROOT / "book" / "reference" / "score-files.md"
    tables = re.findall(r"```text\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    firsts = [summarize(read(table)).estimates.iloc[0] for table in tables]
    assert firsts == pytest.approx([(41 * 0.82 + 40 * 0.91) / 81, 0.88, 0.88])


def test_size_limit(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "big.csv", "sheet.xml")
    for name in ("big.csv", "big.xlsx"):
        with pytest.raises(ValueError, match="over 20 MB"):
            read_scores(tmp_path / name)


# Properties


@given(
    shape=st.tuples(st.integers(1, 12), st.integers(2, 11)),
    scale=st.sampled_from([1e-7, 1, 1e5]),
    dialect=st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]),
    wide=st.booleans(),
)
def test_what_pandas_saves_comes_back_exactly(tmp_path_factory, shape, scale, dialect, wide):
    scores = np.random.default_rng(shape).normal(size=shape) * scale
    table = pd.DataFrame(scores).rename_axis(index="repeat", columns="fold")
    table = table.add_prefix("fold") if wide else table.stack().rename("score").iloc[::-1]
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    table.to_csv(path, sep=dialect[0], decimal=dialect[1], encoding="utf-8")
    assert read_scores(path)["score"].tolist() == scores.ravel().tolist()


@given(text=st.sampled_from([LONG, WIDE, PASTED, UNLABELLED]), at=st.integers(0, 200))
@example(text=LONG, at=0)
def test_a_lost_character_never_loses_a_fold(tmp_path_factory, text, at):
    path = tmp_path_factory.getbasetemp() / "mistyped.csv"
    path.write_text(text[:at] + text[at + 1 :], encoding="utf-8")
    try:
        table = read_scores(path)
    except ValueError as error:
        assert re.search(r"rows? \d|Choose one|no header|column", str(error))
    else:
        assert len(table) == 15


@pytest.mark.parametrize(
    "columns, message",
    [
        ({"id": [1, 1, 2, 2], "fold": [1, 2, 3, 4]}, "'id' may number the repeats"),
        ({"fold": [1, 2, 3, 4], "n_total": [9, 2, 5, 4]}, "'n_total' could hold the folds' sizes"),
    ],
)
def test_a_bland_name_does_not_hide_the_repeats_or_sizes(columns, message):
    with pytest.raises(ValueError, match=message):
        summarize(pd.DataFrame(columns | {"score": [0.1, 0.2, 0.4, 0.3]}))
