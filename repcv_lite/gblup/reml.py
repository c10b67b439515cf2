"""Restricted maximum likelihood (REML) for the one number that GBLUP needs.

That number is the penalty: residual variance over marker-effect variance.
Given it, GBLUP is ridge regression. REML looks only at what is left of the data once
the mean and any fixed effects are taken out. Each of those costs a degree of freedom.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from ..arrays import Array

LIMIT = np.log(1e6)  # Beyond this factor of the markers' variance, a penalty changes nothing.
UNEVEN = 1e7  # If columns' variances differ by more, their cross-products lose the small ones.


def deviance(sum_of_squares: Array, log_determinant: Array, dof: int | Array) -> Array:
    """Minus twice the restricted log-likelihood, up to a constant."""
    return np.asarray(dof * np.log(sum_of_squares) + log_determinant)


@dataclass(frozen=True)
class Spectrum:
    """Centred data along the principal axes of the markers, where REML is a simple sum."""

    eigenvalues: Array  # the positive ones
    y_along: Array  # y's coordinate on each axis
    y_rest: float  # y's sum of squares off those axes
    dof: int  # degrees of freedom

    @classmethod
    def of(cls, eigenvalues: Array, y_along: Array, y_squares: float, dof: int) -> "Spectrum":
        spans_everything = len(eigenvalues) >= dof
        rest = 0 if spans_everything else max(y_squares - y_along @ y_along, 0)
        return cls(eigenvalues, y_along, rest, dof)

    @property
    def marker_variance(self) -> float:
        return float(self.eigenvalues.sum() / self.dof)

    @property
    def bounds(self) -> tuple[float, float]:
        """The log penalties to search. One huge column must not hide the small ones."""
        middle = np.log(self.marker_variance)
        return min(middle - LIMIT, np.log(self.eigenvalues.min() / 100)), middle + LIMIT

    def shrinkage(self, log_penalty: Array | float) -> Array:
        """The share of y that stays in the residual, on each axis."""
        return np.asarray(1 / (1 + np.multiply.outer(np.exp(-log_penalty), self.eigenvalues)))

    def sum_of_squares(self, log_penalty: Array | float) -> Array:
        return np.asarray(self.shrinkage(log_penalty) @ self.y_along**2 + self.y_rest)

    def deviance(self, log_penalty: Array) -> Array:
        log_determinant = -np.log(self.shrinkage(log_penalty)).sum(axis=-1)
        return deviance(self.sum_of_squares(log_penalty), log_determinant, self.dof)

    def growth(self, log_penalty: Array | float) -> Array:
        """The derivative of the log of the sum of squares."""
        left = self.shrinkage(log_penalty)
        return np.asarray((left * (1 - left)) @ self.y_along**2 / self.sum_of_squares(log_penalty))

    def slope(self, log_penalty: Array | float) -> Array:
        """The derivative of the deviance. Its root is found more precisely than a minimum."""
        fitted = (1 - self.shrinkage(log_penalty)).sum(axis=-1)
        return np.asarray(self.dof * self.growth(log_penalty) - fitted)

    def best_penalty(self) -> float:
        if self.marker_variance == 0 or self.sum_of_squares(0.0) == 0:
            return np.inf  # Constant markers or a constant trait: predict the mean.
        # The likelihood can have several peaks, so find them all, and try both ends.
        grid = np.linspace(*self.bounds, round(2 * np.ptp(self.bounds)) + 2)
        slopes = self.slope(grid)
        if np.abs(slopes).max() < 1e-9:
            return float(np.exp(grid[-1]))  # The data cannot tell the two variances apart.
        dips = np.flatnonzero((slopes[:-1] < -1e-12) & (slopes[1:] >= 0))
        roots = [brentq(self.slope, grid[i], grid[i + 1] + 1e-9) for i in dips]
        candidates = np.array([grid[-1], grid[0], *roots])
        return float(np.exp(candidates[self.deviance(candidates).argmin()]))


def principal_axes(products: Array) -> tuple[Array, Array]:
    """The eigenvalues of X X' or X' X that are more than rounding, and their vectors."""
    eigenvalues, vectors = np.linalg.eigh(products)
    real = eigenvalues > max(eigenvalues[-1], 0) * 1e-12
    return eigenvalues[real], vectors[:, real]


def fit_tall(XtX: Array, Xty: Array, y_squares: float, dof: int) -> tuple[Spectrum, float, Array]:
    """The spectrum, the penalty and the marker effects, from centred cross-products."""
    eigenvalues, vectors = principal_axes(XtX)
    along = vectors.T @ Xty
    spectrum = Spectrum.of(eigenvalues, along / np.sqrt(eigenvalues), y_squares, dof)
    penalty = spectrum.best_penalty()
    return spectrum, penalty, vectors @ (along / (eigenvalues + penalty))


def fit_kernel(kernel: Array, y: Array, dof: int) -> tuple[Spectrum, float, Array]:
    """The same from X X', with a weight for each individual in place of the marker effects."""
    eigenvalues, vectors = principal_axes(kernel)
    spectrum = Spectrum.of(eigenvalues, vectors.T @ y, float(y @ y), dof)
    penalty = spectrum.best_penalty()
    return spectrum, penalty, vectors @ (spectrum.y_along / (eigenvalues + penalty))


def fit_uneven(X: Array, y: Array, dof: int) -> tuple[Spectrum, float, Array]:
    """The same from X itself. It is slower, but accurate for columns on very different scales."""
    left, lengths, right = np.linalg.svd(X, full_matrices=False)
    real = lengths > 1e-13 * lengths[0]
    left, lengths, right = left[:, real], lengths[real], right[real]
    spectrum = Spectrum.of(lengths**2, left.T @ y, float(y @ y), dof)
    penalty = spectrum.best_penalty()
    return spectrum, penalty, right.T @ (spectrum.y_along * lengths / (lengths**2 + penalty))


def is_uneven(squares: Array) -> bool:
    """A few nearly constant columns, as imputed dosages have, do not count."""
    varying = np.sort(squares[squares > 0])
    return bool(len(varying) and varying[-1] > UNEVEN * varying[len(varying) // 10])


def heritability(marker_variance: float, penalty: float) -> float:
    return float(marker_variance / (marker_variance + penalty))


def without(fixed: Array, values: Array) -> Array:
    """What is left of centred values once the fixed effects' columns are taken out."""
    return values - fixed @ (fixed.T @ values) if fixed.size else values


def centred_kernel(kernel: Array) -> Array:
    """The kernel that centred markers would have given."""
    return centred(centred(kernel).T)


def centred_with_gaps(X: Array) -> tuple[Array, Array]:
    """Centred markers in which each gap has its column's mean, 0; and those means."""
    if np.isfinite(X.sum(dtype=float)):
        return centred(X), X.mean(axis=0, dtype=float)
    lowest, gaps = np.nan_to_num(np.fmin.reduce(X)), np.isnan(X)
    shifted = np.subtract(X, lowest, dtype=float)
    shifted[gaps] = 0
    means = shifted.sum(axis=0) / np.maximum(len(X) - gaps.sum(axis=0), 1)
    shifted -= means
    shifted[gaps] = 0
    return shifted, lowest + means


def centred(values: Array, out: Array | None = None) -> Array:
    """Subtract column means. Taking off the first row first leaves a constant exactly zero."""
    shifted: Array = np.subtract(values, values[0], dtype=float, out=out)
    shifted -= shifted.mean(axis=0)
    return shifted
