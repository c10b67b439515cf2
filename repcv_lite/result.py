"""From held-out predictions to one estimate per repeat, by `metrics.repeat_estimate`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .design.findings import Audit
from .design.result_checks import check_result
from .display.facts import fold_labels, result_report
from .display.methods import methods_paragraph
from .display.report import Axes, Report, Reportable
from .fitting.procedure import Procedure
from .metrics import Formula, repeat_estimate, score_folds
from .partitions import Partitions
from .scoring.baseline import Baseline, baselines, strongest
from .scoring.choosing import Choice, choose_scoring
from .scoring.predictions import Predictions
from .scoring.scoring import Scoring
from .summary import Summary, by_repeat


@dataclass(frozen=True, eq=False, repr=False)
class Result(Reportable):
    """One model's held-out predictions in every repeat. It keeps no fitted models."""

    parts: Partitions
    predicted: Predictions  # one for each individual in each repeat
    scoring: Scoring  # the observed y, the metric and the aggregation rule
    procedure: Procedure  # how the fits ran, for the report

    @property
    def estimates(self) -> pd.Series:
        """One estimate per repeat."""
        return by_repeat(self._estimates)

    @cached_property
    def _estimates(self) -> list[float]:
        formula, rule = self.scoring.formula, self.scoring.rule
        estimates = [
            repeat_estimate(formula, y, predicted, held_out, rule)
            for y, predicted, held_out in self.scoring.repeats(self.predicted, self.parts)
        ]
        if not np.isfinite(estimates).all():  # Dropping an undefined score would hide a bad split.
            raise self.scoring.why_undefined(self.predicted, self.parts)
        return estimates

    @property
    def fold_scores(self) -> pd.DataFrame:
        """The columns ``repeat, fold, size, score``. Under pooling, a score may be NaN.

        Under any rule but "weighted", a last column, ``aggregate``, names the rule, so that
        `summarize` cannot give another answer.
        """
        formula = self.scoring.formula
        scores = [
            score_folds(formula, y, predicted, held_out)
            for y, predicted, held_out in self.scoring.repeats(self.predicted, self.parts)
        ]
        sizes, rule = self.parts.fold_sizes, self.scoring.rule
        table = fold_labels(self.parts).assign(size=sizes.ravel(), score=np.ravel(scores))
        if rule != "weighted":
            table["aggregate"] = rule
        table.attrs["metric"] = self.scoring.label
        return table

    @property
    def predictions(self) -> pd.DataFrame:
        """Held-out predictions, one row per individual and one column per repeat."""
        return self.parts.as_table(self.scoring.outcome.decode(self.predicted.values))

    def probabilities(self, label: Any) -> pd.DataFrame:
        """Held-out probabilities of one class, shaped like `predictions`."""
        table = self.predicted.given_by("predict_proba")
        return self.parts.as_table(table[:, :, self.scoring.outcome.position(label)])

    @property
    def chosen(self) -> pd.DataFrame:
        """Each training set's tuned values and inner score, or GBLUP's alpha and heritability."""
        return fold_labels(self.parts).join(pd.DataFrame(self.procedure.chosen))

    def summary(self) -> Summary:
        """The mean, min, max, range and SD of the repeat estimates."""
        return Summary(
            self.estimates,
            rule=self.scoring.rule,
            metric=self.scoring.label,
            units=self.scoring.units,
            n_folds=self.parts.n_folds,
            split_varied=self.parts.seed is not None or self.parts.n_distinct > 1,
            seed_varied=self.procedure.seed_varied,
        )

    def rescore(
        self,
        metric: str | Formula,
        aggregate: str | None = None,
        *,
        positive: Any = None,
        within: Any = None,
        baseline: Any = None,
        units: str | None = None,
    ) -> "Result":
        """Score the same predictions with another metric, rule or baseline, without refitting."""
        choice = Choice(metric, aggregate, positive, within, baseline, units)
        scoring = choose_scoring(choice, self.scoring.outcome, self.parts, before=self.scoring)
        scoring.check_folds(self.parts)
        result = replace(self, scoring=scoring)
        result.summary()  # Score it now, so that an undefined score stops us here and not later.
        return result

    def checks(self) -> Audit:
        """The audit of the design, then unusual repeats, small folds and lack of skill."""
        return check_result(self)

    @property
    def baseline(self) -> Baseline:
        """The one declared with ``baseline=``; or else the strongest that needs no labels."""
        if self.scoring.baseline:
            return self.baselines[-1]
        return strongest(self.baselines, self.scoring.metric.better)

    @cached_property
    def baselines(self) -> list[Baseline]:
        return baselines(self.parts, self.scoring, self.procedure)

    def report(self) -> Report:
        """The summary, the design, the checks, and what the spread does not mean."""
        return result_report(self)

    def methods(self) -> str:
        """A methods paragraph for a paper, written from what ran."""
        return methods_paragraph({"": self}, gaps={})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the repeat estimates around their mean."""
        return self.summary().plot(ax)

    def _shown(self) -> Report:
        try:
            return self.report()
        except Exception as error:  # A partial result must still display, whatever its metric did.
            advice = f"The predictions are kept: try .rescore({self.scoring.safe_metric!r})."
            notes = [f"{type(error).__name__}: {error}", advice]
            return Report.of("A result without estimates", {"": notes})
