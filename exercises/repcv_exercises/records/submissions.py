"""Read the records out of saved notebooks. No code in them is ever run."""

import json
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..bank import mice
from .formats import MEDIA_TYPE, METADATA_KEY, PROGRESS_MEDIA_TYPE, Record, merged, read_snapshot

MAX_MEGABYTES = 20
# What tools leave behind. Any other name may be a student's, whatever it starts with.
CLUTTER = {".ipynb_checkpoints", "__MACOSX", "__pycache__", ".DS_Store", ".venv"}
CLUTTER |= {".git", ".gitignore", ".gitkeep", ".gitattributes"}
OTHER_FILES = {
    ".zip": "is a zip archive: unzip it and grade again",
    ".py": "is a Python file, such as a question bank, and not a notebook",
    ".txt": "is a text file, such as a learning platform's receipt, and not a notebook",
    ".html": "is a web page, such as a learning platform's receipt, and not a notebook",
    ".jsonl": "is a log, such as a student's own copy of their attempts, and not a notebook",
}


@dataclass(frozen=True)
class Submission:
    """One saved notebook."""

    file: str = ""
    records: Sequence[Record] = ()
    assigned: Sequence[str] = ()  # the questions that it held when it was handed out
    text: str = ""  # of all its cells
    ids: Sequence[str] = ()  # the ids that it was run under, the latest first

    def is_for(self, course: str) -> bool:
        return any(record.is_for(course) for record in self.records)


def find_files(folder: Path, skip: Collection[Path] = ()) -> list[Path]:
    """Every file, since a learning platform may have changed a notebook's ending.

    Links are followed. A broken link or a closed folder is listed too, so that it is reported.
    """
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Put the notebooks in one, unzipped.")
    skipped = {os.path.realpath(path) for path in [folder, *skip]}
    found: list[Path] = []
    closed: list[OSError] = []

    def wanted(parent: str, names: list[str]) -> list[str]:
        names = sorted(name for name in set(names) - CLUTTER if not name.startswith("._"))
        return [n for n in names if os.path.realpath(Path(parent, n)) not in skipped]

    for parent, folders, files in os.walk(folder, onerror=closed.append, followlinks=True):
        skipped.add(os.path.realpath(parent))  # A link may lead back here.
        folders[:] = wanted(parent, folders)
        if Path(parent).name == mice.FOLDER:  # It was handed out with the capstone.
            files = [name for name in files if name not in mice.FILES]
        found += [Path(parent, name) for name in wanted(parent, files)]
    return sorted([*found, *(Path(error.filename) for error in closed)])


def read_submission(path: Path, name: str) -> Submission:
    """Read a notebook that can be graded, or raise a ValueError to follow the file's name."""
    notebook = _load(path)
    nbgrader = any(_get(cell, "metadata", "nbgrader", "grade") for cell in notebook["cells"])
    if nbgrader or _get(notebook, "metadata", "otter"):
        tool = "nbgrader" if nbgrader else "otter"
        raise ValueError(f"is a notebook for {tool}: grade it with that tool")
    if (submission := _submission(notebook, name)).records:
        return submission
    if "error" in _in_outputs(notebook, "output_type"):
        raise ValueError("stopped at an error before any check: ask for it to be mended and run")
    raise ValueError("was never run, or was saved without outputs: ask for it to be run and saved")


def read_notebook(path: Path) -> Submission:
    """Read a notebook that is still being worked in."""
    return _submission(_load(path), path.name)


def _submission(notebook: Any, name: str) -> Submission:
    records = [Record.from_json(data) for data in _in_outputs(notebook, "data", MEDIA_TYPE)]
    snapshots = [read_snapshot(data) for data in _in_outputs(notebook, "data", PROGRESS_MEDIA_TYPE)]
    records = merged([*records, *(record for _, _, copies in snapshots for record in copies)])
    used = [s[:2] for s in snapshots] + [(r.last_time, r.student) for r in records]
    listed = _items(notebook, "metadata", METADATA_KEY, "questions")
    assigned = [id for id in listed if isinstance(id, str)]
    text = "".join(str(line) for cell in notebook["cells"] for line in _items(cell, "source"))
    return Submission(name, records, assigned, text, [id for _, id in sorted(used, reverse=True)])


def _load(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise ValueError(
                f"is larger than {MAX_MEGABYTES} MB: ask for a copy without large outputs"
            )
        content = path.read_bytes()
    except OSError as error:
        raise ValueError(f"could not be opened: {error.strerror}") from None
    try:
        notebook = json.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        notebook = None
    if isinstance(_get(notebook, "cells"), list):
        return notebook
    ending = path.suffix.lower()
    if ending == ".ipynb" or content.lstrip().startswith(b'{\n "cells"'):
        raise ValueError("is damaged: ask for the saved .ipynb file")
    raise ValueError(OTHER_FILES.get(ending, "is not a notebook: ask for the saved .ipynb file"))


def _in_outputs(notebook: Any, *keys: str) -> list[Any]:
    outputs = (output for cell in notebook["cells"] for output in _items(cell, "outputs"))
    return [found for output in outputs if (found := _get(output, *keys))]


def _get(data: Any, *keys: str) -> Any:
    """Follow keys into JSON that may have any shape."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _items(data: Any, *keys: str) -> list[Any]:
    """Where a notebook has a list of lines, it may also have one string."""
    found = _get(data, *keys)
    return found if isinstance(found, list) else [found]
