"""The methods paragraph for a paper."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..arrays import listing
from .facts import describe_baseline, describe_fixed, describe_seed, describe_tuner, metric_details
from .report import plural
from .wording import meaning_of_spread, printed

if TYPE_CHECKING:
    from ..partitions import Partitions
    from ..result import Result
    from ..summary import Summary

AGGREGATION = {
    "weighted": "averaged over each repeat's folds, weighted by their sizes",
    "mean": "averaged over each repeat's folds, with equal weights",
    "pooled": "computed once per repeat, from all its held-out predictions",
}


def methods_paragraph(results: Mapping[Any, "Result"], gaps: Mapping[Any, "Summary"]) -> str:
    """For one result, or for several by their names, with the ``gaps`` from the first."""
    first_name, first = next(iter(results.items()))
    parts, scoring, alone = first.parts, first.scoring, len(results) == 1
    what = f"evaluated {model_and_data(first)}," if alone else f"compared {len(results)} models"
    sentences = [f"We {what} on {parts.n_individuals:,} individuals, {design(parts)}"]
    details = "; ".join(metric_details(scoring, parts))
    label = scoring.label + (f" ({details})" if details else "")
    sentences.append(f"The metric was {label}, {AGGREGATION[scoring.rule]}.")
    for name, result in results.items():
        sentences += [] if alone else [f"The model {name!r} was {model_and_data(result)}."]
        sentences += [*fitting(result), *outcome(result)]
    for name, gap in gaps.items():
        sentences.append(f"Paired by repeat, {name!r} minus {first_name!r} was {figures(gap)}.")
    return " ".join([*sentences, meaning_of_spread(next(iter(gaps.values()), first.summary()))])


def model_and_data(result: "Result") -> str:
    procedure = result.procedure
    data = plural(procedure.n_columns, "predictor")
    if procedure.model.startswith("GBLUP("):
        data = plural(procedure.n_columns - len(procedure.fixed_levels), "marker")
    return f"{procedure.steps}, with {'a precomputed kernel' if procedure.pairwise else data}"


def design(parts: "Partitions") -> str:
    groups, strata = parts.groups, parts.strata
    drawn = "taken from a saved table" if parts.seed is None else f"random (seed {parts.seed})"
    text = f"by {plural(parts.n_repeats, 'repeat')} of {parts.n_folds}-fold cross-validation"
    text += f" (repcv_lite {__version__}). The partitions were {drawn}."
    if parts.n_folds == len(groups or parts.folds[0]):
        unit = (groups.title or "group") if groups else "individual"
        text = f"leaving out one {unit} at a time (repcv_lite {__version__})."
    if groups:
        named = f", given by {groups.title}," if groups.title else ""
        text += f" Each of {len(groups):,} groups{named} was kept in one fold."
    if strata:
        kind = f"{len(strata)} {'quantile bins' if strata.binned else 'categories'}"
        named = f" of {strata.title}" if strata.title else ""
        # Of folds made elsewhere we know only what was declared.
        verb = "declared to be stratified" if parts.seed is None else "stratified"
        text += f" The folds were {verb} by {kind}{named} ({listing(strata.names)})."
    return text


def fitting(result: "Result") -> Iterator[str]:
    procedure = result.procedure
    frozen = f", except for the frozen {listing(procedure.frozen)}" if procedure.frozen else ""
    yield f"Every step of the model was fitted on the training folds alone{frozen}."
    if "heritability" in procedure.chosen[0]:
        yield "GBLUP's variances were estimated by REML in each training set."
    if procedure.fixed_levels:
        yield f"The fixed effects were {describe_fixed(procedure)}."
    for tuner in procedure.tuners:
        yield f"Inside each training set, {tuner.name} ran {describe_tuner(tuner, result.parts)}."
    if procedure.seeded or procedure.own_seeds:
        yield f"The algorithm seed was {describe_seed(procedure)}."


def outcome(result: "Result") -> Iterator[str]:
    what = "estimate" if result.parts.n_repeats == 1 else "mean of the repeat estimates"
    yield f"The {what} was {figures(result.summary())}."
    if (baseline := result.baseline).name == "chance":
        yield f"Chance is {baseline.score:g}."
    else:
        yield f"The baseline was {describe_baseline(result)}."
    if flagged := dict.fromkeys(finding.check for finding in result.checks().findings):
        yield f"The failure checks flagged: {'; '.join(flagged)}."


def figures(summary: "Summary") -> str:
    text = printed(summary)
    spread = f" (range {text['low']} to {text['high']}, SD {text['sd']})"
    return f"{text['mean']} {summary.units or ''}".strip() + spread * (summary.n_repeats > 1)
