"""The capstone's key is true of each student's mice, on any machine, and its data go with it."""

import csv
import gzip
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from support import ROOT

import repcv_lite as rcv
from repcv_exercises.bank import capstone, load_bank, mice, mice_paragraphs, mice_results
from repcv_exercises.bank.mice_study import Study
from repcv_exercises.questions.rounding import TOLERANCE
from repcv_lite.cli import main
from repcv_lite.grading import Choice, Number, Workbook

QUESTIONS = [load_bank()[id] for id in capstone.TOPIC.ids]
NUMBERS = [question for question in QUESTIONS if isinstance(question, Number)]
CHOICES = [question for question in QUESTIONS if isinstance(question, Choice)]
BELOW_ZERO = Workbook("s618", course="mice")  # Its mean, with the folds that suit it, is negative.
WORKBOOKS = [BELOW_ZERO, *(Workbook(f"s{i}", course="mice") for i in range(30))]


def study_of(workbook):
    return Study(**workbook["mice-mean"]._variant.given)


def key(workbook, id):
    return workbook[id].options[workbook[id].model_answer()]


def run(code, exercise):
    namespace = {"np": np, "given": exercise.given}
    exec(code, namespace)
    return namespace


def test_each_student_has_families_and_two_tests_of_their_own():
    seen = set()
    for workbook in WORKBOOKS[:8]:
        first, given = workbook["mice-mean"].given, workbook["mice-later"].given
        assert set(first) == {"X", "y", "family", "random_folds", "family_folds"}
        assert first["y"].equals(given["y"])
        assert (first["family_folds"].groupby(first["family"]).nunique() == 1).all(axis=None)
        own, brothers, new = (given[f"family{suffix}"] for suffix in ("", "_brothers", "_new"))
        assert sorted([*own.index, *brothers.index, *new.index]) == sorted(mice.males()[1].index)
        assert (own.nunique(), new.nunique()) == (85, 57)
        assert set(brothers) <= set(own) and not set(new) & set(own)
        assert len(brothers) / (len(own) + len(brothers)) == pytest.approx(1 / 3, abs=0.03)
        seen |= {tuple(part.index) for part in (own, brothers, new)}
    assert len(seen) == 3 * 8


def check_the_key(workbook):
    """Answer each judgement from numbers that are rounded as a student sees them."""
    found, shown = study_of(workbook).found, workbook["mice-paragraph"].show()
    task, design = ("new", "family") if "new families" in shown else ("brothers", "random")
    target = float(re.search(r"at least (\d\.\d+)", shown)[1])
    random, family = (round(found.mean(name), 3) for name in ("random", "family"))
    tests = {name: round(test.score, 3) for name, test in found.tests.items()}
    estimates, (low, high) = found.designs[design].estimates.round(3), found.tests[task].interval
    both = abs(tests["brothers"] - random) < abs(tests["brothers"] - family)
    both &= abs(tests["new"] - family) < abs(tests["new"] - random)
    inside = estimates.min() <= tests[task] <= estimates.max()
    verdict = "reaches" if round(low, 2) >= target else "falls" if high <= target else ""
    beginnings = {
        "mice-design": design.capitalize(),
        "mice-gap": "Ridge" if random > round(found.family_mean, 3) else "The family's mean",
        "mice-nearer": "Each test" if both else "At least one",
        "mice-agreement": "Mine is inside" if inside else "Mine is outside",
        "mice-decision": f"The test shows that the model {verdict}" if verdict else "The test leav",
    }
    for id, beginning in beginnings.items():
        assert key(workbook, id).startswith(beginning), (workbook.student, id)
    covered = "includes the mean" in workbook["mice-agreement"].solution()
    assert covered == (low <= found.mean(design) <= high)
    assert low < tests[task] < high and target > 0
    for question in NUMBERS:
        exercise = workbook[question.id]
        assert exercise.check(re.search(r"Answer: (\S+)\*\*", exercise.solution())[1]).correct
    return beginnings


def test_the_key_is_true_for_each_student_and_differs_between_them():
    keys = [check_the_key(workbook) for workbook in WORKBOOKS]
    assert [len({each[id] for each in keys}) for id in keys[0]] == [2, 2, 2, 2, 3]
    assert study_of(BELOW_ZERO).mean < 0


def test_what_the_text_says_of_most_students():
    studies = [study_of(workbook) for workbook in WORKBOOKS]
    assert np.mean([s.found.mean("random") > s.found.mean("family") for s in studies]) > 0.9
    assert np.mean([min(s.nearer_by, s.other.nearer_by) > 0 for s in studies]) > 0.6
    assert np.mean([s.inside_by < 0 for s in studies]) > 0.4


def test_most_points_are_for_judgement_and_each_half_of_an_answer_counts():
    assert len(CHOICES) > len(NUMBERS)
    for question in CHOICES:
        options = WORKBOOKS[1][question.id].options.values()
        halves = [re.split(r"(?<=[.,]) ", text, maxsplit=1) for text in options]
        findings, conclusions = map(Counter, zip(*halves, strict=True))
        assert set(findings.values()) == {len(conclusions)} and len(findings) > 1
        assert set(conclusions.values()) == {len(findings)} and len(conclusions) > 1


@pytest.mark.parametrize("question", NUMBERS, ids=lambda question: question.id)
def test_the_printed_solution_runs_and_agrees_to_rounding_error(question):
    for workbook in {study_of(w).task: w for w in reversed(WORKBOOKS)}.values():
        exercise = workbook[question.id]
        answer = run(exercise.solution().split("```")[1], exercise)["answer"]
        assert answer == pytest.approx(exercise.model_answer(), abs=1e-10)


def test_the_reports_hold_the_numbers_that_the_key_rests_on():
    for workbook in WORKBOOKS[:3]:
        study, done = study_of(workbook), run(capstone.EVALUATE, workbook["mice-mean"])
        result = done[capstone.RESULTS[study.design]]
        assert workbook["mice-mean"].check(re.search(r"Mean +(\S+)", result.report())[1]).correct
        assert list(result.estimates) == pytest.approx(study.estimates, abs=1e-10)
        assert done["by_mouse"].baseline.score == pytest.approx(study.found.family_mean, abs=1e-10)
        assert f"{study.found.family_mean:.3f}" in done["by_mouse"].report()


def test_another_machine_cannot_change_a_mark():
    """Other arithmetic, here a refit of each fold, moves a number by far less than the margin."""
    margin = (TOLERANCE - 0.5) * 10.0**-4
    given, study = BELOW_ZERO["mice-mean"].given, study_of(BELOW_ZERO)
    parts = rcv.Partitions.from_table(given["family_folds"])
    result = rcv.evaluate(Ridge(1000), given["X"], given["y"], parts, metric="r", shortcut=False)
    assert np.abs(result.estimates - study.estimates).max() < margin / 1000
    # Rounding errors grow by at most the condition number, which is largest for all the mice.
    condition = 1 + np.trace(mice_results.kernel()) / mice_results.ALPHA
    assert condition * np.finfo(float).eps < margin / 1000


def test_numpys_generators_are_not_used(monkeypatch):
    monkeypatch.setattr(np, "random", None)
    mice.resamples.cache_clear()
    low, high = mice_results.analyse(mice.share(8)).tests["new"].interval
    assert low < high


def test_slips_as_a_student_would_make_them():
    workbook = WORKBOOKS[1]
    study, done = study_of(workbook), run(capstone.EVALUATE, workbook["mice-mean"])
    result, other = (done[capstone.RESULTS[s.design]] for s in (study, study.other))
    resampled = run(f"{capstone.FIT}\n{capstone.RESAMPLE}", workbook["mice-interval"])
    model, scores, given = resampled["model"], resampled["scores"], workbook["mice-later"].given

    def correlation(suffix):
        return np.corrcoef(model.predict(given[f"X{suffix}"]), given[f"y{suffix}"])[0, 1]

    slips = {
        ("mean", "other-design"): other.summary().mean,
        ("mean", "best-repeat"): result.summary().max,
        ("mean", "baseline"): done["by_mouse"].baseline.score,
        ("mean", "pooled"): result.rescore("r", "pooled").summary().mean,
        ("later", "other-test"): correlation(f"_{study.other.task}"),
        ("later", "r-squared"): model.score(given[f"X_{study.task}"], given[f"y_{study.task}"]),
        ("later", "training-fit"): correlation(""),
        ("interval", "upper-end"): np.quantile(scores, 0.975),
        ("interval", "ninety"): np.quantile(scores, 0.05),
        ("interval", "lowest-score"): min(scores),
    }
    for (id, name), answer in slips.items():
        assert workbook[f"mice-{id}"].check(answer).mistake == name
    assert "any that you draw yourself" in workbook["mice-mean"].check(0.99).message


def test_the_paragraph_has_a_rubric_and_no_strong_example_to_copy():
    exercise, marks = WORKBOOKS[1]["mice-paragraph"], r"A (\w+) paragraph: (\d+) of 12"
    feedback = exercise.check("Mine.")
    assert feedback.correct is None
    assert re.findall(marks, feedback.message) == [("weak", "0"), ("middling", "6")]
    assert re.findall(marks, exercise.solution())[-1] == ("strong", "12")
    assert all(text in capstone.paragraph.wording for text in mice_paragraphs.CRITERIA.values())


def test_the_examples_are_true_of_their_numbers():
    study = mice_paragraphs.EXAMPLE
    low, high = study.test.interval
    assert 0 < low < study.mean < high and study.verdict == "open" and study.inside_by < 0
    assert study.other.mean > study.target > study.test.score


@pytest.mark.parametrize("options", [[], ["--topics", "capstone"]])
def test_work_on_the_first_version_keeps_its_marks(options, tmp_path):
    """Version 0.2.0 wrote this notebook's outputs, and gave it these marks."""
    (folder := tmp_path / "class").mkdir()
    shutil.copy(ROOT / "tests/data/submissions/capstone-version-1.json", folder / "a.ipynb")
    main(["grade", str(folder), "--out", str(tmp_path / "marks.csv"), *options])
    [row] = csv.DictReader((tmp_path / "marks.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row[name] for name in ("status", "score", "out_of")] == ["graded", "4", "5"]
    ids = ["design", "mean", "sd", "gap", "later", "paragraph"]
    assert [row[f"mice-{id}"] for id in ids] == ["1", "1", "1", "0", "1", "written"]


@pytest.fixture
def leave_the_clone(tmp_path, monkeypatch):
    """Call it to be where a wheel would be."""
    monkeypatch.chdir(tmp_path)
    mice.males.cache_clear()
    mice.column.cache_clear()
    mice_results.results.cache_clear()
    return lambda: monkeypatch.setattr(mice, "__file__", str(tmp_path / "a/b/c/mice.py"))


def test_the_data_and_their_licence_go_beside_the_notebook(leave_the_clone, monkeypatch):
    assert main(["exercises", "other", "--topics", "judgement"]) == 0
    assert [path.name for path in Path("other").iterdir()] == ["09-judgement.ipynb"]
    assert main(["exercises", "out", "--topics", "capstone"]) == 0
    assert "GNU GENERAL PUBLIC" in Path("out/mice-data/GPL-3.txt").read_text(encoding="utf-8")
    assert "Valdar" in Path("out/mice-data/README.md").read_text(encoding="utf-8")
    leave_the_clone()
    monkeypatch.chdir("out")
    assert Workbook("s1")["mice-mean"].given["X"].shape[1] == 2070


def test_without_the_data_the_other_topics_still_work(leave_the_clone, capsys):
    leave_the_clone()
    assert main(["exercises", "all", "--key", "key.html"]) == 0
    assert "Left out: the capstone. The capstone needs mice_markers" in capsys.readouterr().out
    assert Path("all/09-judgement.ipynb").exists() and not Path("all/10-capstone.ipynb").exists()
    assert main(["exercises", "one", "--topics", "capstone"]) == 1
    assert "mice-data" in capsys.readouterr().err and not Path("one").exists()
    with pytest.raises(ValueError, match="Put the folder mice-data"):
        Workbook("s1")["mice-mean"]


@pytest.mark.parametrize("damage", [lambda text: text.replace(b",2003", b",2004", 20), bytes.upper])
def test_other_data_are_refused(leave_the_clone, damage):
    traits = shutil.copytree(ROOT / "book/data", Path(mice.FOLDER)) / mice.TRAITS
    traits.write_bytes(gzip.compress(damage(gzip.decompress(traits.read_bytes()))))
    with pytest.raises(ValueError, match="Replace them with fresh copies"):
        Workbook("s1")["mice-mean"]
