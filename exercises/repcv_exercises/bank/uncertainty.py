"""Why repeats do not show what a new sample would give."""

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option, Prose
from ..questions.rounding import fixed
from ..questions.topics import Topic
from .common import grid, listed, scattered

TOTAL_VARIANCE = (
    "The variance of a cross-validation estimate is the sum of two terms. The first is the "
    "variance between datasets, and the second is the average variance between partitions of "
    "one dataset."
)
SAMPLES = "Each row holds the repeat estimates of one independent sample from a population."


def draw_two_samples(draws: Draws) -> Given:
    first = draws.integer(70, 110)
    centres = [first, first + draws.integer(7, 18)]
    return {"estimates": scattered(draws, centres, reach=4, size=3) / 100}


def draw_four_samples(draws: Draws) -> Given:
    centres = draws.shuffled(100 + 15 * step + draws.integer(-4, 4) for step in range(4))
    return {"estimates": scattered(draws, centres, reach=8, size=3) / 10}


def means(g: Given) -> np.ndarray:
    return np.asarray(g["estimates"].mean(axis=1))


def within(g: Given) -> float:
    return float(g["estimates"].var(axis=1, ddof=1).mean())


def between(g: Given) -> float:
    return float(means(g).var(ddof=1)) - within(g) / 3


sample_difference = Number(
    id="sample-difference",
    title="A second study sample",
    prompt=f"{SAMPLES} By how much does the repeated-CV mean of sample 2 exceed that of sample 1?",
    draw=draw_two_samples,
    show=lambda g: grid(g["estimates"], "Sample", "Repeat", 2),
    solve=lambda g: means(g)[1] - means(g)[0],
    steps=[means, lambda means: means[1] - means[0]],
    decimals=4,
    mistakes=[
        Mistake(
            "reversed",
            "The sign is wrong. Subtract sample 1 from sample 2.",
            lambda g: means(g)[0] - means(g)[1],
        ),
        Mistake(
            "pooled-range",
            "That is the range of all six estimates, which mixes two sources of variation.",
            lambda g: np.ptp(g["estimates"]),
        ),
        Mistake(
            "not-divided",
            "You compared the totals of the rows, not their means.",
            lambda g: 3 * (means(g)[1] - means(g)[0]),
        ),
        Mistake(
            "first-repeat-only",
            "You compared the first repeats only. Use each sample's mean.",
            lambda g: g["estimates"][1, 0] - g["estimates"][0, 0],
        ),
    ],
    hints=["Average each row.", "Subtract before you round."],
    explain=lambda g: (
        f"The difference of the means is {means(g)[1]:.5f} − {means(g)[0]:.5f} = "
        f"{fixed(means(g)[1] - means(g)[0], 4)}. It is one example of a difference between "
        "samples, and includes some partition noise. No number of repeats on sample 1 would have "
        "revealed it."
    ),
)

within_term = Number(
    id="within-dataset-term",
    title="The variance between partitions",
    prompt=f"{TOTAL_VARIANCE} {SAMPLES} Estimate the second term, using sample variances.",
    draw=draw_four_samples,
    show=lambda g: grid(g["estimates"], "Sample", "Repeat", 1),
    solve=within,
    steps=[lambda g: g["estimates"].var(axis=1, ddof=1), np.mean],
    decimals=3,
    mistakes=[
        Mistake(
            "divided-by-r",
            "You divided by R in each row. A sample variance divides by R − 1.",
            lambda g: within(g) * 2 / 3,
        ),
        Mistake(
            "other-term",
            "That is the variance of the samples' means, which compares datasets.",
            lambda g: means(g).var(ddof=1),
        ),
        Mistake(
            "total-variance",
            "That is the variance of the whole table, which mixes both terms.",
            lambda g: g["estimates"].var(ddof=1),
        ),
        Mistake(
            "sd-for-variance",
            "You averaged SDs. The terms are variances, and it is variances that add up.",
            lambda g: g["estimates"].std(axis=1, ddof=1).mean(),
        ),
        Mistake(
            "variance-of-mean",
            "You divided the term by R. It describes a single partition, and R does not change it.",
            lambda g: within(g) / 3,
        ),
    ],
    hints=["Along a row, only the partition changes.", "Take each row's variance, then average."],
    explain=lambda g: (
        "The rows' sample variances are "
        f"{listed(g['estimates'].var(axis=1, ddof=1), 4)}, and their mean is "
        f"{fixed(within(g), 3)}. This is the only term that repeating partitions of one dataset "
        "tells you about."
    ),
)

between_term = Number(
    id="between-dataset-term",
    title="The variance between datasets",
    prompt=f"{TOTAL_VARIANCE} {SAMPLES} Estimate the first term, using sample variances. Allow "
    "for the partition noise that remains in a mean of only three repeats.",
    draw=draw_four_samples,
    show=lambda g: grid(g["estimates"], "Sample", "Repeat", 1),
    solve=between,
    steps=[
        lambda g: np.array([means(g), g["estimates"].var(axis=1, ddof=1)]),
        lambda rows: np.array([rows[0].var(ddof=1), rows[1].mean() / 3]),
        lambda terms: terms[0] - terms[1],
    ],
    decimals=3,
    mistakes=[
        Mistake(
            "noise-left-in",
            "That is the variance of the samples' means. It still holds their partition noise.",
            lambda g: means(g).var(ddof=1),
        ),
        Mistake(
            "too-much-subtracted",
            "You subtracted the whole second term. A mean of R repeats keeps only part of it.",
            lambda g: means(g).var(ddof=1) - within(g),
        ),
        Mistake(
            "noise-added",
            "You added the partition noise, but the variance of the means already holds it.",
            lambda g: means(g).var(ddof=1) + within(g) / 3,
        ),
        Mistake("other-term", "That is the second term, which compares partitions.", within),
        Mistake(
            "population-variances",
            "You divided by the number of values. A sample variance divides by one fewer.",
            lambda g: means(g).var() - within(g) * 2 / 9,
        ),
    ],
    hints=[
        "Start with the sample variance of the four row means.",
        "On average, that is the first term plus the second term divided by R.",
        "The second term is estimated by the mean of the rows' sample variances.",
    ],
    explain=lambda g: (
        f"The row means are {listed(means(g), 4)}, with variance "
        f"{means(g).var(ddof=1):.4f}. The rows' variances average {within(g):.4f}, and a mean of "
        f"three repeats keeps a third of that. So the first term is {means(g).var(ddof=1):.4f} − "
        f"{within(g):.4f} / 3 = {fixed(between(g), 3)}. From four datasets, this is very rough."
    ),
)


def variance_of_mean(g: Given) -> float:
    return float(g["between"] + g["within"] / g["n_repeats"])


mean_variance = Number(
    id="variance-of-mean",
    title="What averaging removes",
    prompt=f"{TOTAL_VARIANCE} In a simulation, both are known. What is the variance of the "
    "repeated-CV mean, from one simulated study to the next?",
    draw=lambda draws: {
        "between": draws.decimal(1.2, 3.0),
        "within": draws.decimal(0.3, 0.9),
        "n_repeats": draws.pick([4, 5, 8, 10, 20]),
    },
    show=lambda g: (
        f"The first term is {g['between']:.2f} and the second is {g['within']:.2f}. "
        f"Each study averages R = {g['n_repeats']} repeats."
    ),
    solve=variance_of_mean,
    steps=[lambda g: np.array([g["between"], g["within"] / g["n_repeats"]]), np.sum],
    decimals=3,
    mistakes=[
        Mistake(
            "both-divided",
            "You divided both terms by R, as if each repeat were a new dataset.",
            lambda g: (g["between"] + g["within"]) / g["n_repeats"],
        ),
        Mistake(
            "partition-noise-only",
            "That is the partition noise of the mean alone. Studies also differ in their data.",
            lambda g: g["within"] / g["n_repeats"],
        ),
        Mistake(
            "single-repeat",
            "That is the variance of a single repeat. Averaging does reduce one of the terms.",
            lambda g: g["between"] + g["within"],
        ),
        Mistake(
            "wrong-term-divided",
            "You divided the wrong term. All the repeats of a study share one dataset.",
            lambda g: g["between"] / g["n_repeats"] + g["within"],
        ),
        Mistake(
            "noise-removed",
            "That is the limit for endless repeats. Some partition noise is left at this R.",
            lambda g: g["between"],
        ),
    ],
    hints=["Averaging R independent draws divides their variance by R.", "What is drawn R times?"],
    explain=lambda g: (
        "A study draws R partitions but one dataset, so only the second term is "
        f"divided: {g['between']:.2f} + {g['within']:.2f} / {g['n_repeats']} = "
        f"{fixed(variance_of_mean(g), 3)}. No R can bring it below {g['between']:.2f}."
    ),
)

sd_not_se = Choice(
    id="sd-is-not-se",
    title="Dividing by √R",
    prompt="A colleague divides the SD of 100 repeat estimates by √100, and gets a very small "
    "number. What does that number measure?",
    options=[
        "How much the mean would move if 100 other partitions of these data were drawn.",
        Option(
            "new-population",
            "How much the mean would move if the study were run again on new individuals.",
            "That would treat the repeats as independent studies. They share every individual.",
        ),
        Option(
            "final-model",
            "How far the mean is likely to be from the final model's error in the population.",
            "The population never entered the calculation. The number would approach zero with "
            "enough repeats, even for a tiny study.",
        ),
        Option(
            "single-repeat",
            "How far a single partition's estimate typically lies from the mean.",
            "That is the SD itself, before the division.",
        ),
    ],
    hints=["What happens to the number after a million repeats? What could you then be sure of?"],
    explain="It is the Monte Carlo error of the mean for this dataset. It tells you whether you "
    "have drawn enough partitions. It does not show what a new sample would give, even from the "
    "same population.",
)

which_term = Choice(
    id="shrink-first-term",
    title="Reducing the first term",
    prompt="A group wants a repeated-CV mean that would change less if they sampled a new study "
    "from the same population. They already run 200 repeats. Which step helps most?",
    options=[
        "Recruit three times as many individuals.",
        Option(
            "more-repeats",
            "Run three times as many repeats.",
            "After 200 repeats, little partition noise is left. The rest does not depend on R.",
        ),
        Option(
            "fixed-seed",
            "Use the same partition seed in every study.",
            "A seed makes an analysis reproducible. A new study still has other individuals.",
        ),
        Option(
            "trimmed",
            "Leave the most extreme repeats out of the mean.",
            "That hides partition variation, and the remaining repeats still share one dataset.",
        ),
    ],
    hints=["Which of the two sources of variation is left after so many repeats?"],
    explain="What remains is almost all variation between datasets. It comes from who was "
    "sampled, so it takes more individuals to reduce it.",
)

two_samples = Prose(
    id="two-samples-enough",
    title="Are two samples enough?",
    prompt="Two independent samples give repeated-CV means of 0.890 and 0.997. A colleague wants "
    "to report that a new sample would give a mean within ±0.107 of theirs. What do you tell her?",
    hints=["How many differences between datasets has she seen?"],
    explain="The difference shows that samples can differ by more than partitions do. But it is "
    "a single difference, and another pair could give a much smaller or larger one. It also "
    "includes partition noise from both means. Two datasets cannot quantify the uncertainty, and "
    "more partitions of them are no substitute for more samples.",
    checklist=[
        "Two datasets illustrate the variation between samples, but are too few to measure it.",
        "More repeats would not help with that.",
    ],
)

TOPIC = Topic(
    name="03-uncertainty",
    title="A new split is not a new sample",
    introduction="An estimate varies with the partition and with the dataset. Repeats show you "
    "only the first. They do not show what a new sample would give, even from the same population.",
    questions=[
        sample_difference,
        within_term,
        between_term,
        mean_variance,
        sd_not_se,
        which_term,
        two_samples,
    ],
)
