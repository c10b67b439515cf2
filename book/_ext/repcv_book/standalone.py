"""Make a notebook that a browser will save, and that runs in any folder."""

import base64
import hashlib
import io
import json
import re
import zipfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from repcv_exercises.bank import mice

BOOK = Path(__file__).parents[2]
# What a chapter may import, although installing the library does not bring it.
EXTRA_PACKAGES = {"bed_reader": "bed-reader"}

NOTE = "*Run the folded cell below first. It unpacks what this notebook needs into `{folder}`.*"
DATA_NOTE = " *The data keep their own licences, which are there too, with a README of credits.*"
UNPACK = """\
# Unpack the book's files into {folder}. Files that are already there are kept.
import base64, io, pathlib, zipfile

book_files = pathlib.Path("{folder}").resolve()
with zipfile.ZipFile(io.BytesIO(base64.b64decode("{archive}"))) as book_zip:
    absent = [name for name in book_zip.namelist() if not (book_files / name).exists()]
    book_zip.extractall(book_files, absent)
"""
USE_HELPERS = """
import sys, matplotlib.style

sys.path.insert(0, str(book_files))
matplotlib.style.use(book_files / "matplotlibrc")"""


def archive(files: list[Path], root: Path) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as packed:
        for file in sorted(files):  # With no dates, the same files give the same bytes.
            packed.writestr(zipfile.ZipInfo(file.relative_to(root).as_posix()), file.read_bytes())
    return out.getvalue()


def unpacking(packed: bytes, folder: str, note: str, then: str = "") -> list[NotebookNode]:
    code = UNPACK.format(folder=folder, archive=base64.b64encode(packed).decode("ascii")) + then
    return [
        new_markdown_cell(note.format(folder=folder)),
        new_code_cell(code, metadata={"jupyter": {"source_hidden": True}}),
    ]


def set_up_cells(notebook: NotebookNode) -> list[NotebookNode]:
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    imported = set(re.findall(r"(?m)^\s*(?:import|from) (\w+)", code))
    cells = [
        new_code_cell(f"# The library does not bring this package.\n%pip install -q {name}")
        for module, name in EXTRA_PACKAGES.items()
        if module in imported
    ]
    helpers = list(BOOK.glob("book_*.py"))
    if imported & {file.stem for file in helpers}:
        data = list(BOOK.glob("data/*.*")) if "book_data" in imported else []
        packed = archive([*helpers, BOOK / "matplotlibrc", *data], BOOK)
        # Named by its contents, so that no notebook picks up the files of another edition.
        folder = f"book-files-{hashlib.sha256(packed).hexdigest()[:6]}"
        cells += unpacking(packed, folder, NOTE + DATA_NOTE if data else NOTE, USE_HELPERS)
    elif f"`{mice.FOLDER}`" in notebook.cells[0].source:  # The capstone asks for this folder.
        packed = archive([BOOK / "data" / name for name in mice.FILES], BOOK / "data")
        cells += unpacking(packed, mice.FOLDER, NOTE + DATA_NOTE)
    return cells


def publish(notebook: NotebookNode, target: Path) -> None:
    """Write the notebook, and a script of it: a page opened from disk can load nothing else."""
    notebook.cells[:0] = set_up_cells(notebook)
    text = nbformat.writes(notebook) + "\n"
    script = f"saveNotebook({json.dumps(target.name)}, {json.dumps(text)});\n"  # See book.js.
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(text, encoding="utf-8")
    target.with_suffix(".ipynb.js").write_text(script, encoding="utf-8")
