"""Grading a class through the command, with the files that a class really hands in."""

import csv
import json
import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, ROOT

from repcv_exercises.bank import load_bank, mice
from repcv_exercises.export.graders import nbgrader_notebook
from repcv_exercises.grading.pages import page_name
from repcv_exercises.grading.roster import read_roster
from repcv_exercises.grading.spreadsheets import as_text
from repcv_exercises.records import submissions
from repcv_exercises.records.formats import MEDIA_TYPE
from repcv_lite import Workbook
from repcv_lite.cli import main

# Two assignments of our own, so that a question that joins a topic changes no count here.
REVIEW = [
    "review-mean",
    "review-range",
    "review-participants",
    "review-mixed-designs",
    "review-new-samples",
    "review-seeds",
]
DESIGNS = [
    "choose-design",
    "broken-repeat",
    "stratified-cases",
    "leave-one-site-out",
    "family-splitter",
    "groups-and-strata",
]
SAVED = DATA / "submissions"
ROSTERS = SAVED.with_name("rosters")
pytestmark = pytest.mark.usefixtures("inbox")


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


def cell(feedback):
    """A check's own record without the copies, so that a test can edit or delete it."""
    data = {MEDIA_TYPE: feedback.output()[MEDIA_TYPE]}
    output = {"output_type": "display_data", "data": data, "metadata": {}}
    return {"cell_type": "code", "source": "open('was-run', 'w')", "outputs": [output]}


def notebook(student, ids=REVIEW, course="gen", answers=None, bank=None):
    """Right answers throughout, except for the lists of attempts in `answers`."""
    workbook, key = (Workbook(student, course=course, bank=bank) for _ in range(2))
    cells = []
    for id in ids:
        attempts = (answers or {}).get(id) or [key[id].model_answer()]
        cells.append(cell([workbook[id].check(answer) for answer in attempts][-1]))
    return {"cells": cells, "metadata": {"repcv_lite": {"questions": ids}}}


def record(notebook, index=0):
    return notebook["cells"][index]["outputs"][0]["data"][MEDIA_TYPE]


def save(name, content):
    path = Path("in", name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode("utf-8"))


def rows(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(*options):
    assert main(["grade", "in", "--out", "grades.csv", *options]) == 0
    return {row["student"]: row for row in rows("grades.csv")}


def problems():
    found = {}
    for row in rows("grades-problems.csv"):
        found[row["file"]] = found.get(row["file"], "") + row["problem"]
    return found


def points_of(topic):
    bank = load_bank()
    return sum(bank[id].scored for id in bank.topics[topic].ids)


def outcome(row):
    return row["status"], row["score"], row["percent"]


def test_marks_mistakes_and_feedback():
    save("a.ipynb", notebook("Ann", answers={"review-mean": [2.2, 2.2, 6.8, 2.27]}))
    save("b.ipynb", notebook("bo", answers={"review-mean": [2.27, 2.2], "review-seeds": [...]}))
    grades = grade()
    assert outcome(grades["ann"]) == ("graded", "4", "100.0")
    assert outcome(grades["bo"]) == ("graded", "3", "75.0")
    assert [grades[id]["first_try"] for id in grades] == ["3", "4"]
    assert [grades[id]["review-seeds"] for id in grades] == ["written", "not written"]
    assert [list(row.values())[:5] for row in rows("grades-mistakes.csv")] == [
        ["review-mean", "median", "2", "2", "1"],
        ["review-mean", "not-divided", "1", "1", "0"],
    ]
    page = Path("grades-feedback/bo.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("3 out of 4", "middle value", "6.8 / 3"))
    assert not problems()
    assert not Path("was-run").exists()
    grade("--no-solutions")
    assert "6.8 / 3" not in Path("grades-feedback/bo.html").read_text(encoding="utf-8")


def test_a_submission_saved_by_jupyterlab_stays_gradeable():
    save("old.ipynb", (SAVED / "format-1.json").read_bytes())
    row = grade()["s1001"]
    marks = [row[id] for id in ("repeat-mean", "repeat-range", "repeat-sd", "write-aggregation")]
    assert marks == ["1", "0", "1", "1"]
    assert (row["status"], row["score"], row["range-grows"]) == ("graded", "4", "1")
    made = {row["mistake"] for row in rows("grades-mistakes.csv")}
    assert made == {"divided-by-r", "range-of-folds", "unreadable"}


def test_a_released_notebook_with_snapshots_keeps_its_marks():
    save("student.ipynb", (SAVED / "format-1-progress.json").read_bytes())
    [released] = rows(SAVED / "format-1-grades.csv")
    del released["notes"]  # They also tell of versions that have been added since.
    assert released.items() <= grade()["s1010"].items()


def test_no_recorded_score_is_trusted():
    forged = notebook("ann", answers={"review-mean": [2.2]})
    record(forged)["attempts"][0] |= {"correct": True, "points": 1}
    forged["cells"][0]["outputs"][0]["data"]["text/plain"] = "That is right."
    borrowed = notebook("bo", DESIGNS)
    for index in range(len(DESIGNS)):
        record(borrowed, index)["student"] = "cy"
    save("a.ipynb", forged)
    save("b.ipynb", borrowed)
    grades = grade()
    assert grades["ann"]["review-mean"] == "0"
    assert (grades["cy"]["status"], grades["cy"]["family-splitter"]) == ("needs review", "")


def test_reordered_copied_and_deleted_cells():
    work = notebook("ann", answers={"review-mean": [2.2]})
    after_restart = Workbook(" ANN", course="Gen")["review-mean"]
    later, blank = (
        cell(after_restart.check(2.27)),
        cell(Workbook("ann", course="gen")["review-mean"].check(...)),
    )
    del work["cells"][1]
    work["cells"] = [later, *work["cells"][::-1], *work["cells"], blank]
    save("a.ipynb", work)
    row = grade()["ann"]
    assert (row["review-mean"], row["review-range"], row["score"]) == ("1", "0", "3")
    assert "no saved check" in row["notes"]
    assert rows("grades-mistakes.csv")[0]["attempts"] == "1"


def test_a_red_cell_does_not_hold_up_the_mark():
    work = notebook("ann")
    work["cells"][1:] = [{"outputs": [{"output_type": "error", "ename": "SyntaxError"}]}]
    save("a.ipynb", work)
    row = grade()["ann"]
    assert outcome(row) == ("graded", "1", "25.0")
    assert "counts as unanswered" in row["notes"]


def test_a_notebook_that_lost_its_metadata_is_graded_on_its_whole_topic():
    save("a.ipynb", {"cells": notebook("ann")["cells"][:2]})
    row = grade()["ann"]
    assert (row["score"], row["out_of"]) == ("2", str(points_of("05-review")))
    assert "lost its list of questions" in problems()["a.ipynb"]

    # A classmate's notebook says more than the topics do.
    save("b.ipynb", notebook("bo", [*REVIEW[:2], "repeat-sd"]))
    assert outcome(grade()["ann"]) == ("graded", "2", "66.7")


@pytest.mark.parametrize("first", ["Jose Garcia", "your-id", ""])
def test_work_under_an_earlier_id_counts_for_the_latest(first):
    work = notebook(first, DESIGNS, "self-study")
    work["cells"][1:] = notebook("jose.garcia", DESIGNS, "self-study")["cells"][1:]
    save("a.ipynb", work)
    [(id, row)] = grade().items()
    assert (id, *outcome(row)) == ("jose.garcia", "graded", "5", "100.0")
    assert f"1 of its answers under the id {first!r}" in row["notes"]


def test_work_under_a_classmates_id_needs_review():
    work = notebook("ann")
    save("a.ipynb", work)
    work["cells"][0] = notebook("bo")["cells"][0]
    save("b.ipynb", work)
    assert [row["status"] for row in grade().values()] == ["graded", "needs review"]


def test_linked_folders_are_followed_and_broken_links_reported():
    save("../elsewhere/a.ipynb", notebook("ann"))
    for name, target in {"linked": "elsewhere", "loop": "in", "gone": "nowhere"}.items():
        Path("in", name).symlink_to(Path(target).absolute(), target_is_directory=True)
    assert grade()["ann"]["files"] == "linked/a.ipynb"
    assert list(problems()) == ["gone"]


def test_grading_again_leaves_no_old_feedback_page():
    save("a.ipynb", notebook("ann"))
    save("b.ipynb", notebook("bo"))
    grade()
    Path("in/b.ipynb").unlink()
    grade()
    assert [page.name for page in Path("grades-feedback").iterdir()] == ["ann.html"]
    assert Path("grades-earlier/bo-1.html").exists()


def test_a_feedback_page_shows_no_internal_names():
    answers = {"review-mean": [6.8, 2.2, 2.27], "review-range": list("ABCD")}
    save("a.ipynb", notebook("ann", answers=answers))
    save("b.ipynb", notebook("bo", DESIGNS))
    page = Path("grades-feedback", grade()["ann"]["feedback"]).read_text(encoding="utf-8")
    names = {row["mistake"] for row in rows("grades-mistakes.csv")} | {*REVIEW, *DESIGNS}
    assert "range-of-folds" in names
    assert [name for name in names if name in page] == []
    assert "3 attempts" in page and "Choose a design" in page


def test_renamed_files_and_clutter():
    save("Ann Lee_123_assignsubmission_file_/05-review (1).IPYNB", notebook("ann"))
    save("__bo_LATE_4_hw.ipynb.txt", b"\xef\xbb\xbf" + json.dumps(notebook("bo")).encode("utf-8"))
    save("__3_assignsubmission_file/hw.ipynb", notebook("cy"))
    save(". Di_4_assignsubmission_file/hw.ipynb", notebook("di"))
    save(".ipynb_checkpoints/old.ipynb", notebook("ann"))
    save("__MACOSX/._hw.ipynb", b"\0")
    assert [row["score"] for row in grade().values()] == ["4"] * 4
    assert not problems()


def test_the_capstones_data_are_no_problem_but_a_notebook_among_them_is_found():
    for name in mice.FILES:
        save(f"{mice.FOLDER}/{name}", b"handed out")
    save(f"{mice.FOLDER}/a.ipynb", notebook("ann"))
    assert list(grade()) == ["ann"]
    assert not problems()


def test_a_capstone_without_the_mice_stops_nobody_else(monkeypatch):
    def missing():
        raise mice.MissingData("Put the folder here.")

    save("a.ipynb", notebook("ann"))
    save("b.ipynb", notebook("bo", ["mice-prediction", "mice-design"]))
    monkeypatch.setattr(mice, "males", missing)
    grades = grade()
    assert (grades["ann"]["score"], *outcome(grades["bo"])) == ("4", "needs review", "", "")
    assert "Put the folder here." in problems()["b.ipynb"]


def test_a_question_that_fails_for_one_student_stops_nobody_else():
    Path("mine.py").write_text(documented_bank(), encoding="utf-8")
    save("a.ipynb", notebook("ann", ["accuracy-from-ability", "review-mean"], bank="mine.py"))
    Path("mine.py").write_text(documented_bank().replace("** 0.5", "** None"), encoding="utf-8")
    assert outcome(grade("--bank", "mine.py")["ann"]) == ("needs review", "1", "")


def test_any_file_name_can_be_printed(monkeypatch):
    save("Łukasz 李.pdf", b"%PDF")
    save("a.ipynb", notebook("ann"))
    with open("log.txt", "w", encoding="cp1252") as log, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", log)
        assert list(grade()) == ["ann"]
    assert "ukasz \\u674e.pdf is not a notebook" in Path("log.txt").read_text(encoding="cp1252")
    assert list(problems()) == ["Łukasz 李.pdf"]


def test_several_topics_make_one_row():
    save("a5.ipynb", notebook("ann"))
    save("a6.ipynb", notebook("ann", DESIGNS))
    save("b5.ipynb", notebook("bo"))
    grades = grade()
    review = points_of("05-review")
    assert outcome(grades["ann"]) == ("graded", str(review + points_of("06-designs")), "100.0")
    assert outcome(grades["bo"]) == ("incomplete", str(review), "")
    assert grades["bo"]["broken-repeat"] == ""
    row = grade("--topics", "review")["ann"]
    assert (row["score"], row["out_of"]) == (str(review), str(review))


def edited(student, /, **fields):
    work = notebook(student)
    record(work).update(fields)
    return work


def test_every_bad_file_is_named_and_none_becomes_a_zero(capsys):
    blank = {id: [...] for id in REVIEW}
    nbgrader = nbgrader_notebook(load_bank().topics["05-review"], "gen", True, load_bank())
    bad = {
        "cut.ipynb": (json.dumps(notebook("cut")).encode("utf-8")[:-40], "damaged"),
        "empty.ipynb": (b"", "damaged"),
        "deep.ipynb": (b"[" * 100_000, "damaged"),
        "report.pdf": (b"%PDF-\xff\xfe", "not a notebook"),
        "receipt.txt": (b"Name: Ann\nDate submitted: Monday", "receipt"),
        "onlinetext.html": (b"<p>Here it is", "receipt"),
        "my_questions.py": (b"TOPICS = []", "question bank"),
        "repcv-attempts.jsonl": (b"{}\n{}", "attempts"),
        "cut.ipynb.txt": (b'{\n "cells": [', "damaged"),
        "nbgrader.ipynb": (json.loads(nbgrader), "for nbgrader"),
        "otter.ipynb": (notebook("otter") | {"metadata": {"otter": {"tests": {}}}}, "for otter"),
        "all.zip": (b"PK", "unzip"),
        "huge.ipynb": (b" " * (submissions.MAX_MEGABYTES * 1_000_000 + 1), "larger than"),
        "unrun.ipynb": ({"cells": [{"outputs": []}, 7, {"outputs": [None]}]}, "never run"),
        "placeholder.ipynb": (notebook("your-id"), "no student id"),
        "no-id.ipynb": (notebook(" "), "no student id"),
        "course.ipynb": (notebook("course", course="other"), "course 'other', not 'gen'"),
        "twice-1.ipynb": (notebook("twice"), "same id as twice-2.ipynb"),
        "twice-2.ipynb": (notebook("TWICE"), "same id as twice-1.ipynb"),
        "version.ipynb": (edited("version", version=99), "version 99"),
        "inputs.ipynb": (edited("inputs", inputs="0"), "different version"),
        "future.ipynb": (edited("future", format=2), "newer repcv_lite"),
        "record.ipynb": (edited("record", attempts=[3]), "damaged"),
        "time.ipynb": (edited("time", solution_opened="noon"), "damaged"),
        "blank.ipynb": (notebook("blank", answers=blank), "no answers"),
    }
    for name, (content, _) in bad.items():
        save(name, content)
    save("good.ipynb", notebook("good"))
    grades, printed = grade(), capsys.readouterr().out
    assert set(problems()) == set(bad)
    for name, (_, words) in bad.items():
        assert words in problems()[name]
        assert name in printed
    assert {id: outcome(row) for id, row in grades.items()} == {
        "good": ("graded", "4", "100.0"),
        "blank": ("graded", "0", "0.0"),
        **dict.fromkeys(["course", "twice"], ("needs review", "", "")),
        **dict.fromkeys(["version", "inputs"], ("needs review", "3", "")),
    }
    assert grades["version"]["review-mean"] == ""


@pytest.mark.parametrize(
    "value", [None, [], [[]], {"a": 1}, "<b>", 1e308, float("nan"), [[1, [2]]]]
)
def test_any_recorded_answer_is_survived(value):
    work = notebook("ann", DESIGNS)
    for index in range(len(DESIGNS)):
        record(work, index)["attempts"][0]["answer"] = value
    save("a.ipynb", work)
    assert grade()["ann"]["score"] == "0"


def test_a_second_upload_or_another_course_does_not_block_good_work():
    work = notebook("ann")
    save("a.ipynb", work)
    save("a (1).ipynb", work)
    save("last-year.ipynb", notebook("ann", course="old"))
    assert outcome(grade()["ann"]) == ("graded", "4", "100.0")
    assert set(problems()) == {"a.ipynb", "last-year.ipynb"}


def test_opening_the_solution_is_counted():
    exercise = Workbook("ann", course="gen")["review-mean"]
    exercise.solution()
    save("a.ipynb", {"cells": [cell(exercise.check(2.27))]})
    curious = Workbook("bo", course="gen")["review-mean"]
    curious.check(2.27)
    curious.solution()
    save("b.ipynb", {"cells": [cell(curious.check(2.27))]})
    assert [r["after_solution"] + r["first_try"] for r in grade().values()] == ["10", "01"]


def test_roster(capsys):
    Path("class.csv").write_text("Name;Student ID\nAnn;ANN\nCy;cy\n", encoding="utf-8-sig")
    save("a.ipynb", notebook("ann"))
    save("b.ipynb", notebook("bo"))
    grades = grade("--roster", "class.csv")
    assert outcome(grades["ANN"]) == ("graded", "4", "100.0")
    assert outcome(grades["cy"]) == ("missing", "", "")
    assert "not on the roster" in grades["bo"]["notes"]
    assert "Missing: cy" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        *(f"{top}\n007\ns2" for top in ("NetID", "Email", "Student No.", "Genetics 101\n\nID")),
        "Genetics 101, spring\nName;Username\nLee, A;007\nRoe, B;s2",
        "Class list,\n,\nID,Email\n007,a\ns2,b",
        "007\ns2",
        "\r\n007 \r\n\r\ns2\r\n",
        "id\n007\ns2\ns2\n",
        'name,ID\n"L, A",007\nB,s2\n,\n',
    ],
)
def test_rosters_as_saved(text):
    Path("r.csv").write_bytes(text.encode("utf-8"))
    assert read_roster(Path("r.csv")) == (["007", "s2"], [])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"Student,ID\nA,1", "--id-column"),
        (b"a,b\nc,d", "--id-column"),
        (b"Class list\nName,Code\nAnn,1", r"headings \(Name, Code\)"),
        (b"Student,Code\nAnn Lee,1", "--id-column"),
        (b"Zo\xeb", "UTF-8"),
        (b"", "no ids"),
    ],
)
def test_unclear_rosters(content, words):
    Path("r.csv").write_bytes(content)
    with pytest.raises(ValueError, match=words):
        read_roster(Path("r.csv"))


@pytest.mark.parametrize(
    ("name", "column"), [("brightspace", "Username"), ("names_first", "student no")]
)
def test_a_platforms_roster_gives_the_id_once_its_column_is_chosen(name, column):
    path = ROSTERS / f"roster_{name}.csv"
    with pytest.raises(ValueError, match="--id-column"):
        read_roster(path)
    assert read_roster(path, column) == (["s1001"], [])


def test_doubtful_roster_rows_are_named():
    save("a.ipynb", notebook("s1001"))
    assert list(grade("--roster", str(ROSTERS / "roster_moodle_blank_id.csv"))) == ["s1001"]
    assert "no id in row 3 (Al, Roe" in problems()["roster_moodle_blank_id.csv"]
    Path("r.csv").write_text("Kennung\ns1\ns2", encoding="utf-8")
    assert "'Kennung'" in read_roster(Path("r.csv")).notes[0]
    assert read_roster(Path("r.csv"), "Kennung") == (["s1", "s2"], [])


def test_a_named_roster_column():
    Path("r.csv").write_text("Student,ID\nAnn,1", encoding="utf-8")
    assert read_roster(Path("r.csv"), "id").ids == ["1"]


def test_students_text_stays_text():
    markup = "<script>alert(1)</script> ![x](x.png) \ud800"
    ids = ["=1+1", "007", "<i>zoë</i>", "../con"]
    for i, id in enumerate(ids):
        work = notebook(id, answers={"review-seeds": [markup], "review-mean": [[]]})
        record(work)["attempts"][0]["unreadable"] = markup
        save(f"@{i}.ipynb", work)
    grades = grade()
    assert set(grades) == {"'=1+1", "'007", "<i>zoë</i>", "../con"}
    assert grades["'007"]["files"] == "'@1.ipynb"
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert "script" not in Path("grades-mistakes.csv").read_text(encoding="utf-8")
    for row in grades.values():
        page = Path("grades-feedback", row["feedback"]).read_text(encoding="utf-8")
        assert page.count("&lt;script&gt;") == 2
        assert not re.search("<(script|img|i)[ >]", page)

    assert main(["grade", "in", "--out", "grades.xlsx"]) == 0
    sheet = openpyxl.load_workbook("grades.xlsx").active
    assert {(c.value, c.data_type) for c in sheet["A"][1:]} == {(id, "s") for id in ids}
    assert sheet["C2"].value == 3


@pytest.mark.parametrize(
    "text", ["+1", "-a", "\t=A1", "\uff1d1", "1e5", "3-4", "mar1", "1234567890123456"]
)
def test_what_a_spreadsheet_would_change_is_marked_as_text(text):
    assert as_text(text).startswith("'")


@given(st.text() | st.sampled_from(["CON", "nul", "com1", "a.", "a" * 200]))
def test_page_names_are_safe_on_windows(id):
    assert re.fullmatch(r"[a-z0-9_-]{1,60}\.html", page_name(id))
    assert page_name(id).removesuffix(".html") not in {"con", "nul", "com1"}
    assert page_name(f"{id}/") != page_name(f"{id}:")


def test_grading_again_loses_nothing(monkeypatch):
    save("a.ipynb", notebook("ann"))
    monkeypatch.chdir("in")
    assert main(["grade", "."]) == 0
    Path("grades.csv").write_text("marks entered by hand", encoding="utf-8")
    assert main(["grade", "."]) == main(["grade", "."]) == 0
    [earlier] = Path("grades-earlier").iterdir()
    assert earlier.read_text(encoding="utf-8") == "marks entered by hand"
    assert not problems()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "not a folder"),
        (["in"], "--course"),
        (["in", "--course", "typo"], "Nothing could be graded"),
        (["in", "--out", "in/a.ipynb"], ".csv or .xlsx"),
        (["in", "--roster", "grades.csv"], "replace the roster"),
        (["in", "--topics", "nine"], "02-summaries"),
    ],
)
def test_bad_commands(arguments, words, capsys):
    save("a.ipynb", notebook("ann"))
    save("b.ipynb", notebook("bo", course="other"))
    assert main(["grade", *arguments]) == 1
    assert words in capsys.readouterr().err
    assert not Path("grades.csv").exists()


def test_ids_and_the_course_stay_text_in_the_key():
    Path("r.csv").write_text("<i>zoë", encoding="utf-8")
    options = ["--topics", "review", "--course", "<i>gen", "--roster", "r.csv"]
    assert main(["exercises", "out", *options, "--key", "key.html"]) == 0
    key = Path("key.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;zoë" in key and "&lt;i&gt;gen" in key
    assert "<i>" not in key


def documented_bank():
    """The example on the instructors' page, so that it is known to work."""
    page = ROOT / "book" / "teaching" / "grading.md"
    return page.read_text(encoding="utf-8").split("```python\n")[1].split("```")[0]


def test_an_instructors_bank_from_handing_out_to_grading():
    Path("mine.py").write_text(documented_bank(), encoding="utf-8")
    assert main(["exercises", "out", "--bank", "mine.py", "--topics", "breeding"]) == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["breeding.ipynb", "mine.py"]
    save("a.ipynb", notebook("ann", ["accuracy-from-ability"], bank="out/mine.py"))
    save("b.ipynb", notebook("bo"))
    assert grade()["ann"]["status"] == "needs review"
    assert "--bank" in problems()["a.ipynb"]
    assert grade("--bank", "mine.py")["ann"]["accuracy-from-ability"] == "1"

    # A new version is handed out, and work on the old one is still graded.
    revise = "import dataclasses as d\nTOPICS[0].questions.append(d.replace(accuracy, version=2))"
    Path("mine.py").write_text(documented_bank() + revise, encoding="utf-8")
    save("c.ipynb", notebook("cy", ["accuracy-from-ability"], bank="mine.py"))
    grades = grade("--bank", "mine.py")
    assert [grades[id]["accuracy-from-ability"] for id in ("ann", "cy")] == ["1", "1"]
    assert list(problems()) == ["a.ipynb"]
    assert "earlier version 1" in problems()["a.ipynb"]


def test_an_instructors_code_question():
    source = """
from repcv_lite.grading import Code, Topic
FACTOR = 2
def double(x):
    return FACTOR * x
question = Code(id="double", title="", prompt="", explain="", solve=double, draw=lambda d: {"x": 4})
TOPICS = [Topic(name="mine", questions=[question])]
"""
    Path("mine.py").write_text(source, encoding="utf-8-sig")
    exercise = Workbook("s1", bank="mine.py")["double"]
    assert exercise.check(lambda x: x + x).correct
    assert "return FACTOR * x" in exercise.solution()


def test_an_instructors_topic_keeps_its_number():
    source = documented_bank().replace('"breeding"', '"09-breeding"')
    Path("mine.py").write_text(source, encoding="utf-8")
    assert [topic.name for topic in load_bank("mine.py").select(["9"])] == ["09-breeding"]


def test_a_question_can_join_a_built_in_topic():
    Path("mine.py").write_text(
        documented_bank().replace('"breeding"', '"05-review"'), encoding="utf-8"
    )
    built_in = load_bank().topics["05-review"].ids
    assert load_bank("mine.py").topics["05-review"].ids == [*built_in, "accuracy-from-ability"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1", "TOPICS = "),
        ("\n1 / 0", "line 2"),
        ("from repcv_exercises.bank import TOPICS", "Two questions have the id"),
    ],
)
def test_a_broken_bank_is_explained(source, words):
    Path("mine.py").write_text(source, encoding="utf-8")
    with pytest.raises(ValueError, match=words):
        load_bank("mine.py")
