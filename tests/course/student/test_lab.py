"""A careless student in a real JupyterLab: the mark on the screen is the one in the gradebook."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from explorer_hosts import lab_server
from playwright.sync_api import expect

from repcv_exercises.bank import load_bank
from repcv_exercises.export.notebooks import student_notebook
from repcv_exercises.student.journal import FILE_NAME
from repcv_lite import Workbook
from repcv_lite.cli import main
from repcv_lite.grading import Topic

NAME = "02-summaries.ipynb"
IDS = [
    "repeat-estimate",
    "repeat-mean",
    "repeat-range",
    "repeat-sd",
    "unequal-folds",
    "repeat-accuracy",
    "write-aggregation",
    "range-grows",
]
IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
RUN = """async ([words, source]) => {
  const notebook = jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = notebook.widgets.findIndex(
    ({ model }) => model.type === "code" && model.sharedModel.source.includes(words));
  notebook.deselectAll();
  if (source) notebook.activeCell.model.sharedModel.source = source;
  await jupyterapp.commands.execute("notebook:run-cell");
}"""


class Student:
    def __init__(self, page):
        self.page = page

    def run(self, words, source=None):
        """Run the cell that holds these words, perhaps after typing over it."""
        self.page.evaluate(RUN, [words, source])

    def command(self, name):
        self.page.evaluate("async (name) => { await jupyterapp.commands.execute(name); }", name)

    def enter_id(self, id):
        source = f"from repcv_lite import Workbook\nworkbook = Workbook({id!r})\nworkbook"
        self.run("Workbook(", source)

    def answer(self, id, value=None):
        if value is None:
            value = Workbook("s1090")[id].model_answer()
        typed = "lambda s, n: (s * n).sum(1) / n.sum(1)" if callable(value) else repr(value)
        self.run(f'["{id}"].check', f'workbook["{id}"].check({typed})')

    def restart(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.page.wait_for_function(IDLE)

    def hand_in(self, score):
        """Check the total on the screen, then grade a copy of the notebook on its own."""
        total = self.page.get_by_text(re.compile(r"\d of \d+ scored"))
        expect(total).to_have_text(f"{score} of {len(IDS)} scored questions are correct.")
        self.page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")
        shutil.copy(NAME, "in")
        assert main(["grade", "in"]) == 0
        with open("grades.csv", encoding="utf-8-sig") as file:
            [row] = csv.DictReader(file)
        assert (row["status"], row["score"], row["out_of"]) == ("graded", str(score), str(len(IDS)))
        return row


@pytest.fixture
def student(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    bank = load_bank()
    topic = Topic(name="mine", questions=[bank[id] for id in IDS])
    Path(NAME).write_text(student_notebook(topic, "self-study", True, bank), encoding="utf-8")
    with lab_server(tmp_path) as address, browser.new_page() as page:
        page.set_default_timeout(60_000)
        page.goto(address.replace("explorers.ipynb", NAME))
        page.wait_for_function(IDLE)
        yield Student(page)


@pytest.mark.slow
def test_what_a_student_sees_is_their_mark(student):
    # Three right, one of them at the second try. A restart without saving, and one more.
    student.enter_id("s1090")
    student.answer(IDS[0], 99)
    for id in IDS[:3]:
        student.answer(id)
    student.restart()
    student.enter_id("s1090")
    student.answer(IDS[3])
    student.run(".progress(")
    assert student.hand_in(4)["first_try"] == "3"

    # An unrelated red cell, and two questions skipped. The table keeps up by itself.
    student.run('["repeat-sd"].solution', "1 / 0  # stray")
    for id in IDS[4:6]:
        student.answer(id)
    assert student.hand_in(6)["percent"] == "75.0"

    # Run All changes nothing.
    student.run("# stray", "pass")
    student.run('["repeat-sd"].hint', 'workbook["repeat-sd"].hint(1)')
    for id in IDS[6:]:
        student.answer(id)
    before = student.hand_in(8), Path(FILE_NAME).read_bytes()
    student.command("notebook:run-all-cells")
    assert (student.hand_in(8), Path(FILE_NAME).read_bytes()) == before
    expect(student.page.get_by_text(re.compile(r"Hint \d of"))).to_have_text("Hint 1 of 3.")

    # A typing error wipes out an answer's feedback, but not its mark.
    student.run('["repeat-mean"].check', "answer = 0.8.8")
    student.hand_in(8)

    # The id is corrected, on a computer that has the notebook alone.
    Path(FILE_NAME).unlink()
    student.restart()
    student.enter_id("s1009")
    expect(student.page.get_by_text("What you answered as s1090 still counts")).to_be_visible()
    row = student.hand_in(8)
    assert (row["student"], row["first_try"]) == ("s1009", "7")
