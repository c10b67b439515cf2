"""The capstone: one analysis of the real mice, from the design to the paragraph."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import (
    SEPARATION,
    UNKNOWN,
    Choice,
    Expected,
    Given,
    Mistake,
    Number,
    Option,
    Prose,
    Question,
    Variant,
    Verdict,
)
from ..questions.markup import paragraphs, preformatted
from ..questions.names import canonical
from ..questions.rounding import fixed
from ..questions.topics import Topic
from . import mice, mice_paragraphs
from .common import listed, sd_mistakes
from .mice_results import Design, results

TASKS = {  # by the design that suits them
    "family": "to predict the weight of males from **new families**, of which no member has been "
    "weighed",
    "random": "to predict the weight of **unweighed brothers** of your mice, reared beside them",
}
NAMES = {"family": "family-wise", "random": "random"}
OTHER = {"family": "random", "random": "family"}
NOT_FOUND = replace(
    UNKNOWN,
    message='That is not it. Check that you used `Ridge(alpha=1000)` on the unscaled `given["X"]`, '
    'with `metric="r"`, and the folds in `given`: `rcv.partition` would draw other ones.',
)


def draw_study(draws: Draws) -> Given:
    return {"seed": draws.integer(0, 10**9), "design": draws.pick(list(TASKS))}


class OnMice(Question):
    """All of a student's questions share one study, which is never drawn again."""

    needs_data = True

    def variant(self, student: str, course: str) -> Variant:
        key = canonical(course), canonical(student)
        given = self.draw(Draws(*key, "capstone", self.version))
        return Variant(given, self.expect(given, Draws(*key, self.id, self.version)))


class MiceChoice(OnMice, Choice):
    pass


class MiceProse(OnMice, Prose):
    pass


class MiceNumber(OnMice, Number):
    def inputs(self, given: Given) -> Given:
        return mice.tables(given["seed"])

    def expect(self, given: Given, draws: Draws) -> list[Expected]:
        """A mistake goes unnamed where, on these mice, it could pass for another answer."""
        right, *wrong = known = super().expect(given, draws)
        values = np.array([each.answer for each in known]) * 10**self.decimals
        near = (abs(values[1:, None] - values) <= SEPARATION).sum(axis=1)
        return [right, *(each for each, count in zip(wrong, near, strict=True) if count == 1)]

    def judge(self, answer: float, variant: Variant) -> Verdict:
        verdict = super().judge(answer, variant)
        return NOT_FOUND if verdict is UNKNOWN else verdict


def show_task(g: Given) -> str:
    return f"**Your task** is {TASKS[g['design']]}."


def suited(g: Given) -> Design:
    design: Design = getattr(results(g["seed"]), g["design"])
    return design


def other_design(solve: Callable[[Given], Any]) -> Mistake:
    return Mistake(
        "other-design",
        "That comes from the other set of folds. Which set suits your task?",
        lambda g: solve(g | {"design": OTHER[g["design"]]}),
    )


def evaluation(design: str, name: str = "result") -> str:
    """The code that evaluates one design."""
    groups = ', groups=given["family"]' if design == "family" else ""
    return (
        f'parts = rcv.Partitions.from_table(given["{design}_folds"]{groups})\n'
        f'{name} = rcv.evaluate(Ridge(alpha=1000), given["X"], given["y"], parts, metric="r")'
    )


def program(*lines: str) -> str:
    imports = "from sklearn.linear_model import Ridge\nimport repcv_lite as rcv\n"
    return preformatted("\n".join([imports, *lines]))


prediction = MiceProse(
    id="mice-prediction",
    title="Predict first",
    prompt="Your mice belong to about 85 families of brothers. Random folds deal out single mice, "
    "and family-wise folds deal out whole families. Before you run anything: which will give the "
    "higher correlation, and why? Will the result for 2004 fall inside the range of the repeats?",
    hints=["Under each design, who is in the training set when a mouse is predicted?"],
    explain="Random folds should score higher, because a held-out mouse then has brothers in the "
    "training set, who share its genes and often its cage. Nobody can tell whether 2004 will fall "
    "inside the range. The repeats show what the split does, and not what other mice will do.",
    checklist=[
        "Random folds let the model learn from a held-out mouse's brothers.",
        "The range of the repeats is no forecast for other mice.",
    ],
)


def design_options(g: Given) -> list[str | Option]:
    texts = {
        "random": "Random folds, since a held-out mouse then has brothers in training.",
        "family": "Family-wise folds, since a held-out mouse then has no brother in training.",
    }
    return [
        texts[g["design"]],
        Option(
            "other-design",
            texts[OTHER[g["design"]]],
            "In your task, will the model have been trained on brothers of the mice that it "
            "predicts? The folds should copy that.",
        ),
        Option(
            "by-spread",
            "Whichever turns out to have the narrower spread over its ten repeats.",
            "A steady answer to the wrong question is no help. Choose before you see any score.",
        ),
        Option(
            "mixed-designs",
            "Five repeats of each, so that the spread covers both situations.",
            "That spread would mix two designs, and describe neither.",
        ),
    ]


design = MiceChoice(
    id="mice-design",
    title="Choose a design",
    prompt="Which folds suit your task?",
    draw=draw_study,
    show=show_task,
    options=design_options,
    hints=["A held-out mouse should stand to its training set as a future mouse will to yours."],
    explain="The folds should copy the task. For new families, keep each family in one fold. For "
    "more brothers of known mice, random folds are closer, and splitting families is no leak.",
)


def mean_of(g: Given) -> float:
    return float(suited(g).estimates.mean())


mean = MiceNumber(
    id="mice-mean",
    title="Run the cross-validation",
    prompt=paragraphs(
        "This is how to evaluate ridge regression on a table of folds. Copy it into your answer "
        "cell, below the line that sets `given`, and put one of your two tables in place of "
        '`FOLDS`. With family-wise folds, add `groups=given["family"]` after it.',
        program(
            "parts = rcv.Partitions.from_table(FOLDS)",
            'result = rcv.evaluate(Ridge(alpha=1000), given["X"], given["y"], parts, metric="r")',
            "display(result)",
        ),
        "Read the whole report. What is the mean correlation, with the folds that suit your task?",
    ),
    draw=draw_study,
    show=show_task,
    solve=mean_of,
    decimals=3,
    mistakes=[
        other_design(mean_of),
        Mistake(
            "best-repeat",
            "That is the best repeat. Report the mean of all ten.",
            lambda g: suited(g).estimates.max(),
        ),
        Mistake(
            "pooled",
            "You pooled each repeat's predictions. Leave `aggregate` out, so that each fold is "
            "scored on its own.",
            lambda g: suited(g).pooled.mean(),
        ),
        Mistake(
            "training-fit",
            "You scored the model on the mice that it was fitted to. Nobody was held out.",
            lambda g: results(g["seed"]).fitted,
        ),
    ],
    hints=[
        'The tables are `given["random_folds"]` and `given["family_folds"]`.',
        "The number is `result.summary().mean`.",
    ],
    explain=lambda g: paragraphs(
        program(evaluation(g["design"]), "answer = result.summary().mean"),
        f"With {NAMES[g['design']]} folds the estimates are {listed(suited(g).estimates, 3)}, "
        f"and their mean is {fixed(mean_of(g), 3)}.",
    ),
)


def sd_of(g: Given) -> float:
    return float(suited(g).estimates.std(ddof=1))


sd = MiceNumber(
    id="mice-sd",
    title="How much does the split matter?",
    prompt="Look at `result.plot()` for the same analysis. What is the SD of its repeat estimates?",
    draw=draw_study,
    show=show_task,
    solve=sd_of,
    decimals=4,
    mistakes=[
        other_design(sd_of),
        *sd_mistakes(lambda g: suited(g).estimates),
        Mistake(
            "sd-over-folds",
            "That is the SD of all 50 fold scores. Make one estimate for each repeat first.",
            lambda g: suited(g).fold_scores.std(ddof=1),
        ),
    ],
    hints=["It is in the report, and in `result.summary().sd`."],
    explain=lambda g: paragraphs(
        program(evaluation(g["design"]), "answer = result.summary().sd"),
        f"The SD is {fixed(sd_of(g), 4)}. It shows how the estimate depends on the split, for "
        "these mice and this design.",
    ),
)


def both_means(g: Given, of: str = "estimates") -> np.ndarray:
    found = results(g["seed"])
    return np.array([getattr(design, of).mean() for design in (found.random, found.family)])


def gap_of(means: np.ndarray) -> float:
    return float(means[0] - means[1])


gap = MiceNumber(
    id="mice-gap",
    title="Compare the two designs",
    prompt="Now evaluate the same model with the other folds too, under a new name, so that "
    "`result` stays as it is. What is the mean correlation with random folds, minus that with "
    "family-wise folds? Subtract before you round.",
    draw=draw_study,
    show=lambda g: "",
    solve=lambda g: gap_of(both_means(g)),
    steps=[both_means, gap_of],
    decimals=3,
    mistakes=[
        Mistake(
            "reversed",
            "The sign is wrong. Subtract the family-wise mean from the random one.",
            lambda g: -gap_of(both_means(g)),
        ),
        Mistake(
            "same-folds-twice",
            "Both means come from the same folds. Did the second result replace the first?",
            lambda g: 0,
        ),
        Mistake(
            "pooled",
            "You pooled each repeat's predictions. Leave `aggregate` out.",
            lambda g: gap_of(both_means(g, "pooled")),
        ),
    ],
    hints=["Give the two results different names, and subtract their `.summary().mean`."],
    explain=lambda g: paragraphs(
        program(
            evaluation("random", "by_mouse"),
            evaluation("family", "by_family"),
            "answer = by_mouse.summary().mean - by_family.summary().mean",
        ),
        f"The means are {listed(both_means(g), 4, ' and ')}, and differ by "
        f"{fixed(gap_of(both_means(g)), 3)}. The designs answer different questions, so this is "
        "no part of either one's spread.",
    ),
)

later = MiceNumber(
    id="mice-later",
    title="Test on the later year",
    prompt='`given["X_2004"]` and `given["y_2004"]` hold males that were weighed a year later, '
    "all from other families. Fit `Ridge(alpha=1000)` once, to all 300 of your mice, and predict "
    "the later ones. What is the correlation of those predictions with their weights?",
    draw=draw_study,
    show=lambda g: "",
    solve=lambda g: results(g["seed"]).later,
    decimals=3,
    mistakes=[
        Mistake(
            "r-squared",
            "That is R², which `model.score` returns. It also punishes the shift in mean weight "
            "between the years. The question asks for the correlation.",
            lambda g: results(g["seed"]).later_r2,
        ),
        Mistake(
            "fitted-on-test",
            "You fitted the model to the mice of 2004. It must not see their weights.",
            lambda g: results(g["seed"]).later_refitted,
        ),
        Mistake(
            "training-fit",
            "You predicted the mice that the model was fitted to. Predict those of 2004.",
            lambda g: results(g["seed"]).fitted,
        ),
    ],
    hints=[
        "This needs no folds: use the model's own `fit` and `predict`.",
        "The correlation of `a` and `b` is `np.corrcoef(a, b)[0, 1]`.",
    ],
    explain=lambda g: paragraphs(
        program(
            'model = Ridge(alpha=1000).fit(given["X"], given["y"])',
            'answer = np.corrcoef(model.predict(given["X_2004"]), given["y_2004"])[0, 1]',
        ),
        f"The correlation is {fixed(results(g['seed']).later, 3)}. Your family-wise repeats ran "
        f"from {listed(np.sort(results(g['seed']).family.estimates)[[0, -1]], 3, ' to ')}. "
        "Nothing says that other mice must fall in that range. This model also had more mice to "
        "learn from, and its one score has sampling error of its own.",
    ),
)


class Paragraph(MiceProse):
    def solution(self, variant: Variant) -> str:
        return mice_paragraphs.marked_examples()


paragraph = Paragraph(
    id="mice-paragraph",
    title="Write the paragraph",
    prompt=paragraphs(
        "Report your analysis in one paragraph of about 150 words, as for a paper. The notebook "
        "does not score it: you or your instructor can, with this rubric. Once you have written "
        "it, you will see three marked examples.",
        mice_paragraphs.RUBRIC,
    ),
    draw=draw_study,
    show=show_task,
    hints=["`result.methods()` has the facts of the design. The judgement must be yours."],
    explain=lambda g: mice_paragraphs.strong(),
    checklist=list(mice_paragraphs.CRITERIA.values()),
)

TOPIC = Topic(
    name="10-capstone",
    title="Capstone: the weight of real mice",
    introduction=paragraphs(
        "How well do 2,070 markers predict the weight of a male mouse? You get your own 300 mice "
        "of 2003, and ten partitions of them into five folds under each of two designs. The model "
        "is ridge regression, which is GBLUP with its penalty fixed in advance. Allow an hour.",
        f"Keep the folder `{mice.FOLDER}` beside this notebook, unless you are in a clone of the "
        "kit. The data are from Valdar et al. (2006) and Legarra et al. (2008), through the R "
        "package BGLR, under the GPL-3. The README that comes with them has the details.",
    ),
    questions=[prediction, design, mean, sd, gap, later, paragraph],
)
