"""The notebooks that are handed out: written, run, and passed through the other graders."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from support import ROOT

from repcv_exercises.bank import load_bank
from repcv_exercises.export.notebooks import question_cells, student_notebook
from repcv_exercises.records.formats import MEDIA_TYPE
from repcv_lite.cli import main
from repcv_lite.grading import Topic, Workbook

BANK = load_bank()


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.ipynb")}


def run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def execute(notebook):
    from nbclient import NotebookClient

    return NotebookClient(notebook, timeout=120).execute()


def test_the_command_writes_the_kits_own_notebooks():
    assert main(["exercises", "fresh"]) == 0
    assert contents("fresh") == contents(ROOT / "exercises"), "run make questions"


@pytest.mark.parametrize("format", ["notebook", "nbgrader", "otter"])
def test_every_notebook_is_valid(format):
    assert main(["exercises", "out", "--format", format, "--course", 'Génétique "1" \\']) == 0
    assert len(contents("out")) == len(BANK.topics)
    for content in contents("out").values():
        notebook = json.loads(content)
        nbformat.validate(notebook)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                compile("".join(cell["source"]), "cell", "exec")


def test_work_is_never_overwritten(capsys):
    main(["exercises", "out", "--topics", "review"])
    Path("out/05-review.ipynb").write_text("my work", encoding="utf-8")
    assert main(["exercises", "out", "--topics", "5,02-summaries"]) == 0
    assert contents("out")["05-review.ipynb"] == b"my work"
    assert len(contents("out")) == 2
    assert f"Kept: {Path('out/05-review.ipynb')}" in capsys.readouterr().out


def test_options(capsys):
    Path("class.txt").write_text("s1\ns2\n", encoding="utf-8")
    options = [
        "--course",
        "gen",
        "--topics",
        "summaries",
        "--no-solutions",
        "--roster",
        "class.txt",
    ]
    assert main(["exercises", "out", *options, "--key", "out/key.html"]) == 1
    assert "handed out" in capsys.readouterr().err
    assert not Path("out").exists()

    assert main(["exercises", "out", *options, "--key", "key.html"]) == 0
    [text] = contents("out").values()
    assert b'course=\\"gen\\"' in text
    assert b"solution()" not in text
    section = Path("key.html").read_text(encoding="utf-8").split("(repeat-sd)")[1]
    answer = re.search(r"<td>s2<td>([\d.]+)", section)[1]
    assert Workbook("s2", course="gen")["repeat-sd"].check(answer).correct


@pytest.mark.parametrize(("folder", "key"), [("out", "new.html"), ("new", "key.html")])
def test_a_key_is_never_paired_with_another_courses_notebooks(folder, key, capsys):
    first = ["exercises", "out", "--topics", "review", "--course", "old", "--key", "key.html"]
    assert main(first) == main(first) == 0
    assert main(["exercises", folder, "--topics", "review", "--course", "new", "--key", key]) == 1
    assert "Nothing was written" in capsys.readouterr().err
    assert sorted(os.listdir()) == ["key.html", "out"]


def test_a_notebook_for_chosen_questions():
    questions = [BANK["paired-sd"], BANK["why-repeat"]]
    topic = Topic(name="mine", title="Workshop", introduction="Hello.", questions=questions)
    notebook = nbformat.reads(student_notebook(topic, "gen", True, BANK), as_version=4)
    assert notebook.cells[0].source == "# Workshop\n\nHello."
    sources = ["".join(cell["source"]) for q in questions for cell in question_cells(q, True)]
    assert [cell.source for cell in notebook.cells[3:-2]] == sources


@pytest.mark.slow
def test_every_notebook_runs_unanswered_and_gives_nothing_away():
    cells = [
        cell
        for path in sorted((ROOT / "exercises").glob("*.ipynb"))
        for cell in nbformat.read(path, as_version=4).cells
    ]
    joined = [nbformat.v4.new_code_cell(c.source) for c in cells if c.cell_type == "code"]
    done = execute(nbformat.v4.new_notebook(cells=joined))
    outputs = [output for cell in done.cells for output in cell.outputs]
    assert {output.output_type for output in outputs} == {"display_data", "execute_result"}
    records = [output.data[MEDIA_TYPE] for output in outputs if MEDIA_TYPE in output.data]
    assert [record["question"] for record in records] == list(BANK.versions)
    assert not any(record["attempts"] for record in records)
    assert not re.search("Answer:|model answer|Hint 1", json.dumps(outputs))


@pytest.mark.slow
def test_the_record_is_shown_once_however_check_is_called():
    set_up = "from repcv_lite import Workbook\nq = Workbook('s1')['review-mean']\n"
    sources = [f"{set_up}q.check(1)", "print(q.check(2))", "x = q.check(3);", f"{set_up}q.check(4)"]
    done = execute(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)]))
    for count, cell in enumerate(done.cells, 1):
        [shown] = [output for output in cell.outputs if "data" in output]
        assert [a["answer"] for a in shown.data[MEDIA_TYPE]["attempts"]] == [1, 2, 3, 4][:count]


# What three students type into the designs notebook, which has every kind of question.
SPLITTER = """\
def family_folds(family, n_folds, seed):
    index = np.unique(family, return_inverse=True)[1]
    return np.random.default_rng(seed).permutation(index.max() + 1)[index] % n_folds"""


def filled_in(released, student):
    """`right` answers everything, `wrong` gets only choose-design right, `blank` does nothing."""
    notebook = nbformat.read(released, as_version=4)
    workbook = Workbook(student, course="gen")
    for cell in notebook.cells if student != "blank" else []:
        if cell.cell_type != "code" or not re.search(r"YOUR CODE HERE|\.\.\.$", cell.source):
            continue
        assert "model_answer" not in cell.source
        if "def family_folds" in cell.source:
            cell.source = SPLITTER + (" + 1" if student == "right" else "")
        elif name := re.search(r"answer_(\w+)", cell.source):
            answer = workbook[name[1].replace("_", "-")].model_answer()
            if student == "wrong" and name[1] != "choose_design":
                answer = {"A": "B"}.get(answer, "A") if isinstance(answer, str) else answer + 1
            cell.source = f"{name[0]} = {answer!r}"
        else:
            cell.source = f"student = {student!r}"
    return notebook


POINTS = sum(BANK[id].scored for id in BANK.topics["06-designs"].ids)
EXPECTED = {"right": POINTS, "wrong": 1, "blank": 0}


@pytest.mark.slow
def test_nbgrader():
    pytest.importorskip("nbgrader")
    main(["exercises", "source/hw", "--format", "nbgrader", "--course", "gen", "--topics", "6"])
    run("nbgrader", "generate_assignment", "hw")
    for student in EXPECTED:
        folder = Path("submitted", student, "hw")
        folder.mkdir(parents=True)
        nbformat.write(
            filled_in("release/hw/06-designs.ipynb", student), folder / "06-designs.ipynb"
        )
    run("nbgrader", "autograde", "hw")
    run("nbgrader", "export")
    with open("grades.csv", encoding="utf-8") as file:
        scores = {
            row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(file)
        }
    assert scores == {id: (f"{score}.0", f"{POINTS}.0") for id, score in EXPECTED.items()}


@pytest.mark.slow
def test_otter():
    pytest.importorskip("otter")
    main(["exercises", "source", "--format", "otter", "--course", "gen", "--topics", "6"])
    run("otter", "assign", "source/06-designs.ipynb", "dist")
    [autograder] = Path("dist/autograder").glob("*.zip")
    for student, score in EXPECTED.items():
        nbformat.write(filled_in("dist/student/06-designs.ipynb", student), "06-designs.ipynb")
        run("otter", "run", "-a", str(autograder), "06-designs.ipynb")
        tests = json.loads(Path("results.json").read_text(encoding="utf-8"))["tests"]
        assert sum(test.get("score", 0) for test in tests) == score
        assert sum(test.get("max_score", 0) for test in tests) == POINTS
