"""The shortcut for GBLUP: choose a route by the shape of X, and by whether it has gaps."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Array
from ...gblup import reml
from ...partitions import Partitions
from .gaps import with_gaps
from .recipe import NoShortcut
from .ridge import require_saving, routes, solves
from .tall import Answer, TallRidge, Training
from .wide import MAX_CONDITION
from .wide_reml import MOST_POINTS, WideREML, choice


def gblup_answers(
    X: Array, y: Array, fixed: Array, parts: Partitions, precomputed: bool
) -> Iterator[Answer]:
    n, p = X.shape
    held_out = n / parts.n_folds
    wide = 10 * n**3 + MOST_POINTS * (n**3 + solves(parts) * held_out**2 * (held_out / 3 + 100))
    tall = solves(parts) * p * p * (held_out + 10 * p + 3000)
    route, gaps = routes(X.shape, parts, 4, wide, tall)[0], np.isnan(X.sum(dtype=float))
    if gaps and p < n * (1 - 1 / parts.n_folds):
        raise NoShortcut("X has gaps, and more rows than columns")
    if route == "tall" and not gaps:
        solver = TallRidge(np.hstack([fixed, X]) if fixed.size else X, y, np.empty(0))
        require_even(solver.total.diagonal()[1 + fixed.shape[1] : -1])
        return solver.predict_folds(parts, lambda each: tall_effects(solver, each, fixed.shape[1]))
    if not gaps:
        require_saving(X.shape, parts, wide + n * n * p, per_cube=10)
    if precomputed:
        return WideREML(reml.centred_kernel(X), y, fixed, parts).predict_folds()
    Xc = reml.centred_with_gaps(X)[0]
    require_even(np.einsum("ij,ij->j", Xc, Xc))
    if gaps:
        return with_gaps(Xc, np.isnan(X), y, fixed, parts)
    return WideREML(Xc @ Xc.T, y, fixed, parts).predict_folds()


def require_even(squares: Array) -> None:
    if reml.is_uneven(squares):
        raise NoShortcut("the columns of X are on very different scales")


def tall_effects(solver: TallRidge, training: Training, n_fixed: int) -> Answer:
    products, total = training.products[n_fixed:, n_fixed:], solver.total.diagonal()[1 + n_fixed :]
    squares, shared = products[:-1, :-1].trace(), training.products[:n_fixed, n_fixed:]
    slopes = np.linalg.solve(training.products[:n_fixed, :n_fixed], shared)
    products = products - shared.T @ slopes  # with the fixed effects taken out
    kept = np.array([products[:-1, :-1].trace() / max(total[:-1].sum(), 1e-300), products[-1, -1]])
    if not (kept * np.sqrt(MAX_CONDITION) > [1, total[-1]]).all():
        return None, {}  # Nearly all the variation was in the held-out rows.
    dof = training.n - 1 - n_fixed
    _, penalty, effects = reml.fit_tall(
        products[:-1, :-1], products[:-1, -1], products[-1, -1], dof
    )
    fixed_effects = slopes[:, -1] - slopes[:, :-1] @ effects
    return np.concatenate([fixed_effects, effects]), choice(penalty, squares, training.n)
