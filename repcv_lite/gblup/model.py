"""GBLUP, the standard model of genomic prediction, as a scikit-learn regressor."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arrays import Array, Features, require_memory
from . import reml
from .fixed_effects import FixedEffects, split_columns

ACCEPTED = {"accept_sparse": "csr", "ensure_all_finite": "allow-nan"}


class GBLUP(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Genomic best linear unbiased prediction, with variances estimated by REML.

    The trait is a mean, plus a small random effect of each marker, plus noise. This
    is ridge regression with its penalty estimated from the training data, so there
    is nothing to tune. Markers are centred but not scaled. A gap in a marker is
    filled with that marker's mean in the training data.

    Parameters
    ----------
    fixed : list, optional
        Columns of ``X``, by name or position, to fit without a penalty, such as sex or
        site. Text, categorical and bool columns are factors. The other columns are markers.
    kernel : "precomputed", optional
        ``X`` is a relationship matrix of all the individuals, and not their markers.

    Attributes
    ----------
    coef_ : array
        The effect of each marker; or, with a kernel, the weight of each training individual.
    intercept_ : float
        The prediction where every marker is 0, and the fixed effects are at their average.
    marker_variance_ : float
        The variance of the marker effects.
    genetic_variance_ : float
        ``marker_variance_`` times the sum of the markers' sample variances.
    residual_variance_ : float
        The variance of the noise.
    heritability_ : float
        The genetic share of genetic plus residual variance.
    alpha_ : float
        The equivalent ridge penalty: residual over marker variance.

    Examples
    --------
    >>> from repcv_lite import simulate_study
    >>> study = simulate_study()
    >>> model = GBLUP().fit(study.X, study.y)
    >>> model.coef_.shape, 0 < model.heritability_ < 1
    ((500,), True)
    """

    def __init__(self, fixed: Any = None, kernel: str | None = None) -> None:
        self.fixed, self.kernel = fixed, kernel

    def fit(self, X: Features, y: Any) -> "GBLUP":
        """Estimate the variances and the marker effects."""
        X, covariates = split_columns(X, self.fixed)
        X, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=2, **ACCEPTED)
        n, p = X.shape
        what = f"GBLUP on {n:,} × {p:,} markers"
        remedy = "Thin the markers, or use fewer individuals."
        require_memory(8 * (2 * n * p + 5 * min(n, p) ** 2), what, remedy)
        X, y = X.toarray() if issparse(X) else X, np.asarray(y, dtype=float)
        check_kernel(self, X)

        self._fixed = None if covariates is None else FixedEffects(covariates)
        fixed = self._fixed_columns(covariates, n)
        Xc, self._means = reml.centred_with_gaps(X)
        yc, dof = reml.without(fixed, reml.centred(y)), n - 1 - fixed.shape[1]
        if self.kernel:
            kernel = reml.centred(Xc.T)
            squares = kernel.diagonal()
            spectrum, self.alpha_, self.coef_ = reml.fit_kernel(kernel, yc, dof)
        else:
            squares = np.einsum("ij,ij->j", Xc, Xc)
            fit = reml.fit_uneven if reml.is_uneven(squares) else fit_markers
            spectrum, self.alpha_, self.coef_ = fit(reml.without(fixed, Xc), yc, dof)
        self._fixed_coef = fixed.T @ (y - Xc @ self.coef_)
        self.intercept_ = float(y.mean() - self._means @ self.coef_)

        variance = float(squares.sum() / (n - 1))  # of the markers, summed
        self.residual_variance_ = float(spectrum.sum_of_squares(np.log(self.alpha_)) / dof)
        self.marker_variance_ = self.residual_variance_ / self.alpha_
        self.genetic_variance_ = self.marker_variance_ * variance
        self.heritability_ = reml.heritability(variance, self.alpha_)
        return self

    def predict(self, X: Features) -> Array:
        """Predict the trait from the markers and any fixed effects."""
        check_is_fitted(self)
        X, covariates = split_columns(X, self.fixed)
        X = validate_data(self, X, reset=False, **ACCEPTED)
        X = X.toarray() if issparse(X) else X
        genetic = np.where(np.isnan(X), self._means, X) @ self.coef_
        fixed = self._fixed_columns(covariates, len(X)) @ self._fixed_coef
        return np.asarray(self.intercept_ + genetic + fixed)

    def _fixed_columns(self, covariates: Any, n: int) -> Array:
        return np.empty((n, 0)) if self._fixed is None else self._fixed.columns(covariates)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.pairwise = True, bool(self.kernel)
        tags.input_tags.allow_nan = not self.kernel
        return tags


def fit_markers(X: Array, y: Array, dof: int) -> tuple[reml.Spectrum, float, Array]:
    """Work with whichever is smaller: markers × markers, or individuals × individuals."""
    if X.shape[1] < len(X):
        return reml.fit_tall(X.T @ X, X.T @ y, float(y @ y), dof)
    spectrum, penalty, weights = reml.fit_kernel(X @ X.T, y, dof)
    return spectrum, penalty, X.T @ weights


def check_kernel(model: GBLUP, X: Array, ids_across: bool = False) -> None:
    """Markers and a relationship matrix are easily mistaken for each other."""
    if model.kernel not in (None, "precomputed"):
        raise ValueError(f"kernel must be None or 'precomputed', not {model.kernel!r}.")
    if model.kernel and model.fixed is not None and np.size(model.fixed):
        raise ValueError(
            "fixed needs markers, not a kernel. The columns of np.linalg.cholesky(kernel) serve "
            "as markers; add 1e-6 to the kernel's diagonal first if it is singular."
        )
    square = X.shape[0] == X.shape[1]
    symmetric = square and np.allclose(X, X.T, atol=1e-5 * np.abs(X).max())
    if model.kernel and not symmetric:
        raise ValueError(
            "A relationship matrix is square and symmetric, and has no gaps. Fill in both of its "
            "triangles, or leave kernel out if X holds markers."
        )
    if (symmetric or ids_across) and not model.kernel and len(X) >= 10 and np.ptp(X.astype(float)):
        raise ValueError(
            "X is symmetric, or has individuals as its columns, so it looks like a relationship "
            "matrix and not markers. Use GBLUP(kernel='precomputed'), with X.loc[ids, ids]."
        )
