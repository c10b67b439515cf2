"""Student notebooks, written from the bank."""

import json
from collections.abc import Sequence
from typing import Any

from ..questions.code_questions import Code
from ..questions.draws import Draws
from ..questions.kinds import Choice, Number, Question
from ..questions.markup import with_dollars
from ..questions.names import DEFAULT_COURSE, PLACEHOLDER, canonical
from ..questions.referee import Referee
from ..questions.topics import Bank, Topic
from ..records.formats import METADATA_KEY

Cell = dict[str, Any]

HOW_TO = """\
**How this works.** {start} For each question, run the first cell to see your numbers, put your \
answer in place of the three dots, and run that cell too. You can try as often as you like, and \
your latest attempt counts. If you are stuck, remove the `#` in front of a hint and run it."""

PROGRESS = """\
## Your progress

This table is your mark. To hand the notebook in, **save it with its outputs**: your answers are \
read from those."""


def text_cell(source: str, kind: str = "markdown") -> Cell:
    source = with_dollars(source) if kind == "markdown" else source
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)}


def code_cell(source: str, **metadata: Any) -> Cell:
    unrun: Cell = {"execution_count": None, "outputs": []}
    return {**text_cell(source, "code"), "metadata": metadata, **unrun}


def quoted(text: str) -> str:
    """A Python string literal."""
    return json.dumps(text, ensure_ascii=False)


def exercise_code(question: Question) -> str:
    """The code that fetches a question."""
    return f'workbook["{question.id}"]'


def answer_form(question: Question) -> str:
    if isinstance(question, Referee):
        return "one or more letters, in quotes"
    number = "a number such as 1.5, or a calculation"
    return "a letter, in quotes" if isinstance(question, Choice) else number


def set_up_code(student: str, course: str, bank: Bank) -> str:
    """The imports and the workbook. `student` is a Python expression."""
    own = f", bank={quoted(bank.file.name)}" if bank.file else ""
    return (
        "import numpy as np  # noqa: F401\n\nfrom repcv_lite import Workbook\n\n"
        f"workbook = Workbook({student}, course={quoted(course)}{own})\nworkbook"
    )


def asking_cells(question: Question) -> list[Cell]:
    """The wording, and a cell that shows the student's own numbers or options."""
    cells = [text_cell(f"## {question.title}\n\n{question.wording}")]
    if has_inputs(question) or isinstance(question, Choice | Referee):
        cells.append(code_cell(f"{exercise_code(question)}.show()"))
    return cells


def has_inputs(question: Question) -> bool:
    return bool(question.draw(Draws()))


def given_code(question: Question) -> str:
    """Each answer cell fetches its own inputs, so cells can be run in any order."""
    computed = isinstance(question, Number | Code) and has_inputs(question)
    return f"given = {exercise_code(question)}.given\n\n" if computed else ""


def answer_cell(question: Question) -> Cell:
    name, work = "answer", f"answer = ...  # {answer_form(question)}\n"
    if isinstance(question, Code):
        name, work = question.solve.__name__, f"\n{question.starter}\n    return ...\n\n"
    elif not question.scored:
        work = 'answer = """\n...\n"""\n'
    check = f"{exercise_code(question)}.check({name})"
    return code_cell(f"{given_code(question)}{work}\n{check}".lstrip())


def help_cells(question: Question, solutions: bool) -> list[Cell]:
    """These are commented out, so that "Run All" gives nothing away."""
    cells = [code_cell(f"# {exercise_code(question)}.hint(1)")] if question.hints else []
    if solutions and question.scored:  # Checking prose already shows the model answer.
        cells.append(code_cell(f"# {exercise_code(question)}.solution()", tags=["solution"]))
    return cells


def question_cells(question: Question, solutions: bool) -> list[Cell]:
    """All the cells of a question, to follow a cell that defines ``workbook``."""
    return [*asking_cells(question), answer_cell(question), *help_cells(question, solutions)]


def progress_cells(ids: Sequence[str]) -> list[Cell]:
    listing = "".join(f'    "{id}",\n' for id in ids)
    table = code_cell(f"questions = [\n{listing}]\nworkbook.progress(questions)")
    return [text_cell(PROGRESS), table]


def notebook_text(cells: Sequence[Cell], ids: Sequence[str]) -> str:
    """The contents of an .ipynb file. Its metadata tell grading which questions were set."""
    notebook = {
        "cells": [{**cell, "id": f"cell-{i}"} for i, cell in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
            METADATA_KEY: {"questions": list(ids)},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def student_notebook(topic: Topic, course: str, solutions: bool, bank: Bank) -> str:
    """The notebook that students get, as the text of an .ipynb file."""
    start = "Put your id in the cell below and run it: the id decides your numbers."
    if canonical(course) == DEFAULT_COURSE:
        start = "Run the cell below. You need no id, unless you will hand this notebook in."
    cells = [
        text_cell(f"# {topic.title}\n\n{topic.introduction}".strip()),
        text_cell(HOW_TO.format(start=start)),
        code_cell(set_up_code(quoted(PLACEHOLDER), course, bank)),
        *(cell for id in topic.ids for cell in question_cells(bank[id], solutions)),
        *progress_cells(topic.ids),
    ]
    return notebook_text(cells, topic.ids)
