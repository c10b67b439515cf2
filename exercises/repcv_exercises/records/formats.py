"""The records that a notebook saves in its outputs, and that grading reads back.

Saved notebooks must stay gradeable. A release that changes what these fields mean raises
`FORMAT` and goes on reading every earlier format. A field that is added is optional.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from ..questions.names import MAX_NAME_LENGTH, canonical

METADATA_KEY = "repcv_lite"  # in a notebook's metadata, which list the questions that were set
MEDIA_TYPE = "application/vnd.repcv-lite.record+json"
PROGRESS_MEDIA_TYPE = "application/vnd.repcv-lite.progress+json"
FORMAT = 1
TIME = re.compile(r"2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00")
MAX_ATTEMPTS = 100  # A record keeps the first and last ones, so a loop cannot swell the notebook.


@dataclass(frozen=True)
class Attempt:
    """An answer as plain data, or the reason why it could not be read."""

    time: str  # in UTC and of fixed length, so that it sorts as text
    answer: Any = None
    unreadable: str | None = None
    after_solution: bool = False


@dataclass(frozen=True)
class Record:
    """One student's attempts at one question. It holds no verdict and no score."""

    student: str
    course: str
    question: str
    version: int
    inputs: str  # the fingerprint of what the student was given
    attempts: Sequence[Attempt]
    solution_opened: str | None = None  # when that first happened

    @property
    def last_time(self) -> str:
        return max((attempt.time for attempt in self.attempts), default="")

    def is_for(self, course: str) -> bool:
        return canonical(self.course) == canonical(course)

    def to_json(self) -> dict[str, Any]:
        attempts = [dict(vars(attempt)) for attempt in self.attempts]
        return {"format": FORMAT, **vars(self), "attempts": attempts}

    @classmethod
    def from_json(cls, data: Any) -> "Record":
        """Read a record from a submitted file, which can hold anything."""
        _check_format(data)
        attempts = [
            Attempt(
                _field(attempt, "time", str, _is_time),
                attempt.get("answer"),
                _field(attempt, "unreadable", str | None),
                _field(attempt, "after_solution", bool),
            )
            for attempt in _field(data, "attempts", list)
        ]
        return cls(
            _field(data, "student", str, _is_name),
            _field(data, "course", str, _is_name),
            _field(data, "question", str),
            _field(data, "version", int),
            _field(data, "inputs", str),
            attempts,
            _field(data, "solution_opened", str | None, _is_time),
        )


def write_snapshot(student: str, records: Sequence[Record]) -> dict[str, Any]:
    """All of a notebook's records now, and the id that is entered now."""
    written = [record.to_json() for record in records]
    return {"format": FORMAT, "student": student, "time": next_time(records), "records": written}


def read_snapshot(data: Any) -> tuple[str, str, list[Record]]:
    _check_format(data)
    records = [Record.from_json(record) for record in _field(data, "records", list)]
    return _field(data, "time", str, _is_time), _field(data, "student", str, _is_name), records


def merged(records: Iterable[Record]) -> list[Record]:
    """One record for each set of inputs, with each attempt once and in order."""
    tasks: dict[tuple[str, str, str, int, str], list[Record]] = {}
    for r in records:
        key = (r.question, canonical(r.student), canonical(r.course), r.version, r.inputs)
        tasks.setdefault(key, []).append(r)
    return [_joined(tasks[key]) for key in sorted(tasks)]


def _joined(copies: list[Record]) -> Record:
    by_time = {attempt.time: attempt for record in copies for attempt in record.attempts}
    attempts = [by_time[time] for time in sorted(by_time)]
    del attempts[MAX_ATTEMPTS // 2 : -MAX_ATTEMPTS // 2]
    return replace(copies[0], attempts=attempts, solution_opened=first_opened(copies))


def first_opened(records: Iterable[Record]) -> str | None:
    return min(filter(None, (record.solution_opened for record in records)), default=None)


def next_time(records: Iterable[Record]) -> str:
    """Now, but always after the last attempt: some clocks tick slowly, or are set back."""
    now = datetime.now(UTC)
    if last := max((record.last_time for record in records), default=""):
        now = max(now, datetime.fromisoformat(last) + timedelta(microseconds=1))
    return now.isoformat(timespec="microseconds")


def _check_format(data: Any) -> None:
    if _field(data, "format", int) > FORMAT:
        raise ValueError("was checked with a newer repcv_lite: upgrade yours and grade again")


def _is_name(text: str) -> bool:
    return len(text) <= MAX_NAME_LENGTH


def _is_time(text: str | None) -> bool:
    """One time out of shape would pass for the latest attempt for ever."""
    return text is None or bool(TIME.fullmatch(text) and datetime.fromisoformat(text))


def _field(data: Any, name: str, kind: Any, valid: Callable[[Any], bool] = lambda _: True) -> Any:
    with suppress(ValueError):
        if isinstance(data, dict) and isinstance(data.get(name), kind) and valid(data.get(name)):
            return data.get(name)
    raise ValueError(f"has a record with a damaged {name!r}: ask for it to be run again")
