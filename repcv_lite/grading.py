"""The public names of the exercises. Their code is in ``exercises/repcv_exercises/``."""

from repcv_exercises.questions.code_questions import Code as Code
from repcv_exercises.questions.draws import Draws as Draws
from repcv_exercises.questions.kinds import Choice as Choice
from repcv_exercises.questions.kinds import Given as Given
from repcv_exercises.questions.kinds import Mistake as Mistake
from repcv_exercises.questions.kinds import Number as Number
from repcv_exercises.questions.kinds import Option as Option
from repcv_exercises.questions.kinds import Prose as Prose
from repcv_exercises.questions.markup import picture as picture
from repcv_exercises.questions.markup import table as table
from repcv_exercises.questions.referee import Referee as Referee
from repcv_exercises.questions.referee import Sentence as Sentence
from repcv_exercises.questions.topics import Topic as Topic
from repcv_exercises.student.outputs import Feedback as Feedback
from repcv_exercises.student.workbook import Exercise as Exercise
from repcv_exercises.student.workbook import Workbook as Workbook
