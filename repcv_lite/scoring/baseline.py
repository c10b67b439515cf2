"""What a far simpler predictor scores on the same folds. It uses only what the user declared."""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..metrics import repeat_estimate
from ..partitions import Partitions
from .predictions import RANKINGS, Outcome, Predictions
from .scoring import Scoring

if TYPE_CHECKING:
    from ..fitting.procedure import Procedure


@dataclass(frozen=True)
class Baseline:
    """A simple predictor's ``name``, and its mean ``score``, which is NaN if undefined."""

    name: str
    score: float


def baselines(parts: Partitions, scoring: Scoring, procedure: "Procedure") -> list[Baseline]:
    """From the least informed to the best: nothing, the fixed effects, the declared labels."""
    outcome, guess = scoring.outcome, "mean"
    if outcome.classes is not None:
        by_evidence = scoring.metric.needs in ("probabilities", "ranking")
        guess = "class frequencies" if by_evidence else "majority class"
    rivals = {}
    if scoring.metric.chance is None:  # For r and AUC, one guess for everyone is chance.
        everyone = np.zeros(parts.n_individuals, dtype=int)
        rivals[f"always predicting the training set's {guess}"] = averages(everyone, outcome, parts)
    if procedure.fixed.size:
        name = f"the fixed effects alone ({', '.join(procedure.fixed_levels)})"
        rivals[name] = least_squares(procedure.fixed, outcome.values, parts)
    if labels := scoring.baseline:
        name = f"predicting the training {guess} of each {labels.title or 'label'}"
        rivals[name] = averages(labels.codes, outcome, parts)
    found = [Baseline(name, mean_estimate(each, parts, scoring)) for name, each in rivals.items()]
    return [Baseline("chance", c) for c in [scoring.metric.chance] if c is not None] + found


def strongest(found: list[Baseline], better: str | None) -> Baseline:
    defined = [each for each in found if np.isfinite(each.score)] or found
    if better is None:  # With no direction to go by, take the best informed.
        return defined[-1]
    return (max if better == "higher" else min)(defined, key=lambda each: each.score)


def mean_estimate(predicted: Predictions, parts: Partitions, scoring: Scoring) -> float:
    # A user's metric may have no answer for constant predictions.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        repeats = scoring.repeats(predicted, parts)
        estimates = [repeat_estimate(scoring.formula, *each, scoring.rule) for each in repeats]
        return float(np.mean(estimates))
    return np.nan


def averages(labels: Array, outcome: Outcome, parts: Partitions) -> Predictions:
    """Each label's training mean, or its class frequencies. A new label gets everyone's."""
    y, shape = outcome.values, (parts.n_folds, labels.max() + 1)
    columns = [y] if outcome.classes is None else [y == c for c in range(len(outcome.classes))]
    means = []
    for folds in parts.folds:
        cells = folds * shape[1] + labels
        held_out = [np.bincount(cells, each, np.prod(shape)) for each in (None, *columns)]
        sums = np.stack(held_out, axis=-1).reshape(*shape, -1)
        sums = sums.sum(axis=0) - sums  # folds × labels × (count, sums), in the training rows
        sums = np.where(sums[:, :, :1] > 0, sums, sums.sum(axis=1, keepdims=True))
        means.append((sums[:, :, 1:] / sums[:, :, :1])[folds, labels])
    table = np.array(means)
    if outcome.classes is None:
        return Predictions(table[:, :, 0])
    return Predictions(table.argmax(axis=2), dict.fromkeys(RANKINGS, table))


def least_squares(fixed: Array, y: Array, parts: Partitions) -> Predictions:
    W, predicted = np.column_stack([np.ones(len(y)), fixed]), np.empty(parts.folds.shape)
    WtW, Wty = W.T @ W, W.T @ y
    for fit, rows in enumerate(parts.every_fold()):
        effects = np.linalg.solve(WtW - W[rows].T @ W[rows], Wty - W[rows].T @ y[rows])
        predicted[fit // parts.n_folds, rows] = W[rows] @ effects
    # Equal predictions must be equal even near 0, or rounding would pass for a correlation.
    unit = 1e-9 * (y.std() or 1)
    return Predictions(np.round(predicted / unit) * unit)
