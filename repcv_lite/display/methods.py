"""The methods paragraph for a paper."""

from typing import TYPE_CHECKING

from .. import __version__
from ..arrays import listing
from .facts import describe_fixed, describe_seed, describe_tuning, metric_details
from .report import plural
from .wording import meaning_of_spread, printed

if TYPE_CHECKING:
    from ..result import Result

AGGREGATION = {
    "weighted": "averaged over each repeat's folds, weighted by their sizes",
    "mean": "averaged over each repeat's folds, with equal weights",
    "pooled": "computed once per repeat, from all its held-out predictions",
}


def methods_paragraph(result: "Result") -> str:
    parts, scoring, procedure = result.parts, result.scoring, result.procedure
    summary, baseline, checks = result.summary(), result._baseline, result.checks()
    drawn = "taken from a saved table" if parts.seed is None else f"random (seed {parts.seed})"
    design = f"{plural(parts.n_repeats, 'repeat')} of {parts.n_folds}-fold cross-validation"
    one_out = parts.n_folds == len(parts.groups or parts.folds[0])
    if one_out:
        design = f"leaving out one {'group' if parts.groups else 'individual'} at a time"
    sentences = [
        f"We evaluated {procedure.model} on {parts.n_individuals:,} individuals and "
        f"{plural(procedure.n_columns, 'column')} of data, by {design} (repcv_lite {__version__}).",
        *([] if one_out else [f"The partitions were {drawn}."]),
    ]
    if parts.groups:
        sentences.append(f"Each of {len(parts.groups):,} groups was kept in one fold.")
    if parts.strata:
        kind = "quantile bins" if parts.strata.binned else "categories"
        sentences.append(f"The folds were stratified by {len(parts.strata)} {kind}.")
    frozen = f", except for the frozen {listing(procedure.frozen)}" if procedure.frozen else ""
    sentences.append(f"Every step of the model was fitted on the training folds alone{frozen}.")
    if "heritability" in procedure.chosen[0]:
        sentences.append("GBLUP's variances were estimated by REML in each training set.")
    if procedure.fixed_levels:
        sentences.append(f"The fixed effects were {describe_fixed(procedure)}.")
    if procedure.tuners:
        sentences.append(f"Tuning was done {describe_tuning(procedure, parts)}.")
    sentences.append(f"The algorithm seed was {describe_seed(procedure)}.")
    metric = " ".join([scoring.label, *(f"({detail})" for detail in metric_details(scoring))])
    sentences.append(f"The metric was {metric}, {AGGREGATION[scoring.rule]}.")
    text = printed(summary.mean, summary.min, summary.max, summary.sd)
    mean = f"{text['mean']} {summary.units or ''}".strip()
    spread = f"range {text['low']} to {text['high']}, SD {text['sd']}"
    sentences.append(
        f"The estimate was {mean}."
        if summary.n_repeats == 1
        else f"The mean of the repeat estimates was {mean} ({spread})."
    )
    sentences.append(f"The baseline without markers was {baseline.words()}.")
    if flagged := dict.fromkeys(finding.check for finding in checks.findings):
        sentences.append(f"The failure checks flagged: {'; '.join(flagged)}.")
    return " ".join([*sentences, meaning_of_spread(summary)])
