"""Where a student's attempts are kept while they work.

Outputs get replaced and kernels get restarted, so each attempt is also added to a small
file beside the notebook. Grading never needs that file: the notebook saves a copy.
"""

import json
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..questions.names import canonical
from ..records.formats import Record, merged
from ..records.submissions import read_notebook

FILE_NAME = "repcv-attempts.jsonl"


def shell() -> Any:
    """The running IPython shell, if any. A plain script never pays for importing IPython."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


class Journal:
    """The records of one notebook. Without a file, they last as long as the program."""

    def __init__(self, file: Path | None = None, notebook: Path | None = None) -> None:
        self.file = file
        self.records: list[Record] = []
        self.assigned: list[str] = []  # the questions that the notebook was handed out with
        self.solutions_seen: set[tuple[str, str]] = set()  # by course and question
        self.failure = ""  # why the last attempt did not reach the file
        if notebook:  # Its outputs count too, and it may have come from another computer.
            with suppress(ValueError):
                saved = read_notebook(notebook, notebook.name)
                self.records, self.assigned = saved.records, saved.assigned

    def add(self, record: Record) -> None:
        self.records = merged([*self.records, record])
        if self.file:
            try:
                with self.file.open("a", encoding="utf-8") as file:
                    file.write(f"\n{json.dumps(record.to_json())}")  # even after a line cut short
                self.failure = ""
            except OSError as error:
                self.failure = str(error.strerror)

    def recall(self, student: str, ids: Collection[str]) -> None:
        """Take up one student's attempts. Other notebooks and people may share the file."""
        own = (r for r in self._in_file() if canonical(r.student) == canonical(student))
        if found := [record for record in own if record.question in ids]:
            self.records = merged([*self.records, *found])

    def _in_file(self) -> Iterable[Record]:
        with suppress(OSError):
            for line in self.file.read_bytes().splitlines() if self.file else []:
                with suppress(ValueError):
                    yield Record.from_json(json.loads(line))


def open_journal() -> Journal:
    """In a notebook all workbooks share one journal, since "Run All" makes a new workbook."""
    return _kernel_journal() if hasattr(shell(), "kernel") else Journal()


@cache
def _kernel_journal() -> Journal:
    # Jupyter and VS Code each leave the notebook's path in a variable.
    path = shell().user_ns.get("__session__") or shell().user_ns.get("__vsc_ipynb_file__")
    return Journal(Path.cwd() / FILE_NAME, Path(path) if path else None)
