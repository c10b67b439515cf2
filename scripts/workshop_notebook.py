"""The text of book/workshop.ipynb, from its source and the bank. ``make questions`` writes it."""

from pathlib import Path

import jupytext

from repcv_exercises.bank import load_bank
from repcv_exercises.export.notebooks import (
    code_cell,
    notebook_text,
    progress_cells,
    question_cells,
    text_cell,
)

SOURCE = Path(__file__).parents[1] / "book/_ext/workshop.md"
NOTEBOOK = Path(__file__).parents[1] / "book/workshop.ipynb"


def workshop_text() -> str:
    bank, cells, ids = load_bank(), [], []
    for cell in jupytext.read(SOURCE, fmt="md:myst").cells:
        if cell.cell_type == "markdown":
            cells.append(text_cell(cell.source))
        elif cell.cell_type == "code":
            cells.append(code_cell(cell.source))
        else:  # A raw cell lists the ids of questions.
            for id in cell.source.split():
                cells += question_cells(bank[id], solutions=True)
                ids.append(id)
    return notebook_text([*cells, *progress_cells(ids)], ids)
