"""Choices whose right option depends on the study that a student is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..questions.kinds import Choice, Option
from ..questions.markup import paragraphs


def crossed(start: str, wrong_start: Option, end: str, wrong_end: Option) -> list[str | Option]:
    """Both starts with both ends, so that two judgements must be right.

    Which start and which end are right should each be drawn. Then no wording marks the key.
    """
    return [
        f"{start} {end}",
        Option(wrong_start.name, f"{wrong_start.text} {end}", wrong_start.message),
        Option(wrong_end.name, f"{start} {wrong_end.text}", wrong_end.message),
        Option(
            f"{wrong_start.name}-and-{wrong_end.name}",
            f"{wrong_start.text} {wrong_end.text}",
            paragraphs(wrong_start.message, wrong_end.message),
        ),
    ]


@dataclass(frozen=True)
class Case:
    """An option, and the studies for which it is right. One without studies is always wrong."""

    name: str
    text: str
    message: str  # for whoever picks it for another study
    studies: Sequence[str] = ()
    why: str = ""  # the worked solution for these studies


def by_case(cases: Sequence[Case], moral: str, **fields: Any) -> Choice:
    """Show each student one of the studies, with every case as an option.

    A study is drawn by its position, so adding or moving one needs a new version.
    """
    studies = [(study, case) for case in cases for study in case.studies]
    return Choice(
        draw=lambda draws: {"study": draws.integer(0, len(studies) - 1)},
        show=lambda g: studies[g["study"]][0],
        options=lambda g: [
            case.text
            if case is studies[g["study"]][1]
            else Option(case.name, case.text, case.message)
            for case in cases
        ],
        explain=lambda g: f"{studies[g['study']][1].why} {moral}",
        **fields,
    )
