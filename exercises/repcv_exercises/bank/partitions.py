"""Why repeat the partitions, and what is repeated."""

from functools import partial

import numpy as np

from ..questions.code_questions import Code
from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option, Prose
from ..questions.topics import Topic
from .common import dealt


def draw_design(draws: Draws) -> Given:
    n_folds = draws.pick([4, 5, 6, 8, 10])
    n = n_folds * draws.integer(20, 60)
    return {"n": n, "n_folds": n_folds, "n_repeats": draws.integer(12, 40)}


def show_design(g: Given) -> str:
    return (
        f"The study has n = {g['n']} wheat lines, and uses K = {g['n_folds']} folds of equal "
        f"size and R = {g['n_repeats']} repeats."
    )


why_repeat = Choice(
    id="why-repeat",
    title="What repeating is for",
    prompt="A breeder has run five-fold cross-validation once on her wheat lines. What will she "
    "learn by running it again on twenty new random partitions?",
    options=[
        "How much her estimate depends on which lines happened to share a fold.",
        Option(
            "new-population",
            "How much her estimate would change in another sample of lines.",
            "Every partition holds the same lines, so no other sample is ever observed.",
        ),
        Option(
            "bias",
            "How far her estimate lies above the model's true predictive ability.",
            "A bias that all partitions share leaves no trace in their spread.",
        ),
        Option(
            "better-model",
            "Which partition gives the best training set for the final model that she will use.",
            "A partition that scores well was a lucky test. The final model trains on all lines.",
        ),
    ],
    hints=["List what differs between two of her runs, and what stays the same."],
    explain="Only the assignment of lines to folds changes, so that is the only thing whose "
    "effect she can see. The result holds for these lines and this design.",
)

what_is_repeated = Choice(
    id="what-is-repeated",
    title="From one repeat to the next",
    prompt="Which of these happens when repeated K-fold cross-validation starts its next repeat?",
    options=[
        "The same individuals are dealt into new folds, and every step is fitted again.",
        Option(
            "bootstrap",
            "Individuals are drawn with replacement, and every step is fitted to the new sample.",
            "That is a bootstrap. In a partition, nobody is left out and nobody appears twice.",
        ),
        Option(
            "reused-models",
            "The same individuals are dealt into new folds, and the earlier models score them.",
            "The earlier models were trained on most of the individuals in each new fold.",
        ),
        Option(
            "same-folds",
            "The folds stay as they were, and the models are fitted with a new seed.",
            "That would show the algorithm's randomness. It says nothing about the split.",
        ),
    ],
    hints=["In every repeat, each individual is predicted by a model that has never seen it."],
    explain="A repeat is a complete K-fold cross-validation of the same n individuals on a new "
    "partition. Preprocessing, feature selection, tuning and fitting all start afresh in each "
    "training set.",
)

times_held_out = Number(
    id="times-held-out",
    title="How often is a line held out?",
    prompt="Follow one wheat line through the whole analysis. How many held-out predictions "
    "does it receive?",
    draw=draw_design,
    show=show_design,
    solve=lambda g: g["n_repeats"],
    decimals=0,
    mistakes=[
        Mistake("one-repeat", "That is true of one repeat. Count them all.", lambda g: 1),
        Mistake(
            "once-per-fold",
            "That is the number of folds, but a line belongs to only one fold of a partition.",
            lambda g: g["n_folds"],
        ),
        Mistake(
            "every-fit",
            "That counts every fitted model. Most of them had this line in their training set.",
            lambda g: g["n_folds"] * g["n_repeats"],
        ),
        Mistake(
            "times-in-training",
            "That is how often the line is used for training.",
            lambda g: (g["n_folds"] - 1) * g["n_repeats"],
        ),
    ],
    hints=["In how many folds of one partition does the line sit?", "Now count the partitions."],
    explain=lambda g: (
        f"The line is held out once in each of the {g['n_repeats']} repeats. "
        "All of those predictions are compared with the same measured yield, so they are not new "
        "observations."
    ),
)

model_fits = Number(
    id="model-fits",
    title="The cost of repeating",
    prompt="The model needs no tuning. How many times is it fitted during the cross-validation?",
    draw=draw_design,
    show=show_design,
    solve=lambda g: g["n_folds"] * g["n_repeats"],
    decimals=0,
    mistakes=[
        Mistake(
            "one-fit-per-repeat",
            "One model for a repeat is not enough: each fold needs a model that never saw it.",
            lambda g: g["n_repeats"],
        ),
        Mistake(
            "one-repeat",
            "That covers one repeat. A new partition has new training sets.",
            lambda g: g["n_folds"],
        ),
        Mistake(
            "one-fit-per-line",
            "That is the number of predictions. One model predicts a whole fold.",
            lambda g: g["n"] * g["n_repeats"],
        ),
        Mistake(
            "training-folds",
            "A model trains on K − 1 folds, but every one of the K folds is held out in turn.",
            lambda g: (g["n_folds"] - 1) * g["n_repeats"],
        ),
    ],
    hints=["How many different training sets does one partition have?"],
    explain=lambda g: (
        f"Each repeat fits one model for each fold, so there are {g['n_repeats']} "
        f"× {g['n_folds']} = {g['n_repeats'] * g['n_folds']} fits."
    ),
)

training_size = Number(
    id="training-size",
    title="The size of a training set",
    prompt="On how many lines is each model trained?",
    draw=draw_design,
    show=show_design,
    solve=lambda g: g["n"] - g["n"] // g["n_folds"],
    decimals=0,
    mistakes=[
        Mistake("held-out-size", "That is the held-out fold.", lambda g: g["n"] // g["n_folds"]),
        Mistake(
            "trained-on-all",
            "A model trained on every line would have none left to be tested on.",
            lambda g: g["n"],
        ),
        Mistake(
            "repeats-add-data",
            "Repeats do not add up to a larger training set. Each model is fitted afresh.",
            lambda g: (g["n"] - g["n"] // g["n_folds"]) * g["n_repeats"],
        ),
    ],
    hints=["Find the size of one fold first.", "A model trains on all the other folds."],
    explain=lambda g: (
        f"A fold holds {g['n']} / {g['n_folds']} = {g['n'] // g['n_folds']} lines, "
        f"and the model trains on the other {g['n'] - g['n'] // g['n_folds']}, however many "
        "repeats there are. So the estimate describes models with less data than the final one."
    ),
)


def repeated_cv(x: np.ndarray, y: np.ndarray, partitions: np.ndarray) -> np.ndarray:
    """Return the MSE of each repeat. A row of partitions gives everyone's fold number."""
    estimates = []
    for folds in partitions:
        predictions = np.empty(len(y))
        for fold in np.unique(folds):
            held_out = folds == fold
            slope, intercept = np.polyfit(x[~held_out], y[~held_out], 1)
            predictions[held_out] = intercept + slope * x[held_out]
        estimates.append(np.mean((y - predictions) ** 2))
    return np.array(estimates)


def loop_with_slip(x: np.ndarray, y: np.ndarray, partitions: np.ndarray, slip: str) -> np.ndarray:
    """The same loop, with every fold's line fitted at once, and at most one slip."""
    held_out = partitions[:, None, :] == np.unique(partitions)[:, None]  # repeat, fold, line
    train = {"all": np.ones_like(held_out), "swapped": held_out}.get(slip, ~held_out)
    weights = train / train.sum(axis=2, keepdims=True)
    dx, dy = x - (weights @ x)[..., None], y - (weights @ y)[..., None]
    slope = (weights * dx * dy).sum(axis=2) / (weights * dx**2).sum(axis=2)
    tested = ~held_out if slip == "swapped" else held_out
    errors = (tested * (dy - slope[..., None] * dx) ** 2).sum(axis=2)
    by_fold = errors / tested.sum(axis=2)
    by_repeat = errors.sum(axis=1) / tested.sum(axis=(1, 2))
    slips = {
        "unweighted": by_fold.mean(axis=1),
        "root": np.sqrt(by_repeat),
        "folds": by_fold.ravel(),
        "mean": by_repeat.mean(),
    }
    return np.asarray(slips.get(slip, by_repeat))


def draw_loop(draws: Draws) -> Given:
    x = np.array(draws.shuffled(range(-200, 200, 10))[:22])
    y = 500 + x // 2 + draws.integers(-120, 120, 22)
    partitions = np.array([dealt(draws, 22, 4) for _ in range(3)])
    return {"x": x / 100, "y": y / 100, "partitions": partitions}


cv_loop = Code(
    id="repeated-cv-loop",
    title="Write the loop",
    prompt="Predict yield `y` from a genetic score `x` with a straight line, such as "
    "`np.polyfit(x, y, 1)` fits. Each row of `partitions` is one repeat, and gives every "
    "individual's fold, numbered from 1. Return one mean squared error (MSE) for each repeat, "
    "in which all individuals count equally.",
    draw=draw_loop,
    solve=repeated_cv,
    quick=partial(loop_with_slip, slip=""),
    mistakes=[
        Mistake(name, message, partial(loop_with_slip, slip=slip))
        for name, slip, message in [
            ("trained-on-all", "all", "Your line was fitted to the held-out individuals too."),
            ("swapped-sets", "swapped", "You trained on one fold and tested on all the others."),
            (
                "unweighted-folds",
                "unweighted",
                "You averaged the folds' MSEs as equals, but the folds differ in size.",
            ),
            ("rmse-for-mse", "root", "That is the root of the MSE. Leave the errors squared."),
            ("fold-scores", "folds", "You returned a score for each fold, not for each repeat."),
            ("mean-only", "mean", "You averaged over the repeats, which hides their spread."),
        ]
    ],
    hints=[
        "Use two loops: one over the rows of `partitions`, and one over the folds of a row.",
        "`held_out = folds == fold` picks the test set, and `~held_out` the training set.",
        "Fill one array with everyone's held-out prediction, and take its MSE afterwards.",
    ],
    explain="The inner loop gives everyone one prediction from a line that never saw them. "
    "The outer loop turns each partition into one estimate.",
)

two_colleagues = Prose(
    id="two-colleagues",
    title="Same data, different answers",
    prompt="Two colleagues run the same five-fold analysis on the same small case-control study, "
    "each with their own seed. One finds an accuracy of 0.72 and the other 0.81. Has one of them "
    "made an error? What should they do?",
    hints=["What does the seed decide, and why does that matter more when cases are few?"],
    explain="Neither need be wrong. Their seeds gave different valid partitions, and with few "
    "cases it matters which ones are held out together. They should agree on a design, run it on "
    "many partitions, and report the mean and the spread of the repeat estimates for this dataset.",
    checklist=[
        "Two valid partitions can give different estimates.",
        "They should repeat the partitions, and not choose the better result.",
    ],
)

TOPIC = Topic(
    name="01-partitions",
    title="Why repeat the partitions?",
    introduction="A cross-validation estimate depends on who shares a fold. These exercises "
    "follow what changes from one repeat to the next, and what does not.",
    questions=[
        why_repeat,
        what_is_repeated,
        times_held_out,
        training_size,
        model_fits,
        cv_loop,
        two_colleagues,
    ],
)
