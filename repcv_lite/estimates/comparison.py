"""Paired differences between models that were run on the same partitions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..display.facts import describe_baseline
from ..display.methods import methods_paragraph
from ..display.report import Axes, Report, Reportable, plural
from ..display.wording import describe_spread, meaning_of_spread
from ..result import Result
from ..splitting.sampler import signature
from ..summary import Summary


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Reportable):
    """Several models' repeat ``estimates``, one column each, on the same partitions."""

    results: dict[Any, Result]

    @cached_property
    def estimates(self) -> pd.DataFrame:
        return pd.DataFrame({name: result.estimates for name, result in self.results.items()})

    @property
    def differences(self) -> pd.DataFrame:
        """One row per repeat: each later model minus the first."""
        return self.estimates.iloc[:, 1:].sub(self.estimates.iloc[:, 0], axis=0)

    @property
    def widest(self) -> Summary:
        """The summary of a model whose seed varied too, if any did. All have the same label."""
        return max(self.results.values(), key=lambda each: each.procedure.seed_varied).summary()

    def summaries(self) -> dict[Any, Summary]:
        return {name: replace(self.widest, estimates=gap) for name, gap in self.differences.items()}

    def summary(self) -> pd.DataFrame:
        """The mean, min, max, range and SD of each model's differences."""
        figures = ["mean", "min", "max", "range", "sd"]
        rows = {name: [getattr(s, f) for f in figures] for name, s in self.summaries().items()}
        return pd.DataFrame.from_dict(rows, orient="index", columns=figures)

    def report(self) -> Report:
        """Each model's mean, baseline and findings, the differences, and what they do not show."""
        first, n_repeats = self.estimates.columns[0], len(self.estimates)
        better = self.results[first].scoring.metric.better
        means = {str(name): f"{mean:.4g}" for name, mean in self.estimates.mean().items()}
        sections: dict[str, Any] = {f"{self.widest.label}, mean over the repeats": means}
        sections["Baselines"] = self.for_each(lambda result: [describe_baseline(result)])
        for name, summary in self.summaries().items():
            rows = describe_spread(summary)
            if better:
                gains = summary.estimates * (1 if better == "higher" else -1)
                wins, losses = (gains > 1e-12).sum(), (gains < -1e-12).sum()
                rows["Repeats won"] = f"{wins} by {name}, {losses} by {first}, of {n_repeats}"
            sections[f"{name} minus {first}"] = rows
        sections["Checks"] = self.for_each(lambda result: result.checks().lines())
        note = meaning_of_spread(self.widest, "difference")
        sections["What this means"] = [f"{note} Winning every repeat is not a significance test."]
        return Report.of(f"Paired comparison over {plural(n_repeats, 'repeat')}", sections)

    def for_each(self, lines: Callable[[Result], list[str]]) -> list[str]:
        """Each line once, after the names of the models that it is true of."""
        models: dict[str, list[str]] = {}
        for name, result in self.results.items():
            for line in lines(result):
                models.setdefault(line, []).append(str(name))
        return [f"{', '.join(names)}: {line}" for line, names in models.items()]

    def methods(self) -> str:
        """One methods paragraph for all the models."""
        return methods_paragraph(self.results, self.summaries())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each model's estimates above the differences, whose Axes is returned.

        Given ``ax``, it draws the differences alone.
        """
        from ..display.plots import plot_comparison

        return plot_comparison(self.estimates, self.widest.label, ax)


def compare(results: Mapping[str, Result]) -> Comparison:
    """Compare models repeat by repeat.

    Parameters
    ----------
    results : dict
        Named results of `evaluate`, with the same partitions, outcome, metric and
        aggregation rule. The first is the reference.
    """
    given = list(results.values()) if isinstance(results, Mapping) else []
    if len(given) < 2 or not all(isinstance(each, Result) for each in given):
        raise ValueError(
            "compare needs a dict of at least two results of evaluate(), "
            "as in compare({'ridge': first, 'forest': second})."
        )
    (first_name, first), *others = results.items()
    for name, other in others:
        if problem := mismatch(first, other):
            raise ValueError(f"{first_name!r} and {name!r} differ in {problem}")
    return Comparison(dict(results))


def mismatch(a: Result, b: Result) -> str | None:
    if list(map(signature, a.parts.folds)) != list(map(signature, b.parts.folds)):
        return "their partitions. Pass one Partitions object to every evaluate()."
    y_a, y_b = a.scoring.outcome, b.scoring.outcome
    if not np.array_equal(y_a.decode(y_a.values), y_b.decode(y_b.values)):
        return "their outcome. Evaluate every model on the same y."
    if not a.scoring.measures_the_same(b.scoring):
        return "their metric. Use .rescore() to give them the same one."
    if a.scoring.rule != b.scoring.rule:
        return "their aggregation rule. Use .rescore(metric, aggregate=...) to give them one."
    return None
