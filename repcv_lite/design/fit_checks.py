"""The failure checks on how the model was fitted and tuned."""

from collections.abc import Iterator

import numpy as np

from ..fitting.procedure import Procedure, column_of
from ..partitions import Partitions
from .findings import Finding

# Values that a grid cannot go beyond. For other parameters: 0, 1 and the number of columns.
LIMITS = {"alpha": (0,), "C": (0,), "gamma": (0,), "min_samples_split": (2,)}


def check_fits(procedure: Procedure, parts: Partitions) -> Iterator[Finding]:
    for step in procedure.frozen:
        remedy = "Unless it was fitted on other individuals, this is leakage: unfreeze it."
        yield Finding("frozen step", f"{step} was not refitted.", remedy)
    yield from (Finding(doubt.check, doubt.cause, doubt.remedy) for doubt in procedure.doubts)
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
