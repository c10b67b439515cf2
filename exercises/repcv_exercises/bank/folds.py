"""The number of folds: what it changes, and how to choose it."""

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option
from ..questions.markup import table
from ..questions.topics import Topic

SIZES = [100, 200, 300, 400, 500, 600]


def draw_curve(draws: Draws) -> Given:
    n, n_folds = draws.pick([(300, 3), (400, 4), (500, 5), (600, 3), (600, 6)])
    gains = np.sort(draws.integers(2, 9, len(SIZES)))[::-1]  # A learning curve flattens.
    return {
        "n": n,
        "n_folds": n_folds,
        "held_out": (draws.integer(95, 130) - gains.cumsum()) / 100,
        "training": (draws.integer(15, 22) + gains.cumsum() // 2) / 100,
    }


def show_curve(g: Given) -> str:
    rows = [
        [size, f"{training:.2f}", f"{held_out:.2f}"]
        for size, training, held_out in zip(SIZES, g["training"], g["held_out"], strict=True)
    ]
    curve = table(["Lines trained on", "MSE on those lines", "MSE on other lines"], rows)
    return f"{curve}\n\nYou have {g['n']} lines, and use {g['n_folds']} folds."


def trained_on(g: Given) -> int:
    return int(g["n"] - g["n"] // g["n_folds"])


read_curve = Number(
    id="read-learning-curve",
    title="Read a learning curve",
    prompt="The table gives a method's average errors in a population of wheat lines. You "
    "cross-validate it on a random sample from that population. What MSE should you expect?",
    draw=draw_curve,
    show=show_curve,
    solve=lambda g: g["held_out"][SIZES.index(trained_on(g))],
    decimals=2,
    mistakes=[
        Mistake(
            "trained-on-all",
            "That is the error of a model trained on all your lines. No fold's model sees all.",
            lambda g: g["held_out"][SIZES.index(g["n"])],
        ),
        Mistake(
            "held-out-size",
            "You looked up the size of one fold. The model is trained on the other folds.",
            lambda g: g["held_out"][SIZES.index(g["n"] - trained_on(g))],
        ),
        Mistake(
            "training-error",
            "That is the training error. Cross-validation scores lines that the model never saw.",
            lambda g: g["training"][SIZES.index(trained_on(g))],
        ),
    ],
    hints=["How many lines is each fold's model trained on?", "Which lines is it scored on?"],
    explain=lambda g: (
        f"One fold of {g['n'] - trained_on(g)} lines is held out, so each model trains on "
        f"{trained_on(g)}. On other lines, such a model has an MSE of "
        f"{g['held_out'][SIZES.index(trained_on(g))]:.2f}. The final model, trained on all "
        f"{g['n']}, should do a little better."
    ),
)

# For each cause: its option, what it would explain, and why it is the answer when it is.
CAUSES = {
    "training-size": (
        "The number of lines that each model learns from.",
        "a steady gain in every metric as K grows",
        "With K folds, a model trains on all but one Kth of the lines. More lines make it better.",
    ),
    "fold-size": (
        "The number of lines behind each fold's own score.",
        "a correlation that sinks in tiny folds, while the MSE does not suffer",
        "The MSE shows that the predictions are no worse. But a correlation among a handful of "
        "lines is biased towards zero, and averaging many of them does not remove a bias.",
    ),
    "partitions": (
        "The number of ways in which the lines can be dealt.",
        "a result that no new seed can change",
        "With one line in each fold there is only one partition. The result cannot depend on the "
        "split, but it depends on the sample as much as ever.",
    ),
    "sample": (
        "The luck of which lines were sampled for a study.",
        "a gap between two datasets that were analysed alike",
        "Leave-one-out has no partition noise, and both models train on equally many lines. What "
        "is left is the variation between samples, which no choice of K removes.",
    ),
}
OBSERVATIONS = {
    "training-size": "Going from 2 folds to 10, the mean MSE of 50 repeats on {n} lines falls from "
    "{high} to {low}, and their mean correlation rises.",
    "fold-size": "Going from 10 folds to 100, the mean correlation of 50 repeats on {n} lines "
    "falls from {high} to {low}, and their mean MSE falls slightly.",
    "partitions": "With {n} lines in 2 folds, two seeds give MSEs of {high} and {low}. With {n} "
    "folds, the two seeds agree in every digit.",
    "sample": "Two stations each test {n} lines of one population, in the same way. With {n} "
    "folds, one gets an MSE of {high} and the other {low}.",
}


def draw_observation(draws: Draws) -> Given:
    low = draws.integer(42, 60)
    return {
        "cause": draws.pick(list(CAUSES)),
        "n": draws.pick([300, 400]),
        "low": low / 100,
        "high": (low + draws.integer(4, 7)) / 100,
    }


what_k_changes = Choice(
    id="what-k-changes",
    title="Explain the result",
    prompt="GBLUP is cross-validated with random folds. Each fold is scored, and the scores are "
    "averaged. What best explains this result?",
    draw=draw_observation,
    show=lambda g: OBSERVATIONS[g["cause"]].format(
        n=g["n"], low=f"{g['low']:.2f}", high=f"{g['high']:.2f}"
    ),
    options=lambda g: [
        text if name == g["cause"] else Option(name, text, f"That would explain {explains}.")
        for name, (text, explains, _) in CAUSES.items()
    ],
    hints=["Work out the size of a fold, and of a training set, in each run. What else differs?"],
    explain=lambda g: CAUSES[g["cause"]][2],
)

CANDIDATES = [3, 5, 10, 20]
ENOUGH = 30  # individuals in a fold


def smallest_fold(g: Given, n_folds: int) -> int:
    return int(g["families"] // n_folds * g["members"])


def obstacle(g: Given, n_folds: int) -> tuple[str, str] | None:
    """The name and message of what rules this K out."""
    if n_folds > g["families"]:
        return "too-few-groups", "There are not enough families to put one in every fold."
    if n_folds == g["families"]:
        return "one-partition", "Each family would be a fold, so every repeat would be the same."
    if smallest_fold(g, n_folds) < ENOUGH:
        return "small-folds", "Deal out whole families, and count the animals in the smallest fold."
    return None


def best_k(g: Given) -> int:
    return max((k for k in CANDIDATES if not obstacle(g, k)), default=0)


def draw_herd(draws: Draws) -> Given:
    """The answer is drawn first, so that each is equally common."""
    wanted = draws.pick(CANDIDATES)
    herds = [
        {"families": families, "members": members}
        for families in (5, 10, 20, 40, 60)
        for members in (4, 6, 8, 12, 16, 35, 40)
    ]
    return draws.pick([herd for herd in herds if best_k(herd) == wanted])


def k_options(g: Given) -> list[str | Option]:
    too_few = "too-few-folds", "That would work, but more folds would too, and train on more."
    options: list[str | Option] = []
    for k in CANDIDATES:
        name, message = obstacle(g, k) or too_few
        options.append(f"{k} folds" if k == best_k(g) else Option(name, f"{k} folds", message))
    return options


choose_k = Choice(
    id="choose-k",
    title="Choose the number of folds",
    prompt="You will keep families together, and repeat the partitions to see how much the split "
    f"matters. For the correlation, you want at least {ENOUGH} animals in every fold. Which "
    "choice allows all that, and trains on the most animals?",
    draw=draw_herd,
    show=lambda g: f"There are {g['families']} families of {g['members']} animals each.",
    options=k_options,
    shuffle=False,
    hints=[
        "For each K, how many whole families does the smallest fold get?",
        "Is there more than one way to deal them?",
    ],
    explain=lambda g: (
        f"With {best_k(g)} folds, the smallest holds {smallest_fold(g, best_k(g))} animals, and "
        f"{g['families']} families can be dealt in many ways. It is the largest K on offer with "
        "folds that are large enough, and with more families than folds."
    ),
)

TOPIC = Topic(
    name="11-folds",
    title="The number of folds",
    introduction="The number of folds sets how much each model learns from, how many individuals "
    "each score rests on, and how much the split can matter.",
    questions=[read_curve, what_k_changes, choose_k],
)
