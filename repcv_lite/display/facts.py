"""The facts of a design and of its fits, as the rows of a report or of a table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .. import __version__
from ..arrays import listing
from .report import Report, Section, decimals_for, plural
from .wording import RULES, describe_spread, meaning_of_spread

if TYPE_CHECKING:
    from ..fitting.procedure import Procedure, Tuner
    from ..partitions import Partitions
    from ..result import Result
    from ..scoring.scoring import Scoring


def result_report(result: Result) -> Report:
    summary, baseline = result.summary(), result.baseline
    row = {"Baseline": describe_baseline(result)}
    if baseline.name == "chance":
        row = {"Chance": f"{baseline.score:g}"}
    sections: dict[str, Section] = {
        "": describe_spread(summary) | row,
        "Design": describe_design(result.parts),
        "Procedure": describe_procedure(result),
        "Checks": result.checks().lines(),
        "What this means": [meaning_of_spread(summary)],
    }
    return Report.of(summary.title, sections)


def describe_baseline(result: Result) -> str:
    baseline, chance = result.baseline, result.scoring.metric.chance
    if not np.isfinite(baseline.score):
        why = f", which is constant where it is scored; chance is {chance}"
        return f"undefined for {baseline.name}" + ("" if chance is None else why)
    return f"{baseline.score:.{decimals_for(abs(baseline.score), 0)}f}, from {baseline.name}"


def describe_design(parts: Partitions) -> dict[str, str]:
    sizes = parts.fold_sizes[parts.fold_sizes > 0]
    held_out = f"{sizes.min():,}" + (f" to {sizes.max():,}" if np.ptp(sizes) else "")
    groups = strata = "none declared"
    sampler = f"a random deal; seed {parts.seed}"
    if parts.groups:
        groups = f"{len(parts.groups):,}, each to be kept in one fold"
        sampler = "a random deal of groups, then moves and swaps towards folds within "
        sampler += f"{parts.tolerance:.0%} of their share; seed {parts.seed}"
    if parts.strata:
        kind = "quantile bins" if parts.strata.binned else "categories"
        strata = f"{len(parts.strata)} {kind}: {listing(parts.strata.names, most=20)}"
    return {
        "Individuals": f"{parts.n_individuals:,}",
        "Folds": f"{parts.n_folds}, with {held_out} individuals each",
        "Repeats": f"{parts.n_repeats} ({plural(parts.n_distinct, 'distinct partition')})",
        "Groups": groups,
        "Strata": strata,
        "Partitions from": "a table made elsewhere" if parts.seed is None else sampler,
    }


def describe_procedure(result: Result) -> dict[str, str]:
    procedure, scoring = result.procedure, result.scoring
    better = [f"{scoring.metric.better} is better"] if scoring.metric.better else []
    tuning = [f"{each.name}, {describe_tuner(each, result.parts)}" for each in procedure.tuners]
    return {
        "Model": procedure.model,
        "Columns of X": f"{procedure.n_columns:,}",
        **({"Fixed effects": describe_fixed(procedure)} if procedure.fixed_levels else {}),
        "Algorithm seed": describe_seed(procedure),
        "Tuning": f"in each training set: {'; '.join(tuning)}" if tuning else "none",
        "Fits": describe_fits(procedure, result.parts.n_repeats),
        "Metric": "; ".join([scoring.label, *better, *metric_details(scoring, result.parts)]),
        "Aggregation": RULES[scoring.rule],
        "Software": f"repcv_lite {__version__}",
    }


def describe_fixed(procedure: Procedure) -> str:
    kinds = {name: f"{n} levels" if n else "a slope" for name, n in procedure.fixed_levels.items()}
    return ", ".join(f"{name} ({kind})" for name, kind in kinds.items())


def describe_seed(procedure: Procedure) -> str:
    own = [f"set in {listing(procedure.own_seeds)}"] * bool(procedure.own_seeds)
    how = "new for every fit" if procedure.seed is None else f"fixed at {procedure.seed}"
    given = [f"{how}, in {listing(procedure.seeded)}"] * bool(procedure.seeded)
    return "; ".join(given + own) or "not used: no step of the model takes a seed"


def describe_tuner(tuner: Tuner, parts: Partitions) -> str:
    ignored = ", which ignore the groups" if parts.groups else ""
    rules = " and ".join(rule for rule in ("groups", "strata") if getattr(parts, rule))
    folds = f"{tuner.n_folds} inner folds".strip()
    how = {
        "early stopping": f"early stopping on randomly held-out rows{ignored}",
        "splitter": f"{folds} from its {tuner.splitter}, which was given the groups",
        "itself": f"{folds} of its own{ignored}",
        "design": f"{folds} that follow the outer {rules}" if rules else f"{folds}, shuffled",
    }[tuner.folds_from]
    return f"with {how}" + (f", judged by {tuner.criterion}" if tuner.criterion else "")


def describe_fits(procedure: Procedure, n_repeats: int) -> str:
    n_fits = len(procedure.chosen)
    if procedure.n_exact:
        text = f"exact shortcut in {procedure.n_exact} of {n_fits} training sets"
        text += "; the others were refitted" if procedure.n_exact < n_fits else ""
    else:
        text = f"refitted in all {n_fits} training sets"
        text += f" ({procedure.why_refitted})" if procedure.why_refitted else ""
    if procedure.frozen:
        text += f", except for the frozen {listing(procedure.frozen)}"
    if n_repeats < procedure.planned_repeats:
        text += f"; stopped after {n_repeats} of {procedure.planned_repeats} repeats"
    return text


def metric_details(scoring: Scoring, parts: Partitions) -> Iterator[str]:
    needs = scoring.metric.needs
    if scoring.within:
        counted = f"{scoring.n_counted(parts):,.0f} of {parts.n_individuals:,} individuals"
        yield "each label's mean in the fold is taken from outcomes and predictions"
        yield f"on average {counted} shared their label there, and so counted"
    if needs == "anything" and not scoring.borrowed:
        given = "values" if scoring.outcome.classes is None else "classes, not probabilities"
        yield f"the function was given predicted {given}"
    if scoring.case is not None and (needs == "cases" or scoring.positive is not None):
        yield f"the positive class is {scoring.outcome.distinct[scoring.case]}"
    if needs == "ranking" and scoring.case is None and not scoring.borrowed:
        yield "the mean of each class against the rest"


def fold_labels(parts: Partitions) -> pd.DataFrame:
    """A row for each fit. Where each fold is one site or family, ``group`` has its name."""
    repeat, fold = np.indices(parts.fold_sizes.shape).reshape(2, -1) + 1
    table = pd.DataFrame({"repeat": repeat, "fold": fold})
    if parts.groups and len(parts.groups) == parts.n_folds:
        names, codes = parts.groups.names, parts.groups.codes
        table["group"] = [names[codes[rows[0]]] for rows in parts.every_fold()]
    return table
