"""From a folder of saved notebooks to every student's marks.

Each student's inputs are drawn again and each recorded answer is judged again. Work
that cannot be judged is reported and left without a mark; it never becomes a zero.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..bank import mice
from ..questions.names import canonical, is_placeholder, tidy
from ..questions.topics import Bank
from ..records.marking import UNREADABLE, Try, Work, mark
from ..records.submissions import Submission, find_files, read_submission

NOT_READ = "The answer had the wrong type, or the function stopped with an error."
NO_LIST = "has lost its list of questions, so it is graded on the whole of its topic"


class Problem(NamedTuple):
    """Something about a file that the instructor should look at."""

    file: str
    student: str
    problem: str


class CommonMistake(NamedTuple):
    """One row of the table of the class's mistakes."""

    question: str
    mistake: str
    students: int
    attempts: int
    still_wrong: int  # students whose latest attempt makes it
    feedback: str


@dataclass
class Student:
    """One row of the gradebook."""

    id: str
    files: list[str] = field(default_factory=list)
    work: dict[str, Work] = field(default_factory=dict)
    to_review: set[str] = field(default_factory=set)  # handed in, but could not be graded
    in_doubt: bool = False  # graded, but some of it may be a classmate's work

    @property
    def score(self) -> int | None:
        return sum(work.points for work in self.work.values()) if self.work else None

    def status(self, questions: Collection[str]) -> str:
        if not self.files:
            return "missing"
        if self.to_review or self.in_doubt:
            return "needs review"
        return "graded" if all(id in self.work for id in questions) else "incomplete"


class Gradebook:
    """The marks of a class. `grade_folder` makes one."""

    def __init__(self, bank: Bank, course: str, questions: Sequence[str], roster: Sequence[str]):
        self.bank, self.course, self.questions = bank, course, questions
        self.out_of = sum(bank[id].scored for id in questions)
        self.students = {canonical(id): Student(id) for id in roster}
        self.problems: list[Problem] = []
        self.unclaimed = 0  # files that could not be put down to any student
        self._roster = set(self.students)

    def add_problem(self, file: str, message: str, student: Student | None = None) -> None:
        self.problems.append(Problem(file, student.id if student else "", message))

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
            for submission in self._without_clashes(student, own):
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

    def _without_clashes(self, student: Student, own: Sequence[Submission]) -> list[Submission]:
        """One id can hand in several topics. Two files for one topic need a person to choose."""
        distinct: list[Submission] = []
        for submission in own:
            if twin := next((s for s in distinct if s.records == submission.records), None):
                message = f"has the same id and answers as {twin.file}: graded once"
                self.add_problem(submission.file, message, student)
            else:
                distinct.append(submission)
        kept, ours = [], [s for s in distinct if s.is_for(self.course)]
        for submission in distinct:
            asked = set(submission.assigned).intersection(self.questions)
            rivals = [s.file for s in ours if s is not submission and asked & set(s.assigned)]
            if rivals and submission in ours:
                message = f"uses the same id as {', '.join(rivals)}: keep one and grade again"
                self.add_problem(submission.file, message, student)
                student.to_review |= asked
            else:
                kept.append(submission)
        return kept

    def _grade(self, student: Student, submission: Submission) -> None:
        """Mark the questions of this assignment that a notebook was meant to answer, or did."""
        answered = {record.question for record in submission.records if record.attempts}
        covered = [id for id in self.questions if id in answered or id in submission.assigned]
        unknown = sorted(set(submission.assigned) - set(self.bank.versions))
        if unknown and submission.is_for(self.course):
            message = f"has questions that are not in the bank ({', '.join(unknown)}): pass --bank"
            self.add_problem(submission.file, message, student)
            student.to_review.update(unknown)
        elif not covered:
            message = "has none of the topics that are being graded"
            self.add_problem(submission.file, message, student)
        elif not answered:
            self.add_problem(submission.file, "was run, but has no answers", student)
        notes: dict[str, list[str]] = defaultdict(list)
        for id in covered:
            work = self._judged(student, id, submission)
            if isinstance(work, str):
                notes[f"{work}: not graded"].append(id)
                student.to_review.add(id)
                continue
            if work.question is not self.bank[id]:
                version = work.question.version
                notes[f"uses the earlier version {version} of a question: graded by it"].append(id)
            elif work.question.scored and all(r.question != id for r in submission.records):
                notes["has no saved check, which counts as unanswered"].append(id)
            if work.last_time >= student.work.get(id, work).last_time:
                student.work[id] = work
        for note, ids in notes.items():
            which = "all questions" if len(ids) == len(covered) > 1 else ", ".join(ids)
            self.add_problem(submission.file, f"{note} ({which})", student)

    def _judged(self, student: Student, id: str, submission: Submission) -> Work | str:
        """The work, or why it cannot be judged. No one question may stop the whole class."""
        answered = [r for r in submission.records if r.question == id and r.attempts]
        evidence = answered or submission.records
        if not any(record.is_for(self.course) for record in evidence):
            return f"is for the course {evidence[0].course!r}, not {self.course!r}"
        try:
            if self.bank[id].needs_data:
                mice.males()
            work = mark(self.bank, id, submission.records, student.id, self.course)
            _ = [tried.verdict for tried in work.tries]  # They are worked out on first use.
        except Exception as error:
            return f"cannot be judged here ({error})"
        return work.problem or work

    def mistakes(self) -> list[CommonMistake]:
        """The mistakes in all attempts, starting with the one that most students made."""
        made: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        final: Counter[tuple[str, str]] = Counter()
        for student in self.students.values():
            for id, work in student.work.items():
                for name, message in _mistakes_in(work.different):
                    made[id, name].append((student.id, message))
                final.update((id, name) for name, _ in _mistakes_in(work.tries[-1:]))
        rows = []
        for key, cases in sorted(made.items()):
            students, messages = zip(*cases, strict=True)
            general = min(messages, key=len)  # It has no remarks for a single student.
            rows.append(CommonMistake(*key, len(set(students)), len(cases), final[key], general))
        return sorted(rows, key=lambda row: (-row.students, -row.attempts))


def _mistakes_in(tries: Sequence[Try]) -> Iterator[tuple[str, str]]:
    """Each mistake's name and message. An unreadable answer's message is too personal to serve."""
    for verdict in (part for tried in tries for part in tried.verdict.parts or [tried.verdict]):
        if verdict.mistake:
            yield verdict.mistake, NOT_READ if verdict.mistake == UNREADABLE else verdict.message


def _with_questions(found: list[Submission], bank: Bank) -> Iterator[Submission]:
    """A notebook that lost its list of questions gets a classmate's, or else its topic's."""
    lists = [*(topic.ids for topic in bank.topics.values()), *(s.assigned for s in found)]
    set_with = {id: ids for ids in lists for id in ids}
    for submission in found:
        likely = {id for r in submission.records for id in set_with.get(r.question, [r.question])}
        yield replace(submission, assigned=submission.assigned or sorted(likely))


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
    chosen, files = bank.select(topics), find_files(folder, skip)
    if not files:
        raise ValueError(f"{folder} has no files. Put the students' saved notebooks there.")
    submissions, problems = [], []
    for path in files:
        name = path.relative_to(folder).as_posix()
        try:
            submissions.append(read_submission(path, name))
        except ValueError as error:
            problems.append(Problem(name, "", str(error)))
    problems += [Problem(s.file, "", NO_LIST) for s in submissions if not s.assigned]
    submissions = list(_with_questions(submissions, bank))
    course = course or commonest_course(submissions)
    ours = [submission for submission in submissions if submission.is_for(course)]
    assigned = {id for submission in ours or submissions for id in submission.assigned}
    questions: list[str] = []
    for topic in chosen:  # A topic may have gained questions since it was handed out.
        questions += [id for id in topic.ids if id in assigned] or (topic.ids if topics else [])
    gradebook = Gradebook(bank, course, list(dict.fromkeys(questions)), roster)
    gradebook.problems += problems
    gradebook.add(submissions)
    gradebook.unclaimed = len(files) - sum(len(s.files) for s in gradebook.students.values())
    gradebook.problems.sort(key=lambda problem: problem.file)
    return gradebook
