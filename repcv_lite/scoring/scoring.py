"""A metric and an aggregation rule: what the formula is given, and why a score is undefined."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Array
from ..metrics import Formula, Metric, auc, r, score_folds
from ..partitions import Partitions
from ..splitting.labels import Labels
from ..splitting.sampler import signature
from .predictions import RANKINGS, Outcome, Predictions, UndefinedMetric
from .scorers import Borrowed

LACKS = {"numbers": "y does not vary", "cases": "there is no case"}  # what leaves a fold no score
POOLING_BIASES = "aggregate='pooled' is defined too, but biases a weak model's score down"


@dataclass(frozen=True, eq=False)
class Scoring:
    outcome: Outcome
    metric: Metric
    rule: str
    positive: Any
    within: Labels | None
    baseline: Labels | None
    units: str | None
    last_positive: Any = None  # as declared for an earlier metric, for the next that needs one

    @property
    def formula(self) -> Formula:
        if self.borrowed and self.positive is not None:
            return partial(self.borrowed, positive=self.positive)
        return self.metric.formula

    @property
    def borrowed(self) -> Borrowed | None:
        return self.metric.formula if isinstance(self.metric.formula, Borrowed) else None

    @property
    def label(self) -> str:
        within = f" within {self.within.title or 'labels'}" if self.within else ""
        return self.metric.label + within

    @property
    def case(self) -> int | None:
        """Where among the classes is the one that is scored, if just one is."""
        if self.metric.needs not in ("cases", "ranking") and not self.borrowed:
            return None
        if self.positive is not None:
            return self.outcome.position(self.positive)
        return 1 if len(self.outcome.distinct) == 2 else None

    def measures_the_same(self, other: "Scoring") -> bool:
        symmetric = self.metric.formula is auc and len(self.outcome.distinct) == 2
        within = [signature(each.within.codes) if each.within else None for each in (self, other)]
        return (
            self.metric == other.metric
            and within[0] == within[1]
            and (symmetric or self.case == other.case)
        )

    @property
    def safe_metric(self) -> str:
        """One that is always defined."""
        return "mse" if self.outcome.classes is None else "accuracy"

    def repeats(
        self, predicted: Predictions, parts: Partitions
    ) -> Iterator[tuple[Array, Array, list[Array]]]:
        """For each repeat: y and the predictions as the formula takes them, and the folds' rows."""
        y, values = self.arguments(predicted)
        for repeat, folds in enumerate(parts.folds):
            pair = y, values[repeat]
            if self.within:
                cells = self.within.codes * parts.n_folds + folds
                pair = about_means(y, cells), about_means(values[repeat], cells)
            yield *pair, parts.held_out(repeat)

    def arguments(self, predicted: Predictions) -> tuple[Array, Array]:
        """What the formula compares: y, and each repeat's predictions."""
        needs, y, values = self.metric.needs, self.outcome.values, predicted.values
        if needs in ("numbers", "labels", "anything"):
            decode = self.outcome.decode if self.borrowed or needs == "anything" else np.asarray
            return decode(y), decode(values)
        if needs == "cases":
            return y == self.case, values == self.case
        every_class = np.arange(len(self.outcome.distinct))
        in_class = self.outcome.labels.codes[:, None] == every_class
        if needs == "classes":
            return in_class, values[:, :, None] == every_class

        # How much speaks for each class, as repeats × individuals × classes.
        if self.outcome.classes is None:
            evidence = np.stack([-values, values], axis=-1)
        else:
            evidence = predicted.given_by(*self.methods)
        if self.borrowed:
            column = slice(None) if self.case is None else self.case
            return self.outcome.decode(y), evidence[..., column]
        columns = slice(None) if self.case is None else slice(self.case, self.case + 1)
        return in_class[:, columns], evidence[:, :, columns]

    @property
    def methods(self) -> tuple[str, ...]:
        """Which of a classifier's methods can serve the metric, the best first."""
        if self.borrowed:
            return self.borrowed.methods
        if self.metric.needs == "ranking" and len(self.outcome.distinct) == 2:
            return RANKINGS
        by_evidence = self.metric.needs in ("ranking", "probabilities")
        return ("predict_proba" if by_evidence else "predict",)

    def where_undefined(self, predicted: Predictions, parts: Partitions) -> str | None:
        pooled, everyone = self.rule == "pooled", [np.arange(parts.n_individuals)]
        scores = [
            score_folds(self.formula, y, values, everyone if pooled else held_out)
            for y, values, held_out in self.repeats(predicted, parts)
        ]
        if not len(found := np.argwhere(~np.isfinite(scores)) + 1):
            return None
        where = f"repeat {found[0][0]}" + ("" if pooled else f", fold {found[0][1]}")
        others = f" (and {len(found) - 1} more)" if len(found) > 1 else ""
        return f"{self.label} is undefined in {where}{others}"

    def why_undefined(self, predicted: Predictions, parts: Partitions) -> UndefinedMetric:
        cause = "it gave no finite number"
        if self.metric.formula is r:  # `check_folds` has ruled out a constant y.
            cause = "the predictions are constant" + " within labels" * bool(self.within)
        elif self.borrowed:
            cause = "scikit-learn finds it ill-defined, as when a class is never predicted"
        return UndefinedMetric(
            f"{self.where_undefined(predicted, parts)}: {cause}. It cannot be dropped or counted "
            f"as zero. Use a metric that is always defined, such as {self.safe_metric}."
        )

    def n_counted(self, parts: Partitions) -> float:
        """Per repeat. Under ``within``, someone alone with their label in a fold adds nothing."""
        counts = self.within.counts_by_fold(parts.folds, parts.n_folds) if self.within else 0
        return parts.n_individuals - int(np.sum(counts == 1)) / parts.n_repeats

    def varies_in_every_fold(self, parts: Partitions) -> bool:
        """A quick proof that no value fills a fold, or that no fold lacks a class."""
        if self.within:
            return False
        if self.metric.needs == "numbers":
            commonest = np.unique(self.outcome.values, return_counts=True)[1].max()
            return bool(commonest < parts.fold_sizes.min())
        return bool(self.outcome.labels.counts_by_fold(parts.folds, parts.n_folds).all())

    def check_folds(self, parts: Partitions) -> None:
        """Raise now if even perfect predictions would have no score."""
        if not self.metric.needs_variety or self.varies_in_every_fold(parts):
            return
        if where := self.where_undefined(Predictions.perfect(self.outcome, parts.n_repeats), parts):
            lack, remedy = LACKS.get(self.metric.needs, "a class is absent"), "use fewer folds"
            if self.within:
                lack = "everyone is alone with their label, or y does not vary within the labels"
                remedy += " or broader labels"
            if self.metric.needs != "numbers" and not parts.strata:
                remedy = f"pass strata=y to partition(), or {remedy}"
            if self.metric.rule != "pooled":
                remedy += f". {POOLING_BIASES}"
            elif self.rule != "pooled":
                remedy += " or aggregate='pooled'"
            message = f"{where}, because {lack} there. Choose another metric, or {remedy}."
            raise UndefinedMetric(message)


def about_means(values: Array, cells: Array) -> Array:
    """Subtract each cell's mean. Taking off one member first leaves a constant exactly 0."""
    member = np.empty(cells.max() + 1)
    member[cells] = values
    shifted = values - member[cells]
    return np.asarray(shifted - np.bincount(cells, shifted)[cells] / np.bincount(cells)[cells])
