"""The capstone: one analysis of the real mice, from the design to the paragraph."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, product
from typing import Any

import numpy as np

from ..questions.kinds import Given, Mistake, Option, Variant, Verdict
from ..questions.markup import paragraphs, preformatted, table
from ..questions.rounding import fixed
from ..questions.topics import Topic
from . import mice, mice_paragraphs
from .common import listed
from .mice_kinds import MiceChoice, MiceNumber, MiceProse
from .mice_study import Study, draw_study
from .retired import capstone as retired
from .varied import crossed

STUDY: dict[str, Any] = {"draw": draw_study, "version": 2}
TASKS = {
    "brothers": "**unweighed brothers** of your mice, reared beside them",
    "new": "males from **new families**, of which no member has been weighed",
}
FOLDS = {"random": "random folds", "family": "family-wise folds"}
RESULTS = {"random": "by_mouse", "family": "by_family"}  # their names in the student's code


def of_study(function: Callable[[Study], Any]) -> Callable[[Given], Any]:
    return lambda given: function(Study(**given))


def task(s: Study) -> str:
    return f"**Your task** is to predict the weight of {TASKS[s.task]}."


def span(values: np.ndarray) -> str:
    return listed([values.min(), values.max()], 3, " to ")


def pairings(
    findings: dict[str, str], true: str, misread: str, sound: str, unsound: list[Option]
) -> list[str | Option]:
    """Each finding with each conclusion. The student's mice decide which finding is true."""
    false = [Option(f"said-{key}", text, misread) for key, text in findings.items() if key != true]
    squares = (crossed(findings[true], start, sound, end) for start, end in product(false, unsound))
    return list(dict.fromkeys(chain(*squares)))


@dataclass(frozen=True, kw_only=True, repr=False)
class Calculation(MiceNumber):
    """Each step gets only the mice that it needs, so the tests stay unseen until their turn."""

    tables: Callable[[Study, mice.Share], Given]

    def inputs(self, given: Given) -> Given:
        return self.tables(Study(**given), mice.share(given["seed"]))


prediction = MiceProse(
    id="mice-prediction",
    title="Predict first",
    prompt="Random folds deal out single mice, and family-wise folds deal out whole families. "
    "Before you run anything: which will give the higher correlation, and why? And with random "
    "folds, will the markers do better than simply predicting the mean weight of a mouse's "
    "brothers? This answer is not marked.",
    hints=["Under each design, who is in the training set when a mouse is predicted?"],
    explain="Random folds usually score higher, because most held-out mice then have brothers in "
    "the training set. The brothers' mean is a serious rival to the markers: brothers share many "
    "genes, and often a cage too. Which of the two wins has to be measured.",
    checklist=[
        "Random folds let the model learn from a held-out mouse's brothers.",
        "Brothers can be alike for other reasons than their genes.",
    ],
    version=STUDY["version"],
)


def design_options(s: Study) -> list[str | Option]:
    return pairings(
        {design: f"{name.capitalize()}," for design, name in FOLDS.items()},
        s.design,
        "In your task, will the model have been trained on brothers of the mice that it predicts?",
        "because they copy how the task's mice are related to mine.",
        [
            Option(
                "by-spread",
                "because they should give the steadier estimate over the repeats.",
                "A steady answer to the wrong question is no help.",
            ),
            Option(
                "always",
                "because the other folds mislead whatever the task may be.",
                "Each design answers a question that somebody might have.",
            ),
        ],
    )


design = MiceChoice(
    id="mice-design",
    title="Choose a design",
    prompt="Decide before you see any score. Which folds suit your task, and why?",
    show=of_study(task),
    options=of_study(design_options),
    hints=["Picture one mouse that you will have to predict. Who will have been weighed by then?"],
    explain="For new families, keep each family in one fold. For more brothers of known mice, "
    "random folds are the closer copy, and splitting families is no leak.",
    **STUDY,
)

EVALUATE = """\
from sklearn.linear_model import Ridge
import repcv_lite as rcv

X, y, family = given["X"], given["y"], given["family"]
random_folds = rcv.Partitions.from_table(given["random_folds"])
family_folds = rcv.Partitions.from_table(given["family_folds"], groups=family)

ridge = Ridge(alpha=1000)
by_mouse = rcv.evaluate(ridge, X, y, random_folds, metric="r", baseline=family)
by_family = rcv.evaluate(ridge, X, y, family_folds, metric="r")"""

mean = Calculation(
    id="mice-mean",
    title="Run the cross-validation",
    prompt=paragraphs(
        "This code evaluates ridge regression under both designs. With `baseline=family`, it also "
        "scores the **family's mean**: each held-out mouse is predicted by the mean weight of its "
        "brothers in the training set. Copy it into your answer cell, below the line that sets "
        "`given`.",
        preformatted(f"{EVALUATE}\ndisplay(by_mouse, by_family)"),
        "Read both reports, since the next questions need them. Which one number would you "
        "report as ridge's correlation for your task?",
    ),
    tables=lambda s, own: mice.tables(own.rows) | mice.fold_tables(own),
    show=of_study(task),
    solve=of_study(lambda s: s.mean),
    decimals=3,
    mistakes=[
        Mistake(
            "other-design",
            "That comes from the other set of folds. Which set suits your task?",
            of_study(lambda s: s.other.mean),
        ),
        Mistake(
            "best-repeat",
            "That is the best repeat. Report the mean of all ten.",
            of_study(lambda s: s.estimates.max()),
        ),
        Mistake(
            "baseline",
            "That is the score of the family's mean. The question asks for ridge regression's.",
            of_study(lambda s: s.found.family_mean),
        ),
        Mistake(
            "pooled",
            "You pooled each repeat's predictions. Leave `aggregate` out, so that each fold is "
            "scored on its own.",
            of_study(lambda s: s.found.designs[s.design].pooled.mean()),
        ),
    ],
    hints=["Report the mean of the ten repeats, under the design that you chose."],
    explain=of_study(
        lambda s: paragraphs(
            preformatted(f"{EVALUATE}\nanswer = {RESULTS[s.design]}.summary().mean"),
            f"With {FOLDS[s.design]} the estimates are {listed(s.estimates, 3)}, and their mean "
            f"is {fixed(s.mean, 3)}. That is the one to report, however high or low it is.",
        )
    ),
    **STUDY,
)

sd = MiceChoice(
    id="mice-sd",
    title="Say what the SD means",
    prompt="Find the SD of the repeats in the report that suits your task. What would it be with "
    "1,000 repeats in place of ten, and what does it tell you?",
    show=lambda g: "",
    options=pairings(
        {"similar": "Of much the same size.", "smaller": "About a tenth as large."},
        "similar",
        "More repeats measure the spread better. Do they bring the repeats closer together?",
        "It shows how far the estimate moves if my mice are split again, by the same design.",
        [
            Option(
                "new-sample",
                "It shows how far the estimate moves with other families of this same colony.",
                "Every repeat used the same mice, so none of them saw other families.",
            ),
            Option(
                "forecast",
                "It shows how far from the mean a test of my fitted model is likely to land.",
                "A test has its own mice, whose luck no repeat has seen.",
            ),
        ],
    ),
    hints=["What differs between two of your repeats, and what is the same in all ten?"],
    explain=of_study(
        lambda s: (
            f"Your SD is {fixed(s.estimates.std(ddof=1), 4)}. It shows how the estimate depends on "
            "the split, for these mice and this design. It does not show what a new sample would "
            "give, even from the same colony. More repeats would measure it better, not shrink it."
        )
    ),
    **STUDY,
)


def baseline_options(s: Study) -> list[str | Option]:
    return pairings(
        {"ridge": "Ridge scored higher.", "family-mean": "The family's mean scored higher."},
        "ridge" if s.lead_of_ridge > 0 else "family-mean",
        "Look again at the report of `by_mouse`, and compare its mean with its baseline.",
        "The family's mean is a fair rival for brothers, but not for new families.",
        [
            Option(
                "rival-everywhere",
                "The family's mean is a fair rival for brothers, and for new families too.",
                "Whose weights would you average, for a mouse from a new family?",
            ),
            Option(
                "rival-leaks",
                "The family's mean is a leak, and so is no rival for brothers or for new families.",
                "It uses only weights in the training set. Would you have those in either task?",
            ),
        ],
    )


baseline = MiceChoice(
    id="mice-gap",
    title="Do the markers beat the family's mean?",
    prompt="Markers cost money, and the family's mean is free. Whatever your own task, look at the "
    "report for **random folds**. Which scored higher there, and when is that a fair contest?",
    show=lambda g: "",
    options=of_study(baseline_options),
    hints=["The two scores are `by_mouse.summary().mean` and `by_mouse.baseline.score`."],
    explain=of_study(
        lambda s: (
            f"With random folds, ridge scored {fixed(s.found.mean('random'), 3)} and the family's "
            f"mean {fixed(s.found.family_mean, 3)}. Other mice might reverse that order. For "
            "brothers, the family's mean is free, so beating zero is not enough. Markers that "
            "trail it may still help to rank the brothers within a family. "
            "A new family has no weighed member, so there the rival "
            f"is chance, at 0. With family-wise folds ridge scored "
            f"{fixed(s.found.mean('family'), 3)}."
        )
    ),
    **STUDY,
)

FIT = """\
from sklearn.linear_model import Ridge

model = Ridge(alpha=1000).fit(given["X"], given["y"])"""


def both_tests(s: Study, own: mice.Share) -> Given:
    brothers, new = (mice.tables(own.tests[name], f"_{name}") for name in TASKS)
    return mice.tables(own.rows) | brothers | new


later = Calculation(
    id="mice-later",
    title="Test the model",
    prompt="Now the other mice have been weighed, and you have two tests: the brothers that were "
    'held back (`given["X_brothers"]` and `given["y_brothers"]`), and the new families '
    '(`given["X_new"]` and `given["y_new"]`). Fit `Ridge(alpha=1000)` once, to the mice that you '
    "cross-validated, and call it `model`. Print the correlation of its predictions with the "
    "weights in **each** test. What is it in the test that suits your task?",
    tables=both_tests,
    show=of_study(task),
    solve=of_study(lambda s: s.test.score),
    decimals=3,
    mistakes=[
        Mistake(
            "other-test",
            "That is the other test. Which mice does your task ask about?",
            of_study(lambda s: s.other.test.score),
        ),
        Mistake(
            "r-squared",
            "That is R², which `model.score` returns. The question asks for the correlation.",
            of_study(lambda s: s.test.r_squared),
        ),
        Mistake(
            "training-fit",
            "You predicted the mice that the model was fitted to. Predict those of a test.",
            of_study(lambda s: s.found.fitted),
        ),
    ],
    hints=[
        'This needs no folds: `fit` the model to `given["X"]` and `given["y"]`, then `predict`.',
        "The correlation of `a` and `b` is `np.corrcoef(a, b)[0, 1]`.",
    ],
    explain=of_study(
        lambda s: paragraphs(
            preformatted(
                f'{FIT}\npredicted = model.predict(given["X_{s.task}"])\n'
                f'answer = np.corrcoef(predicted, given["y_{s.task}"])[0, 1]'
            ),
            f"The correlation is {fixed(s.test.score, 3)} in your task's test, and "
            f"{fixed(s.other.test.score, 3)} in the other.",
        )
    ),
    **STUDY,
)


def nearer_options(s: Study) -> list[str | Option]:
    return pairings(
        {
            "both": "Each test is nearer to the design that suits it.",
            "not-both": "At least one test is nearer to the design that does not suit it.",
        },
        "both" if min(s.nearer_by, s.other.nearer_by) > 0 else "not-both",
        "Take one test at a time, and work out its distance from each of the two means.",
        "Next time the task should decide the folds, however these two tests came out.",
        [
            Option(
                "by-test",
                "Next time I should use the design whose mean had the smallest gap to a test.",
                "A test and a mean each have sampling error, so either design can come nearer by "
                "luck. What did you know before you saw any score?",
            )
        ],
    )


def four_scores(s: Study) -> str:
    names = {"brothers": "Brothers", "new": "New families"}
    rows = [
        [names[each.task], FOLDS[each.design], fixed(each.mean, 3), fixed(each.test.score, 3)]
        for each in (s, s.other)
    ]
    return table(["Task", "Design that suits it", "Mean of the repeats", "Test"], rows)


nearer = MiceChoice(
    id="mice-nearer",
    title="Set the tests beside the designs",
    prompt="You now have four correlations: ridge's mean under each design, and its score in each "
    "test. Which design's mean is each test nearer to? How should you choose folds next time?",
    show=lambda g: "",
    options=of_study(nearer_options),
    hints=["Write the four numbers in a table, with a row for each of the two tasks."],
    explain=of_study(
        lambda s: paragraphs(
            four_scores(s),
            "For most students, each test is nearer to the design that copies it. For the others "
            "it is not, with the same code and the same colony. One test is too noisy to choose a "
            "design by, so the task chooses it.",
        )
    ),
    **STUDY,
)

RESAMPLE = """\
import pandas as pd

test = pd.DataFrame({"weight": given["y_test"], "predicted": model.predict(given["X_test"])})
test = test.set_index(given["family_test"])
scores = []
for families in given["resamples"]:
    drawn = test.loc[families]  # A family that was drawn twice appears twice.
    scores.append(drawn["weight"].corr(drawn["predicted"]))"""


def own_test(s: Study, own: mice.Share) -> Given:
    test = mice.tables(s.test.rows, "_test")
    families = np.unique(test["family_test"])
    return mice.tables(own.rows) | test | {"resamples": families[mice.resamples(len(families))]}


interval = Calculation(
    id="mice-interval",
    title="Put an interval on the test",
    prompt=paragraphs(
        "A test is a sample too, and other mice would have given another score. To see by how "
        "much, draw from the test at random, with replacement, and score your `model` again. "
        "Brothers are alike, so we draw whole families. Here `given` holds the test that suits "
        "your task, and 1,000 such draws of its families. Copy this code into your answer cell, "
        "below the line that sets `given`.",
        preformatted(RESAMPLE),
        "The middle 95% of `scores` is an approximate 95% interval for this fitted model's "
        "correlation. Print both of its ends with `np.quantile`. What is the **lower** end?",
    ),
    tables=own_test,
    show=lambda g: "",
    solve=of_study(lambda s: s.test.interval[0]),
    decimals=3,
    mistakes=[
        Mistake(
            "upper-end",
            "That is the upper end. Keep it for later, and give the lower one here.",
            of_study(lambda s: s.test.interval[1]),
        ),
        Mistake(
            "ninety",
            "That leaves 5% of the scores below it. The 5% has to be shared between both ends.",
            of_study(lambda s: np.quantile(s.test.resampled, 0.05)),
        ),
        Mistake(
            "lowest-score",
            "That is the lowest of all the scores. The interval leaves the extreme ones out.",
            of_study(lambda s: s.test.resampled.min()),
        ),
    ],
    hints=["`np.quantile(scores, [0.25, 0.75])` would give the ends of the middle 50%."],
    explain=of_study(
        lambda s: paragraphs(
            preformatted(f"{FIT}\n\n{RESAMPLE}\nanswer = np.quantile(scores, 0.025)"),
            f"The interval runs from {span(s.test.interval)}. It holds the fitted model fixed, so "
            "it leaves out what other training mice would have done.",
        )
    ),
    **STUDY,
)


def agreement_options(s: Study) -> list[str | Option]:
    return pairings(
        {"inside": "Mine is inside.", "outside": "Mine is outside."},
        "inside" if s.inside_by > 0 else "outside",
        "Compare the test's own score, not its interval, with the lowest and highest repeat.",
        "A test outside the range is common, even when nothing is wrong or has changed.",
        [
            Option(
                "means-fault",
                "A test outside the range shows that the methods have a leak or some other fault.",
                "The range would have to be a forecast for the test. What varies between repeats?",
            ),
            Option(
                "means-shift",
                "A test outside the range shows that its mice are of another population.",
                "Your tests were drawn at random from the same colony as your own mice.",
            ),
        ],
    )


def agreement_explained(s: Study) -> str:
    low, high = s.test.interval
    return (
        f"Your repeats ran from {span(s.estimates)}, and the test gave {fixed(s.test.score, 3)}. "
        "The range shows only what the split does. It leaves out the luck of the test's mice, and "
        "of your own. The tested model also learned from more mice than any fold's did. The "
        f"test's interval, {span(s.test.interval)}, "
        + (
            "includes the mean of your repeats, so the test's own luck could explain their "
            "difference."
            if low <= s.mean <= high
            else "leaves out the mean of your repeats. Even that proves no fault, since the "
            "mean has a sampling error too, which neither the range nor this interval shows."
        )
    )


agreement = MiceChoice(
    id="mice-agreement",
    title="When test and repeats disagree",
    prompt="Take the test and the folds that suit your task. Is the test's score inside the range "
    "of the ten repeats? And what does it mean when a test falls outside?",
    show=lambda g: "",
    options=of_study(agreement_options),
    hints=["Which of the two, the range or the test's interval, ever varied the mice?"],
    explain=of_study(agreement_explained),
    **STUDY,
)

VERDICTS = {
    "reaches": "The test shows that the model reaches the target.",
    "open": "The test leaves open whether the model reaches the target.",
    "short": "The test shows that the model falls short of the target.",
}


def target(s: Study) -> str:
    return f"**Your lab's target** is a correlation of at least {s.target:.2f} in your task."


def decision_options(s: Study) -> list[str | Option]:
    return pairings(
        VERDICTS,
        s.verdict,
        "One score cannot decide this, nor can the repeats. Where is the target, compared with "
        "both ends of the test's interval?",
        "A test on many more mice and families would make us surer.",
        [
            Option(
                "more-computing",
                "Running many more repeats and resamples would make us surer.",
                "Those reuse the mice that you have. They cannot stand in for more of them.",
            )
        ],
    )


decision = MiceChoice(
    id="mice-decision",
    title="Advise the lab",
    prompt="Your lab wants to know whether the fitted model is good enough to use, and asks for "
    "95% confidence either way. What do you tell them?",
    show=of_study(target),
    options=of_study(decision_options),
    hints=["Which of your results shows how far off the test's score could be?"],
    explain=of_study(
        lambda s: (
            f"The target is {s.target:.2f}, and the test's interval runs from "
            f"{span(s.test.interval)}. Only an interval that lies wholly on one side of the "
            "target decides the matter. A larger test would narrow it. More repeats or resamples "
            "would only reuse the same mice."
        )
    ),
    **STUDY,
)


class Paragraph(MiceProse):
    """The strong example could be copied, so it is kept for the solution and the key."""

    def solution(self, variant: Variant) -> str:
        return mice_paragraphs.marked_examples("weak", "middling", "strong")

    def judge(self, answer: str, variant: Variant) -> Verdict:
        advice = "The notebook does not score this. Check it against each line of the rubric."
        examples = mice_paragraphs.marked_examples("weak", "middling")
        return Verdict(None, paragraphs(advice, examples))


paragraph = Paragraph(
    id="mice-paragraph",
    title="Write the paragraph",
    prompt=paragraphs(
        "Report your analysis in one paragraph of about 200 words, as for a paper. A low or "
        "negative correlation earns as many marks as a high one. The notebook does not score the "
        "paragraph: you or your instructor can, with this rubric.",
        mice_paragraphs.RUBRIC,
    ),
    show=of_study(lambda s: paragraphs(task(s), target(s))),
    hints=["A result's `.methods()` has the facts of the design. The judgement must be yours."],
    explain=lambda g: mice_paragraphs.example("strong"),
    checklist=list(mice_paragraphs.CRITERIA.values()),
    **STUDY,
)

TOPIC = Topic(
    name="10-capstone",
    title="Capstone: the weight of real mice",
    introduction=paragraphs(
        "How well do 2,070 markers predict the weight of a male mouse? You get your own "
        f"{mice.N_FAMILIES} families of brothers, drawn at random from the 142 of one colony. "
        "About a third of their mice are held back for a test, and the other families make a "
        "second test. You cross-validate on the rest, with ten partitions into five folds under "
        "each of two designs. The model is ridge regression, which is GBLUP with its penalty "
        "fixed in advance. Work from top to bottom, and allow about 90 minutes.",
        f"Keep the folder `{mice.FOLDER}` beside this notebook, unless you are in a clone of the "
        "kit. The data are from Valdar et al. (2006) and Legarra et al. (2008), through the R "
        "package BGLR, under the GPL-3. The README that comes with them has the details.",
    ),
    questions=[
        *(prediction, design, mean, sd, baseline),
        *(later, nearer, interval, agreement, decision, paragraph),
        *retired.QUESTIONS,
    ],
)
