"""The capstone's numbers are those of `evaluate`, on any machine, and its data travel with it."""

import gzip
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from support import ROOT

import repcv_lite as rcv
from repcv_exercises.bank import capstone, mice, mice_paragraphs, mice_results
from repcv_exercises.questions.rounding import TOLERANCE
from repcv_lite.cli import main
from repcv_lite.grading import Number, Workbook

NUMBERS = [question for question in capstone.TOPIC.questions if isinstance(question, Number)]
WORKBOOKS = [Workbook(f"s{i}", course="mice") for i in range(30)]


def evaluated(given, design, **options):
    parts = rcv.Partitions.from_table(given[f"{design}_folds"])
    return rcv.evaluate(Ridge(alpha=1000), given["X"], given["y"], parts, metric="r", **options)


def suited(workbook):
    return "family" if "new families" in workbook["mice-mean"].show() else "random"


def test_each_student_has_one_study_of_their_own():
    studies = set()
    for workbook in WORKBOOKS:
        given, other = workbook["mice-mean"].given, workbook["mice-later"].given
        assert all(given[name].equals(other[name]) for name in given)
        studies.add(tuple(given["y"].index))
        assert (given["family_folds"].groupby(given["family"]).nunique() == 1).all(axis=None)
        traits = mice.males()[1]
        early, later = traits.loc[given["y"].index], traits.loc[given["y_2004"].index]
        assert (set(early["year"]), set(later["year"])) == ({2003}, {2004})
        assert not set(early["family"]) & set(later["family"])
        assert 75 <= early["family"].nunique() <= 95
        choice = workbook["mice-design"]
        assert choice.options[choice.model_answer()].lower().startswith(suited(workbook))
        assert workbook["mice-gap"].model_answer() > 0  # as "Predict first" says
    assert len(studies) == len(WORKBOOKS)
    assert {suited(workbook) for workbook in WORKBOOKS} == {"family", "random"}


@pytest.mark.parametrize("question", NUMBERS, ids=lambda question: question.id)
def test_the_printed_solution_runs_and_agrees_to_rounding_error(question):
    for workbook in WORKBOOKS[:4]:
        exercise = workbook[question.id]
        namespace = {"np": np, "given": exercise.given}
        exec(exercise.solution().split("```")[1], namespace)
        assert namespace["answer"] == pytest.approx(exercise.model_answer(), abs=1e-10)
        assert exercise.check(round(namespace["answer"], question.decimals)).correct


def test_the_numbers_in_the_report_are_accepted():
    for workbook in WORKBOOKS[:8]:
        report = evaluated(workbook["mice-mean"].given, suited(workbook)).report()
        assert workbook["mice-mean"].check(re.search(r"Mean +(\S+)", report)[1]).correct
        assert workbook["mice-sd"].check(re.search(r"SD of repeats +(\S+)", report)[1]).correct


def test_another_machine_cannot_change_a_mark():
    """Other arithmetic, here a refit of each fold, moves a number by far less than the margin."""
    margin = (TOLERANCE - 0.5) * 10.0 ** -max(question.decimals for question in NUMBERS)
    found = mice_results.results(7)
    refitted = evaluated(mice.tables(7), "family", shortcut=False).estimates
    assert np.abs(refitted - found.family.estimates).max() < margin / 1000
    # Rounding errors grow by at most the condition number, which is largest for all the mice.
    condition = 1 + np.trace(mice_results.kernel()) / mice_results.ALPHA
    assert condition * np.finfo(float).eps < margin / 1000


def test_numpys_generators_are_not_used(monkeypatch):
    monkeypatch.setattr(np, "random", None)
    assert mice_results.results.__wrapped__(8).later > 0


def test_the_surprise_that_the_guide_warns_of():
    found = [mice_results.results(w["mice-later"]._variant.given["seed"]) for w in WORKBOOKS]
    assert np.mean([each.later > each.family.estimates.max() for each in found]) > 0.75


def test_slips_as_a_student_would_make_them():
    named = []
    for workbook in WORKBOOKS[:5]:
        given, design = workbook["mice-mean"].given, suited(workbook)
        X, y, X_later, y_later = (given[name] for name in ("X", "y", "X_2004", "y_2004"))
        results = {name: evaluated(given, name) for name in ("random", "family")}
        result, other = results[design], results[capstone.OTHER[design]]
        pooled = {name: r.rescore("r", "pooled").summary().mean for name, r in results.items()}
        model, on_test = Ridge(alpha=1000).fit(X, y), Ridge(alpha=1000).fit(X_later, y_later)
        fitted = np.corrcoef(model.predict(X), y)[0, 1]
        slips = {
            ("mean", "other-design"): other.summary().mean,
            ("mean", "best-repeat"): result.summary().max,
            ("mean", "pooled"): pooled[design],
            ("mean", "training-fit"): fitted,
            ("sd", "other-design"): other.summary().sd,
            ("sd", "divided-by-r"): np.std(result.estimates),
            ("sd", "standard-error"): result.estimates.sem(),
            ("sd", "variance-for-sd"): result.estimates.var(),
            ("sd", "sd-over-folds"): result.fold_scores["score"].std(),
            ("gap", "reversed"): (results["family"].estimates - results["random"].estimates).mean(),
            ("gap", "same-folds-twice"): 0,
            ("gap", "pooled"): pooled["random"] - pooled["family"],
            ("later", "r-squared"): model.score(X_later, y_later),
            ("later", "fitted-on-test"): np.corrcoef(on_test.predict(X_later), y_later)[0, 1],
            ("later", "training-fit"): fitted,
        }
        for (id, name), answer in slips.items():
            exercise = workbook[f"mice-{id}"]
            if name in {known.verdict.mistake for known in exercise._variant.expected}:
                assert exercise.check(answer).mistake == name
                named.append((id, name))
    assert set(named) == set(slips) and len(named) > 0.9 * 5 * len(slips)
    assert "`rcv.partition` would draw other" in WORKBOOKS[0]["mice-mean"].check(0.99).message


def test_the_paragraph_has_a_rubric_and_examples_that_are_nobodys_answers():
    first, second = (w["mice-paragraph"].check("Mine.") for w in WORKBOOKS[:2])
    assert first.correct is None and first.message == second.message
    assert re.findall(r"A (\w+) paragraph: (\d+) of 10", first.message) == [
        ("weak", "0"),
        ("middling", "6"),
        ("strong", "10"),
    ]
    assert all(text in capstone.paragraph.wording for text in mice_paragraphs.CRITERIA.values())
    assert mice_paragraphs.numbers()["random"] > mice_paragraphs.numbers()["high"]


@pytest.fixture
def leave_the_clone(tmp_path, monkeypatch):
    """Call it to be where a wheel would be."""
    monkeypatch.chdir(tmp_path)
    mice.males.cache_clear()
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
    assert Workbook("s1")["mice-mean"].given["X"].shape == (300, 2070)


def test_without_the_data_the_other_topics_still_work(leave_the_clone, capsys):
    leave_the_clone()
    assert main(["exercises", "all", "--key", "key.html"]) == 0
    assert "Left out: the capstone. The capstone needs mice_markers" in capsys.readouterr().out
    assert len(list(Path("all").iterdir())) == 9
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
