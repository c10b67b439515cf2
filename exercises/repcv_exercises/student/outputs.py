"""What a student sees under a cell: the feedback on an answer, and their progress."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Self
from uuid import uuid4

from markupsafe import Markup

from repcv_lite.display import colours

from ..questions.kinds import Verdict
from ..questions.markup import Note, paragraphs, to_html
from ..records.formats import MEDIA_TYPE, PROGRESS_MEDIA_TYPE, Record, Snapshot
from ..records.marking import UNREADABLE
from .journal import shell

BLANK = Verdict(False, "There is no answer yet. Put yours in place of the three dots.", "blank")
VERDICT_BOX = Markup(
    '<div style="border-left: 4px solid {colour}; padding-left: 0.8em">'
    "<p><strong>{label}</strong></p>{message}{notes}</div>"
)


@lru_cache(maxsize=1024)  # A class's feedback pages repeat the same verdicts.
def verdict_html(verdict: Verdict, *footnotes: str) -> Markup:
    """A verdict in a box whose label, and not only its colour, tells the outcome."""
    label, colour = {
        True: ("✓ Correct", colours.GROUPED),
        False: ("✗ Not yet", colours.WRONG),
        None: ("Check it yourself", colours.REPEAT),
    }[verdict.correct]
    if verdict is BLANK:
        label, colour = "Not answered", colours.MUTED
    # Markup.format escapes as a template does, and spares each check the import of Jinja2.
    if verdict.mistake == UNREADABLE:  # This message can quote the student: it is not Markdown.
        message = Markup("<p>{}</p>").format(verdict.message)
    else:
        message = Markup(to_html(verdict.message))
    notes = Markup().join(Markup("<p><em>{}</em></p>").format(note) for note in footnotes if note)
    return VERDICT_BOX.format(colour=colour, label=label, message=message, notes=notes)


class Feedback:
    """What `Exercise.check` says about an answer.

    Attributes
    ----------
    correct : bool or None
        None for an answer in words, which is not scored.
    message : str
        What went wrong, where the mistake is a known one.
    mistake : str or None
        The mistake's short name.
    """

    def __init__(self, verdict: Verdict, record: Record, footnotes: Sequence[str]) -> None:
        self.correct, self.message, self.mistake = verdict.correct, verdict.message, verdict.mistake
        self._verdict, self._record, self._footnotes = verdict, record, footnotes
        self._shown_in_cell = -1

    def __bool__(self) -> bool:
        return bool(self.correct)

    def __repr__(self) -> str:
        return self.message

    def output(self) -> dict[str, Any]:
        """What is saved under the cell, by media type: the feedback, and the record."""
        return {
            "text/plain": paragraphs(self.message, *self._footnotes),
            "text/html": str(verdict_html(self._verdict, *self._footnotes)),
            MEDIA_TYPE: self._record.to_json(),
        }

    def _ipython_display_(self) -> None:
        """Show the feedback with its record, once for each run of a cell."""
        from IPython.display import display

        if self._shown_in_cell != shell().execution_count:
            self._shown_in_cell = shell().execution_count
            display(self.output(), raw=True)


class Progress(Note):
    """Markdown that saves the notebook's whole record with it, and stays up to date."""

    # For each course and bank, the display id of each list of questions that was shown.
    _displays: ClassVar[dict[Hashable, dict[tuple[str, ...], str]]] = defaultdict(dict)

    def saving(self, snapshot: Snapshot, workbook: Hashable, ids: Sequence[str]) -> Self:
        self._snapshot, self._workbook, self._ids = snapshot, workbook, tuple(ids)
        return self

    @classmethod
    def on_screen(cls, workbook: Hashable) -> list[tuple[str, ...]]:
        """The lists of questions whose tables this kernel can still update."""
        return list(cls._displays[workbook]) if hasattr(shell(), "kernel") else []

    def output(self) -> dict[str, Any]:
        return {
            "text/plain": str(self),
            "text/html": self._repr_html_(),
            PROGRESS_MEDIA_TYPE: self._snapshot.to_json(),
        }

    def _ipython_display_(self, update: bool = False) -> None:
        from IPython.display import display

        display_id = self._displays[self._workbook].setdefault(self._ids, uuid4().hex)
        display(self.output(), raw=True, display_id=display_id, update=update)
