"""Notebooks that install the library themselves."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest
from packaging.requirements import Requirement
from support import ROOT

from repcv_lite.cli import main

WHEEL = "repcv_lite-1-py3-none-any.whl"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(folder, *options):
    assert main(["exercises", folder, "--topics", "review", *options]) == 0
    return nbformat.read(Path(folder, "05-review.ipynb"), as_version=4)


@pytest.mark.parametrize("format", ["notebook", "nbgrader", "otter"])
def test_the_cell_comes_first_and_nothing_else_changes(format):
    plain = written("plain", "--format", format)
    spec = 'git+file:///a "b" {c}/$d.git@v1'
    notebook = written("out", "--format", format, "--install", spec)
    nbformat.validate(notebook)
    assert json.dumps(spec) in notebook.cells[0].source
    assert [cell.source for cell in notebook.cells[1:]] == [cell.source for cell in plain.cells]
    assert notebook.metadata == plain.metadata


def test_a_wheel_is_handed_out_and_only_installed_if_needed(monkeypatch):
    Path("dist").mkdir()
    Path("dist", WHEEL).write_bytes(b"wheel")
    cell = written("out", "--install", f"dist/{WHEEL}").cells[0].source
    assert Path("out", WHEEL).read_bytes() == b"wheel"
    assert f'source = "{WHEEL}"' in cell
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: pytest.fail("It is installed already."))
    exec(cell, {})


def test_a_wildcard_needs_no_shell(capsys):
    Path(WHEEL).touch()
    assert f'source = "{WHEEL}"' in written("out", "--install", "repcv_lite-*.whl").cells[0].source
    Path(WHEEL.replace("-1-", "-2-")).touch()
    assert main(["exercises", "other", "--install", "repcv_lite-*.whl"]) == 1
    assert "Name one of them" in capsys.readouterr().err


def test_colab_keeps_its_own_widgets():
    """Pip leaves alone whatever meets the requirements, unless it is told to upgrade."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {r.name: r.specifier for r in map(Requirement, project["dependencies"])}
    assert "7.7.1" in wanted["ipywidgets"]
    assert not {"ipykernel", "ipython"} & set(wanted)
    cell = written("out", "--install", "git+https://example.org/kit.git").cells[0].source
    assert '"install", "--quiet", source]' in cell


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("https://example.org/kit.git", "git+ in front"),
        ("git@example.org:kit.git", "git+ in front"),
        ("repcv_lite", "Give a .whl file"),
        ("", "Give a .whl file"),
        (WHEEL, "was not found"),
        ("git+https://secret@example.org/kit.git", "every student would get"),
        (f"https://me:secret@example.org/{WHEEL}", "every student would get"),
    ],
)
def test_bad_sources_write_nothing(spec, message, capsys):
    assert main(["exercises", "out", "--install", spec]) == 1
    error = capsys.readouterr().err
    assert message in error and "secret" not in error
    assert not Path("out").exists()


@pytest.mark.slow
def test_with_a_kernel_and_nothing_else(tmp_path, monkeypatch):
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    monkeypatch.delenv("PYTHONPATH", raising=False)
    ignored = shutil.ignore_patterns("__pycache__")
    for folder in ("repcv_lite", "exercises/repcv_exercises"):
        shutil.copytree(ROOT / folder, Path("kit", folder), ignore=ignored)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, "kit")
    git = ["git", "-C", "kit", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    python = str(tmp_path / "env/bin/python")
    for command in (
        [*git, "init"],
        [*git, "add", "."],
        [*git, "commit", "-m", "The kit"],
        [sys.executable, "-m", "venv", "env"],
        [python, "-m", "pip", "install", "--no-compile", "ipykernel"],
        [python, "-m", "ipykernel", "install", "--sys-prefix", "--name", "bare"],
    ):
        subprocess.run(command, check=True, capture_output=True)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "env/share/jupyter"), prepend=os.pathsep)
    monkeypatch.setenv("PIP_COMPILE", "0")

    def run(notebook):
        return NotebookClient(notebook, kernel_name="bare", timeout=900).execute()

    Path(WHEEL).touch()
    forgotten = written("forgotten", "--install", WHEEL)
    Path(WHEEL).unlink()
    with pytest.raises(CellExecutionError, match="RuntimeError.*: Could not install .* Put that"):
        run(forgotten)

    notebook = written("in", "--install", f"git+{(tmp_path / 'kit').as_uri()}")
    for cell in notebook.cells:
        cell.source = cell.source.replace('"your-id"', '"s1"')
        if '["review-mean"].check' in cell.source:
            cell.source = cell.source.replace("answer = ...", "answer = 2.27")
    nbformat.write(run(notebook), "in/05-review.ipynb")
    assert main(["grade", "in", "--out", "grades.csv"]) == 0
    assert "1 out of" in Path("grades-feedback/s1.html").read_text(encoding="utf-8")
