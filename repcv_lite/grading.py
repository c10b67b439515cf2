"""The public names of the exercises. Their code is in ``exercises/repcv_exercises/``."""

from repcv_exercises.questions.code_questions import Code
from repcv_exercises.questions.draws import Draws
from repcv_exercises.questions.kinds import Choice, Given, Mistake, Number, Option, Prose
from repcv_exercises.questions.markup import picture, table
from repcv_exercises.questions.referee import Referee, Sentence
from repcv_exercises.questions.topics import Topic
from repcv_exercises.student.outputs import Feedback
from repcv_exercises.student.workbook import Exercise, Workbook

__all__ = [
    "Choice",
    "Code",
    "Draws",
    "Exercise",
    "Feedback",
    "Given",
    "Mistake",
    "Number",
    "Option",
    "Prose",
    "Referee",
    "Sentence",
    "Topic",
    "Workbook",
    "picture",
    "table",
]
