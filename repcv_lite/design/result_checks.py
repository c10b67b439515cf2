"""The failure checks that need results: poor tuning, unusual repeats, small folds, no skill."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..fitting.procedure import Procedure, column_of
from ..metrics import r
from ..partitions import Partitions
from ..scoring.baseline import averages, mean_estimate, strongest
from ..scoring.scoring import Scoring
from .audit import check_partitions
from .findings import Audit, Finding

if TYPE_CHECKING:
    from ..result import Result

FALSE_ALARMS = 0.001  # per set of repeats, were the estimates normal
SMALL_FOLD = 10
MOST_ALONE = 0.25  # the share of individuals that within= may ignore without a finding
# Values that a grid cannot go beyond. For other parameters: 0, 1 and the number of columns.
LIMITS = {"alpha": (0,), "C": (0,), "gamma": (0,), "min_samples_split": (2,)}


def check_result(result: "Result") -> Audit:
    parts, scoring, procedure = result.parts, result.scoring, result.procedure
    has_classes = scoring.outcome.classes is not None or scoring.metric.needs == "ranking"
    classes = scoring.outcome.labels if has_classes else None
    seeds_alone = procedure.seed_varied and parts.n_distinct == 1  # one partition, on purpose
    findings = (
        *check_partitions(parts, classes),
        *check_fits(procedure, parts),
        *unusual_repeats(result.estimates, smallest_step(scoring)),
        *small_folds(scoring, parts),
        *yes_or_no(scoring),
        *thin_cells(scoring, parts),
        *against_baselines(result),
    )
    return Audit(tuple(f for f in findings if not (seeds_alone and f.check == "identical repeats")))


def check_fits(procedure: Procedure, parts: Partitions) -> Iterator[Finding]:
    for step in procedure.frozen:
        remedy = "Unless it was fitted on other individuals, this is leakage: unfreeze it."
        yield Finding("frozen step", f"{step} was not refitted.", remedy)
    # A run that stopped early has fewer repeats than were checked.
    yield from (doubt for doubt in procedure.doubts if (doubt.repeat or 0) <= parts.n_repeats)
    yield from failed_tuning(procedure, parts)
    yield from edge_of_grid(procedure)
    for tuner in procedure.tuners if parts.groups else []:
        if tuner.folds_from in ("itself", "early stopping"):
            yield Finding(
                "inner split ignores groups",
                f"{tuner.name} splits relatives inside each training set. No held-out row leaks, "
                "but its choices suit known groups rather than new ones.",
                "Tune in one search with a number or a group splitter as its cv, or report this.",
            )


def failed_tuning(procedure: Procedure, parts: Partitions) -> Iterator[Finding]:
    cause = "The inner score was undefined, so the search had no basis for its choice."
    remedy = "Use fewer inner folds, or a scoring that is always defined."
    scores = [column_of("inner_score", tuner.path, procedure.tuners) for tuner in procedure.tuners]
    for fit, choice in enumerate(procedure.chosen):
        if any(np.isnan(choice.get(name, 0)) for name in scores):
            yield Finding.at(*divmod(fit, parts.n_folds), "failed tuning", cause, remedy)


def edge_of_grid(procedure: Procedure) -> Iterator[Finding]:
    for tuner in procedure.tuners:
        for name, ends in tuner.grid_ends.items():
            column = column_of(name, tuner.path, procedure.tuners)
            chosen = [choice.get(column) for choice in procedure.chosen]
            limits = LIMITS.get(name.rpartition("__")[2], (0, 1, procedure.n_columns))
            for side, end in zip(("lowest", "highest"), ends, strict=True):
                if end not in limits and chosen.count(end) > len(chosen) / 2:
                    yield Finding(
                        "edge of the grid",
                        f"{tuner.name} chose its {side} {name}, {end:g}, in {chosen.count(end)} of "
                        f"{len(chosen)} training sets, so the best value may lie beyond it.",
                        "Widen the grid on that side, and evaluate again.",
                    )


def smallest_step(scoring: Scoring) -> float:
    """Counting metrics move in steps, and one step from a run of ties is not unusual."""
    y = scoring.outcome.values
    if scoring.outcome.classes is None or scoring.metric.needs == "probabilities":
        return 0
    return 1 / len(y) if scoring.metric.needs == "labels" else float(0.5 / np.bincount(y).min())


def unusual_repeats(estimates: pd.Series, smallest_step: float) -> Iterator[Finding]:
    """Repeats far from all the others. Up to three are set aside, lest they mask each other."""
    from scipy.special import stdtrit  # SciPy is slow to load.

    n = len(estimates)
    by_distance = (estimates - estimates.median()).abs().sort_values(ascending=False).index
    for n_unusual in range(min(3, n // 5), 0, -1):
        unusual, rest = estimates[by_distance[:n_unusual]], estimates[by_distance[n_unusual:]]
        spread = max(rest.std(), smallest_step, 1e-9 * rest.abs().max())
        t = -stdtrit(len(rest) - 1, FALSE_ALARMS / (2 * n))
        if ((unusual - rest.mean()).abs() > t * spread * (1 + 1 / len(rest)) ** 0.5).all():
            far = f"far from the others ({rest.min():.4g} to {rest.max():.4g})"
            remedy = "Look at its fold scores for an extreme fold or a leak. Do not drop it."
            for repeat, value in unusual.sort_index().items():
                cause = f"Its estimate, {value:.4g}, is {far}. It stays in the summary."
                yield Finding("unusual repeat", cause, remedy, repeat)
            return


def small_folds(scoring: Scoring, parts: Partitions) -> Iterator[Finding]:
    """Only metrics that are not plain averages over individuals suffer in small folds."""
    erratic = scoring.rule != "pooled" and (scoring.metric.needs_variety or scoring.metric.biased)
    if erratic and (smallest := parts.fold_sizes.min()) < SMALL_FOLD:
        repeat, fold = np.argwhere(parts.fold_sizes == smallest)[0]
        cause = (
            f"It holds {smallest} individuals. In folds of fewer than {SMALL_FOLD}, "
            f"{scoring.metric.label} is erratic and can be biased."
        )
        yield Finding.at(repeat, fold, "small folds", cause, "Use fewer folds, or another metric.")


def yes_or_no(scoring: Scoring) -> Iterator[Finding]:
    if scoring.metric.formula is r and len(scoring.outcome.distinct) == 2:
        cause = "y has only two values, so the size of r depends on how common the cases are."
        yield Finding("yes/no outcome", cause, "Report the AUC too, with .rescore('auc').")


def thin_cells(scoring: Scoring, parts: Partitions) -> Iterator[Finding]:
    if (alone := 1 - scoring.n_counted(parts) / parts.n_individuals) > MOST_ALONE:
        cause = (
            f"{alone:.0%} of the individuals are alone with their label in a fold, and add "
            "nothing. Who they are changes with the split, which widens the spread."
        )
        yield Finding("thin cells", cause, "Use fewer folds, or broader labels as within=.")


def against_baselines(result: "Result") -> Iterator[Finding]:
    scoring, mean, better = result.scoring, result.estimates.mean(), result.scoring.metric.better
    best = strongest(result.baselines, better)
    gain = mean - best.score if better == "higher" else best.score - mean
    overall_r = scoring.metric.formula is r and not scoring.within
    most = max(mean / np.sqrt(2), 0.1)  # half of r², and more than noise
    if better and gain <= 1e-9 * abs(best.score):
        cause = f"The model's mean of {mean:.3g} does not beat {best.name} ({best.score:.3g})."
        remedy = "Report that baseline, and check that the metric suits y."
        yield Finding("baseline not beaten", cause, remedy)
    elif overall_r and best.score > most:
        cause = f"r is {mean:.3g} for the model, and {best.score:.3g} for {best.name}."
        remedy = "To see what the model adds, pass those labels to .rescore('r', within=...)."
        yield Finding("baseline explains most of r", cause, remedy)
    elif overall_r and strata_alone(result) > most:
        # They may have been made from y, so their score is no baseline, and is not shown.
        cause = "The strata alone would give over half of r²."
        remedy = "If they are known before the outcome, pass them as baseline= or within=."
        yield Finding("strata may explain r", cause, remedy)


def strata_alone(result: "Result") -> float:
    """Strata that are bins of a number, or that each hold one value of y, raise no question."""
    parts, outcome = result.parts, result.scoring.outcome
    if not (strata := parts.strata) or strata.binned:
        return 0
    if (outcome.values == outcome.values[strata.first_members()][strata.codes]).all():
        return 0
    return mean_estimate(averages(strata.codes, outcome, parts), parts, result.scoring)
