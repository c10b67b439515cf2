"""The files that grading writes."""

from itertools import count
from pathlib import Path

from .gradebook import CommonMistake, Gradebook, Problem, Student
from .pages import feedback_page, page_name
from .spreadsheets import Rows, csv_bytes, xlsx_bytes

ENCODERS = {".csv": csv_bytes, ".xlsx": xlsx_bytes}


class ReportPaths:
    """Where the results go. All are named after the gradebook."""

    def __init__(self, grades: Path) -> None:
        if grades.suffix.lower() not in ENCODERS or grades.is_dir():
            raise ValueError(f"Give the gradebook a name ending in .csv or .xlsx, not {grades}.")
        self.grades = grades
        self.mistakes = grades.with_stem(f"{grades.stem}-mistakes")
        self.problems = grades.with_stem(f"{grades.stem}-problems")
        self.feedback = grades.with_name(f"{grades.stem}-feedback")
        self.earlier = grades.with_name(f"{grades.stem}-earlier")
        self.all = [grades, self.mistakes, self.problems, self.feedback, self.earlier]


def _entry(student: Student, id: str) -> str | int | None:
    work = student.work.get(id)
    if work is None:
        return None
    if work.question.scored:
        return work.points
    return "written" if work.status == "written" else "not written"


def _row(gradebook: Gradebook, student: Student) -> list[str | int | float | None]:
    status, score, out_of = student.status(gradebook.questions), student.score, gradebook.out_of
    percent = round(100 * (score or 0) / out_of, 1) if status == "graded" and out_of else None
    work = student.work.values()
    how = [sum(one.after_solution for one in work), sum(one.first_try for one in work)]
    return [
        *(student.id, status, score, out_of, percent, *(how if work else [None, None])),
        *(_entry(student, id) for id in gradebook.questions),
        " | ".join(f"{p.file} {p.problem}" for p in gradebook.problems if p.student == student.id),
        " | ".join(student.files),
        page_name(student.id) if student.files else "",
    ]


def grade_rows(gradebook: Gradebook) -> Rows:
    header = ["student", "status", "score", "out_of", "percent", "after_solution", "first_try"]
    rows = [_row(gradebook, student) for _, student in sorted(gradebook.students.items())]
    return [[*header, *gradebook.questions, "notes", "files", "feedback"], *rows]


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
    paths.mistakes.write_bytes(encode([CommonMistake._fields, *gradebook.mistakes()]))
    paths.problems.write_bytes(encode([Problem._fields, *gradebook.problems]))
    for name, student in pages.items():
        (paths.feedback / name).write_bytes(feedback_page(gradebook, student, solutions))
    return moved
