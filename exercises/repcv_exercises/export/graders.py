"""The same questions as source notebooks for nbgrader and otter-grader.

Those tools run a submission from top to bottom, so each test calls `assert_correct` on
the student's own version of the question. The tools themselves strip the solutions.
"""

import textwrap
from typing import Any

from ..bank import mice
from ..questions.code_questions import Code
from ..questions.kinds import Question
from ..questions.markup import paragraphs
from ..questions.topics import Bank, Topic
from .notebooks import (
    Cell,
    answer_cell,
    answer_form,
    asking_cells,
    code_cell,
    exercise_code,
    given_code,
    help_cells,
    notebook_text,
    quoted,
    set_up_code,
    text_cell,
)

ASK_FOR_ID = """\
Your id decides your numbers. Make the next cell read `student = "s1001"`, with your own id."""


def answer_variable(question: Question) -> str:
    """Otter runs its tests after the last cell, so every answer needs a name of its own."""
    if isinstance(question, Code):
        return question.solve.__name__
    return f"answer_{question.id.replace('-', '_')}"


def solved(question: Question, marker: str) -> str:
    """An answer cell with its solution between the tool's markers."""
    name = answer_variable(question)
    begin, end = f"{marker} BEGIN SOLUTION", f"{marker} END SOLUTION"
    model = f"{exercise_code(question)}.model_answer()"
    if isinstance(question, Code):
        body = textwrap.indent(f"{begin}\nreturn {model}({question.parameters})\n{end}", "    ")
        return f"{given_code(question)}\n{question.starter}\n{body}".lstrip()
    comment = f"# Set {name} to {answer_form(question)}."
    return f"{given_code(question)}{comment}\n{begin}\n{name} = {model}\n{end}"


def nbgrader_cell(source: str, id: str, **role: Any) -> Cell:
    flags = {"grade": False, "locked": False, "solution": False, "task": False}
    return code_cell(source, nbgrader={"schema_version": 3, "grade_id": id, **flags, **role})


def nbgrader_notebook(topic: Topic, course: str, solutions: bool, bank: Bank) -> str:
    """The input of ``nbgrader generate_assignment``."""
    own_id = '### BEGIN SOLUTION\nstudent = "instructor"\n### END SOLUTION'
    cells = [
        text_cell(paragraphs(f"# {topic.title}", topic.introduction, ASK_FOR_ID)),
        nbgrader_cell(own_id, "student_id", solution=True),
        nbgrader_cell(set_up_code("student", course, bank), "set_up", locked=True),
    ]
    for question in (bank[id] for id in topic.ids):
        cells += asking_cells(question)
        if question.scored:
            test = f"{exercise_code(question)}.assert_correct({answer_variable(question)})"
            cells += [
                nbgrader_cell(solved(question, "###"), f"answer_{question.id}", solution=True),
                nbgrader_cell(test, question.id, grade=True, locked=True, points=1),
            ]
        else:
            cells.append(answer_cell(question))
        cells += help_cells(question, solutions)
    return notebook_text(cells, topic.ids)


def otter_question(question: Question) -> list[Cell]:
    name = answer_variable(question)
    test = f"def test(workbook, {name}):\n    {exercise_code(question)}.assert_correct({name})"
    return [
        text_cell(f"# BEGIN QUESTION\nname: {quoted(question.id)}\npoints: 1", "raw"),
        *asking_cells(question),
        text_cell("# BEGIN SOLUTION", "raw"),
        code_cell(solved(question, "#")),
        text_cell("# END SOLUTION", "raw"),
        text_cell("# BEGIN TESTS", "raw"),
        code_cell(f"{test}\n\n\ntest(workbook, {name})"),
        text_cell("# END TESTS", "raw"),
        text_cell("# END QUESTION", "raw"),
    ]


def otter_notebook(topic: Topic, course: str, solutions: bool, bank: Bank) -> str:
    """The input of ``otter assign``."""
    files = ([bank.file.name] if bank.file else []) + ([mice.FOLDER] if topic.needs_data else [])
    settings = [
        "# ASSIGNMENT CONFIG",
        f"name: {quoted(topic.name)}",
        f"files: [{', '.join(map(quoted, files))}]",
        "generate: true",
        "export_cell: false",
        "strip_solutions_from_all_cells: true",
        "tests: {ok_format: false}",
    ]
    cells = [
        text_cell("\n".join(settings), "raw"),
        text_cell(paragraphs(f"# {topic.title}", topic.introduction, ASK_FOR_ID)),
        code_cell('student = "instructor"  # SOLUTION'),
        code_cell(set_up_code("student", course, bank)),
    ]
    for question in (bank[id] for id in topic.ids):
        if question.scored:
            cells += otter_question(question)
        else:
            cells += [*asking_cells(question), answer_cell(question)]
        cells += help_cells(question, solutions)
    return notebook_text(cells, topic.ids)
