"""Held-out ridge predictions for many rows and few markers, with no n × n matrix.

A linear model needs only the cross-products of its training rows, and those are
the cross-products of all rows minus the held-out rows' share.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeAlias

import numpy as np
from scipy.linalg.lapack import dpocon, dposv
from scipy.sparse.linalg import LinearOperator, cg

from ...arrays import Array
from ...gblup.reml import centred
from ...partitions import Partitions
from ...splitting.labels import rows_by_code
from .wide import MAX_CONDITION

ROWS_PER_CELL = 100  # Below this, sharing work between repeats costs more than it saves.

Answer: TypeAlias = tuple[Array | None, dict[str, float]]  # and what the training set chose


@dataclass(frozen=True)
class Training:
    """One training set's means and centred cross-products. The last column is y."""

    n: int
    means: Array
    products: Array


class TallRidge:
    """Ridge with any rows held out, for each of several penalties."""

    def __init__(self, X: Array, y: Array, alphas: Array, scaled: bool = False) -> None:
        self.alphas, self.scaled, self.y_mean = alphas, scaled, y.mean()
        if scaled:  # A constant column has no scale, and no effect.
            X = X[:, (X[0] != X).any(axis=0)]
        # The column of ones makes the cross-products hold the counts and sums too.
        self.data = np.empty((len(y), X.shape[1] + 2))
        self.data[:, 0], self.data[:, -1] = 1, centred(y)
        centred(X, out=self.data[:, 1:-1])
        self.total = self.data.T @ self.data

    def share(self, rows: Array) -> Array:
        block = self.data.take(rows, axis=0)
        return block.T @ block

    def without(self, share: Array) -> Training:
        left = self.total - share
        n, sums = left[0, 0], left[0, 1:]
        return Training(round(n), sums / n, left[1:, 1:] - np.outer(sums / n, sums))

    def effects(self, training: Training, alpha: float | Array) -> Array | None:
        """The marker effects, or None if the subtraction or the solve loses too many digits."""
        if self.scaled:  # Dividing a column by its SD multiplies its penalty by its variance.
            alpha = alpha * np.maximum(training.products.diagonal()[:-1], 0) / training.n
        size = np.sqrt(self.total.diagonal()[1:-1] + alpha)
        y_swamped = training.products[-1, -1] * MAX_CONDITION < self.total[-1, -1]
        if y_swamped or not (size.size and size.all()):
            return None
        # On this scale no entry exceeds 1, so a large enough penalty proves the solve safe.
        matrix, penalty = training.products[:-1, :-1] / size / size[:, None], alpha / size**2
        matrix.flat[:: len(matrix) + 1] += penalty
        safe = penalty.min() * MAX_CONDITION > len(matrix)
        norm = 1 if safe else max(np.linalg.norm(matrix, 1), 1)
        right = training.products[:-1, -1] / size
        factor, effects, failed = dposv(matrix.T, right, lower=True, overwrite_a=True)
        if failed or not (safe or dpocon(factor, norm, uplo="L")[0] * MAX_CONDITION > 1):
            return None
        return np.asarray(effects / size)

    def weights(self, training: Training, effects: Array | None) -> Array:
        """What to multiply ``data`` by to predict: an intercept, the effects, and 0 for y."""
        if effects is None:
            return np.full(len(self.total), np.nan)
        intercept = self.y_mean + training.means[-1] - training.means[:-1] @ effects
        return np.concatenate([[intercept], effects, [0]])

    def predict(self, sets: Iterable[Array]) -> Iterator[Array | None]:
        """For each set of rows, its predictions from all other rows, as penalties × rows."""
        for rows in sets:
            training = self.without(self.share(rows))
            weights = [self.weights(training, self.effects(training, a)) for a in self.alphas]
            yield unless_nan(np.array(weights) @ self.data[rows].T)

    def predict_folds(
        self, parts: Partitions, fit: Callable[[Training], Answer]
    ) -> Iterator[Answer]:
        """Each fold's predictions, with the effects that ``fit`` finds in its training set."""

        def weights_without(share: Array) -> tuple[Array, dict[str, float]]:
            effects, chosen = fit(training := self.without(share))
            return self.weights(training, effects), chosen

        most_cells = max(len(self.data) / max(ROWS_PER_CELL, len(self.total)), 1)
        together = int(np.log(most_cells) / np.log(parts.n_folds))
        if together < 2 or parts.n_folds > len(self.total):
            for rows in parts.every_fold():
                weights, chosen = weights_without(self.share(rows))
                yield unless_nan(self.data[rows] @ weights), chosen
            return
        shares = (self.shares(bundle, parts.n_folds) for bundle in in_steps(parts.folds, together))
        fits = map(weights_without, chain.from_iterable(shares))
        # Predicting everyone for many folds at once reads the data only once.
        for batch in in_steps(parts.folds, max(1, len(self.total) // (2 * parts.n_folds))):
            several, choices = zip(*islice(fits, len(batch) * parts.n_folds), strict=True)
            tests = chain.from_iterable(map(rows_by_code, batch))
            everyone = np.array(several) @ self.data.T
            for values, rows, chosen in zip(everyone, tests, choices, strict=True):
                yield unless_nan(values[rows]), chosen

    def by_steps(self, parts: Partitions, alpha: float) -> Iterator[Array]:
        """With hundreds of columns, solving wide.py's equations by conjugate gradients is quicker.

        It takes many folds at once, and stops at the first batch that does not settle.
        """
        X, y = self.data[:, :-1], self.data[:, -1]
        matrix = self.total[:-1, :-1] + np.diag(np.r_[0, np.full(X.shape[1] - 1, alpha)])
        if np.linalg.norm(self.total[1:-1, 1:-1], 1) > 1e4 * alpha:
            return  # A small residual would not prove a small error.
        inverse = np.linalg.inv(matrix)
        residuals = y - X @ (inverse @ self.total[:-1, -1])
        for batch in in_steps(parts.folds, max(1, 100 // parts.n_folds)):
            held_out = batch[:, None] == np.arange(parts.n_folds)[:, None]

            def times_blocks(flat: Array, held_out: Array = held_out) -> Array:
                apart = (held_out * flat.reshape(-1, 1, len(y))).reshape(-1, len(y))
                fitted = (apart @ X @ inverse @ X.T).reshape(held_out.shape)
                return np.asarray(flat - (fitted * held_out).sum(axis=1).ravel())

            blocks = LinearOperator((batch.size, batch.size), times_blocks, dtype=float)
            errors, failed = cg(blocks, np.tile(residuals, len(batch)), rtol=1e-11, maxiter=40)
            if failed:
                return
            predicted = self.y_mean + y - errors.reshape(batch.shape)
            for folds, values in zip(batch, predicted, strict=True):
                yield from (values[rows] for rows in rows_by_code(folds))

    def shares(self, bundle: Array, n_folds: int) -> list[Array]:
        """Every fold's share in several repeats, from one pass over the rows.

        Rows that are fold-mates in all these repeats form a cell. A cell's
        cross-products are computed once, and added to its fold in each repeat.
        """
        shares = [np.zeros_like(self.total) for _ in range(len(bundle) * n_folds)]
        for rows in filter(len, rows_by_code(n_folds ** np.arange(len(bundle)) @ bundle)):
            share = self.share(rows)
            for repeat, fold in enumerate(bundle[:, rows[0]].tolist()):
                shares[repeat * n_folds + fold] += share
        return shares


def in_steps(folds: Array, step: int) -> Iterator[Array]:
    return (folds[start : start + step] for start in range(0, len(folds), step))


def unless_nan(values: Array) -> Array | None:
    return None if np.isnan(values[..., 0]).any() else values
