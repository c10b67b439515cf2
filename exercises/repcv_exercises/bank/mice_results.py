"""What a student should find on their mice, by algebra, so that a class is graded quickly.

Nothing here is iterative or random, so machines agree to rounding error. The tests compare
every number with `evaluate` and scikit-learn's ridge.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from . import mice

ALPHA = 1000


@dataclass(frozen=True)
class Design:
    """Each repeat's correlation under one design."""

    estimates: np.ndarray  # the fold scores, weighted by size
    pooled: np.ndarray


@dataclass(frozen=True)
class Holdout:
    """Mice that the model never saw, and its predictions for them."""

    rows: np.ndarray
    predicted: np.ndarray

    @property
    def y(self) -> np.ndarray:
        return np.asarray(mice.column("weight")[self.rows])

    @property
    def score(self) -> float:
        return r(self.y, self.predicted)

    @property
    def r_squared(self) -> float:
        return float(1 - np.mean((self.y - self.predicted) ** 2) / self.y.var())

    @cached_property
    def resampled(self) -> np.ndarray:
        """The correlation in each resample of the families, from each family's sums."""
        labels, codes = np.unique(mice.column("family")[self.rows], return_inverse=True)
        a, b = self.y - self.y.mean(), self.predicted - self.predicted.mean()
        drawn = mice.resamples(len(labels))
        terms = (np.ones(len(a)), a, b, a * a, b * b, a * b)
        n, sa, sb, saa, sbb, sab = (np.bincount(codes, term)[drawn].sum(axis=1) for term in terms)
        return np.asarray((n * sab - sa * sb) / np.sqrt((n * saa - sa**2) * (n * sbb - sb**2)))

    @cached_property
    def interval(self) -> np.ndarray:
        return np.asarray(np.quantile(self.resampled, [0.025, 0.975]))


@dataclass(frozen=True)
class Results:
    n_mice: int
    designs: dict[str, Design]
    tests: dict[str, Holdout]
    fitted: float  # the correlation in the training mice themselves
    family_mean: float  # the baseline's mean correlation, with random folds

    def mean(self, design: str) -> float:
        return float(self.designs[design].estimates.mean())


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


def cross_validate(
    predict: Callable[[np.ndarray], np.ndarray], y: np.ndarray, partitions: np.ndarray
) -> Design:
    """`predict` takes the positions of a fold's mice, and learns from the others."""
    estimates, pooled = [], []
    for folds in partitions:
        held_out = [np.flatnonzero(folds == k) for k in range(mice.N_FOLDS)]
        predicted = np.empty(len(y))
        for test in held_out:
            predicted[test] = predict(test)
        estimates.append(sum(len(test) * r(y[test], predicted[test]) for test in held_out) / len(y))
        pooled.append(r(y, predicted))
    return Design(np.array(estimates), np.array(pooled))


def analyse(own: mice.Share) -> Results:
    y, P = mice.column("weight")[own.rows], residual_maker(own.rows)
    weights = P @ y
    family = np.unique(mice.column("family")[own.rows], return_inverse=True)[1]

    def ridge(test: np.ndarray) -> np.ndarray:
        """A fold's held-out residuals follow from its own block of P, without a refit."""
        return np.asarray(y[test] - np.linalg.solve(P[test][:, test], weights[test]))

    def family_mean(test: np.ndarray) -> np.ndarray:
        """A mouse with no brother in training gets the mean of all who are."""
        training = np.ones(len(y))
        training[test] = 0
        sums, counts = np.bincount(family, training * y), np.bincount(family, training)
        means = np.where(counts > 0, sums / counts.clip(1), sums.sum() / counts.sum())
        return np.asarray(means[family[test]])

    fitted, genetic = y - ALPHA * weights, weights @ kernel()[own.rows]
    predicted = genetic + (fitted - genetic[own.rows]).mean()
    return Results(
        n_mice=len(y),
        designs={name: cross_validate(ridge, y, folds) for name, folds in own.folds.items()},
        tests={name: Holdout(rows, predicted[rows]) for name, rows in own.tests.items()},
        fitted=r(y, fitted),
        family_mean=float(cross_validate(family_mean, y, own.folds["random"]).estimates.mean()),
    )


@lru_cache(maxsize=4096)  # A student's questions share one analysis.
def results(seed: int) -> Results:
    return analyse(mice.share(seed))
