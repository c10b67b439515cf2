"""GBLUP's REML in every training set, from one eigendecomposition.

For a given penalty, the block that gives a fold's residuals also gives its training
set's likelihood. Both are smooth in the log penalty, so they are computed at a few
shared Chebyshev nodes and interpolated at each training set's own optimum.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.polynomial import chebyshev
from scipy.linalg.blas import dsymv, dsyrk

from ...arrays import Array
from ...gblup import reml
from ...partitions import Partitions
from .recipe import NoShortcut
from .ridge import SMALL
from .tall import Answer
from .wide import block_of, solve_block

REACH = 2.5  # The nodes span at most this far, in log penalty, on each side of their centre.
LOOKOUTS = np.array([1.5, 4.0])  # This far beyond the nodes, these watch for a second optimum.
MOST_POINTS = 22  # the nodes, the lookouts and the two bounds
BATCH = 250  # the most folds that share a pass over the points


def choice(penalty: float, squares: float, n: int) -> dict[str, float]:
    return {"alpha": penalty, "heritability": reml.heritability(squares / (n - 1), penalty)}


class WideREML:
    def __init__(self, kernel: Array, y: Array, fixed: Array, parts: Partitions) -> None:
        self.kernel, self.fixed, self.parts = kernel, fixed, parts
        self.y, self.yc = y, reml.without(fixed, reml.centred(y))
        adjusted = reml.without(fixed, reml.without(fixed, kernel).T)
        eigenvalues, self.vectors = reml.principal_axes(adjusted)
        if eigenvalues.sum() > (1 + 1e-8) * adjusted.trace():
            raise NoShortcut("the kernel has negative eigenvalues, perhaps from rounding")
        if reml.is_uneven(eigenvalues):
            raise NoShortcut("one direction dominates the kernel")
        along, dof = self.vectors.T @ self.yc, len(y) - 1 - fixed.shape[1]
        self.spectrum = reml.Spectrum.of(eigenvalues, along, float(self.yc @ self.yc), dof)
        if not np.isfinite(penalty := self.spectrum.best_penalty()):
            raise NoShortcut("the markers or the trait are constant")
        # All the data say where to put the nodes, but never which penalty a fold gets.
        middle = np.log(self.spectrum.marker_variance)
        centre = np.clip(np.log(penalty), middle - 3, middle + 3)
        self.reach = self.needed_reach(centre) if centre == np.log(penalty) else REACH
        # The curves are smooth within π of the real line, so this many nodes give seven digits.
        nodes = chebyshev.chebpts1(int(np.ceil(14.6 / np.arcsinh(np.pi / self.reach))) + 2)
        self.to_coefficients = np.linalg.inv(chebyshev.chebvander(nodes, len(nodes) - 1))
        left = [self.spectrum.bounds[0], *(centre - self.reach - LOOKOUTS[::-1])]
        right = [*(centre + self.reach + LOOKOUTS), self.spectrum.bounds[1]]
        self.points = np.concatenate([left, centre + self.reach * nodes, right])
        self.nodes = slice(len(left), -len(right))

    def needed_reach(self, optimum: float) -> float:
        """A sharper valley holds the training sets' optima closer. Whole groups move them more."""
        bend = (self.spectrum.slope(optimum + 0.01) - self.spectrum.slope(optimum - 0.01)) / 0.02
        sd = np.sqrt(2 / max(bend, 1e-9) / (self.parts.n_folds - 1))
        return float(np.clip((16 if self.parts.groups else 8) * sd, 0.5, REACH))

    def residual_maker(self, log_penalty: float) -> Array:
        """Only its upper triangle, which is all that a block's Cholesky factor needs."""
        n, left = len(self.y), self.spectrum.shrinkage(log_penalty)
        if len(left) == self.spectrum.dof:  # With no subtraction, tiny penalties stay accurate.
            return np.asarray(dsyrk(1, self.vectors * np.sqrt(left), lower=True).T)
        scaled = np.vstack(
            [np.full(n, n**-0.5), self.fixed.T, (self.vectors * np.sqrt(1 - left)).T]
        )
        A: Array = dsyrk(-1, scaled.T, lower=True).T
        A.flat[:: n + 1] += 1
        return A

    def predict_folds(self) -> Iterator[Answer]:
        remaining, n = self.parts.every_fold(), len(self.y)
        # Each batch builds every point's matrix again. The first takes about as long over its
        # folds as over that, so that an early Ctrl-C has something to keep.
        size = BATCH if n <= SMALL else int(np.clip(self.parts.n_folds**3, BATCH // 8, BATCH))
        while batch := list(islice(remaining, size)):
            size = min(4 * size, BATCH)
            deviances, residuals = self.at_points(batch)
            weights, trusted = self.interpolate(deviances)
            for i, rows in enumerate(batch):
                values = self.y[rows] - weights[i] @ residuals[i][self.nodes]
                penalty = float(np.exp(weights[i] @ self.points[self.nodes]))
                chosen = choice(penalty, self.training_squares(rows), len(self.y) - len(rows))
                yield values if trusted[i] else None, chosen

    def training_squares(self, rows: Array) -> float:
        """The markers' sum of squares about the means of all other rows."""
        block = block_of(self.kernel, rows)
        return float(self.kernel.trace() - block.trace() - block.sum() / (len(self.y) - len(rows)))

    def at_points(self, batch: list[Array]) -> tuple[Array, list[Array]]:
        """Each training set's deviance (points × folds) and held-out residuals at each point."""
        squares, log_blocks = np.full((2, len(self.points), len(batch)), np.nan)
        residuals = [np.empty((len(self.points), len(rows))) for rows in batch]
        for j, log_penalty in enumerate(self.points):
            A = self.residual_maker(log_penalty)
            Ay = dsymv(1, A.T, self.yc, lower=True)
            total = float(self.spectrum.sum_of_squares(log_penalty))
            for i, rows in enumerate(batch):
                if solved := solve_block(block_of(A, rows), Ay[rows]):
                    residuals[i][j], diagonal = solved
                    left = total - Ay[rows] @ residuals[i][j]
                    squares[j, i] = left if left > 1e-4 * total else np.nan
                    log_blocks[j, i] = 2 * np.log(diagonal).sum()
        log_all = -np.log(self.spectrum.shrinkage(self.points)).sum(axis=1, keepdims=True)
        dof = self.spectrum.dof - np.array([len(rows) for rows in batch])
        return reml.deviance(squares, log_all + log_blocks, dof), residuals

    def interpolate(self, deviances: Array) -> tuple[Array, Array]:
        """The nodes' weights at each training set's optimum, and whether to trust it."""
        curve = self.to_coefficients @ np.nan_to_num(deviances[self.nodes])
        grid = np.linspace(-1, 1, 201)
        best = grid[chebyshev.chebval(grid, curve).argmin(axis=1)]
        for _ in range(4):  # Newton's method
            lowest, slope, bend = (
                chebyshev.chebval(best, chebyshev.chebder(curve, order), tensor=False)
                for order in range(3)
            )
            best = np.clip(best - slope / np.maximum(bend, 1e-9), -1, 1)

        precise = (np.abs(best) < 0.95) & (np.abs(curve[-2:]).sum(axis=0) < 1e-6 * bend)
        # A single valley falls up to the optimum and rises after it. Where the
        # curve does otherwise, it must stay well clear of the lowest value.
        steps = np.diff(deviances, axis=0)
        optimum = self.points[self.nodes].mean() + self.reach * best
        after, before = self.points[1:, None] > optimum, self.points[:-1, None] < optimum
        wrong_way = np.where(after, steps < 0, steps > 0) & (after != before)
        close = np.minimum(deviances[1:], deviances[:-1]) < lowest + 2
        single = ~(wrong_way & close).any(axis=0) & np.isfinite(deviances).all(axis=0)
        return chebyshev.chebvander(best, len(curve) - 1) @ self.to_coefficients, precise & single
