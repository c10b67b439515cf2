"""From fold scores to repeat estimates, and from those to a summary."""

import numpy as np

from ..questions.code_questions import Code
from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option
from ..questions.markup import table
from ..questions.rounding import fixed
from ..questions.topics import Topic
from .common import (
    grid,
    listed,
    percent_for_proportion,
    scattered,
    sd_mistakes,
    sd_steps,
    sd_working,
)

EQUAL_FOLDS = (
    "The table gives the mean squared error (MSE) of each fold. The folds are equal in size."
)
ONE_PER_REPEAT = "Start with one estimate for each repeat: the mean of its row."


def draw_fold_scores(draws: Draws) -> Given:
    level = draws.integer(70, 130)
    centres = draws.integers(level - 7, level + 7, 4)
    return {"fold_scores": scattered(draws, centres, reach=18, size=5) / 100}


def show_fold_scores(g: Given) -> str:
    return grid(g["fold_scores"], "Repeat", "Fold", 2)


def estimates(g: Given) -> np.ndarray:
    return np.asarray(g["fold_scores"].mean(axis=1))


repeat_estimate = Number(
    id="repeat-estimate",
    title="One repeat, one estimate",
    prompt=f"{EQUAL_FOLDS} What is the estimate of repeat 2?",
    draw=draw_fold_scores,
    show=show_fold_scores,
    solve=lambda g: estimates(g)[1],
    decimals=3,
    mistakes=[
        Mistake("not-divided", "That is the sum of the row.", lambda g: g["fold_scores"][1].sum()),
        Mistake(
            "counted-from-zero",
            "That is repeat 3. The table counts from 1, and Python counts from 0.",
            lambda g: estimates(g)[2],
        ),
        Mistake(
            "wrong-axis",
            "You averaged a column. A repeat is a row.",
            lambda g: g["fold_scores"][:, 1].mean(),
        ),
        Mistake(
            "all-repeats",
            "That is the mean of the whole table. Only one repeat is asked for.",
            lambda g: g["fold_scores"].mean(),
        ),
        Mistake(
            "divided-by-r",
            "You divided by the number of repeats, R. The row has one score for each fold.",
            lambda g: g["fold_scores"][1].sum() / 4,
        ),
    ],
    hints=["Only one row matters.", "Folds of equal size get equal weights."],
    explain=lambda g: (
        "With equal folds, the weighted mean is the plain mean of the row: "
        f"({listed(g['fold_scores'][1], 2, ' + ')}) / 5 = {estimates(g)[1]:.3f}."
    ),
)

repeat_mean = Number(
    id="repeat-mean",
    title="The repeated-CV mean",
    prompt=f"{EQUAL_FOLDS} What is the repeated-CV mean?",
    draw=draw_fold_scores,
    show=show_fold_scores,
    solve=lambda g: estimates(g).mean(),
    steps=[estimates, np.mean],
    decimals=3,
    mistakes=[
        Mistake(
            "not-divided",
            "That is the sum of the repeat estimates, not their mean.",
            lambda g: estimates(g).sum(),
        ),
        Mistake(
            "fold-totals",
            "You averaged the rows' totals. A repeat's estimate is the mean of its folds.",
            lambda g: g["fold_scores"].sum(axis=1).mean(),
        ),
        Mistake(
            "best-repeat",
            "That is the best repeat alone. Every repeat belongs in the mean.",
            lambda g: estimates(g).min(),
        ),
        Mistake(
            "median",
            "That is the median of the repeat estimates, not their mean.",
            lambda g: sum(sorted(estimates(g))[1:3]) / 2,
        ),
        Mistake(
            "divided-by-r-minus-1",
            "You divided by R − 1. That belongs to the variance, not to the mean.",
            lambda g: estimates(g).sum() / 3,
        ),
    ],
    hints=[ONE_PER_REPEAT, "Then average those estimates."],
    explain=lambda g: (
        "The row means are the repeat estimates. Their mean is "
        f"({listed(estimates(g), 3, ' + ')}) / 4 = {fixed(estimates(g).mean(), 3)}, in "
        "squared outcome units."
    ),
)

repeat_range = Number(
    id="repeat-range",
    title="The range",
    prompt=f"{EQUAL_FOLDS} How wide is the range of the repeat estimates, that is, the largest "
    "minus the smallest?",
    draw=draw_fold_scores,
    show=show_fold_scores,
    solve=lambda g: np.ptp(estimates(g)),
    steps=[estimates, np.ptp],
    decimals=3,
    mistakes=[
        Mistake(
            "range-of-folds",
            "That is the range of the single folds. A fold is only part of an estimate, so "
            "combine the folds of each repeat first.",
            lambda g: np.ptp(g["fold_scores"]),
        ),
        Mistake(
            "wrong-axis",
            "You averaged the columns. Fold 1 holds different individuals in each repeat, so "
            "average along the rows.",
            lambda g: np.ptp(g["fold_scores"].mean(axis=0)),
        ),
        Mistake(
            "reversed",
            "A range is never negative. Subtract the other way round.",
            lambda g: -np.ptp(estimates(g)),
        ),
        Mistake(
            "largest-only",
            "That is the upper end of the range. The question asks for its width.",
            lambda g: estimates(g).max(),
        ),
        Mistake(
            "half-range",
            "That is half of the range, as in a ± statement.",
            lambda g: np.ptp(estimates(g)) / 2,
        ),
    ],
    hints=[ONE_PER_REPEAT, "Find the largest and the smallest of those estimates."],
    explain=lambda g: (
        f"The repeat estimates are {listed(estimates(g), 3)}, so the range is "
        f"{estimates(g).max():.3f} − {estimates(g).min():.3f} = {np.ptp(estimates(g)):.3f}. "
        "It describes these partitions of this dataset."
    ),
)

repeat_sd = Number(
    id="repeat-sd",
    title="The standard deviation",
    prompt=f"{EQUAL_FOLDS} What is the sample standard deviation (SD) of the repeat estimates?",
    draw=draw_fold_scores,
    show=show_fold_scores,
    solve=lambda g: estimates(g).std(ddof=1),
    steps=sd_steps(estimates),
    decimals=4,
    mistakes=[
        *sd_mistakes(estimates),
        Mistake(
            "sd-over-folds",
            "That is the SD over all the folds, as if each were a study. Combine the folds of "
            "each repeat first.",
            lambda g: g["fold_scores"].std(ddof=1),
        ),
        Mistake(
            "sd-over-folds-ddof-0",
            "That is the SD over all the folds, dividing by their number. Combine the "
            "folds of each repeat first, then take a sample SD.",
            lambda g: g["fold_scores"].std(),
        ),
        Mistake(
            "wrong-axis",
            "You took the SD of the column means. A repeat is a row.",
            lambda g: g["fold_scores"].mean(axis=0).std(ddof=1),
        ),
    ],
    hints=[
        ONE_PER_REPEAT,
        "Add up the squared distances of those estimates from their mean.",
        "Divide by one less than the number of repeats, and take the square root.",
    ],
    explain=lambda g: (
        f"The row means are the repeat estimates. {sd_working(estimates(g), 3)} "
        "It is the spread between partitions. It does not show what a new sample would give, even "
        "from the same population."
    ),
)


def draw_unequal(draws: Draws) -> Given:
    return {"sizes": draws.integers(12, 70, 4), "fold_scores": draws.decimals(0.6, 1.5, 4)}


def total_error(g: Given) -> float:
    return float(g["sizes"] @ g["fold_scores"])


unequal_folds = Number(
    id="unequal-folds",
    title="Folds of unequal size",
    prompt="Whole families were kept together, so the folds of this repeat differ in size. "
    "What is the repeat's MSE, if every individual is to count equally?",
    draw=draw_unequal,
    show=lambda g: table(
        ["Fold", "Individuals", "MSE"],
        [[k + 1, g["sizes"][k], f"{g['fold_scores'][k]:.2f}"] for k in range(4)],
    ),
    solve=lambda g: total_error(g) / g["sizes"].sum(),
    steps=[
        lambda g: np.array([g["sizes"] / g["sizes"].sum(), g["fold_scores"]]),
        lambda rows: rows[0] * rows[1],
        np.sum,
    ],
    decimals=3,
    mistakes=[
        Mistake(
            "unweighted-folds",
            "That is the unweighted mean of the folds, which gives an individual in a small "
            "fold more say than one in a large fold.",
            lambda g: g["fold_scores"].mean(),
        ),
        Mistake("not-divided", "That is the total squared error, not its mean.", total_error),
        Mistake(
            "divided-by-k",
            "You weighted the folds, but divided by their number. Divide by the total weight.",
            lambda g: total_error(g) / 4,
        ),
        Mistake(
            "training-weights",
            "You weighted by the training sets. A fold's score comes from its held-out members.",
            lambda g: np.average(g["fold_scores"], weights=g["sizes"].sum() - g["sizes"]),
        ),
    ],
    hints=[
        "A fold's MSE times its size is its total squared error.",
        "Add those totals, and divide by the number of individuals.",
    ],
    explain=lambda g: (
        "Size times MSE gives each fold's total squared error. Over everyone, "
        f"that is ({listed(g['sizes'] * g['fold_scores'], 2, ' + ')}) / {g['sizes'].sum()} = "
        f"{fixed(total_error(g) / g['sizes'].sum(), 3)}."
    ),
)


def draw_counts(draws: Draws) -> Given:
    sizes = draws.integers(15, 60, 4)
    return {"sizes": sizes, "correct": sizes - draws.integers(2, 7, 4) - sizes // 8}


def accuracy(g: Given) -> float:
    return float(g["correct"].sum() / g["sizes"].sum())


repeat_accuracy = Number(
    id="repeat-accuracy",
    title="The accuracy of a repeat",
    prompt="A classifier was tested on four folds of unequal size. What is this repeat's "
    "accuracy, weighted by fold size, as a proportion?",
    draw=draw_counts,
    show=lambda g: table(
        ["Fold", "Patients", "Classified correctly"],
        [[k + 1, g["sizes"][k], g["correct"][k]] for k in range(4)],
    ),
    solve=accuracy,
    steps=[
        lambda g: np.array([g["correct"] / g["sizes"], g["sizes"]]),
        lambda rows: rows[0] @ rows[1] / rows[1].sum(),
    ],
    decimals=3,
    mistakes=[
        percent_for_proportion(accuracy),
        Mistake(
            "unweighted-folds",
            "You averaged the four accuracies as equals, although the folds differ in size.",
            lambda g: (g["correct"] / g["sizes"]).mean(),
        ),
        Mistake("error-rate", "That is the share classified wrongly.", lambda g: 1 - accuracy(g)),
    ],
    hints=["Weighting by fold size makes every patient count once."],
    explain=lambda g: (
        "Weighting each fold's accuracy by its size is the same as counting over "
        f"all patients: {g['correct'].sum()} / {g['sizes'].sum()} = {fixed(accuracy(g), 3)}."
    ),
)


def repeat_estimates(fold_scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return one estimate for each repeat. Both arguments are repeats × folds."""
    return np.array((fold_scores * sizes).sum(axis=1) / sizes.sum(axis=1))


def draw_sized_scores(draws: Draws) -> Given:
    first_four = scattered(draws, [40] * 4, reach=8, size=4)
    sizes = np.column_stack([first_four, 220 - first_four.sum(axis=1)])  # the same n in each row
    return {**draw_fold_scores(draws), "sizes": sizes}


aggregation = Code(
    id="write-aggregation",
    title="Write the aggregation",
    prompt="Write a function that turns a table of fold MSEs into one estimate for each repeat, "
    "weighting each fold by its size. The sizes change from repeat to repeat.",
    draw=draw_sized_scores,
    solve=repeat_estimates,
    mistakes=[
        Mistake(
            "unweighted-folds",
            "You took the plain mean of each row and did not use the sizes.",
            lambda scores, sizes: scores.mean(axis=1),
        ),
        Mistake(
            "wrong-axis",
            "You returned one value for each column. A repeat is a row, so use `axis=1`.",
            lambda scores, sizes: (scores * sizes).sum(axis=0) / sizes.sum(axis=0),
        ),
        Mistake(
            "mean-only",
            "You returned one number for the whole table, which hides the spread.",
            lambda scores, sizes: (scores * sizes).sum() / sizes.sum(),
        ),
        Mistake(
            "divided-by-k",
            "You divided the weighted sum by the number of folds, not by the total weight.",
            lambda scores, sizes: (scores * sizes).mean(axis=1),
        ),
        Mistake(
            "divided-by-all-sizes",
            "You divided by the sizes of the whole table. Each repeat has its own total.",
            lambda scores, sizes: (scores * sizes).sum(axis=1) / sizes.sum(),
        ),
    ],
    hints=[
        "`fold_scores * sizes` is the total squared error of each fold.",
        "`.sum(axis=1)` adds along each row.",
    ],
    explain="Each row's total squared error is divided by its number of individuals. The same "
    "rule serves every repeat.",
)

range_grows = Choice(
    id="range-grows",
    title="More repeats, same data",
    prompt="You have 5 repeats, and add 95 more with the same design. What should you expect of "
    "the range and the SD of the repeat estimates?",
    options=[
        "The range widens, and the SD settles near a fixed value.",
        Option(
            "both-shrink",
            "The range narrows, and the SD falls towards zero.",
            "The first five estimates are still there, so their extremes cannot move closer.",
        ),
        Option(
            "sd-shrinks",
            "The range widens, and the SD falls in proportion to 1/√R.",
            "You are thinking of the precision of the mean. The SD describes single repeats.",
        ),
        Option(
            "both-grow",
            "The range widens, and the SD keeps growing along with it.",
            "The SD is built on an average over the repeats, so more of them do not inflate it.",
        ),
    ],
    hints=["One of the two depends only on the most extreme repeats."],
    explain="More repeats give more chances of an extreme partition, so the range tends to widen "
    "and can never narrow. The SD measures the same spread more and more precisely. A range "
    "therefore means little without the number of repeats.",
)

TOPIC = Topic(
    name="02-summaries",
    title="Summarizing partition variation",
    introduction="First make one estimate for each repeat, then summarize those estimates. You "
    "can work with NumPy or with a calculator.",
    questions=[
        repeat_estimate,
        repeat_mean,
        repeat_range,
        repeat_sd,
        unequal_folds,
        repeat_accuracy,
        aggregation,
        range_grows,
    ],
)
