"""What a student sees under a cell: the feedback on an answer, and their progress."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

from markupsafe import Markup

from repcv_lite.display import colours

from ..questions.kinds import Verdict
from ..questions.markup import Note, paragraphs, to_html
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
    if verdict.mistake == BLANK.mistake:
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

    def __init__(self, verdict: Verdict, saved: dict[str, Any], footnotes: Sequence[str]) -> None:
        self.correct, self.message, self.mistake = verdict.correct, verdict.message, verdict.mistake
        self._verdict, self._saved, self._footnotes = verdict, saved, footnotes
        self._shown_in_cell = -1

    def __bool__(self) -> bool:
        return bool(self.correct)

    def __repr__(self) -> str:
        return self.message

    def output(self) -> dict[str, Any]:
        """What is saved under the cell, by media type: the feedback, and the records."""
        text = paragraphs(self.message, *self._footnotes)
        html = str(verdict_html(self._verdict, *self._footnotes))
        return {"text/plain": text, "text/html": html, **self._saved}

    def _ipython_display_(self) -> None:
        """Show the feedback with its record, once for each run of a cell."""
        from IPython.display import display

        if self._shown_in_cell != shell().execution_count:
            self._shown_in_cell = shell().execution_count
            display(self.output(), raw=True)


class Saving(Note):
    """Markdown whose output also saves the notebook's records."""

    def saving(self, saved: dict[str, Any], display_id: str | None = None) -> Self:
        self.saved, self.display_id = saved, display_id
        return self

    def output(self) -> dict[str, Any]:
        return {"text/plain": repr(self), "text/html": self._repr_html_(), **self.saved}

    def _ipython_display_(self, update: bool = False) -> None:
        from IPython.display import display

        display(self.output(), raw=True, display_id=self.display_id, update=update)
