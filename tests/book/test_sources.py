"""What every chapter promises, and what the build guarantees."""

import ast
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from io import BytesIO

import nbformat
import pytest
import yaml
from matplotlib.image import imread
from repcv_book import fingerprint
from support import ROOT, build_book
from workshop_notebook import NOTEBOOK

import repcv_exercises

PARTS = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))["parts"]
LESSON, FURTHER = ([chapter["file"] for chapter in part["chapters"]] for part in PARTS[:2])


def source(page):
    return (ROOT / f"{page}.md").read_text(encoding="utf-8")


def minutes(page):
    return int(re.search(r"In (\d+) minutes you will", source(page))[1])


@pytest.mark.parametrize("page", LESSON + FURTHER)
def test_a_chapter_has_its_parts_and_a_fair_reading_time(page):
    text = source(page)
    for part in ("## Key points", "```{quick-check}"):
        assert part in text
    assert text.count("caption: >-") == text.count("alt: >-")
    assert "remove-cell" not in text  # Such a cell is not run, so its asserts could not fail.
    prose = re.sub(r"(?s)```.*?```", "", text)
    assert len(prose.split()) / 150 < minutes(page)


@pytest.mark.parametrize("page", LESSON + FURTHER)
def test_every_predict_first_box_takes_a_guess(page):
    assert "Predict first" not in source(page)  # The directive writes that title.
    assert ":::{predict}" in source(page) or page == "book/check"


def test_the_lesson_takes_45_minutes_and_the_study_path_agrees():
    assert sum(map(minutes, LESSON)) <= 45
    listed = []
    for row in re.findall(r"(?m)^\| (\[.*?) \| (\d+) \|", source("book/teaching/self-study")):
        pages = [f"book/{name}" for name in re.findall(r"\.\./([\w-]+)\.md", row[0])]
        assert sum(map(minutes, pages)) == int(row[1])
        listed += pages
    assert listed == LESSON + FURTHER


def test_the_workshop_plans_add_up():
    clock = 0
    rows = re.findall(r"(?m)^\| (\d):(\d\d) \| (\d+) \|", source("book/teaching/workshops"))
    for hour, minute, length in rows:
        assert 60 * int(hour) + int(minute) == clock
        clock += int(length)
    assert clock == 180


def test_no_workshop_cell_replaces_a_name_that_another_relies_on():
    """So any cell can be run again. Each answer cell sets its own `given` and `answer`."""
    cells = [cell for cell in nbformat.read(NOTEBOOK, 4).cells if cell.cell_type == "code"]
    nodes = [node for cell in cells for node in ast.walk(ast.parse(cell.source))]
    set_names = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    assert {name for name in set_names if set_names.count(name) > 1} == {"given", "answer"}


@pytest.mark.slow
def test_the_workshop_notebook_runs():
    from nbclient import execute

    notebook = execute(nbformat.read(NOTEBOOK, 4), cwd=str(NOTEBOOK.parent))
    assert "Paired comparison over 20 repeats" in nbformat.writes(notebook)
    assert "0 of 10 scored" in notebook.cells[-1].outputs[0].data["text/plain"]
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    plots = [BytesIO(b64decode(data["image/png"])) for data in shown if "image/png" in data]
    assert 400 < max(imread(plot).shape[1] for plot in plots) < 700


@pytest.mark.slow
def test_the_set_up_check_passes_here_and_names_what_is_missing(tmp_path):
    def check(script, *flags):
        run = subprocess.run([sys.executable, *flags, script], capture_output=True, text=True)
        return run.returncode, run.stdout.splitlines()[-1]

    script = ROOT / "book/check_setup.py"
    assert check(script)[0] == 0
    for code, message, expected in [
        (*check(script, "-S", "-E"), "does not have repcv_lite"),
        (*check(shutil.copy(script, tmp_path)), "lacks workshop.ipynb"),
    ]:
        assert code == 1
        assert expected in message


def test_the_book_is_run_again_after_a_question_changes(tmp_path, monkeypatch):
    copy = shutil.copytree(ROOT / "exercises/repcv_exercises", tmp_path / "repcv_exercises")
    monkeypatch.setattr(repcv_exercises, "__file__", str(copy / "__init__.py"))
    before = fingerprint()
    (copy / "bank/review.py").write_text("# changed", encoding="utf-8")
    assert fingerprint() != before


@pytest.mark.slow
@pytest.mark.parametrize(
    "code, prose, cause",
    [
        ("assert 1 > 2", "", "AssertionError"),
        ("import warnings; warnings.warn('careful')", "", "stderr"),
        ("x = 1", "{eval}`y`", "name 'y' is not defined"),
    ],
)
def test_a_false_claim_a_warning_or_a_lost_number_fails_the_build(small_book, code, prose, cause):
    built = build_book(small_book(code, prose))
    assert built.returncode != 0
    assert cause in built.stdout


@pytest.mark.slow
def test_output_is_never_stale_after_a_library_change(small_book):
    folder = small_book("from repcv_lite.display import colours", "Ink: {eval}`colours.INK`")
    assert "Executed notebook" in build_book(folder).stdout
    assert not list(folder.glob("_build/**/workshop.*"))  # Its source is MyST, yet no page.
    assert "Executed notebook" not in build_book(folder).stdout
    with open(folder / "repcv_lite/display/colours.py", "a", encoding="utf-8") as file:
        file.write('INK = "changed"\n')
    assert build_book(folder).returncode == 0
    assert "Ink: changed" in (folder / "_build/html/book/index.html").read_text(encoding="utf-8")
