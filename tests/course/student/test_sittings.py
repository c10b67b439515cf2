"""Work that spans kernels, ids, courses and releases. `test_lab.py` does this in a browser."""

import json
import shutil
from pathlib import Path

import pytest
from support import DATA

from repcv_exercises.bank import load_bank
from repcv_exercises.export.notebooks import student_notebook
from repcv_exercises.records.formats import PROGRESS_MEDIA_TYPE
from repcv_exercises.records.marking import mark
from repcv_exercises.records.submissions import read_notebook
from repcv_exercises.student.journal import Journal
from repcv_lite import Workbook

SAVED = DATA / "submissions"
FILE = Path("attempts.jsonl")
COURSE = "genetics-101"


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    """Starts a kernel in one folder, and returns its way to enter an id."""
    monkeypatch.chdir(tmp_path)

    def start(notebook=None, file=FILE):
        journal = Journal(file, notebook and Path(notebook))
        monkeypatch.setattr("repcv_exercises.student.workbook.open_journal", lambda: journal)
        return lambda student, course=COURSE, **bank: Workbook(student, course=course, **bank)

    return start


def right(id, student, course=COURSE):
    return load_bank()[id].variant(student, course).right.answer


def saved_with(*shown):
    """The records of a notebook that has only these outputs."""
    cells = [{"outputs": [{"data": each.output()}]} for each in shown]
    Path("saved.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8")
    return read_notebook(Path("saved.ipynb")).records


def test_attempts_outlast_the_kernel_and_a_line_cut_short(kernel):
    kernel()("ann")["review-mean"].check(2.27)
    with FILE.open("ab") as file:
        file.write(b'\n{"format": 1, "stu\xff')
    kernel()("ann")["repeat-sd"].check(5)
    assert "1 of 2 scored" in kernel()("ANN").progress(["review-mean", "repeat-sd"])
    assert kernel()("ann")["repeat-sd"].status == "not yet"


@pytest.mark.parametrize(
    "time",
    ["noon", "2026-01-01", "2026-13-01T00:00:00.000000+00:00", "9999-12-31T23:59:59.999999+00:00"],
)
def test_a_damaged_time_costs_only_its_line(kernel, time):
    kernel()("ann")["review-mean"].check(2.27)
    line = json.loads(FILE.read_bytes())
    line["attempts"][0] |= {"time": time, "answer": 1}
    with FILE.open("a", encoding="utf-8") as file:
        file.write(f"\n{json.dumps(line)}")
    workbook = kernel()("ann")
    assert workbook["review-mean"].status == "correct"
    assert workbook["repeat-sd"].check(right("repeat-sd", "ann")).correct


def test_a_shared_folder_passes_on_no_other_student_topic_or_course(kernel):
    kernel()("ann")["review-mean"].check(2.27)
    assert kernel()("bo")["review-mean"].status == "not answered"
    for course, id in [(COURSE, "repeat-sd"), ("self-study", "review-mean")]:
        assert kernel()("ann", course).progress([id]).output()[PROGRESS_MEDIA_TYPE]["records"] == []


def test_self_study_needs_no_id_and_stays_with_its_notebook(kernel):
    assert kernel("mine.ipynb")("your-id", "self-study")["review-mean"].check(2.27).correct
    assert kernel("mine.ipynb")("your-id", "self-study")["review-mean"].status == "correct"
    assert kernel("theirs.ipynb")("your-id", "self-study")["review-mean"].status == "not answered"


@pytest.mark.parametrize("id", ["your-id", "", "Your ID"])
def test_a_class_invites_no_work_without_an_id(kernel, id):
    exercise = kernel()(id)["repeat-sd"]
    for shown in (exercise.show(), exercise.solution(), exercise.check(0.1).message):
        assert "Enter your own id" in shown and not any(map(str.isdigit, shown))
    given = exercise.given  # The answer's cell starts with this, so it must not stop Run All.
    with pytest.raises(ValueError, match="Enter your own id"):
        given["fold_scores"]
    assert exercise.status == "not answered" and not FILE.exists()


@pytest.mark.parametrize(("first", "course"), [("s1001", COURSE), ("your-id", "self-study")])
def test_old_answers_under_a_new_id_are_no_new_attempts(kernel, first, course):
    enter = kernel()
    answers = {"repeat-mean": right("repeat-mean", first, course), "repeat-sd": 9}
    for id, answer in answers.items():
        enter(first, course)[id].check(answer)
    workbook = enter("s1010", course)
    before = FILE.read_bytes()
    assert [workbook[id].check(answer).correct for id, answer in answers.items()] == [True, False]

    # A slip with the new numbers is told, but costs no point. A right answer to them earns one.
    assert workbook["repeat-mean"].check(9).correct is False
    assert FILE.read_bytes() == before
    workbook["repeat-sd"].check(right("repeat-sd", "s1010", course))
    assert "2 of 2" in workbook.progress()


@pytest.mark.parametrize(("first", "course"), [("s1001", COURSE), ("your-id", "self-study")])
def test_work_under_an_earlier_id_outlasts_a_restart_without_saving(kernel, first, course):
    answers = {id: right(id, first, course) for id in ("repeat-mean", "repeat-sd")}
    enter = kernel("mine.ipynb")
    enter(first, course)["repeat-mean"].check(answers["repeat-mean"])
    enter(first, course)["repeat-sd"].show()
    enter("s1010", course)["repeat-sd"].check(answers["repeat-sd"])  # from the screen

    workbook = kernel("mine.ipynb")("s1010", course)
    assert all(workbook[id].check(answer).correct for id, answer in answers.items())
    assert "2 of 2" in workbook.progress()
    assert "0 of 2" in kernel("mine.ipynb")("bo", course).progress(list(answers))
    assert "0 of 2" in kernel("other.ipynb")("s1010", course).progress(list(answers))


def test_opening_anothers_saved_notebook_leaves_nothing_for_a_new_copy(kernel):
    saved_with(kernel("saved.ipynb")("ann")["review-mean"].check(2.27))
    enter = kernel("saved.ipynb")
    assert enter("ann")["review-mean"].status == "correct"
    enter("bo")
    saved_with()
    assert kernel("saved.ipynb")("bo")["review-mean"].status == "not answered"


def test_an_answer_is_judged_by_the_numbers_on_the_screen(kernel):
    enter = kernel()
    ids = ["repeat-mean", "repeat-sd", "why-repeat"]
    new = next(f"s{i}" for i in range(9) if all(right(q, f"s{i}") != right(q, "ann") for q in ids))
    for id in ids:
        enter("ann")[id].show()
    workbook = enter(new)
    assert workbook["repeat-mean"].check(right("repeat-mean", "ann")).correct
    assert workbook["repeat-sd"].check(right("repeat-sd", new)).correct  # worked out from `given`
    assert not workbook["why-repeat"].check(right("why-repeat", new)).correct
    workbook["why-repeat"].show()
    assert workbook["why-repeat"].check(right("why-repeat", new)).correct
    assert "3 of 3" in workbook.progress()


def test_the_last_check_alone_is_enough_to_grade(kernel):
    workbook = kernel()("ann")
    workbook["review-mean"].check(2.27)
    records = saved_with(workbook["repeat-sd"].check(5))
    assert [(r.question, len(r.attempts)) for r in records] == [
        ("repeat-sd", 1),
        ("review-mean", 1),
    ]


@pytest.mark.parametrize("file_is_kept", [True, False])
def test_an_opened_solution_outlasts_the_kernel(kernel, file_is_kept):
    shown = [kernel()("ann")["review-mean"].solution()]
    if not file_is_kept:
        FILE.unlink()
    shown.append(kernel()("ann")["review-mean"].check(2.27))
    work = mark(load_bank(), "review-mean", saved_with(*shown[file_is_kept:]), "ann", COURSE)
    assert (work.points, work.after_solution, work.first_try) == (1, True, False)


def test_a_table_that_cannot_see_the_notebook_says_so(kernel):
    saved_with()
    for notebook, warned in [(None, True), ("renamed.ipynb", True), ("saved.ipynb", False)]:
        assert ("may be behind" in kernel(notebook)("ann").progress(["repeat-sd"])) is warned


BANK = """
from repcv_lite.grading import Number, Topic
def question(version, word):
    return Number(id="times", title="", prompt=f"{word} x.", explain="", decimals=0,
        version=version, draw=lambda d: {"x": 7}, solve=lambda g: g["x"] * (version + 1))
TOPICS = [Topic(name="mine", questions=[question(1, "Double"), question(2, "Triple")][:N])]
"""


def test_an_old_copy_is_told_of_a_new_version_and_loses_nothing(kernel):
    def release(versions, notebook):
        Path("mine.py").write_text(f"N = {versions}{BANK}", encoding="utf-8")
        bank = load_bank("mine.py")
        text = student_notebook(bank.topics["mine"], COURSE, True, bank)
        Path(notebook).write_text(text, encoding="utf-8")

    release(1, "old.ipynb")
    kernel("old.ipynb")("ann", bank="mine.py")["times"].check(14)
    release(2, "new.ipynb")
    old = kernel("old.ipynb")("ann", bank="mine.py")
    assert "newer version of `times`" in repr(old)
    assert "Triple x." in old["times"].show()
    feedback = old["times"].check(14).output()["text/plain"]
    assert "earlier version" in feedback and "1 of 1" in feedback
    new = kernel("new.ipynb")("ann", bank="mine.py")
    assert new["times"].status == "correct" and "Triple" not in new["times"].show()
    assert "newer version" in repr(new)
    assert new["times"].check(21).correct and "newer version" not in repr(new)


def test_other_graders_judge_only_the_cell(kernel):
    kernel()("ann")["review-mean"].check(2.27)
    for answer in (..., 2.2):
        with pytest.raises(AssertionError):
            kernel()("ann")["review-mean"].assert_correct(answer)
    assert kernel()("ann")["review-mean"].status == "correct"


@pytest.mark.parametrize(
    ("name", "student", "total"),
    [("format-1.json", "s1001", "4 of 8"), ("format-1-progress.json", "s1010", "5 of 7")],
)
def test_a_released_notebook_shows_its_mark_without_the_file(kernel, name, student, total):
    ids = read_notebook(SAVED / name).assigned
    assert f"{total} scored" in kernel(SAVED / name)(student).progress(ids)


def test_a_released_attempts_file_opens_whole(kernel):
    shutil.copy(SAVED / "format-1-attempts.jsonl", FILE)
    notebook = read_notebook(SAVED / "format-1-progress.json")
    enter = kernel()
    enter("s1001").progress(notebook.assigned)
    lines = FILE.read_bytes().strip().split(b"\n")
    table = enter("s1010").progress(notebook.assigned)
    assert "5 of 7 scored" in table
    assert saved_with(table) == notebook.records
    assert sum(len(r.attempts) for r in notebook.records) == len(lines)


def test_a_folder_that_cannot_be_written_to_is_mentioned(kernel):
    workbook = kernel(file=Path("gone", FILE))("ann")
    assert workbook["review-mean"].check(2.27).correct
    assert "cannot be kept" in repr(workbook) and "1 of 1" in repr(workbook)
