"""The lesson's five review questions. The first has two parts, and keeps the lesson's numbers."""

import numpy as np

from ..questions.kinds import Choice, Mistake, Number, Option, Prose
from ..questions.topics import Topic
from .common import listed

mean = Number(
    id="review-mean",
    title="The mean of three repeats",
    prompt="What is the mean of these repeat-level losses?",
    draw=lambda draws: {"losses": np.array([2.1, 2.5, 2.2])},
    show=lambda g: f"Three repeats on one fixed dataset gave losses of {listed(g['losses'], 1)}.",
    solve=lambda g: g["losses"].mean(),
    decimals=2,
    mistakes=[
        Mistake(
            "median", "That is the middle value, not the mean.", lambda g: sorted(g["losses"])[1]
        ),
        Mistake("not-divided", "That is the sum of the losses.", lambda g: g["losses"].sum()),
        Mistake(
            "divided-by-r-minus-1",
            "You divided by R − 1. That belongs to the variance, not to the mean.",
            lambda g: g["losses"].sum() / 2,
        ),
        Mistake("range-for-mean", "That is the width of the range.", lambda g: np.ptp(g["losses"])),
    ],
    hints=["Each repeat counts equally."],
    explain="The mean is (2.1 + 2.5 + 2.2) / 3 = 6.8 / 3 = 2.27 loss units.",
)

spread = Choice(
    id="review-range",
    title="What the range describes",
    prompt="Three repeats on one fixed dataset gave losses from 2.1 to 2.5. What does this range "
    "describe?",
    options=[
        "How the loss varied between partitions of this dataset.",
        Option(
            "range-as-interval",
            "Where the loss in the target population probably lies.",
            "The population was sampled only once, and all three repeats use that sample.",
        ),
        Option(
            "range-of-folds",
            "How the loss varied between the folds of a partition.",
            "Each of the three values already combines all the folds of its repeat.",
        ),
        Option(
            "range-as-limits",
            "The best and worst loss that any partition could give.",
            "Only three partitions were tried. A fourth could well fall outside their range.",
        ),
    ],
    hints=["What was different in the three runs?"],
    explain="The data and the design were fixed, so the range shows how the estimate moved with "
    "the partition, in the three that were tried.",
)

participants = Prose(
    id="review-participants",
    title="More partitions, more participants?",
    prompt="Why do more random partitions not give you more independent participants?",
    hints=["Follow one participant through several repeats."],
    explain="Each partition rearranges the same people. A participant returns in every repeat, "
    "with the same genotype and outcome, sometimes for training and once for testing. Nobody new "
    "is sampled, so the study is as large as it was.",
    checklist=["Every repeat reuses the same participants.", "The sample size stays the same."],
)

mixed_designs = Choice(
    id="review-mixed-designs",
    title="A change halfway",
    prompt="A researcher uses individual-level folds for the first half of the repeats, and "
    "family-wise folds for the second half. Is the spread a clean measure of split sensitivity "
    "under one design, and why?",
    options=[
        "No, because it also holds the difference between the two designs.",
        Option(
            "each-is-valid",
            "Yes, because each repeat is still a valid partition of the same data.",
            "Each may be valid for its own question, but the two halves ask different questions.",
        ),
        Option(
            "balanced-halves",
            "Yes, because the two designs contribute equal numbers of repeats.",
            "Equal halves do not cancel. If their means differ, the gap enters the spread.",
        ),
        Option(
            "grouped-not-random",
            "No, because family-wise folds leave nothing to vary between repeats.",
            "With more families than folds, families can be dealt out in many different ways.",
        ),
    ],
    hints=["Picture the estimates on a plot, with a colour for each half."],
    explain="The estimates may form two clusters, one for each design. Their spread cannot be put "
    "down to random partitions. Choose one design, or summarize the two separately.",
)

new_samples = Choice(
    id="review-new-samples",
    title="What repeats leave out",
    prompt="Which source of variation is not assessed by repeating partitions of one fixed "
    "dataset?",
    options=[
        "Which individuals were sampled into the study.",
        Option(
            "test-sets",
            "Which individuals are held out together.",
            "That changes with every partition, so the repeats do show its effect.",
        ),
        Option(
            "training-sets",
            "Which individuals each model is trained on.",
            "Every partition makes new training sets, so this is part of the spread.",
        ),
        Option(
            "selected-markers",
            "Which markers are selected within each training set.",
            "Selection is redone in each training set, so it varies with the partition.",
        ),
    ],
    hints=["Three of these change when you draw a new partition."],
    explain="A new sample, even from the same population, is the other source of variation. "
    "It is the first term of the law of total variance, and one dataset cannot show it this way.",
)

seeds = Prose(
    id="review-seeds",
    title="A random algorithm",
    prompt="An algorithm starts from random values. Name two defensible ways to handle this when "
    "you assess split sensitivity.",
    hints=["For each way, say what the spread of the repeats then includes."],
    explain="You can hold the algorithm's seed fixed, so that only the partition changes between "
    "repeats, although another seed could give another mean. Or you can vary it on purpose, and "
    "say that the spread includes the change of seed as well. Either way, report the choice.",
    checklist=[
        "With a fixed seed, only the partition changes, and the result is for that seed.",
        "A varied seed adds a second source, which must be reported.",
    ],
)

TOPIC = Topic(
    name="05-review",
    title="Check your understanding",
    introduction="These are the lesson's five review questions, with the first in two parts. "
    "Here everyone has the same numbers.",
    questions=[mean, spread, participants, mixed_designs, new_samples, seeds],
)
