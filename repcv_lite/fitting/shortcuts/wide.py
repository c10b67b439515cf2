"""Held-out ridge predictions from one n × n matrix.

Let A = I − H, where H is the ridge hat matrix of all the data. A model trained
without the rows t misses them by ``solve(A[t, t], (A @ y)[t])``. The held-out
outcomes cancel in that expression, so nothing leaks.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf, dpotri

from ...arrays import Array
from ...gblup.reml import centred

MAX_CONDITION = 1e7  # Beyond this, rounding could reach the eighth digit.


def residual_maker(kernel: Array, alpha: float) -> Array:
    """A / alpha, for an unpenalised intercept; an error if it cannot be had accurately."""
    n = len(kernel)
    # A centred kernel is singular along the ones. Lift that direction, and remove it below.
    lift = kernel.trace() / n
    matrix = kernel + lift / n
    matrix.flat[:: n + 1] += alpha
    size = np.linalg.norm(matrix, 1)
    factor, failed = dpotrf(matrix.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError
    triangle = dpotri(factor, overwrite_c=True)[0].T
    inverse: Array = triangle + triangle.T
    inverse.flat[:: n + 1] /= 2
    if not size * np.linalg.norm(inverse, 1) < MAX_CONDITION:
        raise np.linalg.LinAlgError
    inverse -= 1 / (n * (lift + alpha))
    return inverse


def block_of(A: Array, rows: Array) -> Array:
    return np.asarray(A.ravel().take(rows[:, None] * len(A) + rows))


def solve_block(block: Array, right: Array) -> tuple[Array, Array] | None:
    """The held-out residuals, and the diagonal of their block's Cholesky factor."""
    factor, residuals, failed = dposv(block.T, right, lower=True, overwrite_a=True)
    return None if failed else (residuals, factor.diagonal())


class WideRidge:
    """Ridge with any rows held out, for each of several penalties."""

    def __init__(self, X: Array, y: Array, alphas: Array) -> None:
        Xc = centred(X)
        kernel = Xc @ Xc.T
        del Xc  # It is as large as X.
        self.matrices = [residual_maker(kernel, alpha) for alpha in alphas]
        self.y, self.Ay = y, [A @ centred(y) for A in self.matrices]

    def predict(self, sets: Iterable[Array]) -> Iterator[Array | None]:
        """For each set of rows, its predictions from all other rows, as penalties × rows."""
        for rows in sets:
            cells = rows[:, None] * len(self.y) + rows  # The same for every penalty.
            pairs = zip(self.matrices, self.Ay, strict=True)
            solved = (solve_block(A.ravel().take(cells), Ay[rows]) for A, Ay in pairs)
            residuals = [each[0] for each in solved if each]
            yield self.y[rows] - residuals if len(residuals) == len(self.Ay) else None
