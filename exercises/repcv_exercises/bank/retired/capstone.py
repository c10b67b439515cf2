"""Version 1 of the capstone. It is no longer handed out: this is what marking it needs."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ...questions.draws import Draws
from ...questions.kinds import Given, Option, Question
from .. import mice
from ..mice_kinds import MiceChoice, MiceNumber, MiceProse
from ..mice_results import Results, analyse

TASKS = {"family": "males from new families", "random": "unweighed brothers of your mice"}
FOLDS = {"family": "Family-wise folds.", "random": "Random folds."}


def draw(draws: Draws) -> Given:
    return {"seed": draws.integer(0, 10**9), "design": draws.pick(list(TASKS))}


def show(g: Given) -> str:
    return f"Your task was to predict the weight of {TASKS[g['design']]}."


@lru_cache(maxsize=4096)
def results(seed: int) -> Results:
    """300 mice of 2003, tested on the families that had no male measured in that year."""
    draws, family, early = Draws("mice", seed), mice.column("family"), mice.column("year") == 2003
    rows = np.sort(draws.shuffled(np.flatnonzero(early).tolist())[:300])
    tests = {"2004": np.flatnonzero(~np.isin(family, family[early]))}
    return analyse(mice.Share(rows, mice.both_designs(draws, family[rows]), tests))


def number(id: str, title: str, decimals: int, solve: Callable[[Results, str], float]) -> Question:
    return MiceNumber(
        id=id,
        title=title,
        prompt="Use ridge regression on your 300 mice.",
        draw=draw,
        show=show,
        solve=lambda g: solve(results(g["seed"]), g["design"]),
        decimals=decimals,
        explain="",
    )


def designs(g: Given) -> list[str | Option]:
    [other] = set(FOLDS) - {g["design"]}
    why = "The folds should copy the task."
    return [
        FOLDS[g["design"]],
        Option("other-design", FOLDS[other], why),
        Option("by-spread", "Whichever has the narrower spread.", why),
        Option("mixed-designs", "Five repeats of each.", why),
    ]


QUESTIONS = [
    MiceProse(
        id="mice-prediction",
        title="Predict first",
        prompt="Which folds will score higher? Will 2004 fall inside the range of the repeats?",
        explain="Random folds should. Nobody can tell where 2004 will fall.",
        checklist=["The range of the repeats is no forecast for other mice."],
    ),
    MiceChoice(
        id="mice-design",
        title="Choose a design",
        prompt="Which folds suit your task?",
        draw=draw,
        show=show,
        options=designs,
        explain="",
    ),
    number("mice-mean", "The mean correlation", 3, Results.mean),
    number("mice-sd", "The SD of the repeats", 4, lambda f, d: f.designs[d].estimates.std(ddof=1)),
    number(
        "mice-gap", "Random minus family-wise", 3, lambda f, _: f.mean("random") - f.mean("family")
    ),
    number("mice-later", "The correlation in 2004", 3, lambda f, _: f.tests["2004"].score),
    MiceProse(
        id="mice-paragraph",
        title="Write the paragraph",
        prompt="Report your analysis in about 150 words. Each point earns 2 marks if it is all "
        "there, 1 if part is, and 0 if it is absent or makes a false claim, such as calling the "
        "spread a standard error or a confidence interval.",
        draw=draw,
        show=show,
        explain="One that makes all five points.",
        checklist=[
            "States the task, and the folds that suit it, with the reason.",
            "Gives the number of mice, the model, the metric, and the folds and repeats.",
            "Gives the mean and a spread, as dependence on the split for these mice.",
            "Gives both designs' means, and says why they differ.",
            "Gives the result for 2004 as one test, on other mice of the same colony.",
        ],
    ),
]
