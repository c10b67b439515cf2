"""A student's own version of the questions."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from ..bank import load_bank
from ..questions.answers import READ_AS, Unreadable, is_blank
from ..questions.code_questions import Code
from ..questions.kinds import Number, Question, Variant, Verdict
from ..questions.markup import Note, code, paragraphs, table
from ..questions.names import DEFAULT_COURSE, canonical, is_placeholder, read_course, read_name
from ..records.formats import MEDIA_TYPE, Attempt, Record, next_time
from ..records.marking import Try, Work, mark
from . import messages
from .journal import open_journal, shell
from .outputs import BLANK, Feedback, Saving


class NoInputs(dict[str, Any]):
    """Each answer cell fetches its inputs, so only their use may stop "Run All"."""

    def __missing__(self, name: str) -> Any:
        raise ValueError(messages.NO_ID)


class Exercise:
    """One question with one student's numbers. Get it from a `Workbook`."""

    def __init__(self, workbook: "Workbook", question: Question, student: str) -> None:
        self._workbook, self._journal, self._question = workbook, workbook._journal, question
        self._student, self._course = student, workbook.course
        self._variant = workbook._bank.variant(question, student, self._course)
        self._key = (canonical(self._course), question.id)
        self._computed = bool(self._variant.given) and isinstance(question, Number | Code)
        self._hints_seen, self._withheld = 0, workbook._withheld

    @property
    def given(self) -> dict[str, Any]:
        """Your inputs, by name. They are copies, so changing them does no harm."""
        inputs = self._question.inputs(self._variant.given)
        return NoInputs() if self._withheld else deepcopy(inputs)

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

    def _on_screen(self) -> "Exercise":
        """After a change of id, the numbers that a student reads may still be the earlier id's."""
        student = self._journal.shown.get(self._key, self._student)
        return Exercise(self._workbook, self._question, student)

    def show(self) -> Note:
        """Show your numbers and options, and the names that they have in `given`."""
        if self._withheld:
            return Note(f"**{messages.NO_ID}**")
        given, self._journal.shown[self._key] = self._variant.given, self._student
        names = ", ".join(
            f'`given["{name}"]`' + (f" with shape {np.shape(value)}" if np.ndim(value) else "")
            for name, value in self._question.inputs(given).items()
        )
        in_code = f"In code, your inputs are {names}." if self._computed else ""
        revised = self._question.id in self._workbook._outdated()
        wording = messages.NEW_WORDING.format(self._question.wording) if revised else ""
        options = self._variant.lettered_options
        return Note(paragraphs(wording, self._question.show(given), in_code, *options))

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
        if self._withheld:
            return self._feedback(None, replace(BLANK, message=messages.NO_ID))
        answer, asked = (answer, *more) if more else answer, self._on_screen()
        tried, earlier = asked._try(answer), self._work().tries
        if self._computed and asked._variant is not self._variant:  # `given` has the new numbers.
            own = self._try(answer)
            asked, tried = (self, own) if own and own.verdict.correct else (asked, tried)
        if tried and (not earlier or tried.replaces(earlier[-1])):
            self._journal.add(asked._record(tried.attempt))
        elif tried and tried.repeats(earlier[-1]):
            tried = earlier[-1]
        return self._feedback(tried, tried.verdict if tried else BLANK)

    def _feedback(self, tried: Try | None, verdict: Verdict) -> Feedback:
        work = self._work()
        own = self._record(*(t.attempt for t in work.tries if t.variant is self._variant))
        saved = {MEDIA_TYPE: own.to_json(), **self._journal.snapshot()}
        feedback = Feedback(verdict, saved, list(self._footnotes(work, tried)))
        if shell():
            feedback._ipython_display_()
            self._workbook._refresh()
        return feedback

    def _try(self, answer: object) -> Try | None:
        time, seen = next_time(self._journal.records), bool(self._work().solution_opened)
        try:
            captured = None if is_blank(answer) else self._question.capture(answer, self._variant)
            attempt = None if captured is None else Attempt(time, captured, after_solution=seen)
        except Unreadable as error:
            attempt = Attempt(time, unreadable=str(error), after_solution=seen)
        return Try(attempt, self._student, self._question, self._variant) if attempt else None

    def _record(self, *attempts: Attempt) -> Record:
        question, inputs = self._question, self._variant.fingerprint
        return Record(self._student, self._course, question.id, question.version, inputs, attempts)

    def _footnotes(self, work: Work, tried: Try | None) -> Iterator[str]:
        if tried and isinstance(tried.attempt.answer, float):
            yield READ_AS.format(tried.attempt.answer)
        if work.variant is not self._variant:
            yield messages.EARLIER.format(work.status)
        elif work.tries and not tried:
            yield f"Your last attempt still counts ({work.status})."
        elif len(work.different) > 1:
            yield f"You have made {len(work.different)} attempts. The latest one counts."
        if tried and self._journal.file:  # The table at the end may no longer be following.
            yield f"Your mark after this check: {self._workbook._mark()}."

    def hint(self, number: int | None = None) -> Note:
        """Show the hints up to this one. Without a number, show one more each time."""
        hints = self._question.numbered_hints
        seen = self._hints_seen = max(1, self._hints_seen + 1 if number is None else number)
        more = f"For the next, ask for `hint({seen + 1})`."
        return Note(paragraphs(*hints[:seen], more if hints[seen:] else "There are no more hints."))

    def solution(self) -> Note:
        """Show the worked solution, with your own numbers."""
        solution = messages.NO_ID if self._withheld else self._question.solution(self._given_away())
        return Saving(solution).saving(self._journal.snapshot())

    def model_answer(self) -> Any:
        """Return an answer that `check` accepts. This counts as opening the solution."""
        return self._question.model_answer(self._given_away())

    def _given_away(self) -> Variant:
        """Record that the solution was opened, and return the numbers that it is for."""
        if not self._work().solution_opened:
            now = next_time(self._journal.records)
            self._journal.add(replace(self._record(), solution_opened=now))
        return self._on_screen()._variant

    def assert_correct(self, answer: object) -> None:
        """Raise AssertionError with the feedback unless the answer is right.

        The notebooks exported for nbgrader and otter use this as their test. It judges the
        answer that it is given, and neither reads nor records attempts.
        """
        if is_placeholder(self._student):
            raise AssertionError(messages.NO_ID)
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
        Except in self-study, no numbers are shown while it is blank or ``"your-id"``.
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
        self._journal = journal = open_journal()
        self._tables = journal.tables.setdefault((canonical(self.course), str(bank)), {})
        self._withheld = is_placeholder(self.student) and canonical(self.course) != DEFAULT_COURSE
        journal.enter(self.student, self.course)
        journal.recall(self.student, self.course, journal.saved.assigned)

    def __getitem__(self, id: str) -> Exercise:
        if id not in self._exercises:
            self._exercises[id] = Exercise(self, self._bank[id], self.student)
            self._journal.recall(self.student, self.course, [id])
        return self._exercises[id]

    def _work(self, id: str) -> Work:
        return mark(self._bank, id, self._journal.records, self.student, self.course)

    def __iter__(self) -> Iterator[str]:
        return iter(self._bank.versions)

    def __len__(self) -> int:
        return len(self._bank.versions)

    def progress(self, ids: Sequence[str] | None = None) -> Saving:
        """Show how your latest attempt at each question went, as grading will mark it.

        In a notebook, all your attempts are saved with the table.

        Parameters
        ----------
        ids : list of str, optional
            The questions to list. The default is those that you have opened.
        """
        ids = list(self._exercises) if ids is None else ids
        self._journal.recall(self.student, self.course, ids)
        text = paragraphs(*self._heading(), *(self._table(ids) if ids else []))
        display_id = self._tables.setdefault(tuple(ids), uuid4().hex)
        return Saving(text).saving(self._journal.snapshot(), display_id)

    def _table(self, ids: Sequence[str]) -> Iterator[str]:
        work = [self._work(id) for id in ids]
        scored = [one.points for one in work if one.question.scored]
        yield f"**{sum(scored)} of {len(scored)} scored questions are correct.**"
        unseen = self._journal.file and not self._journal.saved.file
        if unseen and not all(one.tries for one in work):
            yield messages.MAY_BE_BEHIND
        rows = [[one.question.title, code(one.question.id), one.status] for one in work]
        yield table(["Question", "Id", "Status"], rows)
        if self._journal.file:
            yield messages.MAY_STOP

    def _answered(self) -> list[Work]:
        ids = {record.question for record in self._journal.records if record.attempts}
        return [self._work(id) for id in self if id in ids]

    def _mark(self) -> str:
        """Only the saved notebook tells what was set, and what earlier sittings answered."""
        ids = [id for id in self if id in self._journal.saved.assigned and self._bank[id].scored]
        points = sum(one.points for one in self._answered() if one.question.id in ids or not ids)
        return f"{points} of {len(ids)}" if ids else f"at least {points}"

    def _outdated(self) -> list[str]:
        """The questions with a new version, whose wording this copy of the notebook lacks."""
        asked = [self._bank[id] for id in self if id in self._journal.saved.assigned]
        return [q.id for q in asked if q.version > 1 and q.wording not in self._journal.saved.text]

    def _heading(self) -> Iterator[str]:
        """Whose workbook this is, and what they should be warned of."""
        student = code(self.student or "nobody yet")
        yield f"Workbook of {student} for the course {code(self.course)}."
        if is_placeholder(self.student):
            yield f"**{messages.NO_ID}**" if self._withheld else messages.SELF_STUDY
        if others := {one.other_id(self.student) for one in self._answered()} - {None}:
            yield messages.OTHER_ID.format(" or ".join(sorted(code(i or "nobody") for i in others)))
        old = {q.id for q in (w.question for w in self._answered()) if q is not self._bank[q.id]}
        if revised := sorted(old.union(self._outdated())):
            yield messages.REVISED.format(", ".join(map(code, revised)))
        if self._journal.failure:
            yield messages.NOT_KEPT.format(self._journal.failure)

    def _refresh(self) -> None:
        for ids in list(self._tables) if self._journal.file else []:
            self.progress(ids)._ipython_display_(update=True)

    def __repr__(self) -> str:
        return str(self.progress())

    def _ipython_display_(self) -> None:
        self._refresh()  # The id may be a new one.
        self.progress()._ipython_display_()

    def _repr_html_(self) -> str:
        return self.progress()._repr_html_()
