"""The law of total variance, estimated from repeats on several datasets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import as_pandas
from ..display.report import Axes, Report, Reportable
from ..result import Result
from ..score_files.grids import read_estimates
from ..summary import Summary, by_repeat

FEW_DATASETS = 10  # With fewer, a variance is typically out by about half its value or more.


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition(Reportable):
    """The two terms of the law of total variance. Both are variances, not SDs."""

    datasets: dict[str, pd.Series]
    label: str = "Score"
    seed_varied: bool = False

    @property
    def means(self) -> pd.Series:
        """Each dataset's repeated-CV mean."""
        return pd.Series({name: values.mean() for name, values in self.datasets.items()})

    @property
    def between_datasets(self) -> float:
        """The first term: how the expected estimate varies across datasets.

        Each dataset's mean carries its partition variance divided by R. That noise
        is subtracted, so the estimate can come out negative.
        """
        noise = np.mean([values.var(ddof=1) / len(values) for values in self.datasets.values()])
        return float(self.means.var(ddof=1) - noise)

    @property
    def within_dataset(self) -> float:
        """The second term: the variance between partitions, averaged over the datasets."""
        return float(np.mean([values.var(ddof=1) for values in self.datasets.values()]))

    def report(self) -> Report:
        """Both terms, and how far they can be trusted."""
        between, within = self.between_datasets, self.within_dataset
        notes = ["Repeats of one dataset show only the second term, however many there are."]
        if between < 0:
            notes.append(
                "The first term came out negative: the dataset means differ less than partition "
                "noise alone would make them. Read it as too small to detect here."
            )
        if len(self.datasets) < FEW_DATASETS:
            notes.append(
                f"{len(self.datasets)} datasets are too few to quantify the first term. "
                "Take it as an illustration."
            )
        sources = "partitions and seeds" if self.seed_varied else "partitions"
        terms = {
            "Between datasets": f"{with_sd(between)}: the first term, from sampling individuals",
            "Within a dataset": f"{with_sd(within)}: the second, from {sources}",
        }
        title = f"Variance of the estimate over {len(self.datasets)} datasets"
        return Report.of(title, {"": terms, "What this means": notes})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each dataset's repeat estimates and their mean."""
        from ..display.plots import plot_datasets

        return plot_datasets(self.datasets, self.label, ax)


def with_sd(variance: float) -> str:
    return f"{variance:.3g}" + (f" (SD {variance**0.5:.3g})" if variance >= 0 else "")


def decompose(datasets: Any) -> Decomposition:
    """Split the variance of an estimate into its dataset and partition terms.

    Parameters
    ----------
    datasets : list or dict
        For each independently sampled dataset, its repeat estimates, `Summary` or `Result`.

    Examples
    --------
    >>> terms = decompose([[0.88, 0.92, 0.87], [0.98, 1.02, 0.99]])
    >>> round(terms.between_datasets, 4), round(terms.within_dataset, 5)
    (0.0055, 0.00057)
    """
    named = name_datasets(datasets)
    summaries = {name: as_summary(name, data) for name, data in named.items()}
    if len({summary.metric for summary in summaries.values()} - {None}) > 1:
        raise ValueError("The datasets were scored with different metrics. Rescore them with one.")
    check_comparable({name: data for name, data in named.items() if isinstance(data, Result)})
    for name, summary in summaries.items():
        if summary.n_repeats < 2:
            raise ValueError(f"Dataset {name} has one repeat. A variance takes at least two.")
    return Decomposition(
        {name: summary.estimates for name, summary in summaries.items()},
        next(iter(summaries.values())).label,
        any(summary.seed_varied for summary in summaries.values()),
    )


def as_summary(name: str, data: Any) -> Summary:
    if isinstance(data, Result):
        return data.summary()
    if isinstance(data, Summary):
        return data
    return Summary(by_repeat(read_estimates(data, f"dataset {name}")))


def name_datasets(datasets: Any) -> dict[str, Any]:
    if isinstance(datasets := as_pandas(datasets), pd.DataFrame):
        if datasets.index.name != "repeat":
            raise ValueError(
                "A table's datasets could be its rows or its columns. Pass table.to_numpy() "
                "if each row is a dataset, or dict(table.items()) if each column is."
            )
        datasets = dict(datasets.items())
    if not isinstance(datasets, Mapping):
        datasets = dict(enumerate(datasets, start=1)) if np.iterable(datasets) else {}
    if len(datasets) < 2:
        raise ValueError(
            "decompose needs a list of at least two datasets. One dataset shows only partition "
            "variation: use summarize() for that."
        )
    return {str(name): data for name, data in datasets.items()}


def check_comparable(results: dict[str, Result]) -> None:
    """Results say what they were computed on, so hold them to it."""
    if len({(r.procedure.model, r.parts.n_folds, r.scoring.rule) for r in results.values()}) > 1:
        raise ValueError(
            "The datasets differ in their model, number of folds or aggregation rule. "
            "The two terms belong to one fixed analysis, so run the same one on each."
        )
    seen: dict[str, str] = {}
    for name, result in results.items():
        if (other := seen.setdefault(result.procedure.dataset, name)) != name:
            raise ValueError(
                f"Datasets {other} and {name} hold the same data, so they are one dataset. "
                "New partitions are not new samples: decompose needs new individuals."
            )
        if result.parts.n_distinct == 1 < result.parts.n_repeats:
            raise ValueError(
                f"Dataset {name} has one partition only. Draw several with partition()."
            )
