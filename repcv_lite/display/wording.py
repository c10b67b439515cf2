"""What every report says about a spread, so that they all say it alike."""

from typing import TYPE_CHECKING

from .report import Report, decimals_for

if TYPE_CHECKING:
    from ..summary import Summary

RULES = {
    "weighted": "weighted: each fold's score counts in proportion to its size",
    "mean": "mean: each fold's score counts equally",
    "pooled": "pooled: one score from all of a repeat's held-out predictions",
}
NEW_SAMPLE = "what a new sample would give, even from the same population"
NARROW_MEANING = f"It does not show {NEW_SAMPLE}: every repeat reuses the same individuals."


def printed(summary: "Summary") -> dict[str, str]:
    """A summary's figures as text, with the decimals that they deserve."""
    low, high = summary.min, summary.max
    places = decimals_for(max(abs(low), abs(high)), high - low)
    width = round(high, places) - round(low, places)  # so that a reader's subtraction agrees
    figures = {"mean": summary.mean, "low": low, "high": high, "width": width}
    text = {name: f"{value:.{places}f}" for name, value in figures.items()}
    return text | {"sd": f"{summary.sd:.{places + 1}f}"}


def describe_spread(summary: "Summary") -> dict[str, str]:
    text = printed(summary)
    if summary.n_repeats == 1:
        return {"Estimate": text["mean"], "Range and SD": "undefined with one repeat"}
    spread = f"{text['low']} to {text['high']} ({text['width']})"
    return {"Mean": text["mean"], "Range": spread, "SD of repeats": text["sd"]}


def meaning_of_spread(summary: "Summary", what: str = "estimate") -> str:
    if summary.n_repeats == 1:
        return f"One partition shows neither how the {what} depends on the split nor {NEW_SAMPLE}."
    if summary.split_varied:
        sources = "the split" + (" and the algorithm seed together" if summary.seed_varied else "")
        shows = f"how the {what} depends on {sources}, for this dataset and design"
        return f"The spread shows {shows}. {NARROW_MEANING}"
    shows = "nothing about the split"
    if summary.seed_varied:
        shows = f"only how the {what} depends on the algorithm seed"
    return f"Every repeat has the same partition, so the spread shows {shows}. {NARROW_MEANING}"


def summary_report(summary: "Summary") -> Report:
    rule = RULES[summary.rule] if summary.rule else "not known: the estimates were given"
    method = {
        "Repeats": str(summary.n_repeats),
        "Folds": str(summary.n_folds or "not given"),
        "Aggregation": rule if summary.sizes_known else f"{rule}; equal fold sizes assumed",
    }
    sections = {
        "": describe_spread(summary),
        "Method": method,
        "Read from the table": summary.read or {},
    }
    return Report.of(summary.title, sections | {"What this means": [meaning_of_spread(summary)]})


def list_estimates(summary: "Summary") -> Report:
    """Each estimate under the label that its repeat has in the file."""
    places = decimals_for(summary.estimates.abs().max(), summary.range)
    rows = {f"Repeat {name}": f"{value:.{places}f}" for name, value in summary.estimates.items()}
    return Report.of("Repeat estimates", {"": rows})
