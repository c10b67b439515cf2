"""``repcv-lite exercises``: write the notebooks to hand out, or a platform's quizzes."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..questions.topics import Bank, Topic

PLATFORMS = ["moodle", "qti"]
DEFAULT_VARIANTS, MAX_VARIANTS = 20, 500

EXAMPLES = """examples:
  repcv-lite exercises practice
  repcv-lite exercises homework --course genetics-101 --topics summaries designs --no-solutions
  repcv-lite exercises homework --course genetics-101 --key key.html --roster class.csv
  repcv-lite exercises source/week1 --course genetics-101 --format nbgrader
  repcv-lite exercises quizzes --course genetics-101 --format moodle --variants 50
  repcv-lite exercises colab --install dist/repcv_lite-*.whl"""


def add_class_options(parser: argparse.ArgumentParser, roster_help: str) -> None:
    """The options that handing out and grading have in common."""
    add = parser.add_argument
    add("--topics", nargs="+", metavar="TOPIC", help="such as 02-summaries, summaries or 2")
    add("--bank", type=Path, metavar="FILE", help="a Python file with questions of your own")
    add("--roster", type=Path, metavar="FILE", help=f"a list of the students' ids, {roster_help}")
    add("--id-column", metavar="HEADING", help="the roster's column of ids, if it has several")


def add_parser(commands: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        "exercises",
        help="write the exercises, as notebooks or for Moodle or Canvas",
        description="Write one file for each topic. No existing file is ever overwritten.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="where to write the files")
    add("--course", help="with a student's id, it decides their numbers (default: self-study)")
    add("--no-solutions", action="store_true", help="leave out the worked solutions")
    add("--key", type=Path, metavar="FILE", help="also write an answer key, as an HTML page")
    add(
        "--format",
        choices=["notebook", "nbgrader", "otter", *PLATFORMS],
        default="notebook",
        help="student notebooks (the default), source notebooks for another grader, or quizzes "
        "for Moodle or for Canvas (qti)",
    )
    add(
        "--variants",
        type=int,
        metavar="N",
        help=f"how many variants of each question a quiz gets (default: {DEFAULT_VARIANTS})",
    )
    add(
        "--install",
        metavar="SPEC",
        help="a wheel or git+ URL from which each notebook installs the library, if it is missing",
    )
    add_class_options(parser, "whose answers the key should list")
    return parser


def run(args: argparse.Namespace) -> int:
    from ..bank import load_bank, mice
    from ..grading import roster
    from ..questions import names

    bank = load_bank(args.bank)
    chosen = bank.select(args.topics)
    course = names.read_course(names.DEFAULT_COURSE if args.course is None else args.course)
    chosen, beside = (chosen, {}) if args.format in PLATFORMS else mice.hand_out(chosen)
    # Everything is made before anything is written, so bad input leaves no half-filled folder.
    make = _quizzes if args.format in PLATFORMS else _notebooks
    made = make(args, chosen, course, bank) | beside
    files = {args.folder / name: data for name, data in made.items()}
    if args.key:
        from ..grading.pages import answer_key

        ids, notes = roster.read_roster(args.roster, args.id_column) if args.roster else ([], [])
        files[args.key] = answer_key(chosen, course, ids, bank)
        _check_key(args.key, args.folder, files)
        for note in notes:
            print(args.roster, note)
    elif args.roster:
        raise ValueError("The roster is only used for the answer key. Add --key key.html.")

    kept = [path for path, content in files.items() if not _write_new(path, content)]
    for path in files:
        print(f"{'Kept' if path in kept else 'Ready'}: {path}")
    if kept:
        print(
            "The files marked Kept were already there and differ from the new ones, so they were "
            "left as they are. For fresh copies, move them away or choose another folder."
        )
    return 0


def _notebooks(
    args: argparse.Namespace, topics: "list[Topic]", course: str, bank: "Bank"
) -> dict[str, bytes]:
    """The notebooks by name, and the files that must lie beside them."""
    from ..export import graders, installer, notebooks

    if args.variants is not None:
        raise ValueError(
            "--variants is for --format moodle or qti. In a notebook, each id has its own variant."
        )
    make = {
        "notebook": notebooks.student_notebook,
        "nbgrader": graders.nbgrader_notebook,
        "otter": graders.otter_notebook,
    }[args.format]
    texts = {f"{t.name}.ipynb": make(t, course, not args.no_solutions, bank) for t in topics}
    beside = [bank.file]
    if args.install is not None:
        beside.append(installer.local_wheel(args.install))
        texts = {name: installer.with_installer(text, args.install) for name, text in texts.items()}
    files = {name: text.encode("utf-8") for name, text in texts.items()}
    return files | {file.name: file.read_bytes() for file in beside if file}


def _quizzes(
    args: argparse.Namespace, topics: "list[Topic]", course: str, bank: "Bank"
) -> dict[str, bytes]:
    """A platform's files by name. It prints the questions that they leave out."""
    from ..export import platforms

    for option in ("key", "roster", "install"):
        if getattr(args, option) is not None:
            raise ValueError(f"--{option} is for notebooks. Leave it out for {args.format}.")
    size = DEFAULT_VARIANTS if args.variants is None else args.variants
    if not 1 <= size <= MAX_VARIANTS:
        raise ValueError(f"Ask for 1 to {MAX_VARIANTS} variants, not {size}.")
    writers = {"moodle": ("xml", platforms.moodle_file), "qti": ("zip", platforms.qti_file)}
    ending, make = writers[args.format]
    files = {}
    for topic in topics:
        questions = []
        for id in topic.ids:
            if reason := platforms.why_left_out(bank[id], args.format):
                print(f"Left out: {id} in {topic.name}, because {reason}")
            else:
                questions.append(bank[id])
        if questions:
            quiz = platforms.Quiz(topic, questions, course, size, not args.no_solutions)
            files[f"{topic.name}.{ending}"] = make(quiz)
    if not files:
        raise ValueError("A platform can ask none of these questions. Hand them out as notebooks.")
    return files


def _check_key(key: Path, folder: Path, files: dict[Path, bytes]) -> None:
    if key.suffix.lower() not in {".html", ".htm"}:
        raise ValueError(f"The answer key is a web page. Name it NAME.html, not {key}.")
    if key.resolve().is_relative_to(folder.resolve()):
        raise ValueError(f"{key} would be handed out with the notebooks. Put it outside {folder}.")
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise ValueError(
                f"{path} is already there and differs from the new one, so the key might not "
                "match the notebooks. Nothing was written. Choose a new folder and a new key name."
            )


def _write_new(path: Path, content: bytes) -> bool:
    """Write a file unless one is there. Return False if the one there differs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return path.read_bytes() == content
    return True
