"""Checking answers as students really give them."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repcv_exercises.records.formats import MEDIA_TYPE
from repcv_lite import Workbook


@pytest.fixture
def mean():
    return Workbook("s1001")["review-mean"]


@pytest.mark.parametrize(
    "answer",
    [
        *(2.27, 6.8 / 3, "2.27", " 2,27 ", "+2.27", "2.27e0", Decimal("2.27"), Fraction(34, 15)),
        *("2.27 loss units", "Mean = 2.27", "6.8 / 3 ≈ 2,27", "2.27.", "2.27E0 MSE."),
        *(np.float64(2.27), np.float32(2.27), np.array(2.27), np.array([[2.27]]), [2.27], (2.27,)),
        *(pd.Series([2.27], index=["x"]), pd.Series(["2,27"]), pd.DataFrame({"a": [2.27]})),
    ],
    ids=repr,
)
def test_the_same_number_in_any_form(mean, answer):
    assert mean.check(answer).correct is True


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        *((blank, "no answer yet") for blank in (None, ..., "", "  ")),
        *((value, "NaN or infinite") for value in (np.nan, np.inf, 10**400, Decimal("sNaN"))),
        *(
            (text, "not one plain number")
            for text in (
                "2.27 thousand",
                "2.27 percent",
                "2.27 2.3",
                "x <= 2.27",
                "2.27%",
                "1,234.5",
                "nan",
            )
        ),
        *((value, "asks for a number") for value in (True, np.True_, {"a": 1}, 2j, pd.NA)),
        ((2, 27), "decimal point"),
        ([2.1, 2.5, 2.2], "You gave 3 values"),
        ([], "You gave 0 values"),
        (np.mean, "brackets"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_kind_message_for_anything_else(mean, answer, words):
    feedback = mean.check(answer)
    assert feedback.correct is False
    assert words in feedback.message


@pytest.mark.parametrize(
    ("id", "form"),
    [
        ("percentage-points", "{:.0f} percentage points"),
        ("percentage-points", "{:.0f}%"),
        ("percentage-points", "{:.1f} %."),
        ("times-held-out", "{:.0f} times"),
        ("times-held-out", "{:.0f}."),
        ("repeat-sd", "SD = {:.4f}"),
    ],
)
def test_a_right_answer_with_its_unit(id, form):
    exercise = Workbook("s1")[id]
    assert exercise.check(form.format(exercise.model_answer())).correct


def test_a_decimal_comma_inside_the_call(mean):
    assert "decimal point" in mean.check(2, 27).message


def test_a_thousands_separator_is_not_taken_for_a_decimal_comma():
    [attempt] = Workbook("s1")["nested-fits"].check("1,200").output()[MEDIA_TYPE]["attempts"]
    assert attempt["answer"] == 1200


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


@given(anything)
def test_no_answer_raises(value):
    workbook = Workbook("s1")
    for id in ("repeat-sd", "why-repeat", "review-seeds", "write-aggregation", "family-splitter"):
        assert workbook[id].check(value).message
        assert workbook[id].check(lambda *arguments: value).message


def test_letters():
    exercise = Workbook("s1")["why-repeat"]
    right = exercise.model_answer()
    assert all(exercise.check(form).correct for form in (right.lower(), f" {right}) ", [right]))
    for wrong in ("E", "AB", 1, "()"):
        assert "one letter" in exercise.check(wrong).message


def test_functions_that_go_wrong():
    def raises(fold_scores, sizes):
        return fold_scores[99]

    check = Workbook("s1")["write-aggregation"].check
    assert "“return fold_scores[99]” with IndexError" in check(raises).message
    assert "repeat_estimates(fold_scores, sizes)" in check(lambda: 1).message
    assert "SystemExit" in check(lambda *_: sys.exit()).message
    assert "return statement" in check(lambda *_: None).message
    assert "NaN" in check(lambda *_: [1, np.nan, 1, 1]).message
    assert "far more" in check(lambda *_: np.zeros(10**6)).message
    assert "shape (2,)" in check(lambda *_: [1, 2]).message
    assert "without calling it" in check([0.9, 0.9, 0.9, 0.9]).message
    assert check(lambda *_: ...).mistake == "blank"


def test_changing_the_inputs_does_no_harm():
    def in_place(fold_scores, sizes):
        fold_scores *= sizes
        return pd.DataFrame(fold_scores.sum(axis=1) / sizes.sum(axis=1))

    exercise = Workbook("s1")["write-aggregation"]
    exercise.given["sizes"][:] = 0
    assert exercise.check(in_place).correct
    assert exercise.check(in_place).correct


def test_the_id_and_the_course_decide_the_numbers():
    def scores(student, course="Genetics 101"):
        return Workbook(student, course=course)["repeat-sd"].given["fold_scores"].tolist()

    assert scores("s1001") == scores(" S 1001\u00a0\u200b", "genetics 101 ")
    assert scores("Zo\u00eb") == scores("ZOE\u0308")
    assert scores(1001) == scores("1001")
    assert scores("s1001") != scores("s1001", "other")
    assert len({str(scores(f"s{i}")) for i in range(100)}) == 100


def test_hints_come_in_steps():
    exercise = Workbook("s1")["repeat-sd"]
    assert [exercise.hint().count("**Hint") for _ in range(4)] == [1, 2, 3, 3]
    assert [exercise.hint(n).count("**Hint") for n in (1, 1, 2, 9)] == [1, 1, 2, 3]


def test_the_solution_uses_the_students_numbers():
    exercise = Workbook("s1")["repeat-sd"]
    for estimate in exercise.given["fold_scores"].mean(axis=1):
        assert f"{estimate:.3f}" in exercise.solution()


def test_progress_follows_the_latest_attempt():
    workbook = Workbook("s1")
    workbook["review-mean"].check(2.27)
    workbook["review-mean"].check(...)
    workbook["review-seeds"].check("Fix it or vary it.")
    workbook["repeat-sd"].check(5)
    assert "1 of 2 scored" in repr(workbook)
    assert "<td>written</td>" in workbook._repr_html_()
    workbook["review-mean"].check(2.2)
    assert "0 of 2 scored" in repr(workbook)


def test_an_answer_given_again_is_not_another_attempt(mean):
    for answer in (2.2, 2.2, "2,2", 2.27, 2.2, 2.27):
        shown = mean.check(answer).output()
    assert "2 attempts" in shown["text/plain"]
    assert [a["answer"] for a in shown[MEDIA_TYPE]["attempts"]] == [2.2, 2.27, 2.2, 2.27]


def test_a_loop_of_guesses_keeps_the_first_and_the_last(mean):
    kept = [mean.check(guess) for guess in range(130)][-1].output()[MEDIA_TYPE]["attempts"]
    assert (len(kept), kept[0]["answer"], kept[-1]["answer"]) == (100, 0, 129)


def test_bad_names_are_explained():
    with pytest.raises(ValueError, match="nearest ids are repeat-sd"):
        Workbook("s1")["repeat_sd"]
    with pytest.raises(ValueError, match="course name is blank"):
        Workbook("s1", course=" ")
    assert "Enter your own id" in repr(Workbook("", course="gen"))


def loaded_by(script, libraries):
    script += f"\nimport sys; print(*{libraries!r} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return done.stdout.split()


HEAVY = {"sklearn", "matplotlib", "pandas", "scipy", "IPython", "jinja2"}


def test_checking_loads_no_heavy_library():
    script = (
        "import repcv_lite\n"
        "workbook = repcv_lite.Workbook('s1')\n"
        "ids = [id for id in workbook if not workbook._bank[id].needs_data]\n"
        "for id in ids: workbook[id].check(1).output(), workbook[id].solution()"
    )
    assert loaded_by(script, HEAVY) == []


def test_the_commands_help_does_not_even_load_numpy():
    script = "from repcv_lite.cli import build_parser; build_parser().format_help()"
    assert loaded_by(script, HEAVY | {"numpy"}) == []


def test_a_students_text_stays_text_in_the_feedback():
    feedback = Workbook("s1")["write-aggregation"].check(lambda *_: {}["<b>*key*"])
    assert "&lt;b&gt;*key*" in feedback.output()["text/html"]


def test_feedback_shows_the_number_that_was_read():
    assert "0.0559" in Workbook("s1")["repeat-sd"].check("SD: 0.0559").output()["text/plain"]
