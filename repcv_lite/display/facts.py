"""The facts of a design and of its fits, as the rows of a report."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import __version__
from ..arrays import listing
from .report import plural
from .wording import RULES

if TYPE_CHECKING:
    from ..fitting.procedure import Procedure, Tuner
    from ..partitions import Partitions
    from ..result import Result
    from ..scoring.scoring import Scoring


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
    return {
        "Model": procedure.model,
        "Columns of X": f"{procedure.n_columns:,}",
        **({"Fixed effects": describe_fixed(procedure)} if procedure.fixed_levels else {}),
        "Algorithm seed": describe_seed(procedure),
        "Tuning": describe_tuning(procedure, result.parts),
        "Fits": describe_fits(procedure, result.parts.n_repeats),
        "Metric": "; ".join([scoring.label, *better, *metric_details(scoring)]),
        "Aggregation": RULES[scoring.rule],
        "Software": f"repcv_lite {__version__}",
    }


def describe_fixed(procedure: Procedure) -> str:
    kinds = {name: f"{n} levels" if n else "a slope" for name, n in procedure.fixed_levels.items()}
    return ", ".join(f"{name} ({kind})" for name, kind in kinds.items())


def describe_seed(procedure: Procedure) -> str:
    if procedure.seed_varied:
        return "varied: a new seed for every fit"
    exceptions = f", except for {listing(procedure.own_seeds)}" if procedure.own_seeds else ""
    return f"fixed at {procedure.seed} in every fit{exceptions}"


def describe_tuning(procedure: Procedure, parts: Partitions) -> str:
    tuning = "; ".join(describe_tuner(tuner, parts) for tuner in procedure.tuners)
    return f"in each training set: {tuning}" if tuning else "none"


def describe_tuner(tuner: Tuner, parts: Partitions) -> str:
    ignored = ", which ignore the groups" if parts.groups else ""
    if tuner.folds_from == "early stopping":
        return f"{tuner.name}, with early stopping on randomly held-out rows{ignored}"
    if tuner.path is None:
        return f"the candidate {tuner.name}, whose folds ignore the groups"
    if tuner.folds_from == "splitter":
        return f"{tuner.name}, with the groups passed to its {tuner.splitter}"
    if tuner.folds_from == "itself":
        return f"{tuner.name}, with its own inner folds{ignored}"
    if rules := " and ".join(rule for rule in ("groups", "strata") if getattr(parts, rule)):
        return f"{tuner.name}, with inner folds that follow the outer {rules}"
    return f"{tuner.name}, with shuffled inner folds"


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


def metric_details(scoring: Scoring) -> list[str]:
    needs = scoring.metric.needs
    if scoring.within:
        return ["each label's mean in the fold is taken from outcomes and predictions"]
    if scoring.case is not None and (needs == "cases" or scoring.positive is not None):
        return [f"the positive class is {scoring.outcome.distinct[scoring.case]}"]
    if needs == "ranking" and scoring.case is None:
        return ["the mean of each class against the rest"]
    return []
