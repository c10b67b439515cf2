"""Version 1 of the plots and reports, in which the key was one of two similar options."""

import numpy as np

from ...questions.draws import Draws
from ...questions.kinds import Given
from ...questions.markup import paragraphs
from .. import scores
from ..scores import noise, plot, runs, skill_of, two_reports
from .common import RIGHT, retired

TASKS = {"family": "new families", "random": "more members of the same families"}


def draw_baselines(draws: Draws) -> Given:
    high, low = draws.integer(680, 790), draws.integer(330, 450)
    traits = [(high, high - draws.integer(15, 30)), (low, draws.integer(100, 140))]
    means, baselines = np.array(draws.shuffled(traits)).T
    estimates = np.array([mean + noise(draws, 15, 10) for mean in means])
    return {"estimates": estimates / 1000, "baselines": baselines / 1000}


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
    models, columns = [f"SelectKBest(k={g['kept']}), then Ridge()"] * 2, [f"{g['markers']:,}"] * 2
    models[g["leaky"]], columns[g["leaky"]] = "Ridge()", str(g["kept"])
    return two_reports(g, {"Model": models, "Columns of X": columns})


def both_runs(g: Given) -> Given:
    other = runs(g)
    return {"suited": other.pop(g["design"]), "other": other.popitem()[1]}


def odd_repeats(g: Given) -> Given:
    worst, *_, best = np.argsort(skill_of(g), kind="stable") + 1
    return {"best": best, "worst": worst, "both": sorted([best, worst])}


QUESTIONS = [
    retired(
        "plot-shape",
        "Read the shape",
        "Here are 30 repeats on one dataset. Every partition was checked, and follows the design. "
        "What does the plot show?",
        {
            RIGHT: "A few splits score far {sides[0]} than most, so one run alone could mislead.",
            "wrong-direction": "A few splits score far {sides[1]} than most, so one run alone "
            "could mislead.",
            "tail-as-risk": "About one new study in six would land as far out as these few splits.",
            "trim-tail": "A few splits are outliers, so the mean should be taken without them.",
        },
        lambda g: {"sides": scores.tail_sides(g)},
        draw=scores.draw_tail,
        show=plot,
    ),
    retired(
        "plot-two-designs",
        "A script that changed",
        "Relatives resemble each other strongly in this trait. Partway through 20 repeats, someone "
        "switched the script between random and family-wise folds, and nobody noted in which "
        "direction. Which repeats should be reported for your task?",
        {
            RIGHT: "Repeats {suited} alone, once their folds confirm which design they had.",
            "other-design": "Repeats {other} alone, once their folds confirm which design they "
            "had.",
            "mixed-designs": "All 20 repeats, with their range, since the split clearly matters "
            "a lot.",
            "midpoint": "The point halfway between the two groups, as a fair compromise.",
        },
        both_runs,
        draw=scores.draw_clusters,
        show=lambda g: paragraphs(f"Your task is to predict **{TASKS[g['design']]}**.", plot(g)),
    ),
    retired(
        "plot-odd-repeat",
        "Where is the leak?",
        "Families were meant to stay together in all 12 repeats, but a colleague fears that "
        "relatives crossed the folds in one of them. What should you do first?",
        {
            RIGHT: "Check the folds of repeat {best} for families that were split, and mend the "
            "cause.",
            "worst-repeat": "Check the folds of repeat {worst} for families that were split, and "
            "mend the cause.",
            "discard": "Drop repeats {both[0]} and {both[1]} as outliers, and report the mean and "
            "the range of the other ten.",
            "averages-out": "Add more repeats, until no single one of them can move the mean "
            "enough to matter.",
        },
        odd_repeats,
        draw=lambda draws: scores.draw_odd_repeats(draws, (130, 170), (45, 70)),
        show=plot,
    ),
    retired(
        "plot-pairs",
        "Two models in one plot",
        "Two models were evaluated on the same 12 partitions. What does the plot support?",
        {
            RIGHT: "{order[0]} is ahead on this dataset, and its lead hardly depends on the split.",
            "wrong-direction": "{order[1]} is ahead on this dataset, and its lead hardly depends "
            "on the split.",
            "unpaired": "The two ranges overlap widely, so which model is ahead depends on the "
            "split.",
            "sign-test": "One model wins so regularly that it would also be ahead in a new sample.",
        },
        lambda g: {"order": scores.ranking(g)},
        draw=scores.draw_pairs,
        show=plot,
    ),
    retired(
        "report-baseline",
        "What earns the score?",
        "Two traits were predicted by GBLUP, with sex as a fixed effect. Here is the top of each "
        "trait's `report()`. Which statement do they support?",
        {
            RIGHT: "The markers raise the score more in report {low} than in report {high}.",
            "ignored-baseline": "The markers raise the score more in report {high} than in report "
            "{low}.",
            "narrow-is-skill": "Both spreads are narrow, so the markers predict both traits well.",
            "markers-useless": "Report {high} proves that none of the markers has any effect on "
            "its trait.",
        },
        lambda g: {"low": g["baselines"].argmin() + 1, "high": g["baselines"].argmax() + 1},
        draw=draw_baselines,
        show=lambda g: two_reports(g, {"Baseline": [f"{r:.3f}" for r in g["baselines"]]}),
    ),
    retired(
        "report-selection",
        "Two analysts, one dataset",
        "Two analysts each kept the markers that were most associated with the trait in this "
        "dataset, and fitted ridge regression. Here is part of each one's `report()`. Which gives "
        "a fair estimate?",
        {
            RIGHT: "Report {sound}, because its markers were chosen within each training set.",
            "missed-leak": "Report {leaky}, because its markers were chosen within each training "
            "set.",
            "narrow-is-sound": "Report {leaky}, because its repeats agree so much more closely.",
            "checks-as-proof": "Both, because the checks found nothing wrong in either of them.",
        },
        lambda g: {"leaky": g["leaky"] + 1, "sound": 2 - g["leaky"]},
        draw=draw_selection,
        show=show_selection,
    ),
]
