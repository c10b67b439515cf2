"""Where a student's attempts are kept while they work.

Outputs get replaced and kernels get restarted, so each attempt is also added to a small
file beside the notebook. Grading never needs that file: the notebook saves a copy.
"""

import json
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..questions.names import canonical, is_placeholder
from ..records.formats import PROGRESS_MEDIA_TYPE, Record, merged, write_snapshot
from ..records.submissions import Submission, read_notebook
from .messages import STILL_COUNTS

FILE_NAME = "repcv-attempts.jsonl"


def shell() -> Any:
    """The running IPython shell, if any. A plain script never pays for importing IPython."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


class Journal:
    """The records of one notebook. Without a file, they last as long as the program."""

    def __init__(self, file: Path | None = None, notebook: Path | None = None) -> None:
        self.file, self.name = file, notebook.name if notebook else ""
        self.saved = Submission()  # the notebook as it was last saved, if it can be read
        self.student, self.course = "", ""  # as they were entered last
        self.shown: dict[tuple[str, str], str] = {}  # whose numbers each question has on screen
        self.tables: dict[Any, dict[tuple[str, ...], str]] = {}  # the tables' display ids
        self.failure = ""  # why the last attempt did not reach the file
        with suppress(ValueError):
            self.saved = read_notebook(notebook) if notebook else self.saved
        self.records = self.saved.records  # It may have come from another computer.

    def enter(self, student: str, course: str) -> None:
        """Unsaved work follows a corrected id, so the file must have it under that id too."""
        unsaved = [r for r in self.records if r not in self.saved.records]
        earlier, self.student, self.course = self.student, student, course
        for record in unsaved if student != earlier else []:
            self.add(record)

    def add(self, record: Record) -> None:
        self.records = merged([*self.records, record])
        if self.file:
            line = json.dumps(record.to_json() | {"notebook": self.name, "entered": self.student})
            try:
                with self.file.open("a", encoding="utf-8") as file:
                    file.write(f"\n{line}")  # even after a line cut short
                self.failure = ""
            except OSError as error:
                self.failure = str(error.strerror)

    def recall(self, student: str, course: str, ids: Collection[str]) -> None:
        """Take up one student's attempts. Other notebooks, courses and people share the file."""
        found: list[Record] = []
        with suppress(OSError):
            for line in self.file.read_bytes().splitlines() if self.file else []:
                with suppress(ValueError):
                    r = Record.from_json(data := json.loads(line))
                    # Work under no id, or another, could be anyone's: it stays with its notebook.
                    owners = [] if is_placeholder(r.student) else [r.student]
                    if data.get("notebook") == self.name:
                        owners = [r.student, str(data.get("entered", r.student))]
                    own = canonical(student) in map(canonical, owners)
                    found += [r] if own and r.is_for(course) and r.question in ids else []
        self.records = merged([*self.records, *found])

    def snapshot(self) -> dict[str, Any]:
        """All that grading needs, to go into a cell's output."""
        records = [record for record in self.records if record.is_for(self.course)]
        return {PROGRESS_MEDIA_TYPE: write_snapshot(self.student, records)}

    def save_after_error(self, result: Any) -> None:
        """A typing error in an answer's cell wipes its output, which may be the newest copy."""
        from IPython.display import display

        if result and not result.success and any(record.attempts for record in self.records):
            display({"text/plain": STILL_COUNTS, **self.snapshot()}, raw=True)


def open_journal() -> Journal:
    """In a notebook all workbooks share one journal, since "Run All" makes a new workbook."""
    return _kernel_journal() if hasattr(shell(), "kernel") else Journal()


@cache
def _kernel_journal() -> Journal:
    # Jupyter and VS Code each leave the notebook's path in a variable.
    path = shell().user_ns.get("__session__") or shell().user_ns.get("__vsc_ipynb_file__")
    journal = Journal(Path.cwd() / FILE_NAME, Path(path) if path else None)
    shell().events.register("post_run_cell", journal.save_after_error)
    return journal
