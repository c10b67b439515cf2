"""A careless student in a real JupyterLab: the mark on the screen is the one in the gradebook."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest
from explorer_hosts import lab_server
from playwright.sync_api import expect

from repcv_exercises.bank import load_bank
from repcv_exercises.export.notebooks import student_notebook
from repcv_exercises.records.formats import Attempt, Record, next_time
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
        source = f"from repcv_lite import Workbook\nworkbook = Workbook({id!r}, course='gen')"
        self.run("Workbook(", f"{source}\nworkbook")

    def answer(self, id, value=None, numbers_of="s1090"):
        if value is None:
            value = Workbook(numbers_of, course="gen")[id].model_answer()
        typed = "lambda s, n: (s * n).sum(1) / n.sum(1)" if callable(value) else repr(value)
        self.run(f'["{id}"].check', f'workbook["{id}"].check({typed})')

    def restart(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.page.wait_for_function(IDLE)

    def save(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")

    def reload(self):
        self.save()
        self.page.reload()
        self.page.wait_for_function(IDLE)

    def sees(self, words):
        expect(self.page.locator(".jp-OutputArea").get_by_text(words).first).to_be_visible()

    def hand_in(self, score):
        """Check the total in the table, and that grading agrees."""
        total = self.page.get_by_text(re.compile(r"\d of \d+ scored"))
        expect(total).to_have_text(f"{score} of {len(IDS)} scored questions are correct.")
        return self.graded(score)

    def graded(self, score):
        """Grade a copy of the notebook on its own."""
        self.save()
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
    Path(NAME).write_text(student_notebook(topic, "gen", True, bank), encoding="utf-8")
    with lab_server(tmp_path) as address, browser.new_page() as page:
        page.set_default_timeout(120_000)
        expect.set_options(timeout=60_000)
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


@pytest.mark.slow
def test_no_mark_is_lost_borrowed_or_misreported(student):
    # The folder holds someone's work without an id, and this student's own self-study.
    for id, course in [("your-id", "gen"), ("s1090", "self-study")]:
        variant = load_bank()[IDS[5]].variant(id, course)
        right = [Attempt(next_time([]), variant.right.answer)]
        record = Record(id, course, IDS[5], load_bank()[IDS[5]].version, variant.fingerprint, right)
        with open(FILE_NAME, "a", encoding="utf-8") as file:
            print(json.dumps(record.to_json()), file=file)

    # Without an id there are no numbers to answer from, and no answer is taken.
    student.command("notebook:run-all-cells")
    student.answer(IDS[0], numbers_of="your-id")
    student.sees("Enter your own id")
    expect(student.page.locator(".jp-OutputArea table")).to_have_count(1)  # the progress table
    student.run(f'["{IDS[0]}"].check', f'workbook["{IDS[0]}"].check(...)')
    student.enter_id("s1090")
    student.command("notebook:run-all-cells")
    student.hand_in(0)

    # A reload stops the table. The last of two more answers is then wiped by a typing error.
    student.answer(IDS[0])
    student.reload()
    student.answer(IDS[1])
    student.answer(IDS[2])
    student.sees(f"Your mark after this check: 3 of {len(IDS)}.")
    student.run(f'["{IDS[2]}"].check', f'workbook["{IDS[2]}"].check(0.8.8)')
    student.sees("This error changes no mark")
    student.sees("Run it last")
    student.graded(3)
    student.run(".progress(")
    student.hand_in(3)
    student.answer(IDS[2])

    # A restart does not forget an opened solution.
    student.run(f'["{IDS[3]}"].solution', f'workbook["{IDS[3]}"].solution()')
    student.restart()
    student.enter_id("s1090")
    student.answer(IDS[3])
    row = student.graded(4)
    assert (row["first_try"], row["after_solution"]) == ("3", "1")

    # The id is corrected. One more answer is to the numbers on the screen, and then Run All.
    student.command("notebook:run-all-cells")
    student.enter_id("s1009")
    student.answer(IDS[4])
    student.hand_in(5)
    student.command("notebook:run-all-cells")
    assert student.hand_in(5)["student"] == "s1009"

    # A second sitting as in Colab, whose kernel has neither the file nor the notebook's path.
    Path(FILE_NAME).unlink()
    student.restart()
    student.run(f'["{IDS[0]}"].hint', "globals().pop('__session__', None);")
    student.enter_id("s1009")
    student.answer(IDS[5], numbers_of="s1009")
    student.run(".progress(")
    student.sees("This total may be behind your mark")
    student.graded(6)
