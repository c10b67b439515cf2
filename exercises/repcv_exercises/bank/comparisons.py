"""Comparing models on the same partitions, and the seeds of random algorithms."""

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Given, Mistake, Number, Prose
from ..questions.markup import table
from ..questions.topics import Topic
from .common import listed, sd_mistakes, sd_steps, sd_working
from .retired import choices as retired
from .varied import Case, by_case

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

same_partitions = by_case(
    [
        Case(
            "taken-as-paired",
            "Nothing is wrong: each difference compares the models fairly on one split.",
            "In repeat 1, are the same cows held out for both models, and unseen by both?",
            [
                "Both scripts read their folds from one saved table. The forest takes ten times "
                "as long to fit.",
                "Both scripts read their folds from one saved table. Ridge scales the markers "
                "within each training set, and the forest does not scale them.",
            ],
            "Both models face the same splits, and neither sees a held-out cow. A hard split then "
            "affects both, and is not mistaken for a worse model.",
        ),
        Case(
            "taken-as-unpaired",
            "The design is the same but the splits are not, which adds noise to the differences.",
            "That takes two different tables of folds, drawn by the same rule.",
            [
                "Each script deals the cows into folds at random, with a seed of its own.",
                "Both scripts deal the row numbers into folds at random, with the same seed. One "
                "of them has first sorted the rows by the cows' names.",
            ],
            "A fold holds different cows for the two models, so each difference includes the luck "
            "of two splits. Draw the partitions once, and give them to both.",
        ),
        Case(
            "taken-as-two-designs",
            "The designs differ, so the two scores answer different questions.",
            "That takes two different rules for who may be held out together.",
            [
                "Ridge's script deals single cows into folds, and the forest's deals whole "
                "families. Both use the same seed.",
                "Ridge's script holds out whole herds, and the forest's spreads each herd over "
                "all the folds. Both use five folds.",
            ],
            "One model must predict groups that it has never seen, and the other need not. No "
            "number of repeats averages that away. Choose one design, and share its partitions.",
        ),
        Case(
            "taken-as-leak",
            "The splits are the same, but a leak flatters one of the models.",
            "That takes a step of one model that learns from the held-out cows.",
            [
                "Both scripts read their folds from one saved table. Ridge uses the 200 markers "
                "most associated with the trait in all the cows, and the forest uses every marker.",
                "Both scripts read their folds from one saved table. Ridge has a penalty fixed in "
                "advance, and the forest has the best-scoring of 50 settings tried on those folds.",
            ],
            "One model was shaped by the outcomes on which it is scored. Sharing the partitions "
            "does not cancel that. Move the choice inside the training sets.",
        ),
    ],
    "A fair difference needs one design, the same partitions, and no leak on either side.",
    id="same-partitions",
    version=2,
    title="Is the comparison fair?",
    prompt="Two scripts evaluate ridge and a forest on the same cows, and you subtract their "
    "scores repeat by repeat. What, if anything, is wrong?",
    hints=["Compare the rules for the folds, then the folds themselves, then what each model saw."],
)

ONE_SAMPLE = "They were 20 independent partitions of one random sample of 500 lines."
MANY_SAMPLES = (
    "They were 20 independent random samples of 500 lines, each scored by the mean of 100 repeats."
)
ALWAYS, SOMETIMES = "Ridge won all 20.", "Ridge won 11, and the forest won 9."
WHAT_VARIED = "Count the wins, and then the sets of lines on which the models have competed."

wins_every_repeat = by_case(
    [
        Case(
            "steady-over-splits",
            "The winner is the same from split to split, and no second sample was tested.",
            WHAT_VARIED,
            [f"{ONE_SAMPLE} {ALWAYS}"],
            "Ridge's lead hardly depends on the split. But a small lead can be a quirk of this "
            "sample, and then it appears in every partition, so no sign test applies.",
        ),
        Case(
            "unsteady-over-splits",
            "The winner changes from split to split, and no second sample was tested.",
            WHAT_VARIED,
            [f"{ONE_SAMPLE} {SOMETIMES}"],
            "On these lines, a single run could have named either model as the winner.",
        ),
        Case(
            "steady-over-samples",
            "The winner is the same from sample to sample, so it will probably lead in another.",
            WHAT_VARIED,
            [f"{MANY_SAMPLES} {ALWAYS}"],
            "Each contest had lines of its own, so these are 20 independent wins.",
        ),
        Case(
            "unsteady-over-samples",
            "The winner changes from sample to sample, so either could lead in another.",
            WHAT_VARIED,
            [f"{MANY_SAMPLES} {SOMETIMES}"],
            "The repeats average away most of the split's effect, and the winner still changes.",
        ),
    ],
    "Partitions of one dataset do not show what a new sample would give, even from the same "
    "population. That takes other samples.",
    id="wins-every-repeat",
    version=2,
    title="Counting wins",
    prompt="Ridge and a forest met in 20 contests on lines from one large population, always on "
    "shared partitions. What did these contests show?",
    hints=["How many datasets have the two models competed on?"],
)

WHAT_DIFFERS = "Can the folds differ between two repeats? Can two fits on one training set differ?"

algorithm_seed = by_case(
    [
        Case(
            "both-sources",
            "The partitions and the model's randomness together.",
            WHAT_DIFFERS,
            [
                "Each repeat has a new partition, and a new seed for a random forest.",
                "Each repeat shuffles the lines afresh, and a neural network starts from new "
                "random weights in every fit.",
            ],
            "Both change, so the spread holds both, and the report must say so.",
        ),
        Case(
            "partitions-only",
            "The partitions, and no randomness in the model.",
            WHAT_DIFFERS,
            [
                "Each repeat has a new partition. The model is ridge regression, solved exactly.",
                "Each repeat sets a new seed and shuffles the lines afresh. The model is ordinary "
                "least squares.",
            ],
            "This model draws no random numbers, so only the partition can move its score.",
        ),
        Case(
            "algorithm-only",
            "The model's randomness, on one partition.",
            WHAT_DIFFERS,
            [
                "Each repeat reads the same saved folds, and has a new seed for a random forest.",
                "The lines are shuffled into folds once, before the repeats. A neural network "
                "starts from new random weights in every fit.",
            ],
            "The folds never change, so this shows the algorithm alone, and not the split.",
        ),
        Case(
            "no-source",
            "Nothing at all: the SD will be exactly zero.",
            WHAT_DIFFERS,
            [
                "Each repeat reads the same saved folds, and resets a random forest's seed to 0.",
                "Each repeat reads the same saved folds, and sets a new seed. The model is ridge "
                "regression, solved exactly.",
            ],
            "Neither the folds nor the fits change, so every repeat is a copy of the first.",
        ),
    ],
    "Whatever is varied here, the SD does not show what a new sample would give, even from the "
    "same population.",
    id="algorithm-seed",
    version=2,
    title="What is in the spread?",
    prompt="You run 20 repeats on one dataset. What does the SD of their estimates reflect?",
    hints=["List everything that differs between two repeats."],
)

best_seed = Prose(
    id="best-seed",
    title="Choosing a seed",
    prompt="To make his result reproducible, a colleague fixes his forest's seed. He tries eight "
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
        *retired.COMPARISONS,
    ],
)
