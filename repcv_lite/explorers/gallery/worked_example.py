"""The lesson's first worked example, as a table to edit."""

from typing import Any

import ipywidgets as widgets
import numpy as np

from ... import Summary, summarize
from ...display.colours import MUTED, REPEAT
from ..charts import Tally, number, repeat_axis, trace
from ..frontends.notebook import live
from ..scene import Axis, Mark, Panel, Scene, rows

FOLD_SCORES = (
    (0.82, 0.91, 0.76, 1.01, 0.90),
    (1.10, 0.80, 0.95, 0.85, 0.90),
    (0.70, 0.88, 0.94, 0.98, 0.85),
)


class WorkedExample:
    """An editable table of fold scores, with its plots. ``cells`` has a row per repeat."""

    def __init__(self) -> None:
        self.cells = [
            [_cell(score, repeat, fold) for fold, score in enumerate(scores, start=1)]
            for repeat, scores in enumerate(FOLD_SCORES, start=1)
        ]
        reset = widgets.Button(description="Reset the table")
        reset.on_click(self._reset)
        layout = [widgets.VBox([_table(self.cells), reset], layout={"width": "100%"})]
        note = "Hypothetical mean squared errors from folds of equal size."
        inputs = [cell for row in self.cells for cell in row]
        self._box = live("The first worked example", note, layout, inputs, self._scene)

    @property
    def fold_scores(self) -> list[list[float]]:
        """The table as it now stands."""
        return [[cell.value for cell in row] for row in self.cells]

    def summary(self) -> Summary:
        """The summary of the table as it now stands."""
        return summarize(self.fold_scores)

    def _scene(self) -> Scene:
        scores = np.array(self.fold_scores)
        if (scores < 0).any():
            repeat, fold = np.argwhere(scores < 0)[0] + 1
            problem = f"A squared error cannot be negative. Change repeat {repeat}, fold {fold}."
            return Scene([], [problem], impossible=True)
        tally = Tally(self.summary().estimates)
        y = Axis("MSE", 0.6, 1.2).holding(scores.ravel())
        across = tally.repeat[:, None] + np.linspace(-0.2, 0.2, scores.shape[1])
        bars = rows(tally.repeat - 0.3, tally.estimates, tally.repeat + 0.3, tally.estimates)
        marks = [
            Mark("dots", rows(across.ravel(), scores.ravel()), MUTED, "One fold", size=6),
            Mark("segments", bars, REPEAT, "Repeat estimate", size=3),
        ]
        panels = [
            Panel("From folds to repeats", repeat_axis(len(scores)), y, marks),
            trace("From repeats to the summary", tally, y, REPEAT),
        ]
        first, second, third = map(number, tally.estimates)
        text = f"{tally.spread()} Their estimates are {first}, {second} and {third}."
        return Scene(panels, [text]).at(len(scores))

    def _reset(self, _button: object) -> None:
        for row, scores in zip(self.cells, FOLD_SCORES, strict=True):
            for cell, score in zip(row, scores, strict=True):
                cell.value = score

    def __repr__(self) -> str:
        return f"<WorkedExample with fold scores {self.fold_scores}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return {**self._box._repr_mimebundle_(**kwargs), "text/plain": repr(self)}


def worked_example() -> WorkedExample:
    """Edit the fold scores of the first worked example, and watch its summary follow.

    It is a table for notebooks. Its ``summary()`` reflects your edits.
    """
    return WorkedExample()


def _cell(score: float, repeat: int, fold: int) -> Any:
    # The label is for screen readers. The table's headings show the same to the eye.
    return widgets.FloatText(
        score,
        step=0.01,
        description=f"Repeat {repeat}, fold {fold}",
        style={"description_width": "0"},
        layout={"width": "auto"},
    )


def _table(cells: list[list[Any]]) -> Any:
    n_folds = len(cells[0])
    items = [widgets.Label(), *(widgets.Label(f"Fold {k + 1}") for k in range(n_folds))]
    for repeat, row in enumerate(cells, start=1):
        items += [widgets.Label(f"Repeat {repeat}"), *row]
    columns = f"5em repeat({n_folds}, minmax(4.5em, 7em))"
    return widgets.GridBox(items, layout={"grid_template_columns": columns})
