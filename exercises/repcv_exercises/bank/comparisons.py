"""Comparing models on the same partitions, and the seeds of random algorithms."""

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option, Prose
from ..questions.markup import table
from ..questions.topics import Topic
from .common import listed, sd_mistakes, sd_steps, sd_working

PAIRED = "Two models were evaluated on the same five partitions. The table gives their MSEs."


def draw_pairs(draws: Draws) -> Given:
    ridge = draws.integers(82, 104, 5)
    forest = ridge + draws.pick([-4, -3, 3, 4]) + draws.integers(-4, 4, 5)
    return {"ridge": ridge / 100, "forest": forest / 100}


def show_pairs(g: Given) -> str:
    rows = [[r + 1, f"{g['ridge'][r]:.2f}", f"{g['forest'][r]:.2f}"] for r in range(5)]
    return table(["Repeat", "Ridge", "Forest"], rows)


def differences(g: Given) -> np.ndarray:
    return np.asarray(g["forest"] - g["ridge"])


paired_mean = Number(
    id="paired-mean",
    title="The mean paired difference",
    prompt=f"{PAIRED} What is the mean of the differences, forest minus ridge?",
    draw=draw_pairs,
    show=show_pairs,
    solve=lambda g: differences(g).mean(),
    steps=[lambda g: np.array([g["ridge"].mean(), g["forest"].mean()]), lambda m: m[1] - m[0]],
    decimals=3,
    mistakes=[
        Mistake(
            "reversed",
            "The sign is wrong, which would name the wrong winner. Subtract ridge from forest.",
            lambda g: -differences(g).mean(),
        ),
        Mistake(
            "not-divided", "That is the sum of the differences.", lambda g: differences(g).sum()
        ),
        Mistake(
            "best-against-best",
            "You compared each model's best repeat. Use all the repeats, in pairs.",
            lambda g: g["forest"].min() - g["ridge"].min(),
        ),
    ],
    hints=["Subtract within each row, and keep the signs.", "Average the five differences."],
    explain=lambda g: (
        f"The differences are {listed(differences(g), 2)}, with mean "
        f"{differences(g).mean():.3f}. A lower MSE is better, so on these data "
        f"{'ridge' if differences(g).mean() > 0 else 'the forest'} is ahead."
    ),
)

paired_sd = Number(
    id="paired-sd",
    title="The spread of the difference",
    prompt=f"{PAIRED} What is the sample SD of the paired differences?",
    draw=draw_pairs,
    show=show_pairs,
    solve=lambda g: differences(g).std(ddof=1),
    steps=sd_steps(differences),
    decimals=4,
    mistakes=[
        *sd_mistakes(differences),
        Mistake(
            "unpaired",
            "You added the two models' variances, as if their partitions were unrelated. That "
            "counts the difficulty which they share.",
            lambda g: (g["ridge"].var(ddof=1) + g["forest"].var(ddof=1)) ** 0.5,
        ),
        Mistake(
            "difference-of-sds",
            "That is the difference of two SDs. Subtract first, and then take one SD.",
            lambda g: abs(g["forest"].std(ddof=1) - g["ridge"].std(ddof=1)),
        ),
    ],
    hints=["Make one difference for each repeat.", "Take their SD, dividing by R − 1."],
    explain=lambda g: (
        f"Take forest minus ridge in each repeat. {sd_working(differences(g), 2)} "
        "A hard partition is hard for both models, and that part cancels in the difference."
    ),
)

same_partitions = Choice(
    id="same-partitions",
    title="Why share the partitions?",
    prompt="Why should two competing models be evaluated on the same partitions?",
    options=[
        "A hard split then affects both, and is not mistaken for a worse model.",
        Option(
            "independent-differences",
            "The differences are then independent studies, so a paired t-test applies.",
            "The differences still all come from the same individuals.",
        ),
        Option(
            "no-spread",
            "The difference between the models is then the same in every repeat.",
            "Models react differently to a split, so their difference still varies.",
        ),
        Option(
            "bias-cancels",
            "Any leakage then favours both equally, and cancels in the difference.",
            "One model can profit from a leak much more than another.",
        ),
    ],
    hints=["Suppose that one model happened to get the easier partitions."],
    explain="With shared partitions, the difficulty of a split is not confounded with the method. "
    "Pairing helps most when the two models tend to err on the same individuals.",
)

wins_every_repeat = Choice(
    id="wins-every-repeat",
    title="Twenty wins out of twenty",
    prompt="Ridge has a slightly lower MSE than a forest in all 20 shared partitions of one "
    "dataset. What can you conclude?",
    options=[
        "On these data and with this design, its lead hardly depends on the split.",
        Option(
            "sign-test",
            "Its lead is significant, since 20 wins by chance have odds of one in a million.",
            "Those odds are for 20 independent trials. These repeats share every individual.",
        ),
        Option(
            "new-population",
            "It will very probably lead in a new sample from the same population too.",
            "A small lead can be a quirk of this sample, and then it appears in every partition.",
        ),
        Option(
            "need-more-repeats",
            "Nothing yet, but 1,000 repeats would settle which method is better.",
            "More repeats describe this dataset more precisely. They do not go beyond it.",
        ),
    ],
    hints=["How many datasets have the two models competed on?"],
    explain="The ranking is stable over partitions of this dataset. Whether it holds in another "
    "sample is a question that these repeats cannot answer.",
)

algorithm_seed = Choice(
    id="algorithm-seed",
    title="Two seeds at once",
    prompt="Each repeat uses a new partition and also a new seed for a random forest. What does "
    "the SD of the repeat estimates reflect?",
    options=[
        "The partitions and the forest's randomness together.",
        Option(
            "partitions-only",
            "The partitions alone, since the forest's randomness averages out.",
            "Many trees reduce a forest's randomness, but its seed still moves each estimate.",
        ),
        Option(
            "algorithm-only",
            "The forest's randomness alone, since the data are fixed.",
            "The data are fixed, but the training sets and held-out folds are not.",
        ),
        Option(
            "new-population",
            "The full uncertainty, since every random source is now varied.",
            "One source was not varied: who was sampled into the study.",
        ),
    ],
    hints=["List everything that differs between two repeats."],
    explain="Both change, so the spread holds both, and the report must say so. To isolate the "
    "partitions, keep the forest's seed fixed.",
)

best_seed = Prose(
    id="best-seed",
    title="Choosing a seed",
    prompt="To isolate partition variation, a colleague fixes his forest's seed. He tries eight "
    "seeds, and reports the one with the lowest repeated-CV error. What is wrong with that?",
    hints=["What has the seed become, once it is chosen by its score?"],
    explain="Fixing a seed is fine, but choosing it by its score is tuning on the held-out folds, "
    "so the reported error is optimistic. It also hides that the seed matters. He should fix a "
    "seed in advance, or vary it between repeats, and say which he did.",
    checklist=[
        "Choosing the best seed uses the held-out outcomes.",
        "Fix the seed beforehand or vary it, and report the choice.",
    ],
)

TOPIC = Topic(
    name="08-comparisons",
    title="Comparing models",
    introduction="Give competing models the same partitions, and look at their difference in "
    "each repeat. Then decide what to do about an algorithm's own randomness.",
    questions=[
        same_partitions,
        paired_mean,
        paired_sd,
        wins_every_repeat,
        algorithm_seed,
        best_seed,
    ],
)
