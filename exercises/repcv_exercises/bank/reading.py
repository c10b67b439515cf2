"""Reading a plot or a report.

Each question takes two judgements, such as which way is better and how far the claim may go.
Both are drawn, and the options cross them, so each option is right for a quarter of the class.
"""

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Option
from ..questions.markup import paragraphs
from . import scores
from .scores import noise, plot, ranking, runs, skill_of, tail_sides, two_reports
from .varied import crossed

OTHER = {
    "split": "sample",
    "sample": "split",
    "family": "random",
    "random": "family",
    "valid": "broken",
    "broken": "valid",
}


def described(draws: Draws, studies: dict[str, list[str]]) -> Given:
    """A kind of study, and one of its two descriptions."""
    return {"kind": draws.pick(list(studies)), "wording": draws.integer(0, 1)}


def better(g: Given) -> str:
    return "A lower MSE is better." if g["metric"] == "MSE" else "A higher correlation is better."


# What differs between the dots: only the split, or the sample. The wordings are paired so that
# a word such as "independently" does not tell which.
TAIL_STUDIES = {
    "split": [
        "Thirty students were sent one file of 400 wheat lines. Each drew five folds "
        "independently, and ran the cross-validation once.",
        "Thirty students each downloaded a gene bank's one public panel of 400 lines. Each ran "
        "five-fold cross-validation once, with a partition seed of their own.",
    ],
    "sample": [
        "Thirty students each simulated 400 wheat lines of their own from one population. Each "
        "averaged 100 repeats of five-fold cross-validation.",
        "Thirty students each drew 400 lines at random from a gene bank of 100,000. Each averaged "
        "100 repeats of five-fold cross-validation, and all used the same partition seed.",
    ],
}
TAIL_CLAIMS = {
    "split": "The spread shows how much the split matters for one sample.",
    "sample": "The spread shows how much a new sample of lines could differ.",
}
WHAT_VARIED = {
    "split": "Everyone had the same lines, so only the split varied. The plot does not show what "
    "a new sample would give, even from the same population.",
    "sample": "Everyone had other lines, and 100 repeats average away nearly all the effect of the "
    "split. So this plot shows what repeats on one dataset cannot.",
}


def tail_options(g: Given) -> list[str | Option]:
    right, wrong = (f"A few scores are far {side} than most." for side in tail_sides(g))
    return crossed(
        right,
        Option(
            "wrong-direction",
            wrong,
            "Find where most dots lie, and where the others trail off. Which way is better for "
            "this metric?",
        ),
        TAIL_CLAIMS[g["kind"]],
        Option(
            f"{g['kind']}-as-{OTHER[g['kind']]}",
            TAIL_CLAIMS[OTHER[g["kind"]]],
            "Did two students have the same lines, or different ones?",
        ),
    )


tail = Choice(
    id="plot-shape",
    version=2,
    title="Read the shape",
    prompt="A class evaluated ridge regression, and each dot is one student's result. The "
    "numbers are invented, and the size of their spread is no guide. What does the plot show?",
    draw=lambda draws: described(draws, TAIL_STUDIES) | scores.draw_tail(draws),
    show=lambda g: paragraphs(TAIL_STUDIES[g["kind"]][g["wording"]], plot(g, "Student")),
    options=tail_options,
    hints=[
        "Are the dots spread evenly on both sides of the crowd? Which side is the good one?",
        "A spread can only show the effect of something that differed between the dots.",
    ],
    explain=lambda g: (
        f"{better(g)} Most dots lie near {np.median(g['estimates']):.2f}, and a long tail runs "
        f"towards {tail_sides(g)[0]} scores. {WHAT_VARIED[g['kind']]}"
    ),
)

FOLDS = {"family": "family-wise folds", "random": "random folds"}
TASKS = {
    "family": [
        "You will predict crosses between parents that are unrelated to those in the trial.",
        "You will predict families that another breeder has made from unrelated stock.",
    ],
    "random": [
        "You will predict new seedlings from the crosses that are in the trial.",
        "You will predict untested siblings of the lines in the trial.",
    ],
}


def cluster_options(g: Given) -> list[str | Option]:
    suited, other = g["design"], OTHER[g["design"]]
    # Each option can go wrong in the design that it asks for, and in where it finds that design.
    ask = "Your task calls for {}, and repeats {} look like those."
    misread = (
        "Relatives in the training set help the score. Which way is better for this metric, and "
        "so which repeats had that help?"
    )
    unsuited = "Will the individuals that you predict have relatives in the training data?"
    return [
        ask.format(FOLDS[suited], runs(g)[suited]),
        Option("wrong-direction", ask.format(FOLDS[suited], runs(g)[other]), misread),
        Option("other-design", ask.format(FOLDS[other], runs(g)[other]), unsuited),
        Option(
            "wrong-direction-and-other-design",
            ask.format(FOLDS[other], runs(g)[suited]),
            paragraphs(misread, unsuited),
        ),
    ]


clusters = Choice(
    id="plot-two-designs",
    version=2,
    title="A script that changed",
    prompt="Relatives resemble each other strongly in this trait. Partway through 20 repeats, "
    "someone switched the script between random and family-wise folds, and nobody noted in which "
    "direction. Which repeats speak to your task?",
    draw=lambda draws: scores.draw_clusters(draws) | {"wording": draws.integer(0, 1)},
    show=lambda g: paragraphs(TASKS[g["design"]][g["wording"]], plot(g)),
    options=cluster_options,
    hints=["Which design copies the task?", "Which design should score better?"],
    explain=lambda g: (
        f"Those whom you will predict have {'no' if g['design'] == 'family' else 'close'} "
        f"relatives in the trial, which {FOLDS[g['design']]} imitate. {better(g)} So repeats "
        f"{runs(g)['random']} look like random folds, which leave relatives in training, and "
        f"{runs(g)['family']} like family-wise folds. Confirm it from the table of folds. A mean "
        "or a range over all 20 would mix two questions."
    ),
)

FINDINGS = {
    "valid": [
        "Each fold holds several families, and no family appears in two folds.",
        "The folds differ in size, and each family is together in one, though not the one that it "
        "had in the repeat before.",
    ],
    "broken": [
        "Each fold holds several families, and some families appear in two folds.",
        "The folds are equal in size, and each individual is in exactly one, though not always "
        "the one that its siblings are in.",
    ],
}
ACTIONS = {
    "valid": "Its folds follow the design, so it belongs in the mean and the range.",
    "broken": "Its folds break the design, so mend the cause and run the repeats again.",
}


def odd_repeat_options(g: Given) -> list[str | Option]:
    worst, *_, best = np.argsort(skill_of(g), kind="stable") + 1
    return crossed(
        f"The suspect is repeat {best}.",
        Option(
            "worst-repeat",
            f"The suspect is repeat {worst}.",
            "That repeat did worst. A leak makes a model look better than it is.",
        ),
        ACTIONS[g["kind"]],
        Option(
            f"{g['kind']}-as-{OTHER[g['kind']]}",
            ACTIONS[OTHER[g["kind"]]],
            "A score cannot settle this. Going by her note, was anyone held out while a sibling "
            "was in training?",
        ),
    )


odd_repeat = Choice(
    id="plot-odd-repeat",
    version=2,
    title="Is there a leak?",
    prompt="Families were meant to stay together in all 12 repeats. A colleague picks the repeat "
    "whose score looks most like a leak between relatives, and reads its folds. Which repeat is "
    "her suspect, and what follows from her note?",
    draw=lambda draws: (
        scores.draw_odd_repeats(draws, (70, 110), (70, 110)) | described(draws, FINDINGS)
    ),
    show=lambda g: paragraphs(plot(g), f"Her note says: “{FINDINGS[g['kind']][g['wording']]}”"),
    options=odd_repeat_options,
    hints=[
        "Does a leak help the score or harm it? Which way is better for this metric?",
        "The design has one rule: no family may be in more than one fold.",
    ],
    explain=lambda g: (
        f"{better(g)} Repeat {skill_of(g).argmax() + 1} is far better than the rest, as it would "
        "be with relatives on both sides of a split. The plot only tells you where to look. "
        + (
            "Her note shows that no family was split, so that leak is not the cause. Unless "
            "another fault turns up, keep it: dropping it would hide how much the split matters."
            if g["kind"] == "valid"
            else "Her note shows that families were split. Whatever broke this repeat can break "
            "others, so neither dropping it nor adding repeats would mend the result."
        )
    ),
)

PAIR_STUDIES = {
    "split": [
        "The cows were drawn at random from a large breed, once. In each run, both models had the "
        "same new, independent partition of those 500 cows.",
        "Twelve analysts worked independently on copies of one random sample of 500 cows from a "
        "large breed. In each one's run, both models shared a partition that the analyst drew.",
    ],
    "sample": [
        "For each run, 500 cows were drawn at random from a large breed. Both models had the same "
        "partitions of those cows.",
        "One analyst divided a random sample of 6,000 cows from a large breed into twelve random "
        "sets. Each run cross-validated both models within one set, on the same partitions.",
    ],
}
PAIR_CLAIMS = {
    "split": "These runs do not test whether its lead holds in other samples from the breed.",
    "sample": "These runs show that its lead holds in sample after sample from the breed.",
}


def pair_options(g: Given) -> list[str | Option]:
    ahead, behind = (f"{model} is ahead in every run." for model in ranking(g))
    return crossed(
        ahead,
        Option("wrong-direction", behind, "Check the legend, and which way is better here."),
        PAIR_CLAIMS[g["kind"]],
        Option(
            f"{g['kind']}-as-{OTHER[g['kind']]}",
            PAIR_CLAIMS[OTHER[g["kind"]]],
            "On how many different sets of cows have the two models competed?",
        ),
    )


pairs = Choice(
    id="plot-pairs",
    version=2,
    title="Two models in one plot",
    prompt="Two models were compared in 12 runs of cross-validation. What does the plot support?",
    draw=lambda draws: described(draws, PAIR_STUDIES) | scores.draw_pairs(draws),
    show=lambda g: paragraphs(PAIR_STUDIES[g["kind"]][g["wording"]], plot(g, "Run")),
    options=pair_options,
    hints=["Read the plot one run at a time.", "Is a cow of run 1 also in run 2?"],
    explain=lambda g: (
        f"{better(g)} {ranking(g)[0]} is ahead in all 12 runs, by about "
        f"{np.ptp(g['estimates'].mean(axis=1)):.2f}. The models rise and fall together, so their "
        "overlap says little about their difference. "
        + (
            "Every run had the same cows, and a quirk of that sample would show in all of them. "
            "They do not show what a new sample would give, even from the same breed."
            if g["kind"] == "split"
            else "Each run had cows of its own, so these are twelve samples and not twelve "
            "repeats. That is what a claim about other samples needs."
        )
    ),
)

DEALS = {
    "family": [
        "The families were shuffled, and dealt whole into five folds.",
        "The folds were drawn at random, with each mouse in the same fold as its siblings.",
    ],
    "random": [
        "The mice were shuffled, and dealt one by one into five folds.",
        "The partitions were drawn so that each fold had a share of every family.",
    ],
}
TESTED = {
    "family": "This was measured on mice with no siblings in the training set.",
    "random": "This was measured on mice with siblings in the training set.",
}


def draw_baselines(draws: Draws) -> Given:
    """The larger gain goes with the higher mean and baseline as often as with the lower ones."""
    low, high = draws.integer(100, 150), draws.integer(480, 540)
    gains = draws.shuffled([draws.integer(15, 30), draws.integer(200, 260)])
    baselines, gains = np.array(draws.shuffled(zip((low, high), gains, strict=True))).T
    estimates = np.array([mean + noise(draws, 15, 10) for mean in baselines + gains])
    return {"estimates": estimates / 1000, "baselines": baselines / 1000} | described(draws, DEALS)


def gains_of(g: Given) -> np.ndarray:
    return np.asarray(g["estimates"].mean(axis=1) - g["baselines"])


def baseline_options(g: Given) -> list[str | Option]:
    less, more = (f"The markers add more to r in report {i + 1}." for i in gains_of(g).argsort())
    return crossed(
        more,
        Option("ignored-baseline", less, "How much of that report's score does sex alone earn?"),
        TESTED[g["kind"]],
        Option(
            f"{g['kind']}-as-{OTHER[g['kind']]}",
            TESTED[OTHER[g["kind"]]],
            "When a mouse is held out under this design, where are its siblings?",
        ),
    )


baseline = Choice(
    id="report-baseline",
    version=2,
    title="What earns the score?",
    prompt="Two traits were measured in large families of mice, and predicted by GBLUP with sex "
    "as a fixed effect. Here are figures from each trait's report. What do they support?",
    draw=draw_baselines,
    show=lambda g: paragraphs(
        DEALS[g["kind"]][g["wording"]],
        two_reports(g, {"Baseline: sex alone": [f"{r:.3f}" for r in g["baselines"]]}),
    ),
    options=baseline_options,
    hints=[
        "The baseline uses no markers. Compare each mean with its own baseline.",
        "Can two siblings be in different folds?",
    ],
    explain=lambda g: (
        "The means exceed their baselines by about {:.2f} and {:.2f}. ".format(*gains_of(g))
        + f"In report {gains_of(g).argmin() + 1}, sex alone earns most of the score. "
        + (
            "Each family was held out whole, so the gain is for new families."
            if g["kind"] == "family"
            else "Families were spread over the folds, so the gain is for more members of known "
            "families. In new families it could be much smaller."
        )
    ),
)

# How an analyst can come down to 50 markers: what ranked them, the columns passed to `evaluate`,
# the model, and what to make of it.
OWN, PUBLISHED = "this study's trait values", "a study of unrelated animals"
SELECTING = "SelectKBest(k=50), then Ridge()"
FAIR = [
    (OWN, "20,000", SELECTING, "all the markers went in, and each training set chose its own"),
    (PUBLISHED, "50", "Ridge()", "the markers were chosen without these animals' outcomes"),
]
LEAKY = [
    (OWN, "50", "Ridge()", "the markers had been chosen already, with every outcome in view"),
    (OWN, "500", SELECTING, "the model selects, but among 500 that every outcome helped to choose"),
]
VERDICTS = {
    (False, False): "Neither report has a leak.",
    (True, False): "Only report 1 has a leak.",
    (False, True): "Only report 2 has a leak.",
    (True, True): "Both reports have a leak.",
}


def draw_selection(draws: Draws) -> Given:
    """The traits differ, so neither a high mean nor a narrow spread marks the leak."""
    estimates = [draws.integer(400, 650) + noise(draws, draws.pick([12, 50]), 10) for _ in range(2)]
    return {
        "estimates": np.array(estimates) / 1000,
        "leaky": draws.pick(list(VERDICTS)),
        "ways": draws.shuffled([0, 1]),
    }


def procedures(g: Given) -> list[tuple[str, str, str, str]]:
    return [(LEAKY if g["leaky"][i] else FAIR)[g["ways"][i]] for i in range(2)]


def show_selection(g: Given) -> str:
    labels = ["Markers ranked by", "Columns of X", "Model"]
    return two_reports(g, {label: [p[i] for p in procedures(g)] for i, label in enumerate(labels)})


def selection_options(g: Given) -> list[str | Option]:
    message = (
        "Only the model is refitted in each training set. For each report, ask whether any markers "
        "were dropped before `evaluate` was called, and whose outcomes decided that."
    )
    return [
        text
        if said == g["leaky"]
        else Option(
            "missed-leak" if np.greater(g["leaky"], said).any() else "false-alarm", text, message
        )
        for said, text in VERDICTS.items()
    ]


selection = Choice(
    id="report-selection",
    version=2,
    title="Two analysts, one dataset",
    prompt="A study has 20,000 markers. Two analysts each took a different trait, and dropped "
    "low-ranking markers until 50 were left. “Columns of X” is the number that they passed to "
    "`evaluate`, which refits the model in each training set. Where did held-out outcomes leak "
    "into the choice of markers?",
    draw=draw_selection,
    show=show_selection,
    options=selection_options,
    hints=["Fewer than 20,000 columns means that some were dropped before the split. By what?"],
    explain=lambda g: (
        " ".join(f"In report {i}, {why}." for i, (*_, why) in enumerate(procedures(g), 1))
        + " The scores cannot tell you: traits differ in how well they can be predicted, and a "
        "leak that every repeat shares leaves the spread narrow."
    ),
)

QUESTIONS = [tail, clusters, odd_repeat, pairs, baseline, selection]
