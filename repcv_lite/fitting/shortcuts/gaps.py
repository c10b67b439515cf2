"""GBLUP with gaps. Each training set fills them differently, so each has its own kernel.

Only the few filled cells differ, though, so that kernel is a shared one plus a sparse product.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigvalsh_tridiagonal
from scipy.linalg.lapack import dormqr, dptsv, dsytrd
from scipy.sparse import csc_array

from ...arrays import Array
from ...gblup import reml
from ...partitions import Partitions
from .tall import Answer
from .wide import block_of
from .wide_reml import choice


@dataclass(frozen=True)
class Tridiagonal(reml.Spectrum):
    """With three diagonals, solving is so quick that REML needs no eigenvectors."""

    diagonal: Array
    beside: Array

    def residuals(self, log_penalty: Array | float) -> Array:
        solved = [
            dptsv(1 + self.diagonal * weight, self.beside * weight, self.y_along)[2]
            for weight in np.exp(-np.ravel(log_penalty))
        ]
        return np.reshape(solved, (*np.shape(log_penalty), -1))

    def sum_of_squares(self, log_penalty: Array | float) -> Array:
        return np.asarray(self.residuals(log_penalty) @ self.y_along)

    def growth(self, log_penalty: Array | float) -> Array:
        residuals = self.residuals(log_penalty)
        return np.asarray(1 - (residuals**2).sum(axis=-1) / (residuals @ self.y_along))


def with_gaps(Z: Array, gaps: Array, y: Array, fixed: Array, parts: Partitions) -> Iterator[Answer]:
    """``Z`` is centred, with 0 in its gaps."""
    shared, n_seen, unit = Z @ Z.T, len(Z) - gaps.sum(axis=0), Z.std() or 1
    # The correction is tiny, so single precision leaves the sum accurate.
    filled, halfway = csc_array(gaps, dtype=np.float32), (Z.T / unit).astype(np.float32, order="C")
    columns = np.repeat(np.arange(Z.shape[1]), np.diff(filled.indptr))
    for test in parts.every_fold():
        # Each column sums to 0, so the held-out rows give the sum of the others.
        seen = n_seen - len(test) + gaps[test].sum(axis=0)
        filled.data[:] = (-Z[test].sum(axis=0) / np.maximum(seen, 1) / unit)[columns]
        halfway[columns, filled.indices] = filled.data / 2
        # With F the filled cells, (Z + F)(Z + F)' = Z Z' + C + C', where C = F (Z + F / 2)'.
        correction = (filled @ halfway).astype(float) * unit**2
        yield from_kernel(shared + correction + correction.T, y, fixed, test)


def from_kernel(kernel: Array, y: Array, fixed: Array, test: Array) -> Answer:
    train = np.delete(np.arange(len(y)), test)
    covariates = fixed - fixed[train].mean(axis=0)
    basis, triangle = np.linalg.qr(covariates[train])
    block = reml.centred_kernel(block_of(kernel, train))
    squares, yc = block.trace(), reml.without(basis, reml.centred(y[train]))
    adjusted = reml.without(basis, reml.without(basis, block).T)

    # Half of an eigendecomposition: turn the axes until the kernel has only three diagonals.
    steps, diagonal, beside, sizes, _ = dsytrd(adjusted, lower=True, lwork=64 * len(train))

    def turned(values: Array, direction: str) -> Array:
        rest = dormqr("L", direction, steps[1:, :-1], sizes, values[1:, None], 1)[0]
        return np.append(values[0], rest)

    eigenvalues = eigvalsh_tridiagonal(diagonal, beside, lapack_driver="sterf")
    real, dof = eigenvalues[eigenvalues > 1e-8 * eigenvalues[-1]], len(train) - 1 - fixed.shape[1]
    spectrum = Tridiagonal(real, turned(yc, "T"), 0, dof, diagonal, beside)
    penalty = spectrum.best_penalty()
    if len(real) < dof and not penalty > 1e-4 * real.max(initial=0):
        return None, {}  # Rows are near copies, and so small a penalty would let rounding count.
    weights = np.zeros(len(y))
    weights[train] = turned(spectrum.residuals(np.log(penalty)) / penalty, "N")

    genetic = kernel @ weights
    left = (y - genetic)[train]
    rest = left.mean() + covariates[test] @ np.linalg.solve(triangle, basis.T @ left)
    return genetic[test] + rest, choice(penalty, squares, len(train))
