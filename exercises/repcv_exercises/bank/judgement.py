"""Interpretation: reading plots and reports, and refereeing what others conclude from them."""

from ..questions.topics import Topic
from . import reading, refereeing
from .retired import reading as retired_reading
from .retired import refereeing as retired_refereeing

TOPIC = Topic(
    name="09-judgement",
    title="Judging results",
    introduction="There is nothing to calculate here. Read a plot or a report and say what it "
    "supports, and then referee three paragraphs. The studies and their numbers are made up.",
    questions=[
        *reading.QUESTIONS,
        *refereeing.QUESTIONS,
        *retired_reading.QUESTIONS,
        *retired_refereeing.QUESTIONS,
    ],
)
