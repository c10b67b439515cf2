"""Testing on a new cohort: its interval, its calibration and its follow-up."""

from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option
from ..questions.markup import table
from ..questions.rounding import fixed
from ..questions.topics import Topic
from .baselines import two_verdicts
from .common import percent_for_proportion


def draw_external(draws: Draws) -> Given:
    """The external AUC is always below every repeat, so the range cannot decide."""
    worse, too_low = draws.pick([True, False]), draws.pick([True, False])
    home, predicted = draws.integer(74, 82), draws.integer(22, 34)
    drop = draws.integer(7, 9) if worse else draws.integer(2, 3)
    excess = draws.integer(7, 10) if too_low else draws.integer(1, 2)
    return {
        "worse": worse,
        "too_low": too_low,
        "home": home / 100,
        "away": (home - drop) / 100,
        "predicted": predicted / 100,
        "observed": (predicted + excess) / 100,
    }


def around(centre: float, reach: float) -> str:
    return f"{centre - reach:.2f} to {centre + reach:.2f}"


def show_external(g: Given) -> str:
    results = table(
        ["In the new cohort", "Value", "95% interval"],
        [
            ["AUC", f"{g['away']:.2f}", around(g["away"], 0.05)],
            ["Share with an event", f"{g['observed']:.2f}", around(g["observed"], 0.04)],
        ],
    )
    return (
        f"At home, 50 repeats gave a mean AUC of {g['home']:.2f}, with a range of "
        f"{around(g['home'], 0.01)}. In the new cohort, the mean predicted risk is "
        f"{g['predicted']:.2f}.\n\n{results}"
    )


FINDINGS = {
    (True, True): "Both the lower AUC and the excess of events.",
    (True, False): "The lower AUC, but not the excess of events.",
    (False, True): "The excess of events, but not the lower AUC.",
    (False, False): "Neither the lower AUC nor the excess of events.",
}
ADVICE = {
    "auc": "Judge the AUC by the new cohort's interval, not by the repeats' range.",
    "risk": "Compare the mean predicted risk with the interval for the events.",
}

read_external = Choice(
    id="read-external-test",
    title="Read an external test",
    prompt="A risk model from a very large study is tested on a new cohort, in which everyone was "
    "followed to the end. Its AUC is lower there, and there are more events than it predicted. "
    "Which gaps are too large to put down to the luck of the new sample?",
    draw=draw_external,
    show=show_external,
    options=lambda g: two_verdicts(FINDINGS, (g["worse"], g["too_low"]), ADVICE),
    hints=["Which of the three spans describes only the partitions?"],
    explain=lambda g: (
        f"The AUC's interval {'excludes' if g['worse'] else 'includes'} the {g['home']:.2f} from "
        f"home. The interval for the events {'excludes' if g['too_low'] else 'includes'} the "
        f"predicted {g['predicted']:.2f}. Falling outside the repeats' range shows nothing: a new "
        "sample from the same population would often do that too."
    ),
)

# For each unit: its option, what drawing it imitates, and a question that calls for it.
UNITS = {
    "individuals": (
        "Single animals, with replacement.",
        "a new sample of animals that are independent of each other",
        "A fitted model was tested on {n} unrelated cows, all from one farm. How much might its "
        "score change with other such cows from that farm?",
    ),
    "families": (
        "Whole families of several animals, with replacement.",
        "a new sample of families, whose members resemble each other",
        "A fitted model was tested on {n} pigs, from {groups} litters with different parents, on "
        "one farm. How much might its score change with that farm's next pigs?",
    ),
    "farms": (
        "Whole farms, with replacement.",
        "a new sample of farms, each with conditions of its own",
        "A fitted model was tested on {n} sheep, from many families on {groups} farms that share "
        "no parents. How much might its score change in another such survey of the country?",
    ),
    "partitions": (
        "New partitions of the same animals.",
        "another run of cross-validation on the data that you have",
        "A method was cross-validated once on {n} goats, from {groups} families on several farms. "
        "How much might the score change if a colleague ran it on that file with her own seed?",
    ),
}

what_to_resample = Choice(
    id="what-to-resample",
    title="What should be drawn again?",
    prompt="To answer this question, what would you draw many times?",
    draw=lambda draws: {
        "unit": draws.pick(list(UNITS)),
        "n": 50 * draws.integer(7, 12),
        "groups": draws.integer(40, 60),
    },
    show=lambda g: UNITS[g["unit"]][2].format(**g),
    options=lambda g: [
        text if name == g["unit"] else Option(f"drew-{name}", text, f"That imitates {imitates}.")
        for name, (text, imitates, _) in UNITS.items()
    ],
    hints=["Imagine doing it all again. What would be new, and would it arrive in groups?"],
    explain=lambda g: (
        f"The question is about {UNITS[g['unit']][1]}. Draw again whatever would be new, and "
        "keep together whatever arrives together."
    ),
)


def draw_follow_up(draws: Draws) -> Given:
    return {
        "n": 200,
        "early": draws.integer(24, 50),
        "lost": draws.integer(50, 80),
        "late": draws.integer(18, 32),
    }


def still_followed(g: Given) -> int:
    return int(g["n"] - g["early"] - g["lost"])


def event_free(g: Given) -> float:
    return float((1 - g["early"] / g["n"]) * (1 - g["late"] / still_followed(g)))


early_losses = Number(
    id="early-losses",
    title="Patients who leave early",
    prompt="Assume that patients who left this study were at the same risk as those who stayed. "
    "Estimate the risk of a relapse within two years, as a proportion.",
    draw=draw_follow_up,
    show=lambda g: (
        f"Of {g['n']} patients, {g['early']} relapse in the first year. At the end of that year, "
        f"{g['lost']} of the others leave. Of those who stay, {g['late']} relapse in the second."
    ),
    solve=lambda g: 1 - event_free(g),
    decimals=3,
    mistakes=[
        Mistake(
            "losses-dropped",
            "You left out those who left. They had got through the first year, so dropping them "
            "overstates the risk.",
            lambda g: (g["early"] + g["late"]) / (g["n"] - g["lost"]),
        ),
        Mistake(
            "losses-as-healthy",
            "You counted everyone who left as free of relapse. Some will have relapsed unseen.",
            lambda g: (g["early"] + g["late"]) / g["n"],
        ),
        Mistake(
            "risks-added",
            "You added the two years' risks. The second applies only to those who pass the first.",
            lambda g: g["early"] / g["n"] + g["late"] / still_followed(g),
        ),
        Mistake("event-free", "That is the chance of having no relapse.", event_free),
        percent_for_proportion(lambda g: 1 - event_free(g)),
    ],
    hints=[
        "For each year, find the share who get through it, among those followed in that year.",
        "Multiply the two shares, and subtract the result from 1.",
    ],
    explain=lambda g: (
        f"{g['n'] - g['early']} of {g['n']} get through the first year, and "
        f"{still_followed(g) - g['late']} of {still_followed(g)} through the second. The product "
        f"of those shares is {event_free(g):.5f}, so the risk is {fixed(1 - event_free(g), 3)}. "
        "This is the Kaplan–Meier estimate."
    ),
)

TOPIC = Topic(
    name="13-cohorts",
    title="Testing on a new cohort",
    introduction="A score on new data has a sampling error of its own, and ranking is only one "
    "of the things that a model can get wrong.",
    questions=[read_external, what_to_resample, early_losses],
)
