"""What could be scored on the same folds without any markers."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..display.report import decimals_for
from ..metrics import repeat_estimate
from ..partitions import Partitions
from ..splitting.labels import cross_count, rows_by_code
from .predictions import Outcome, Predictions
from .scoring import Scoring


@dataclass(frozen=True)
class Baseline:
    name: str
    score: float

    def words(self) -> str:
        if not np.isfinite(self.score):
            return f"undefined for {self.name}"
        return f"{self.score:.{decimals_for(abs(self.score), 0)}f}, from {self.name}"


def strongest_baseline(parts: Partitions, scoring: Scoring, fixed: Array) -> Baseline:
    chance = scoring.metric.chance
    found = [] if chance is None else [Baseline("chance", chance)]
    for name, predicted in rivals(parts, scoring, fixed):
        score = np.nan
        with suppress(Exception):  # A user's metric may have no answer for constant predictions.
            score = mean_estimate(predicted, parts, scoring)
        found.append(Baseline(name, score))
    defined = [each for each in found if np.isfinite(each.score)] or found
    if scoring.metric.better is None:  # With no direction to go by, take the best informed.
        return defined[-1]
    return (max if scoring.metric.better == "higher" else min)(defined, key=lambda each: each.score)


def mean_estimate(predicted: Predictions, parts: Partitions, scoring: Scoring) -> float:
    formula, repeats = scoring.metric.formula, scoring.repeats(predicted, parts)
    with warnings.catch_warnings(action="ignore"):
        return float(np.mean([repeat_estimate(formula, *each, scoring.rule) for each in repeats]))


def rivals(parts: Partitions, scoring: Scoring, fixed: Array) -> Iterator[tuple[str, Predictions]]:
    outcome = scoring.outcome
    guess = "mean" if outcome.classes is None else "majority class"
    if outcome.classes is not None and scoring.metric.needs in ("probabilities", "ranking"):
        guess = "class frequencies"
    if scoring.metric.chance is None:  # For r and AUC, one guess for everyone is chance.
        everyone = np.zeros(parts.n_individuals, dtype=int)
        yield f"always predicting the training set's {guess}", averages(everyone, outcome, parts)
    if parts.strata and not comes_from(outcome, parts.strata.codes):
        yield f"predicting each stratum's {guess}", averages(parts.strata.codes, outcome, parts)
    if fixed.size:
        yield "fitting the fixed effects alone", least_squares(fixed, outcome.values, parts)


def averages(strata: Array, outcome: Outcome, parts: Partitions) -> Predictions:
    """Each stratum's training mean, or its class frequencies. A new stratum gets everyone's."""
    y, shape = outcome.values, (parts.n_folds, strata.max() + 1)
    columns = [y] if outcome.classes is None else [y == c for c in range(len(outcome.classes))]
    means = []
    for folds in parts.folds:
        cells = folds * shape[1] + strata
        held_out = [np.bincount(cells, each, np.prod(shape)) for each in (None, *columns)]
        sums = np.stack(held_out, axis=-1).reshape(*shape, -1)
        sums = sums.sum(axis=0) - sums  # folds × strata × (count, sums), in the training rows
        sums = np.where(sums[:, :, :1] > 0, sums, sums.sum(axis=1, keepdims=True))
        means.append((sums[:, :, 1:] / sums[:, :, :1])[folds, strata])
    table = np.array(means)
    if outcome.classes is None:
        return Predictions(table[:, :, 0])
    return Predictions(table.argmax(axis=2), table)


def least_squares(fixed: Array, y: Array, parts: Partitions) -> Predictions:
    W, predicted = np.column_stack([np.ones(len(y)), fixed]), np.empty(parts.folds.shape)
    WtW, Wty = W.T @ W, W.T @ y
    for fit, rows in enumerate(parts.every_fold()):
        effects = np.linalg.solve(WtW - W[rows].T @ W[rows], Wty - W[rows].T @ y[rows])
        predicted[fit // parts.n_folds, rows] = W[rows] @ effects
    # Equal predictions must be exactly equal, or rounding would pass for a correlation.
    unit = 1e-9 * (y.std() or 1)
    return Predictions(np.round(predicted / unit) * unit)


def comes_from(outcome: Outcome, strata: Array) -> bool:
    """Strata that were made by cutting y would tell a baseline the answer."""
    if outcome.classes is not None or len(outcome.distinct) <= 5:
        shape = strata.max() + 1, len(outcome.distinct)
        holds = cross_count(strata, outcome.labels.codes, shape) > 0
        linked = np.linalg.matrix_power(1.0 * holds.T @ holds > 0, shape[1])
        return not linked.all()  # Some values of y never share a stratum with the others.
    members = [rows for rows in rows_by_code(strata) if len(rows)]
    cut = cut_above(outcome.values, members) | cut_above(-outcome.values, members)
    return bool(cut.mean() > 0.8)


def cut_above(y: Array, members: list[Array]) -> Array:
    """For each stratum: does it stop dead where another one starts?"""
    pieces = [np.sort(y[rows]) for rows in members]
    in_order = sorted(pieces, key=lambda piece: (piece[0], piece[-1]))
    starts = np.array([piece[0] for piece in in_order])

    def is_cut(piece: Array) -> bool:
        j = starts.searchsorted(piece[-1])
        return any(other is not piece and meet(piece, other) for other in in_order[j : j + 2])

    return np.array([is_cut(piece) for piece in pieces])


def meet(below: Array, above: Array) -> bool:
    """Real sites can lie wholly apart too, but their values thin out between them."""
    m = min(5, len(below) // 3, len(above) // 3)
    if m < 2 or len(np.unique(np.r_[below[-m:], above[:m]])) <= m + 1:
        return m >= 2  # Tied values show no density.
    usual = max(np.median(side[2 * m - 1 :] - side[: 1 - 2 * m]) for side in (below, above))
    return bool(above[m - 1] - below[-m] < 1.8 * usual)
