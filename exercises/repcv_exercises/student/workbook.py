"""A student's own version of the questions."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np

from ..bank import load_bank
from ..questions.answers import Unreadable, is_blank
from ..questions.code_questions import Code
from ..questions.kinds import Number, Question
from ..questions.markup import Note, code, paragraphs, table
from ..questions.names import DEFAULT_COURSE, canonical, is_placeholder, read_course, read_name
from ..records.formats import Attempt, Record, Snapshot, next_time
from ..records.marking import Try, Work, mark
from .journal import open_journal, shell
from .outputs import BLANK, Feedback, Progress

NO_ID = (
    "You have not entered your id, so this work cannot be graded. Put it in the first "
    "code cell and run the notebook again. Your numbers will change."
)
OTHER_ID = (
    "**Your id has changed, and with it your numbers.** What you answered as {ids} still counts. "
    "Run a question's first cell again to see your new numbers: any answer that you run from now "
    "on is checked against those."
)
NOT_KEPT = (
    "**Your attempts cannot be kept in this folder** ({cause}). Save the notebook before you "
    "restart its kernel."
)


class Exercise:
    """One question with one student's numbers. Get it from a `Workbook`."""

    def __init__(self, workbook: "Workbook", question: Question) -> None:
        self._workbook, self._journal, self._question = workbook, workbook._journal, question
        self._student, self._course = workbook.student, workbook.course
        self._variant = workbook._bank.variant(question, self._student, self._course)
        self._key = (canonical(self._course), question.id)
        self._hints_seen = 0

    @property
    def given(self) -> dict[str, Any]:
        """Your inputs, by name. They are copies, so changing them does no harm."""
        return deepcopy(self._question.inputs(self._variant.given))

    @property
    def options(self) -> dict[str, str]:
        """The options of a multiple-choice question, by letter."""
        return self._variant.options

    @property
    def status(self) -> str:
        """How your latest attempt went: correct, not yet, written or not answered."""
        return self._work().status

    def _work(self) -> Work:
        return self._workbook._work(self._question.id)

    def show(self) -> Note:
        """Show your numbers and options, and the names that they have in `given`."""
        given = self._variant.given
        names = ", ".join(
            f'`given["{name}"]`' + (f" with shape {np.shape(value)}" if np.ndim(value) else "")
            for name, value in self._question.inputs(given).items()
        )
        computed = given and isinstance(self._question, Number | Code)
        in_code = f"In code, your inputs are {names}." if computed else ""
        options = self._variant.lettered_options
        return Note(paragraphs(self._question.show(given), in_code, *options))

    def check(self, answer: object = None, *more: object) -> Feedback:
        """Check an answer, and record it in the cell's output. The latest attempt counts.

        Parameters
        ----------
        answer : number, str or function
            A blank answer (None or ``...``) is not an attempt, nor is the same answer again.
        *more
            Catches a decimal comma, as in ``check(2,27)``, so that it can be explained.

        Returns
        -------
        Feedback
        """
        tried, earlier = self._try((answer, *more) if more else answer), self._work().tries
        if tried and not (earlier and tried.repeats(earlier[-1])):
            self._journal.add(self._record(tried.attempt))
        work = self._work()
        own = [t.attempt for t in work.tries if t.variant is self._variant]
        verdict = tried.verdict if tried else BLANK
        feedback = Feedback(verdict, self._record(*own), self._footnotes(work, blank=not tried))
        if shell():
            feedback._ipython_display_()
            self._workbook._refresh()
        return feedback

    def _try(self, answer: object) -> Try | None:
        time, seen = next_time(self._journal.records), self._key in self._journal.solutions_seen
        try:
            captured = None if is_blank(answer) else self._question.capture(answer, self._variant)
            attempt = None if captured is None else Attempt(time, captured, after_solution=seen)
        except Unreadable as error:
            attempt = Attempt(time, unreadable=str(error), after_solution=seen)
        return Try(attempt, self._student, self._question, self._variant) if attempt else None

    def _record(self, *attempts: Attempt) -> Record:
        question, inputs = self._question, self._variant.fingerprint
        return Record(self._student, self._course, question.id, question.version, inputs, attempts)

    def _footnotes(self, work: Work, blank: bool) -> list[str]:
        count = len(work.different)
        notes = []
        if blank and count:
            notes.append(f"Your last attempt still counts ({work.status}).")
        elif count > 1:
            notes.append(f"You have made {count} attempts. The latest one counts.")
        if others := {t.student for t in work.tries if t.variant is not self._variant}:
            notes.append(f"Your numbers have changed since you answered as {min(others)!r}.")
        in_a_class = canonical(self._course) != DEFAULT_COURSE
        if count and in_a_class and is_placeholder(self._student):
            notes.append(NO_ID)
        return notes

    def hint(self, number: int | None = None) -> Note:
        """Show the hints up to this one. Without a number, show one more each time."""
        hints = self._question.numbered_hints
        seen = self._hints_seen = max(1, self._hints_seen + 1 if number is None else number)
        more = f"For the next, ask for `hint({seen + 1})`."
        return Note(paragraphs(*hints[:seen], more if hints[seen:] else "There are no more hints."))

    def solution(self) -> Note:
        """Show the worked solution, with your own numbers."""
        self._journal.solutions_seen.add(self._key)
        return Note(self._question.solution(self._variant))

    def model_answer(self) -> Any:
        """Return an answer that `check` accepts. This counts as opening the solution."""
        self._journal.solutions_seen.add(self._key)
        return self._question.model_answer(self._variant)

    def assert_correct(self, answer: object) -> None:
        """Raise AssertionError with the feedback unless the answer is right.

        The notebooks exported for nbgrader and otter use this as their test. It judges the
        answer that it is given, and neither reads nor records attempts.
        """
        if is_placeholder(self._student):
            raise AssertionError(NO_ID)
        tried = self._try(answer)
        verdict = tried.verdict if tried else BLANK
        if not verdict.correct:
            raise AssertionError(verdict.message)

    def __repr__(self) -> str:
        return repr(self._whole())

    def _whole(self) -> Note:
        return Note(paragraphs(f"**{self._question.title}**", self._question.wording, self.show()))

    def _repr_html_(self) -> str:
        return self._whole()._repr_html_()


class Workbook:
    """A student's own version of the questions.

    In a notebook, attempts are also kept beside it in ``repcv-attempts.jsonl``, so that
    they outlast a restart.

    Parameters
    ----------
    student : str
        Your id. With the course, it decides your numbers. Case and spaces do not matter.
    course : str, default "self-study"
        The name that your instructor chose.
    bank : path, optional
        A Python file with your instructor's own questions.

    Examples
    --------
    >>> workbook = Workbook("s1001")
    >>> scores = workbook["repeat-sd"].given["fold_scores"]
    >>> workbook["repeat-sd"].check(scores.std(ddof=1)).mistake
    'sd-over-folds'
    >>> workbook["repeat-sd"].check(scores.mean(axis=1).std(ddof=1)).correct
    True
    """

    def __init__(
        self, student: str, *, course: str = DEFAULT_COURSE, bank: str | Path | None = None
    ) -> None:
        self.student, self.course = read_name(student, "student id"), read_course(course)
        self._bank = load_bank(bank)
        self._exercises: dict[str, Exercise] = {}
        self._key = (canonical(self.course), str(bank))
        self._journal = open_journal()
        self._journal.recall(self.student, self._journal.assigned)

    def __getitem__(self, id: str) -> Exercise:
        if id not in self._exercises:
            self._exercises[id] = Exercise(self, self._bank[id])
            self._journal.recall(self.student, [id])
        return self._exercises[id]

    def _work(self, id: str) -> Work:
        return mark(self._bank, id, self._journal.records, self.student, self.course)

    def __iter__(self) -> Iterator[str]:
        return iter(self._bank.versions)

    def __len__(self) -> int:
        return len(self._bank.versions)

    def progress(self, ids: Sequence[str] | None = None) -> Progress:
        """Show how your latest attempt at each question went, as grading will mark it.

        In a notebook the table follows later answers, and all your attempts are saved with it.

        Parameters
        ----------
        ids : list of str, optional
            The questions to list. The default is those that you have opened.
        """
        ids = list(self._exercises) if ids is None else ids
        self._journal.recall(self.student, ids)
        work = [self._work(id) for id in ids]
        scored = [one.points for one in work if one.question.scored]
        total = f"**{sum(scored)} of {len(scored)} scored questions are correct.**"
        rows = [[one.question.title, code(one.question.id), one.status] for one in work]
        marks = [total, table(["Question", "Id", "Status"], rows)] if ids else []
        snapshot = Snapshot(self.student, next_time(self._journal.records), self._journal.records)
        return Progress(paragraphs(*self._heading(), *marks)).saving(snapshot, self._key, ids)

    def _heading(self) -> Iterator[str]:
        """Whose workbook this is, and what they should be warned of."""
        student = code(self.student or "nobody yet")
        yield f"Workbook of {student} for the course {code(self.course)}."
        if is_placeholder(self.student):
            yield "**Enter your own id to get your own numbers and to be graded.**"
        answered = {r.question for r in self._journal.records} & set(self._bank.versions)
        if others := {self._work(id).other_id(self.student) for id in answered} - {None}:
            yield OTHER_ID.format(ids=" or ".join(sorted(code(id or "nobody") for id in others)))
        if self._journal.failure:
            yield NOT_KEPT.format(cause=self._journal.failure)

    def _refresh(self) -> None:
        for ids in Progress.on_screen(self._key):
            self.progress(ids)._ipython_display_(update=True)

    def __repr__(self) -> str:
        return str(self.progress())

    def _ipython_display_(self) -> None:
        self._refresh()  # The id may be a new one.
        self.progress()._ipython_display_()

    def _repr_html_(self) -> str:
        return self.progress()._repr_html_()
