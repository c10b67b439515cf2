"""What a student should find on their mice, by algebra, so that a class is graded quickly.

Nothing here is iterative or random, so machines agree to rounding error. The tests compare
every number with `evaluate` and scikit-learn's ridge.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from . import mice

ALPHA = 1000


@dataclass(frozen=True)
class Design:
    """The correlations under one design."""

    fold_scores: np.ndarray  # repeats × folds
    estimates: np.ndarray  # the fold scores, weighted by size
    pooled: np.ndarray


@dataclass(frozen=True)
class Results:
    random: Design
    family: Design
    fitted: float  # the correlation in the training mice themselves
    later: float
    later_r2: float
    later_refitted: float  # from a model that was fitted on the later mice


@cache
def kernel() -> np.ndarray:
    """The products of all the mice's markers. They are whole numbers, and so exact."""
    markers = mice.males()[0].to_numpy(float)
    return np.asarray(markers @ markers.T)


def residual_maker(rows: np.ndarray) -> np.ndarray:
    """The matrix P for which P @ y is ridge's residuals over ALPHA, with a free intercept."""
    inverse = np.linalg.inv(kernel()[np.ix_(rows, rows)] + ALPHA * np.eye(len(rows)))
    sums = inverse.sum(axis=0)
    return np.asarray(inverse - np.outer(sums, sums) / sums.sum())


def r(y: np.ndarray, predicted: np.ndarray) -> float:
    a, b = y - y.sum() / len(y), predicted - predicted.sum() / len(y)
    return float(a @ b / (a @ a * (b @ b)) ** 0.5)


def cross_validate(P: np.ndarray, y: np.ndarray, partitions: np.ndarray) -> Design:
    """A fold's held-out residuals follow from its own block of P, without a refit."""
    weights, scores, estimates, pooled = P @ y, [], [], []
    for folds in partitions:
        held_out = [np.flatnonzero(folds == k) for k in range(mice.N_FOLDS)]
        predicted = y.copy()
        for test in held_out:
            predicted[test] -= np.linalg.solve(P[test][:, test], weights[test])
        scores.append([r(y[test], predicted[test]) for test in held_out])
        estimates.append(np.bincount(folds) @ scores[-1] / len(y))
        pooled.append(r(y, predicted))
    return Design(np.array(scores), np.array(estimates), np.array(pooled))


@cache
def refitted(rows: tuple[int, ...]) -> float:
    y = mice.males()[1]["weight"].to_numpy()[list(rows)]
    return r(y, y - ALPHA * residual_maker(np.array(rows)) @ y)


@lru_cache(maxsize=4096)  # A student's questions share one analysis.
def results(seed: int) -> Results:
    own, weight = mice.share(seed), mice.males()[1]["weight"].to_numpy()
    y, y_later, P = weight[own.rows], weight[own.later], residual_maker(own.rows)
    fitted = y - ALPHA * (P @ y)
    genetic = kernel()[own.rows].T @ (P @ y)
    later = genetic[own.later] + (fitted - genetic[own.rows]).mean()
    return Results(
        random=cross_validate(P, y, own.folds["random"]),
        family=cross_validate(P, y, own.folds["family"]),
        fitted=r(y, fitted),
        later=r(y_later, later),
        later_r2=float(1 - np.mean((y_later - later) ** 2) / y_later.var()),
        later_refitted=refitted(tuple(own.later.tolist())),
    )
