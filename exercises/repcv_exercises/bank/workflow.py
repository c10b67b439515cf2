"""Using repeats carefully: failure checks, wide ranges, few cases and reporting."""

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option, Prose
from ..questions.rounding import fixed
from ..questions.topics import Topic
from .common import grid, listed, percent_for_proportion, which_repeat


def points(g: Given) -> float:
    return float(100 * np.ptp(g["accuracies"]))


percentage_points = Number(
    id="percentage-points",
    title="A range in percentage points",
    prompt="How wide is the range of these repeat-level accuracies, in percentage points?",
    draw=lambda draws: {"accuracies": draws.decimals(0.68, 0.86, 6)},
    show=lambda g: f"The six repeats gave {listed(g['accuracies'], 2)}.",
    solve=points,
    percent=True,
    decimals=1,
    mistakes=[
        Mistake(
            "proportion-for-points",
            "That is the range as a proportion. One percentage point is 0.01.",
            lambda g: points(g) / 100,
        ),
        Mistake(
            "relative-change",
            "That is a percent change, relative to the lowest accuracy. Percentage points are "
            "a plain difference.",
            lambda g: points(g) / g["accuracies"].min(),
        ),
        Mistake(
            "half-range",
            "That is half of the range, as in a ± statement.",
            lambda g: points(g) / 2,
        ),
    ],
    hints=["Write the highest and the lowest accuracy as percentages, and subtract."],
    explain=lambda g: (
        f"The range is {g['accuracies'].max():.2f} − {g['accuracies'].min():.2f} = "
        f"{points(g) / 100:.2f}, or {points(g):.0f} percentage points. It shows split sensitivity, "
        "and is not an uncertainty interval for the population's accuracy."
    ),
)

wide_range = Choice(
    id="wide-range",
    title="A wide range",
    prompt="A classifier's repeat-level accuracies run from 0.71 to 0.84, with mean 0.78. Every "
    "repeat followed the design, and the other checks pass. What do you do next?",
    options=[
        "Report the mean together with the range, as a limitation of the estimate.",
        Option(
            "range-as-interval",
            "Report 0.71 to 0.84 as the likely accuracy in the population.",
            "The range comes from splitting one dataset. It is not an interval for a population.",
        ),
        Option(
            "mean-only",
            "Report the mean alone, since averaging has dealt with the spread.",
            "The mean would conceal how much the result depends on the split.",
        ),
        Option(
            "repeat-until-narrow",
            "Add repeats until the range is narrow enough, and then report it.",
            "More repeats can only keep or widen a range.",
        ),
    ],
    hints=["What would a reader who plans a single five-fold run want to know?"],
    explain="A 13-point range is substantial split sensitivity. Once the checks have passed, it "
    "is a real feature of this dataset and design, and belongs next to the mean.",
)

narrow_spread = Choice(
    id="narrow-spread",
    title="A narrow spread",
    prompt="Fifty repeats on patients from one hospital give accuracies between 0.91 and 0.92. "
    "Which conclusion follows?",
    options=[
        "Another partition would give much the same result.",
        Option(
            "transportable",
            "Another hospital with similar patients would get much the same result.",
            "No repeat has seen another hospital, with its own patients and measurements.",
        ),
        Option(
            "no-leakage",
            "Leakage is unlikely, since it would have made some of the repeats stand out.",
            "A leak that is present in every repeat raises them all together.",
        ),
        Option(
            "large-enough",
            "The study has enough patients to pin down the accuracy.",
            "Repeats of a small study can agree closely, and all be far from the truth.",
        ),
    ],
    hints=["Think of faults that all fifty repeats would share."],
    explain="A narrow spread shows low split sensitivity and nothing else. All the repeats share "
    "the same patients, the same measurements and any leak in the pipeline.",
)

odd_repeat = Choice(
    id="odd-repeat",
    title="One repeat stands out",
    prompt="Nineteen family-wise repeats give a correlation near 0.35, and one gives 0.62. What "
    "is the best next step?",
    options=[
        "Go through that repeat's folds, looking for split families or an odd composition.",
        Option(
            "discard",
            "Remove that repeat as an outlier, and state the removal in the methods.",
            "If a fault produced it, the same fault could affect the others. Find the cause.",
        ),
        Option(
            "median",
            "Report the median, so that one unusual repeat has little influence.",
            "That changes the summary after seeing the results, and leaves the cause unknown.",
        ),
        Option(
            "dilute",
            "Run many more repeats, so that its effect on the mean becomes negligible.",
            "That would bury a warning sign without explaining it.",
        ),
    ],
    hints=["Is the high value good luck, or a sign that something went wrong?"],
    explain="An unusually good repeat can come from leakage or an extreme fold composition. "
    "Investigate it. If the design was broken, mend it and run everything again. If not, the "
    "repeat stays in.",
)


def draw_case_counts(draws: Draws) -> Given:
    sound = [[1, 1, 2, 3, 5], [1, 2, 2, 3, 4], [1, 1, 1, 4, 5], [2, 2, 2, 3, 3], [1, 1, 2, 2, 6]]
    rows = [*draws.shuffled(sound)[:3], draws.pick([[0, 2, 3, 3, 4], [0, 3, 3, 3, 3]])]
    return {"cases": np.array([draws.shuffled(row) for row in draws.shuffled(rows)])}


few_cases = Choice(
    id="few-cases",
    title="Twelve cases in five folds",
    prompt="A study has 12 cases and 88 controls, in unstratified folds of 20. The table counts "
    "the cases in each fold. The plan is to average the folds' AUCs, where an AUC is the chance "
    "that a case is ranked above a control. For which repeat is that impossible?",
    draw=draw_case_counts,
    show=lambda g: grid(g["cases"], "Repeat", "Fold", 0),
    options=lambda g: which_repeat(
        g["cases"].min(axis=1) > 0,
        "Some AUCs of that repeat rest on few cases and will be noisy, but each can be calculated.",
    ),
    shuffle=False,
    hints=["What must a fold contain before a case can be compared with a control?"],
    explain="One of its folds has no case, so its AUC is undefined. Counting it as zero or "
    "dropping it would change the rule for that repeat alone. Stratify by outcome in every repeat.",
)


def baseline(g: Given) -> float:
    return float(g["controls"] / (g["cases"] + g["controls"]))


majority_baseline = Number(
    id="majority-baseline",
    title="Is accuracy the right metric?",
    prompt="What accuracy, as a proportion, does a rule reach by calling everyone a control?",
    draw=lambda draws: {"cases": draws.integer(12, 40), "controls": draws.integer(120, 220)},
    show=lambda g: f"The study has {g['cases']} cases and {g['controls']} controls.",
    solve=baseline,
    decimals=3,
    mistakes=[
        percent_for_proportion(baseline),
        Mistake(
            "error-rate", "That is the share that the rule gets wrong.", lambda g: 1 - baseline(g)
        ),
        Mistake(
            "balanced-accuracy",
            "That is its balanced accuracy. Plain accuracy counts individuals, not classes.",
            lambda g: 0.5,
        ),
        Mistake(
            "odds",
            "You divided the cases by the controls. Divide by everyone in the study.",
            lambda g: 1 - g["cases"] / g["controls"],
        ),
    ],
    hints=["Whom does this rule classify correctly?"],
    explain=lambda g: (
        f"It is right for every control: {g['controls']} / "
        f"{g['cases'] + g['controls']} = {fixed(baseline(g), 3)}, in every repeat, without finding "
        "a single case. A high and stable accuracy can mean little when the outcome is imbalanced."
    ),
)


def draw_result(draws: Draws) -> Given:
    return {
        "mean": draws.decimal(0.35, 0.6),
        "sd": draws.decimal(0.012, 0.035, 3),
        "n_repeats": draws.pick([20, 30, 50]),
    }


def show_result(g: Given) -> str:
    return (
        f"You ran {g['n_repeats']} repeats of family-wise five-fold cross-validation, and "
        "weighted the folds by size. The repeats' correlations between predicted and observed "
        f"yield have mean {g['mean']:.2f} and SD {g['sd']:.3f}."
    )


def sentences(g: Given) -> list[str | Option]:
    mean, sd, n_repeats = g["mean"], g["sd"], g["n_repeats"]
    start = f"The mean correlation was {mean:.2f}"
    return [
        f"{start} (SD {sd:.3f} over {n_repeats} family-wise five-fold partitions of these data).",
        Option(
            "confidence-interval",
            f"{start} (95% CI {mean - 2 * sd:.2f} to {mean + 2 * sd:.2f}, from {n_repeats} "
            "family-wise five-fold partitions).",
            "A confidence interval speaks of a population. This spread comes from one dataset.",
        ),
        Option(
            "standard-error",
            f"{start} (standard error {sd / n_repeats**0.5:.3f}, family-wise five-fold design).",
            "Readers will take that for sampling uncertainty, yet it shrinks with every repeat.",
        ),
        Option(
            "folds-as-studies",
            f"{start} (SD {sd:.3f} over {5 * n_repeats} independent family-wise test sets of "
            "these data).",
            "The test sets reuse the same individuals, and the SD was not taken over folds.",
        ),
    ]


paper_sentence = Choice(
    id="paper-sentence",
    title="A sentence for the paper",
    prompt="Which sentence reports this result soundly?",
    draw=draw_result,
    show=show_result,
    options=sentences,
    hints=["For each sentence, ask what the reader will think was varied."],
    explain="It names the spread, what it was taken over and the design, and it claims nothing "
    "about other data. The methods should also give the aggregation rule.",
)

which_evaluation = Choice(
    id="which-evaluation",
    title="The right tool for the concern",
    prompt="A reviewer doubts that your model will work in another country's biobank. Which "
    "analysis addresses that doubt?",
    options=[
        "Fit the model on your data, and test it once on that biobank.",
        Option(
            "more-repeats",
            "Raise the number of repeats on your data from 20 to 1,000.",
            "That describes split sensitivity more precisely. The reviewer's concern is new data.",
        ),
        Option(
            "random-test-set",
            "Lock away a random fifth of your data, and test on it only once.",
            "A random fifth comes from your own cohort, with the same ancestry and measurements.",
        ),
        Option(
            "pooled-cohorts",
            "Pool the two cohorts, and run repeated cross-validation with random folds.",
            "Each model would then train on that biobank too, which your model has not.",
        ),
    ],
    hints=["Is the doubt about the split, or about different individuals?"],
    explain="Only an external cohort shows performance on new data, and then for that cohort. "
    "Repeated cross-validation answers a different question.",
)

write_report = Prose(
    id="write-report",
    title="Write it up",
    prompt="Report this result in two or three sentences, so that a reader can interpret it.",
    draw=draw_result,
    show=show_result,
    hints=["Give the design, then the summary, and then what the spread does not cover."],
    explain=lambda g: (
        f"We ran {g['n_repeats']} repeats of five-fold cross-validation, keeping "
        "families together and refitting every step in each training set. The correlation between "
        f"predicted and observed yield, weighted by fold size, averaged {g['mean']:.2f} (SD "
        f"{g['sd']:.3f} over repeats). This spread reflects partitions of our dataset. It does "
        "not show what a new sample would give, even from the same population."
    ),
    checklist=[
        "The numbers of folds and repeats, and the split constraint.",
        "The metric and the aggregation rule.",
        "The mean and the spread, described as variation between partitions of this dataset.",
    ],
)

TOPIC = Topic(
    name="04-workflow",
    title="Using repeats carefully",
    introduction="The numbers are in. These exercises are about checking them, reading them and "
    "writing them up.",
    questions=[
        percentage_points,
        wide_range,
        narrow_spread,
        odd_repeat,
        few_cases,
        majority_baseline,
        which_evaluation,
        paper_sentence,
        write_report,
    ],
)
