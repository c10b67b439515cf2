"""Held-out ridge predictions when each training set has its own means and scales.

Those differ little from the means and scales of all the data. So the solver for all the
data is nearly right for each training set, and conjugate gradients correct it in a few
steps. It only steers the search: the equations that are solved hold training rows alone.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from scipy.linalg import get_lapack_funcs
from scipy.sparse import csr_array

from ...arrays import Array
from ...gblup.reml import centred, centred_with_gaps
from .recipe import Recipe
from .wide import block_of, residual_maker

MOST_STEPS = 40
PRECISION = 5e-9  # of a prediction, in SDs of y
BATCH, BATCH_BYTES = 120, 2e8  # the most training sets, and memory, to take at a time


class PreparedRidge:
    """Below, tables have a row for each training set, so one product serves them all."""

    def __init__(self, X: Array, y: Array, alphas: Array, recipe: Recipe) -> None:
        self.y, self.alphas, self.recipe = y, alphas, recipe
        self.Z, self.means = centred_with_gaps(X)
        self.X, self.squares = X, self.Z**2
        self.gaps = csr_array(np.isnan(X), dtype=float)
        scaled = self.Z * np.sqrt(self.statistics(np.ones((1, len(y))))[1])
        kernel = scaled @ scaled.T
        # A prediction's squared error is at most the solver's, times its entry in the kernel.
        self.goal = PRECISION**2 * y.var() / (kernel.diagonal().mean() or 1)
        # These only steer, so single precision will do, unless the penalty is tiny.
        tiny = 1e-4 * np.linalg.norm(kernel)
        self.matrices = [
            residual_maker(kernel, alpha).astype(np.float32 if alpha > tiny else float)
            for alpha in alphas
        ]

    def statistics(self, train: Array) -> tuple[Array, Array, Array]:
        """Each training set's means and 1 / variances, and whether rounding has spared them."""
        n_train = train.sum(axis=1, keepdims=True)
        n_seen = n_train - train @ self.gaps
        means = train @ self.Z / np.maximum(n_seen, 1)
        trusted = np.ones(len(train), dtype=bool)
        if not self.recipe.scales:
            return means, np.ones_like(means), trusted
        total = train @ self.squares
        squares = total - n_seen * means**2
        doubtful = squares <= 1e-6 * total + n_seen * (1e-7 * self.means) ** 2
        for i in np.flatnonzero(doubtful.any(axis=1)):  # A constant column simply drops out.
            values = self.X[np.ix_(train[i] > 0, doubtful[i])]
            trusted[i] = not (np.fmax.reduce(values) > np.fmin.reduce(values)).any()
        counts = n_seen if self.recipe.scales_first else n_train
        return means, counts / np.where(doubtful, np.inf, squares), trusted

    def predict(self, sets: Iterable[Array]) -> Iterator[Array | None]:
        """For each set of rows, its predictions from all other rows, as penalties × rows."""
        remaining = iter(sets)
        for first in remaining:
            size = min(BATCH, BATCH_BYTES / 8 / (len(first) ** 2 + 4 * self.Z.shape[1]))
            batch = [first, *islice(remaining, int(size))]
            train = np.ones((len(batch), len(self.y)))
            for i, rows in enumerate(batch):
                train[i, rows] = 0
            means, weights, trusted = self.statistics(train)
            everyone = np.array(
                [self.solve(j, batch, train, means, weights) for j in range(len(self.alphas))]
            )
            for i, rows in enumerate(batch):
                values = everyone[:, i, rows]
                yield values if trusted[i] and np.isfinite(values).all() else None

    def times_kernel(self, values: Array, means: Array, weights: Array) -> Array:
        """Z has 0 in its gaps, and each training set adds its own means there."""
        if not self.gaps.nnz:
            return np.asarray((values @ self.Z * weights) @ self.Z.T)
        effects = (values @ self.Z + values @ self.gaps * means) * weights
        return np.asarray(effects @ self.Z.T + (effects * means) @ self.gaps.T)

    def solve(
        self, j: int, batch: list[Array], train: Array, means: Array, weights: Array
    ) -> Array:
        """Everyone's predictions from each training set, or NaN if the steps did not settle."""
        A, alpha = self.matrices[j], self.alphas[j]
        factorize, solve = get_lapack_funcs(["potrf", "potrs"], [A])
        factors = [factorize(block_of(A, rows).T, lower=True, overwrite_a=True) for rows in batch]

        def training_mean(values: Array) -> Array:
            return np.asarray((values * train).sum(axis=1) / train.sum(axis=1))[:, None]

        def in_training(values: Array) -> Array:
            return np.asarray((values - training_mean(values)) * train)

        def approximate(residual: Array) -> Array:
            """Solve as if every training set had the means and scales of all the data."""
            solved, held_out = residual.astype(A.dtype) @ A, np.zeros_like(residual, A.dtype)
            for i, rows in enumerate(batch):
                held_out[i, rows] = solve(factors[i][0], solved[i, rows], lower=True)[0]
            return in_training(solved - held_out @ A)

        residual = in_training(centred(self.y))
        genetic, direction = np.zeros_like(train), approximate(residual)
        error = (residual * direction).sum(axis=1, keepdims=True)
        for _ in range(MOST_STEPS):
            if not (active := np.abs(error) > self.goal).any():
                break
            change = self.times_kernel(direction, means, weights)
            effect = in_training(change + alpha * direction)
            step = quotient(error, (direction * effect).sum(axis=1, keepdims=True), active)
            genetic += step * change
            residual -= step * effect
            guess, before = approximate(residual), error
            error = (residual * guess).sum(axis=1, keepdims=True)
            direction = guess + quotient(error, before, active) * direction
        failed = (np.abs(error) > self.goal) | (np.array([[code] for _, code in factors]) != 0)
        return np.where(failed, np.nan, genetic + training_mean(self.y - genetic))


def quotient(top: Array, bottom: Array, where: Array) -> Array:
    return np.asarray(np.divide(top, bottom, out=np.zeros_like(top), where=where))
