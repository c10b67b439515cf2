"""The files that grading writes."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ..records.marking import UNREADABLE
from .gradebook import CommonMistake, Gradebook, Status, Student
from .pages import feedback_page, page_name
from .spreadsheets import Rows, csv_bytes, xlsx_bytes

ENCODERS = {".csv": csv_bytes, ".xlsx": xlsx_bytes}


@dataclass(frozen=True)
class ReportPaths:
    """Where the results go. All are named after the gradebook."""

    grades: Path

    def __post_init__(self) -> None:
        if self.grades.suffix.lower() not in ENCODERS or self.grades.is_dir():
            raise ValueError(
                f"Give the gradebook a name ending in .csv or .xlsx, not {self.grades}."
            )

    def table(self, name: str) -> Path:
        return self.grades.with_stem(f"{self.grades.stem}-{name}")

    @property
    def feedback(self) -> Path:
        return self.table("feedback").with_suffix("")

    @property
    def earlier(self) -> Path:
        return self.table("earlier").with_suffix("")

    @property
    def all(self) -> list[Path]:
        return [
            self.grades,
            self.table("mistakes"),
            self.table("problems"),
            self.feedback,
            self.earlier,
        ]


def _entry(student: Student, id: str) -> str | int | None:
    work = student.work.get(id)
    if work is None:
        return None
    if work.question.scored:
        return work.points
    return "written" if work.status == "written" else "not written"


def grade_rows(gradebook: Gradebook) -> Rows:
    header = ["student", "status", "score", "out_of", "percent", "after_solution", "first_try"]
    rows: list[list[str | int | float | None]] = [
        [*header, *gradebook.questions, "notes", "files", "feedback"]
    ]
    for _, student in sorted(gradebook.students.items()):
        status, score, out_of = student.status(gradebook.questions), student.score, gradebook.out_of
        complete = status is Status.GRADED and out_of > 0
        percent = round(100 * (score or 0) / out_of, 1) if complete else None
        helped = sum(work.after_solution for work in student.work.values())
        rows.append(
            [
                *(student.id, status, score, out_of, percent, helped if student.work else None),
                student.first_try,
                *(_entry(student, id) for id in gradebook.questions),
                " | ".join(f"{problem.file} {problem.message}" for problem in student.problems),
                " | ".join(student.files),
                page_name(student.id) if student.files else "",
            ]
        )
    return rows


def mistake_rows(gradebook: Gradebook) -> Rows:
    # Each unreadable answer had a message of its own, so no one of them stands for the rest.
    general = "The answer had the wrong type, or the function stopped with an error."
    rows = [
        row._replace(feedback=general) if row.mistake == UNREADABLE else row
        for row in gradebook.mistakes()
    ]
    return [CommonMistake._fields, *rows]


def problem_rows(gradebook: Gradebook) -> Rows:
    return [
        ["file", "student", "problem"],
        *([p.file, p.student, p.message] for p in gradebook.problems),
    ]


def _set_aside(path: Path, folder: Path) -> Path:
    """Move a file that is out of date. The instructor may have written in it."""
    folder.mkdir(exist_ok=True)
    names = (folder / f"{path.stem}-{i}{path.suffix}" for i in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def write_reports(gradebook: Gradebook, paths: ReportPaths, solutions: bool) -> list[Path]:
    """Write everything. Return where an earlier gradebook and leftover pages were moved to."""
    encode = ENCODERS[paths.grades.suffix.lower()]
    grades = encode(grade_rows(gradebook))
    pages = {page_name(s.id): s for s in gradebook.students.values() if s.files}
    paths.feedback.mkdir(parents=True, exist_ok=True)
    outdated = [page for page in sorted(paths.feedback.glob("*.html")) if page.name not in pages]
    if paths.grades.exists() and paths.grades.read_bytes() != grades:
        outdated.insert(0, paths.grades)
    moved = [_set_aside(path, paths.earlier) for path in outdated]
    paths.grades.write_bytes(grades)
    paths.table("mistakes").write_bytes(encode(mistake_rows(gradebook)))
    paths.table("problems").write_bytes(encode(problem_rows(gradebook)))
    for name, student in pages.items():
        (paths.feedback / name).write_bytes(feedback_page(gradebook, student, solutions))
    return moved
