"""``repcv-lite grade``: from saved notebooks to a gradebook and feedback."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .exercises import add_class_options

if TYPE_CHECKING:
    from ..grading.gradebook import Gradebook

EXAMPLES = """examples:
  repcv-lite grade submissions --out grades.csv
  repcv-lite grade submissions --course genetics-101 --topics summaries --roster class.csv
  repcv-lite grade submissions --bank my_questions.py --out grades.xlsx"""


def add_parser(commands: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        "grade",
        help="grade a folder of saved notebooks",
        description="Write a gradebook, feedback pages and a table of the class's mistakes.\n"
        "No student code is run. The course and topics default to those handed in.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the notebooks, in any subfolders")
    add(
        "--out",
        type=Path,
        default=Path("grades.csv"),
        metavar="FILE",
        help=".csv or .xlsx (default: grades.csv)",
    )
    add("--course", help="the course name that the notebooks were handed out with")
    add("--no-solutions", action="store_true", help="leave worked solutions out of the feedback")
    add_class_options(parser, "to see who is missing")
    return parser


def run(args: argparse.Namespace) -> int:
    from ..bank import load_bank
    from ..grading import gradebook, reports, roster
    from ..questions import names

    paths = reports.ReportPaths(args.out)
    if args.roster and args.roster.resolve() in {path.resolve() for path in paths.all}:
        raise ValueError(f"The results would replace the roster {args.roster}. Change --out.")
    ids, notes = roster.read_roster(args.roster, args.id_column) if args.roster else ([], [])
    book = gradebook.grade_folder(
        args.folder,
        load_bank(args.bank),
        course=None if args.course is None else names.read_course(args.course),
        topics=args.topics,
        roster=ids,
        skip=[*paths.all, *filter(None, [args.roster, args.bank])],
    )
    book.problems += [gradebook.Problem(args.roster.name, "", note) for note in notes]
    for problem in book.problems:
        print(names.tidy(f"{problem.file} {problem.problem}"))
    if not any(student.work for student in book.students.values()):
        raise ValueError("Nothing could be graded, for the reasons listed. No file was written.")
    moved = reports.write_reports(book, paths, solutions=not args.no_solutions)
    print(*([""] if book.problems else []), *_summary(book), "", sep="\n")
    print(f"Gradebook: {paths.grades}")
    print(f"Mistakes:  {paths.mistakes}")
    print(f"Problems:  {paths.problems} ({len(book.problems)})")
    print(f"Feedback:  {paths.feedback}")
    if moved:
        print(f"Moved to {paths.earlier}, as out of date: {', '.join(p.name for p in moved)}")
    return 0


def _summary(book: "Gradebook") -> list[str]:
    topics = [
        name for name, topic in book.bank.topics.items() if set(topic.ids) & set(book.questions)
    ]
    statuses = Counter(student.status(book.questions) for student in book.students.values())
    lines = [
        f"Course {book.course}, out of {book.out_of} points: {', '.join(topics)}",
        f"Students: {', '.join(f'{n} {status}' for status, n in statuses.most_common())}",
    ]
    if missing := [student.id for student in book.students.values() if not student.files]:
        lines.append(f"Missing: {', '.join(missing)}")
        if book.unclaimed:
            lines.append("Some files had no readable id, and may belong to these students.")
    if mistakes := book.mistakes()[:3]:
        lines.append("Commonest mistakes, with the number of students:")
        lines += [f"  {id}: {mistake} ({students})" for id, mistake, students, *_ in mistakes]
    return lines
