"""The own-data chapter, run as a reader would run it: on files that they cannot afford to lose."""

import shutil

import jupytext
from support import ROOT

CHOICE = "folder = demo"


def test_a_readers_files_are_used_and_come_out_unchanged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chapter = jupytext.read(ROOT / "book/own-data.md")
    cells = [cell for cell in chapter.cells if cell.cell_type == "code"]
    (choice,) = (cell for cell in cells if CHOICE in cell.source)
    assert "tags" not in choice.metadata  # The reader must be able to see it.

    example = {}
    exec(cells[0].source, example)
    shutil.copytree(example["demo"], tmp_path, dirs_exist_ok=True)
    lines = (tmp_path / "phenotypes.csv").read_text(encoding="utf-8").splitlines()
    (tmp_path / "phenotypes.csv").write_text("\n".join(lines[:201]), encoding="utf-8")
    for name in ("scores.csv", "folds.csv"):
        (tmp_path / name).write_text("a week of work", encoding="utf-8")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    names = {}
    for cell in 2 * cells:
        if "check" not in cell.metadata.get("tags", []):
            source = cell.source.replace(CHOICE, "folder = Path.cwd()")
            exec(source.replace("n_repeats=20", "n_repeats=2"), names)
    assert len(names["y"]) <= 200
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before
    assert len(list(tmp_path.glob("run-*/folds.csv"))) == 2
