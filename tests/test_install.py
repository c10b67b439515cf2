"""The wheel, built from the sdist, works in a fresh environment far from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from support import DATA, ROOT

from repcv_exercises.bank import load_bank

pytestmark = pytest.mark.slow


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def notebooks(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def use_everything(target, folder):
    """Install ``target`` with no extras, and use each of its interfaces."""
    run(sys.executable, "-m", "venv", "env", cwd=folder)
    python, command = folder / "env/bin/python", folder / "env/bin/repcv-lite"
    run(python, "-m", "pip", "install", "--no-compile", target, cwd=folder)

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example = re.search(r"(?s)```python\n(.*?)```", readme)[1]
    assert "same population" in run(python, "-c", example, cwd=folder)
    explorer = (
        "import repcv_lite as r; e = r.explorers.repeats(); e.widget(); print(e.scene().sentence)"
    )
    assert "repeats give a mean" in run(python, "-c", explorer, cwd=folder)

    scores = DATA / "score-tables/caret_resample.csv"
    assert "0.847" in run(command, "summarize", scores, "--metric", "RMSE", cwd=folder)
    assert "Left out: the capstone" in run(command, "exercises", "homework", cwd=folder)
    without_data = {f"{t.name}.ipynb" for t in load_bank().topics.values() if not t.needs_data}
    assert set(notebooks(folder / "homework")) == without_data
    assert notebooks(folder / "homework").items() <= notebooks(ROOT / "exercises").items()
    (folder / "in").mkdir()
    shutil.copy(DATA / "submissions/format-1.json", folder / "in/student.ipynb")
    run(command, "grade", "in", "--out", "grades.csv", cwd=folder)
    assert len((folder / "grades.csv").read_text(encoding="utf-8").splitlines()) == 2
    assert "4 out of" in (folder / "grades-feedback/s1001.html").read_text(encoding="utf-8")


def test_the_wheel(tmp_path):
    pytest.importorskip("build.env", reason="needs the dev extra")
    run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert all(name.startswith(("repcv_lite", "repcv_exercises/")) for name in names)
    assert not any(name.endswith((".gz", ".ipynb")) for name in names)
    use_everything(wheel, tmp_path)
