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
import reading_time
import yaml
from matplotlib.image import imread
from my_work import copy_missing
from repcv_book import fingerprint
from support import ROOT, build_book
from workshop_notebook import NOTEBOOK

import repcv_exercises

PARTS = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))["parts"]
LESSON, FURTHER = ([chapter["file"] for chapter in part["chapters"]] for part in PARTS[:2])


def source(page):
    return (ROOT / f"{page}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", LESSON + FURTHER)
def test_a_chapter_has_its_parts(page):
    text = source(page)
    for part in ("## Key points", "```{quick-check}"):
        assert part in text
    assert text.count("caption: >-") == text.count("alt: >-")
    assert "remove-cell" not in text  # Such a cell is not run, so its asserts could not fail.
    assert len(re.findall(r"In \d+ minutes you will", text)) == 1


@pytest.mark.parametrize("page", LESSON + FURTHER)
def test_every_predict_first_box_takes_a_guess(page):
    assert "Predict first" not in source(page)  # The directive writes that title.
    assert ":::{predict}" in source(page) or page == "book/check"


def test_the_reading_times_are_in_step():
    assert not list(reading_time.stale_pages(ROOT)), "Run book/_ext/reading_time.py"


CHAPTER = """---
file_format: mystnb
---

# Two words

See [the link](a.md), {term}`one <long name>` and {eval}`f"{a + b}"`.

:::{predict}
- Yes :: a > b
:::

```{code-cell} python
a = 1

b = 2
```

```{code-cell} python
:tags: [check, remove-input]
assert a < b
```

```{code-cell} python
---
tags: [hide-input]
mystnb:
  figure:
    caption: >-
      A caption.
  image:
    alt: >-
      Not counted.
---
rcv.explorers.partitions()
```

$$
a + b
$$

```bash
make lab
```

```{quick-check} first second
```
"""


def test_a_reading_time_counts_what_the_reader_sees_and_does():
    assert reading_time.count(CHAPTER) == {
        "word": 11,
        "line of code on show": 3,
        "figure or displayed formula": 2,
        "prediction": 1,
        "question": 2,
        "explorer": 1,
    }
    assert reading_time.minutes(CHAPTER) == 8  # 4.4 + 18 + 60 + 60 + 180 + 120 seconds


def test_a_longer_chapter_changes_every_time_that_rests_on_it(tmp_path):
    shutil.copy(ROOT / "_toc.yml", tmp_path)
    shutil.copytree(ROOT / "book", tmp_path / "book", ignore=shutil.ignore_patterns("data", "_*"))
    reading_time.rewrite(tmp_path)
    before = {page: page.read_text(encoding="utf-8") for page in tmp_path.rglob("*.md")}
    with open(tmp_path / f"{LESSON[0]}.md", "a", encoding="utf-8") as chapter:
        chapter.write("word " * 1500)
    reading_time.rewrite(tmp_path)
    rises = {}
    for page, text in before.items():
        old, new = (re.findall(r"\d+", each) for each in (text, page.read_text(encoding="utf-8")))
        if old != new:
            rises[page.stem] = [int(b) - int(a) for a, b in zip(old, new, strict=True) if a != b]
    assert rises == {"why-repeat": [10], "self-study": [10, 10], "guide": [10], "index": [10]}
    assert not reading_time.stale_pages(tmp_path)


def test_the_study_path_has_every_chapter_in_order_and_every_practice_page_once():
    steps = re.findall(r"(?m)^\|.*?\(\.\./(\S+)\.md\)", source("book/teaching/self-study"))
    assert [f"book/{step}" for step in steps if "/" not in step] == LESSON + FURTHER
    practice = {f"practice/{page.stem}" for page in ROOT.glob("book/practice/*.md")}
    listed = [step for step in steps if step.startswith("practice/")]
    assert sorted(listed) == sorted(practice - {"practice/index"})


def test_no_workshop_cell_replaces_a_name_that_another_relies_on():
    """So any cell can be run again. Each answer cell sets its own `given` and `answer`."""
    cells = [cell for cell in nbformat.read(NOTEBOOK, 4).cells if cell.cell_type == "code"]
    nodes = [node for cell in cells for node in ast.walk(ast.parse(cell.source))]
    set_names = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    assert {name for name in set_names if set_names.count(name) > 1} == {"given", "answer"}


@pytest.mark.slow
def test_the_workshop_notebook_runs_where_make_lab_puts_it(tmp_path):
    from nbclient import execute

    copy_missing(tmp_path)
    text = (tmp_path / NOTEBOOK.name).read_text(encoding="utf-8").replace("your-id", "ann")
    notebook = execute(nbformat.reads(text, 4), cwd=str(tmp_path))
    assert "Paired comparison over 20 repeats" in nbformat.writes(notebook)
    assert re.search(r"\b0 of \d+ scored", notebook.cells[-1].outputs[0].data["text/plain"])
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    plots = [BytesIO(b64decode(data["image/png"])) for data in shown if "image/png" in data]
    assert 400 < max(imread(plot).shape[1] for plot in plots) < 700


@pytest.mark.slow
def test_the_set_up_check_names_each_fault_and_keeps_a_learners_work(tmp_path):
    def check(*flags):
        script = tmp_path / "book/check_setup.py"
        run = subprocess.run([sys.executable, *flags, script], capture_output=True, text=True)
        verdict = run.stdout.splitlines()[-1]
        assert run.returncode == verdict.startswith("NOT READY")
        return verdict

    shutil.copytree(ROOT / "book", tmp_path / "book")
    assert "does not have repcv_lite" in check("-S", "-E")
    assert "lacks scripts/my_work.py" in check()
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "my-work").touch()
    assert "could not be copied" in check()
    (tmp_path / "my-work").unlink()
    assert "You are ready" in check()
    for name in ("workshop.ipynb", "book_data.py"):
        (tmp_path / "my-work" / name).write_text("# mine", encoding="utf-8")
    assert "Rename the my-work folder" in check()
    assert (tmp_path / "my-work/workshop.ipynb").read_text(encoding="utf-8") == "# mine"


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
