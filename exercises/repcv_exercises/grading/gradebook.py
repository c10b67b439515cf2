"""From a folder of saved notebooks to every student's marks.

Each student's inputs are drawn again and each recorded answer is judged again. Work
that cannot be judged is reported and left without a mark; it never becomes a zero.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..bank import mice
from ..questions.names import canonical, is_placeholder, tidy
from ..questions.topics import Bank
from ..records.formats import Record
from ..records.marking import Work, mark
from ..records.submissions import Submission, find_files, read_submission


@dataclass(frozen=True)
class Problem:
    """Something about a file that the instructor should look at."""

    file: str
    message: str
    student: str = ""


class CommonMistake(NamedTuple):
    """One row of the table of the class's mistakes."""

    question: str
    mistake: str
    students: int
    attempts: int
    still_wrong: int  # students whose latest attempt makes it
    feedback: str


class Status(StrEnum):
    """How much of a student's work was graded."""

    GRADED = "graded"
    INCOMPLETE = "incomplete"
    NEEDS_REVIEW = "needs review"
    MISSING = "missing"


@dataclass
class Student:
    """One row of the gradebook."""

    id: str
    files: list[str] = field(default_factory=list)
    work: dict[str, Work] = field(default_factory=dict)
    to_review: set[str] = field(default_factory=set)  # handed in, but could not be graded
    in_doubt: bool = False  # graded, but some of it may be a classmate's work
    problems: list[Problem] = field(default_factory=list)

    @property
    def score(self) -> int | None:
        return sum(work.points for work in self.work.values()) if self.work else None

    @property
    def first_try(self) -> int | None:
        return sum(work.first_try for work in self.work.values()) if self.work else None

    def status(self, questions: Collection[str]) -> Status:
        if not self.files:
            return Status.MISSING
        if self.to_review or self.in_doubt:
            return Status.NEEDS_REVIEW
        return Status.GRADED if all(id in self.work for id in questions) else Status.INCOMPLETE


class Gradebook:
    """The marks of a class. `grade_folder` makes one."""

    def __init__(self, bank: Bank, course: str, questions: Sequence[str], roster: Sequence[str]):
        self.bank, self.course, self.questions = bank, course, questions
        self.students = {canonical(id): Student(id) for id in roster}
        self.problems: list[Problem] = []
        self.unclaimed = 0  # files that could not be put down to any student
        self._roster = set(self.students)

    @property
    def out_of(self) -> int:
        return sum(self.bank[id].scored for id in self.questions)

    @property
    def missing(self) -> list[str]:
        return [student.id for student in self.students.values() if not student.files]

    def add_problem(self, file: str, message: str, student: Student | None = None) -> None:
        problem = Problem(file, message, student.id if student else "")
        self.problems.append(problem)
        if student:
            student.problems.append(problem)

    def add(self, submissions: Sequence[Submission]) -> None:
        by_student: dict[str, list[Submission]] = defaultdict(list)
        for submission in submissions:
            if id := self._author(submission):
                self.students.setdefault(canonical(id), Student(id)).files.append(submission.file)
                by_student[canonical(id)].append(submission)
        for key, own in by_student.items():
            student = self.students[key]
            if self._roster and key not in self._roster:
                self.add_problem(own[0].file, "has an id that is not on the roster", student)
            for submission in self._without_clashes(student, self._of_this_course(student, own)):
                self._grade(student, submission)
            student.to_review -= set(student.work)
            self._check_other_ids(student)

    def _author(self, submission: Submission) -> str | None:
        """The id that was entered last, unless only an earlier one is on the roster."""
        named = [tidy(id).lower() for id in submission.ids if not is_placeholder(id)]
        if named:
            return next((id for id in named if canonical(id) in self._roster), named[0])
        self.add_problem(submission.file, "has no student id: ask for it to be run with one")
        return None

    def _check_other_ids(self, student: Student) -> None:
        """A corrected id loses no work. Work under a classmate's id needs a person to look."""
        others = Counter(work.other_id(student.id) for work in student.work.values())
        for id, count in others.items():
            if id is None:
                continue
            message = f"has {count} of its answers under the id {id!r}, judged by that id's numbers"
            if canonical(id) in self.students:
                student.in_doubt = True
                message += ": that is another student's id, so check whose work it is"
            self.add_problem(" | ".join(student.files), message, student)

    def _covered(self, submission: Submission) -> list[str]:
        """The questions of this assignment that a notebook was meant to answer, or did."""
        ids = {*submission.assigned, *(r.question for r in submission.records if r.attempts)}
        return [id for id in self.questions if id in ids]

    def _of_this_course(self, student: Student, own: Sequence[Submission]) -> list[Submission]:
        for submission in own:
            if not submission.is_for(self.course):
                message = f"{self._wrong_course(submission.records[0])}: not graded"
                self.add_problem(submission.file, message, student)
                student.to_review.update(self._covered(submission))
        return [submission for submission in own if submission.is_for(self.course)]

    def _without_clashes(self, student: Student, own: Sequence[Submission]) -> list[Submission]:
        """One id can hand in several topics. Two files for one topic need a person to choose."""
        distinct: list[Submission] = []
        for submission in own:
            if twin := next((s for s in distinct if s.records == submission.records), None):
                message = f"has the same id and answers as {twin.file}: graded once"
                self.add_problem(submission.file, message, student)
            else:
                distinct.append(submission)
        kept = []
        for submission in distinct:
            asked = set(submission.assigned).intersection(self.questions)
            rivals = [s.file for s in distinct if s is not submission and asked & set(s.assigned)]
            if rivals:
                message = f"uses the same id as {', '.join(rivals)}: keep one and grade again"
                self.add_problem(submission.file, message, student)
                student.to_review |= asked
            else:
                kept.append(submission)
        return kept

    def _grade(self, student: Student, submission: Submission) -> None:
        covered = self._covered(submission)
        if unknown := sorted(set(submission.assigned) - set(self.bank.versions)):
            message = f"has questions that are not in the bank ({', '.join(unknown)}): pass --bank"
            self.add_problem(submission.file, message, student)
            student.to_review.update(unknown)
        elif not covered:
            message = "has none of the topics that are being graded"
            self.add_problem(submission.file, message, student)
        elif not any(record.attempts for record in submission.records):
            self.add_problem(submission.file, "was run, but has no answers", student)
        notes: dict[str, list[str]] = defaultdict(list)
        for id in covered:
            records = [record for record in submission.records if record.question == id]
            work = self._judged(student, id, records)
            if isinstance(work, str):
                notes[f"{work}: not graded"].append(id)
                student.to_review.add(id)
                continue
            if work.question is not self.bank[id]:
                version = work.question.version
                notes[f"uses the earlier version {version} of a question: graded by it"].append(id)
            elif work.question.scored and not records:  # The cell was deleted, or never ran.
                notes["has no saved check, which counts as unanswered"].append(id)
            if work.last_time >= student.work.get(id, work).last_time:
                student.work[id] = work
        for note, ids in notes.items():
            which = "all questions" if len(ids) == len(covered) > 1 else ", ".join(ids)
            self.add_problem(submission.file, f"{note} ({which})", student)

    def _judged(self, student: Student, id: str, records: list[Record]) -> Work | str:
        """The work, or why it cannot be judged. No one question may stop the whole class."""
        try:
            if self.bank[id].needs_data:
                mice.males()
            work = mark(self.bank, id, records, student.id, self.course)
            _ = [tried.verdict for tried in work.tries]  # They are worked out on first use.
        except Exception as error:
            return f"cannot be judged here ({error})"
        answered = [record for record in records if record.attempts]
        elsewhere = self._wrong_course(answered[0]) if answered and not work.tries else ""
        return work.problem or elsewhere or work

    def _wrong_course(self, record: Record) -> str:
        return f"is for the course {record.course!r}, not {self.course!r}"

    def mistakes(self) -> list[CommonMistake]:
        """The mistakes in all attempts, starting with the one that most students made."""
        students: Counter[tuple[str, str]] = Counter()
        attempts: Counter[tuple[str, str]] = Counter()
        final: Counter[tuple[str, str]] = Counter()
        messages: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        for student in self.students.values():
            for id, work in student.work.items():
                made = [part for t in work.different for part in t.verdict.parts or [t.verdict]]
                keys = [(id, verdict.mistake) for verdict in made if verdict.mistake]
                for verdict in made:
                    messages[id, verdict.mistake].add(verdict.message)
                attempts.update(keys)
                students.update(set(keys))
                for last in (t.verdict for t in work.tries[-1:]):
                    final.update((id, v.mistake) for v in last.parts or [last] if v.mistake)
        order = sorted(students, key=lambda key: (-students[key], -attempts[key], key))
        return [  # The shortest message is the one without remarks for a single student.
            CommonMistake(
                *key, students[key], attempts[key], final[key], min(messages[key], key=len)
            )
            for key in order
        ]


def _with_questions(found: list[Submission], bank: Bank) -> tuple[list[Submission], list[Problem]]:
    """A notebook that lost its list of questions gets a classmate's, or else its topic's."""
    lists = [*(topic.ids for topic in bank.topics.values()), *(s.assigned for s in found)]
    set_with = {id: ids for ids in lists for id in ids}
    message = "has lost its list of questions, so it is graded on the whole of its topic"

    def guess(submission: Submission) -> list[str]:
        seen = [record.question for record in submission.records]
        return sorted({id for one in seen for id in set_with.get(one, [one])})

    mended = [replace(s, assigned=s.assigned or guess(s)) for s in found]
    return mended, [Problem(s.file, message) for s in found if not s.assigned]


def commonest_course(submissions: Sequence[Submission]) -> str:
    """The course that most notebooks name."""
    named = [tidy(max(s.records, key=lambda r: r.last_time).course) for s in submissions]
    counts = Counter(map(canonical, named)).most_common(2)
    if len(counts) == 2 and counts[0][1] == counts[1][1]:
        raise ValueError(
            f"As many notebooks name the course {counts[0][0]!r} as {counts[1][0]!r}. "
            "Choose one with --course."
        )
    return next((name for name in named if canonical(name) == counts[0][0]), "")


def grade_folder(
    folder: Path,
    bank: Bank,
    *,
    course: str | None = None,
    topics: Sequence[str] | None = None,
    roster: Sequence[str] = (),
    skip: Collection[Path] = (),
) -> Gradebook:
    """Grade every notebook below a folder. By default, the course and topics are theirs."""
    questions = [id for topic in bank.select(topics) for id in topic.ids]
    files = find_files(folder, skip)
    if not files:
        raise ValueError(f"{folder} has no files. Put the students' saved notebooks there.")
    submissions, unread = [], []
    for path in files:
        name = path.relative_to(folder).as_posix()
        try:
            submissions.append(read_submission(path, name))
        except ValueError as error:
            unread.append(Problem(name, str(error)))
    submissions, unlisted = _with_questions(submissions, bank)
    course = course or commonest_course(submissions)
    if not topics:
        ours = [submission for submission in submissions if submission.is_for(course)]
        assigned = {id for submission in ours or submissions for id in submission.assigned}
        questions = [id for id in questions if id in assigned]
    gradebook = Gradebook(bank, course, list(dict.fromkeys(questions)), roster)
    gradebook.problems += unread + unlisted
    gradebook.add(submissions)
    gradebook.unclaimed = len(files) - sum(len(s.files) for s in gradebook.students.values())
    gradebook.problems.sort(key=lambda problem: problem.file)
    return gradebook
