"""From records to marks. A student's progress table and the gradebook both use this alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..questions.answers import Unreadable
from ..questions.kinds import Question, Variant, Verdict
from ..questions.names import canonical
from ..questions.topics import Bank
from .formats import Attempt, Record, first_opened

UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Try:
    """An attempt, with what the student was asked when they made it."""

    attempt: Attempt
    student: str
    question: Question
    variant: Variant

    @cached_property
    def verdict(self) -> Verdict:
        if self.attempt.unreadable is not None:
            return Verdict(False, self.attempt.unreadable, UNREADABLE)
        try:
            answer = self.question.read(self.attempt.answer, self.variant)
        except Unreadable as error:
            return Verdict(False, str(error), UNREADABLE)
        return self.question.judge(answer, self.variant)

    def repeats(self, other: "Try") -> bool:
        """True for the same answer, as when a cell is run again."""
        a, b = self.attempt, other.attempt
        return (a.answer, a.unreadable) == (b.answer, b.unreadable)

    def replaces(self, last: "Try") -> bool:
        """Whether this is a new attempt. Running old answers on new numbers costs nothing."""
        if self.variant is last.variant:
            return not self.repeats(last)
        return self.verdict.correct is not False or not (last.verdict.correct or self.repeats(last))


@dataclass(frozen=True)
class Work:
    """A student's tries at one question, oldest first. The latest one counts."""

    question: Question
    variant: Variant
    tries: Sequence[Try] = ()
    problem: str = ""  # why the latest attempt cannot be judged, if it cannot
    solution_opened: str | None = None

    @property
    def status(self) -> str:
        if not self.tries:
            return "needs review" if self.problem else "not answered"
        return {True: "correct", False: "not yet", None: "written"}[self.tries[-1].verdict.correct]

    @property
    def points(self) -> int:
        return int(self.status == "correct")

    @property
    def last_time(self) -> str:
        return self.tries[-1].attempt.time if self.tries else ""

    @property
    def different(self) -> list[Try]:
        """Giving an answer again is not another attempt."""
        return [t for i, t in enumerate(self.tries) if not any(map(t.repeats, self.tries[:i]))]

    @property
    def first_try(self) -> bool:
        """True if the first answer that could be read was right, without the solution."""
        first = next((t for t in self.tries if t.verdict.mistake != UNREADABLE), None)
        return bool(first and first.verdict.correct and not self._helped(first.attempt))

    @property
    def after_solution(self) -> bool:
        right = (t.attempt for t in self.tries if t.verdict.correct)
        return bool(self.points) and self._helped(next(right))

    def _helped(self, attempt: Attempt) -> bool:
        """The kernel may not have known that an earlier sitting had opened the solution."""
        return attempt.after_solution or (self.solution_opened or attempt.time) < attempt.time

    def other_id(self, student: str) -> str | None:
        """The id under which the answer that counts was given, unless it is this one."""
        used = self.tries[-1].student if self.tries else student
        return used if canonical(used) != canonical(student) else None


def mark(bank: Bank, id: str, records: Iterable[Record], student: str, course: str) -> Work:
    """Judge the merged records of one question, each by the numbers that its own id was given."""
    ours = [r for r in records if r.question == id and r.is_for(course)]
    tries: list[Try] = []
    problem = ""
    for record in sorted((r for r in ours if r.attempts), key=lambda r: r.last_time):
        question = bank.versions[id].get(record.version)
        if question is None:
            problem = f"uses version {record.version} of a question, which this bank lacks"
            continue
        variant = bank.variant(question, record.student, course)
        if variant.fingerprint != record.inputs:
            problem = "had other inputs, from a different version of a question"
            continue
        problem = ""
        tries += [Try(attempt, record.student, question, variant) for attempt in record.attempts]
    opened = first_opened(ours)
    if problem or not tries:
        return Work(bank[id], bank.variant(bank[id], student, course), (), problem, opened)
    tries.sort(key=lambda t: t.attempt.time)
    return Work(tries[-1].question, tries[-1].variant, tries, solution_opened=opened)
