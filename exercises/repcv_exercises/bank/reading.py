"""Reading a plot of the repeats, or a report. The right option depends on what is drawn."""

import numpy as np

from repcv_lite.display.report import Report, Section
from repcv_lite.display.wording import describe_spread

from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Option
from ..questions.markup import paragraphs, preformatted
from ..questions.pictures import repeat_plot

# For each metric, the direction in which it improves, and typical values in thousandths.
METRICS = {"MSE": (-1, 750, 950), "Correlation r": (1, 350, 500)}


def noise(draws: Draws, reach: int, size: int) -> np.ndarray:
    """Whole numbers within `reach` of zero, and more often near it."""
    return np.asarray(draws.integers(0, reach, size) - draws.integers(0, reach, size))


def scores(draws: Draws, skill: np.ndarray) -> Given:
    """Turn thousandths of skill into estimates, for a metric where up is better or worse."""
    metric = draws.pick(list(METRICS))
    sign, low, high = METRICS[metric]
    return {"metric": metric, "estimates": (draws.integer(low, high) + sign * skill) / 1000}


def skill_of(g: Given) -> np.ndarray:
    return np.asarray(METRICS[g["metric"]][0] * g["estimates"])


def better(g: Given) -> str:
    return "A lower MSE is better." if g["metric"] == "MSE" else "A higher correlation is better."


def show_plot(g: Given) -> str:
    return repeat_plot(g["metric"], {"Estimates": g["estimates"]})


def draw_tail(draws: Draws) -> Given:
    way = draws.pick([-1, 1])
    tail = np.array([40, 55, 75, 100, 135]) + draws.integers(0, 10, 5)
    return scores(draws, way * np.array(draws.shuffled([*tail, *noise(draws, 25, 25)])))


def tail_is_worse(g: Given) -> bool:
    return bool(skill_of(g).mean() < np.median(skill_of(g)))


def tail_options(g: Given) -> list[str | Option]:
    right, wrong = ("worse", "better") if tail_is_worse(g) else ("better", "worse")
    return [
        f"A few splits score far {right} than most, so one run alone could mislead.",
        Option(
            "wrong-direction",
            f"A few splits score far {wrong} than most, so one run alone could mislead.",
            "Find where most dots lie, and where the others trail off. Which way is better for "
            "this metric?",
        ),
        Option(
            "tail-as-risk",
            "About one new study in six would land as far out as these few splits.",
            "The dots are splits of one dataset. They do not count what new studies would do.",
        ),
        Option(
            "trim-tail",
            "A few splits are outliers, so the mean should be taken without them.",
            "They are valid partitions. Leaving them out hides how much the split matters.",
        ),
    ]


tail = Choice(
    id="plot-shape",
    title="Read the shape",
    prompt="Here are 30 repeats on one dataset. Every partition was checked, and follows the "
    "design. What does the plot show?",
    draw=draw_tail,
    show=show_plot,
    options=tail_options,
    hints=["Are the dots spread evenly on both sides of the crowd? Which side is the good one?"],
    explain=lambda g: (
        f"{better(g)} Most repeats lie near {np.median(g['estimates']):.2f}, and a long tail runs "
        f"towards {'worse' if tail_is_worse(g) else 'better'} scores. A mean and an SD would hide "
        "that, so show the plot or the range too, and look at who was held out in those repeats."
    ),
)

TASKS = {"family": "new families", "random": "more members of the same families"}


def draw_clusters(draws: Draws) -> Given:
    switch, step = draws.integer(7, 13), draws.pick([-1, 1]) * draws.integer(100, 150)
    skill = noise(draws, 25, 20) + step * (np.arange(20) >= switch)
    return scores(draws, skill) | {"switch": switch, "design": draws.pick(list(TASKS))}


def runs(g: Given) -> dict[str, str]:
    """Which repeats had which design. Relatives in training make random folds score better."""
    first, second = f"1 to {g['switch']}", f"{g['switch'] + 1} to 20"
    if skill_of(g)[0] > skill_of(g)[-1]:
        return {"random": first, "family": second}
    return {"family": first, "random": second}


def cluster_options(g: Given) -> list[str | Option]:
    other = runs(g)
    suited = other.pop(g["design"])
    return [
        f"Repeats {suited} alone, once their folds confirm which design they had.",
        Option(
            "other-design",
            f"Repeats {other.popitem()[1]} alone, once their folds confirm which design they had.",
            "Relatives in the training set help the score. Will the model have that help in this "
            "task, and which way is better for this metric?",
        ),
        Option(
            "mixed-designs",
            "All 20 repeats, with their range, since the split clearly matters a lot.",
            "Most of that range is the gap between two designs, not the effect of the split.",
        ),
        Option(
            "midpoint",
            "The point halfway between the two groups, as a fair compromise.",
            "The designs answer different questions, and their midpoint answers neither.",
        ),
    ]


clusters = Choice(
    id="plot-two-designs",
    title="A script that changed",
    prompt="Relatives resemble each other strongly in this trait. Partway through 20 repeats, "
    "someone switched the script between random and family-wise folds, and nobody noted in which "
    "direction. Which repeats should be reported for your task?",
    draw=draw_clusters,
    show=lambda g: paragraphs(f"Your task is to predict **{TASKS[g['design']]}**.", show_plot(g)),
    options=cluster_options,
    hints=["Which design should score better?", "Which design copies the task?"],
    explain=lambda g: (
        f"{better(g)} So repeats {runs(g)['random']} look like random folds, which leave relatives "
        f"in training and suit {TASKS['random']}. Repeats {runs(g)['family']} look like "
        f"family-wise folds, which suit {TASKS['family']}. Confirm it from the table of folds, "
        "report the mistake, and if you can, run all the repeats again under one design."
    ),
)


def draw_odd_repeat(draws: Draws) -> Given:
    odd = [draws.integer(130, 170), -draws.integer(45, 70)]
    return scores(draws, np.array(draws.shuffled([*odd, *noise(draws, 25, 10)])))


def odd_repeat_options(g: Given) -> list[str | Option]:
    worst, *_, best = np.argsort(skill_of(g), kind="stable") + 1
    return [
        f"Check the folds of repeat {best} for families that were split, and mend the cause.",
        Option(
            "worst-repeat",
            f"Check the folds of repeat {worst} for families that were split, and mend the cause.",
            "That repeat did worst. A leak makes a model look better than it is.",
        ),
        Option(
            "discard",
            f"Drop repeats {min(best, worst)} and {max(best, worst)} as outliers, and report the "
            "mean and the range of the other ten.",
            "That would hide a fault if there is one, and understate the spread if there is not.",
        ),
        Option(
            "averages-out",
            "Add more repeats, until no single one of them can move the mean enough to matter.",
            "Whatever broke one repeat can break others, and a mean does not mend it.",
        ),
    ]


odd_repeat = Choice(
    id="plot-odd-repeat",
    title="Where is the leak?",
    prompt="Families were meant to stay together in all 12 repeats, but a colleague fears that "
    "relatives crossed the folds in one of them. What should you do first?",
    draw=draw_odd_repeat,
    show=show_plot,
    options=odd_repeat_options,
    hints=["Does a leak help the score or harm it? Which way is better for this metric?"],
    explain=lambda g: (
        f"{better(g)} Repeat {skill_of(g).argmax() + 1} is far better than the rest, as it would "
        "be with relatives on both sides of a split. The plot only tells you where to look: the "
        "table of folds shows whether a family was split."
    ),
)


MODELS = ["Ridge", "Forest"]


def draw_pairs(draws: Draws) -> Given:
    """The splits' difficulty, which both models share, dwarfs the lead of one of them."""
    difficulty = np.array(draws.shuffled(range(-55, 56, 10))) + draws.integers(-4, 4, 12)
    return scores(
        draws, np.array(draws.shuffled([difficulty, difficulty + draws.integers(15, 25, 12)]))
    )


def ranking(g: Given) -> list[str]:
    return [MODELS[i] for i in np.argsort(-skill_of(g).mean(axis=1))]


def pair_options(g: Given) -> list[str | Option]:
    ahead, behind = ranking(g)
    return [
        f"{ahead} is ahead on this dataset, and its lead hardly depends on the split.",
        Option(
            "wrong-direction",
            f"{behind} is ahead on this dataset, and its lead hardly depends on the split.",
            "Check the legend, and which way is better for this metric.",
        ),
        Option(
            "unpaired",
            "The two ranges overlap widely, so which model is ahead depends on the split.",
            "Both models had the same partitions. Compare the two dots within each repeat.",
        ),
        Option(
            "sign-test",
            "One model wins so regularly that it would also be ahead in a new sample.",
            "The repeats all reuse one sample. A quirk of that sample shows in every one of them.",
        ),
    ]


pairs = Choice(
    id="plot-pairs",
    title="Two models in one plot",
    prompt="Two models were evaluated on the same 12 partitions. What does the plot support?",
    draw=draw_pairs,
    show=lambda g: repeat_plot(g["metric"], dict(zip(MODELS, g["estimates"], strict=True))),
    options=pair_options,
    hints=["Read the plot one repeat at a time."],
    explain=lambda g: (
        f"{better(g)} {ranking(g)[0]} is ahead in all 12 repeats, by about "
        f"{np.ptp(g['estimates'].mean(axis=1)):.2f}. The models rise and fall together, so their "
        "overlap says little about their difference. This is a fact about one dataset."
    ),
)


def excerpt(g: Given, i: int, baseline: str, sections: dict[str, Section]) -> str:
    """Part of a report, laid out by the code that `Result.report` uses."""
    estimates = g["estimates"][i]
    spread = describe_spread(
        estimates.mean(), estimates.min(), estimates.max(), estimates.std(ddof=1)
    )
    top: dict[str, Section] = {"": spread | {"Baseline": baseline}}
    report = Report.of(f"Correlation r over {len(estimates)} repeats", top | sections)
    return paragraphs(f"**Report {i + 1}**", preformatted(report))


def draw_baselines(draws: Draws) -> Given:
    high, low = draws.integer(680, 790), draws.integer(330, 450)
    traits = [(high, high - draws.integer(15, 30)), (low, draws.integer(100, 140))]
    means, baselines = np.array(draws.shuffled(traits)).T
    estimates = np.array([mean + noise(draws, 15, 10) for mean in means])
    return {"estimates": estimates / 1000, "baselines": baselines / 1000}


def show_baselines(g: Given) -> str:
    words = [f"{score:.3f}, from fitting the fixed effects alone" for score in g["baselines"]]
    return paragraphs(*(excerpt(g, i, baseline, {}) for i, baseline in enumerate(words)))


def baseline_options(g: Given) -> list[str | Option]:
    low, high = g["baselines"].argsort() + 1
    return [
        f"The markers raise the score more in report {low} than in report {high}.",
        Option(
            "ignored-baseline",
            f"The markers raise the score more in report {high} than in report {low}.",
            "That report has the higher score. How much of it would be left to explain if you "
            "knew only each animal's sex?",
        ),
        Option(
            "narrow-is-skill",
            "Both spreads are narrow, so the markers predict both traits well.",
            "A narrow spread says that the split matters little, not what earns the score.",
        ),
        Option(
            "markers-useless",
            f"Report {high} proves that none of the markers has any effect on its trait.",
            "A large sex difference can swamp what the markers know. A correlation within each "
            "sex would show it.",
        ),
    ]


baseline = Choice(
    id="report-baseline",
    title="What earns the score?",
    prompt="Two traits were predicted by GBLUP, with sex as a fixed effect. Here is the top of "
    "each trait's `report()`. Which statement do they support?",
    draw=draw_baselines,
    show=show_baselines,
    options=baseline_options,
    hints=["The baseline uses no markers. Compare each mean with its own baseline."],
    explain=lambda g: (
        "The means exceed their baselines by about "
        + " and ".join(f"{gain:.2f}" for gain in g["estimates"].mean(axis=1) - g["baselines"])
        + f". In report {g['baselines'].argmax() + 1}, sex alone earns nearly all of the score. "
        "To see what the markers know about that trait, take the correlation within each sex."
    ),
)

PIPELINE = (
    "Pipeline(steps=[('selectkbest', SelectKBest(k={}, score_func=<function f_regression>)), "
    "('ridge', Ridge())])"
)
NOTHING_FOUND = "Nothing was found. (Leakage before the split cannot be detected.)"


def draw_selection(draws: Draws) -> Given:
    leaky = draws.integer(600, 750) + noise(draws, 8, 10)
    sound = draws.integer(150, 300) + 3 * np.array(draws.shuffled(range(-18, 19, 4)))
    order = draws.shuffled([0, 1])
    return {
        "estimates": np.array([leaky, sound + noise(draws, 8, 10)])[order] / 1000,
        "leaky": order.index(0),
        "markers": 1000 * draws.integer(8, 40),
        "kept": draws.pick([50, 80, 100]),
    }


def show_selection(g: Given) -> str:
    def report(i: int) -> str:
        model, columns = PIPELINE.format(g["kept"]), g["markers"]
        if i == g["leaky"]:
            model, columns = "Ridge()", g["kept"]
        procedure = {"Model": model, "Columns of X": f"{columns:,}"}
        return excerpt(
            g, i, "0.000, from chance", {"Procedure": procedure, "Checks": [NOTHING_FOUND]}
        )

    study = f"The study has {g['markers']:,} markers, and both analysts kept {g['kept']}."
    return paragraphs(study, report(0), report(1))


def selection_options(g: Given) -> list[str | Option]:
    leaky, sound = g["leaky"] + 1, 2 - g["leaky"]
    return [
        f"Report {sound}, because its markers were chosen within each training set.",
        Option(
            "missed-leak",
            f"Report {leaky}, because its markers were chosen within each training set.",
            "Only what is part of the model is refitted. How many markers did each call of "
            "`evaluate` receive?",
        ),
        Option(
            "narrow-is-sound",
            f"Report {leaky}, because its repeats agree so much more closely.",
            "A mistake that every repeat shares leaves the spread narrow.",
        ),
        Option(
            "checks-as-proof",
            "Both, because the checks found nothing wrong in either of them.",
            "The checks see only what was passed to `evaluate`, not what was done before.",
        ),
    ]


selection = Choice(
    id="report-selection",
    title="Two analysts, one dataset",
    prompt="Two analysts each kept the markers that were most associated with the trait in this "
    "dataset, and fitted ridge regression. Here is part of each one's `report()`. Which gives a "
    "fair estimate?",
    draw=draw_selection,
    show=show_selection,
    options=selection_options,
    hints=["In each analysis, were the markers chosen before the split or after it?"],
    explain=lambda g: (
        f"In report {g['leaky'] + 1}, `evaluate` received only {g['kept']} columns, so they had "
        "been chosen already, with the held-out outcomes in view. Every repeat shares that leak, "
        "so the spread stays narrow. In the other report, selection is a step of the model."
    ),
)

QUESTIONS = [tail, clusters, odd_repeat, pairs, baseline, selection]
