"""Every notebook that the book offers is saved from disk, and runs where it lands."""

import json
import re
import subprocess
import sys
from importlib.metadata import packages_distributions, requires

import jupytext
import nbformat
import pytest
import yaml
from pybtex.database import parse_file
from repcv_book.citations import cite
from repcv_book.standalone import set_up_cells
from support import ROOT

from repcv_exercises.bank import mice

PARTS = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))["parts"]
PAGES = ["book/index", *(chapter["file"] for part in PARTS for chapter in part["chapters"])]
CHAPTERS = [page for page in PAGES if page.count("/") == 1]


def code_of(notebook):
    cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    return [cell.source for cell in cells if "check" not in cell.metadata.get("tags", [])]


def saved(browser, page_file, link, folder):
    page = browser.new_page(offline=True)
    page.goto(page_file.as_uri())
    page.get_by_label("Download this page").click()
    with page.expect_download() as download:
        page.locator(link).first.click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    page.close()
    return path


def test_citations_read_as_in_the_book():
    entries = parse_file(ROOT / "book/references.bib").entries
    text = "{cite:t}`schulzkumpel2024` {cite:p}`bengio2004, crossa2010`"
    assert cite(text, entries) == (
        "Schulz-Kümpel et al. (2024) (Bengio and Grandvalet, 2004; Crossa et al., 2010)"
    )


def test_unpacking_brings_the_licences_and_keeps_a_readers_edits(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import book_data")])
    unpack = set_up_cells(notebook)[-1].source

    def run(code):
        command, script = [sys.executable, "-"], f"{unpack}\n{code}"
        return subprocess.check_output(command, input=script, cwd=tmp_path, encoding="utf-8")

    assert run("import book_data; print(book_data.wheat()[0].shape)") == "(599, 1279)\n"
    (folder,) = tmp_path.iterdir()
    assert {"GPL-3.txt", "LGPL-3.txt", "README.md"} <= {f.name for f in folder.glob("data/*")}
    (folder / "book_data.py").write_text("print('mine')", encoding="utf-8")
    assert run("import book_data") == "mine\n"


def test_the_capstone_brings_its_mice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(set_up_cells(nbformat.read(ROOT / "exercises/10-capstone.ipynb", 4))[-1].source, {})
    assert mice.find_folder() == tmp_path / mice.FOLDER
    assert {file.name for file in mice.find_folder().iterdir()} == set(mice.FILES)


@pytest.mark.slow
@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_downloads_as_the_code_that_the_build_ran(built_book, name):
    assert f"_sources/{name}.ipynb" in (built_book / f"{name}.html").read_text(encoding="utf-8")
    notebook = nbformat.read(built_book / f"_sources/{name}.ipynb", 4)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.findall(r"\{[a-z:-]+\}`|```\{|:::|\]\((?!http)", prose) == []
    chapter = jupytext.read(ROOT / f"{name}.md")
    chapter.cells[:0] = set_up_cells(notebook)
    assert code_of(notebook) == code_of(chapter)


@pytest.mark.slow
@pytest.mark.parametrize("name", CHAPTERS)
def test_a_download_needs_no_name_from_the_checks_that_it_leaves_out(built_book, name):
    pytest.importorskip("ruff")
    # As a script, since ruff passes over a notebook whose kernel names no language.
    script = "\n".join(code_of(nbformat.read(built_book / f"_sources/{name}.ipynb", 4)))
    script = script.replace("\n%pip", "\n# pip")
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "-"]
    found = subprocess.run(command, input=script, capture_output=True, encoding="utf-8")
    assert found.returncode == 0, found.stdout + found.stderr


@pytest.mark.slow
def test_a_download_imports_only_what_it_or_the_library_brings(built_book):
    needs = [re.match(r"[\w-]+", line)[0] for line in requires("repcv_lite") if "extra" not in line]
    providers = packages_distributions()
    for path in built_book.rglob("*.ipynb"):
        code = "\n".join(code_of(nbformat.read(path, 4)))
        at_hand = {*needs, "ipython", *re.findall(r"%pip install -q (\S+)", code)}
        for module in re.findall(r"(?m)^(?:import|from) (\w+)", code):
            if module.startswith("book_"):
                assert "book_zip.extractall" in code, path
            elif module not in {"repcv_lite", *sys.stdlib_module_names}:
                assert at_hand & {p.lower().replace("_", "-") for p in providers[module]}, path
        assert path.with_suffix(".ipynb.js").is_file()


@pytest.mark.slow
def test_an_exercise_link_saves_the_notebook(browser, built_book, tmp_path):
    path = saved(browser, built_book / "book/why-repeat.html", "a.download", tmp_path)
    original = ROOT / "exercises" / path.name
    assert json.loads(path.read_bytes()) == json.loads(original.read_bytes())


@pytest.mark.slow
def test_a_chapter_is_saved_and_runs_alone_with_live_widgets(browser, built_book, tmp_path):
    """The build has run every chapter, but not as a notebook does. This one has an explorer."""
    page, link = built_book / "book/leakage.html", ".btn-download-notebook-button"
    path = saved(browser, page, link, tmp_path)
    subprocess.run([sys.executable, "-m", "jupyter", "execute", "--inplace", path], check=True)
    assert "widget-view" in path.read_text(encoding="utf-8")
