"""The shortcut for Ridge: choose the cheaper of the two exact routes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Array, free_memory
from ...partitions import Partitions
from .prepared import PreparedRidge
from .recipe import NoShortcut, Recipe
from .tall import Answer, TallRidge
from .wide import WideRidge

SMALL = 1000  # Up to this many rows the route ignores R, so raising R changes no last digit.


def routes(
    shape: tuple[int, ...], parts: Partitions, n_matrices: int, wide_cost: float, tall_cost: float
) -> list[str]:
    """The routes that fit in memory, the cheaper first. Costs count multiplications."""
    n, p = shape
    found = []
    if p < n and 8 * (3 * n * p + 8 * p * p) < free_memory():
        found.append("tall")
    worthwhile = not found or wide_cost < tall_cost
    if worthwhile and 8 * (n * p + (n_matrices + 4) * n * n) < free_memory():
        found.insert(0, "wide")
    if not found:
        raise NoShortcut("the shortcut's matrices would not fit in memory")
    return found


def require_saving(shape: tuple[int, ...], parts: Partitions, cost: float, per_cube: float) -> None:
    """With large data and very few folds in all, plain refits can be the quicker way."""
    small, large = sorted([shape[0] * (1 - 1 / parts.n_folds), shape[1]])
    if shape[0] > SMALL and cost > solves(parts) * small**2 * (large + per_cube * small):
        raise NoShortcut("for so few fits that is quicker than the shortcut")


def solves(parts: Partitions) -> int:
    return parts.n_folds * (100 if parts.n_individuals <= SMALL else parts.n_repeats)


def ridge_solver(
    X: Array, y: Array, parts: Partitions, recipe: Recipe, alphas: Array, inner_folds: int = 0
) -> WideRidge | TallRidge | PreparedRidge:
    n, p = X.shape
    gaps = recipe.fills and bool(np.isnan(X).any())
    held_out = n / parts.n_folds * (2 if inner_folds else 1)
    blocks = solves(parts) * max(inner_folds, 1)
    # Gathering a block takes about as long as 100 multiplications for each of its entries.
    wide = n * n * p + len(alphas) * (n**3 + blocks * held_out**2 * (held_out / 3 + 100))
    tall = blocks * p * p * (held_out + len(alphas) * (p / 3 + 300))
    if gaps or recipe.scales:  # About eight steps, each with four passes over X and A.
        wide += len(alphas) * blocks * 8 * (n * p + n * n)
    if not inner_folds and (p >= n or wide < tall or gaps):
        require_saving(X.shape, parts, wide, per_cube=1 / 3)
    # With gaps there is only the wide route, which is worth it unless X is very tall.
    tall = np.inf if gaps and n <= max(SMALL, 2 * p) else tall
    for route in routes(X.shape, parts, len(alphas), wide, tall):
        if route == "tall" and gaps:
            raise NoShortcut("X has gaps, and no shortcut suits its shape and alpha")
        if route == "tall":
            return TallRidge(X, y, alphas, recipe.scales)
        try:
            if gaps or recipe.scales:
                return PreparedRidge(X, y, alphas, recipe)
            return WideRidge(X, y, alphas)
        except np.linalg.LinAlgError:
            continue
    raise NoShortcut("alpha is too small for the shortcut to stay accurate")


def ridge_answers(X: Array, y: Array, parts: Partitions, recipe: Recipe) -> Iterator[Answer]:
    alpha = recipe.penalty(recipe.ridge.alpha)
    solver = ridge_solver(X, y, parts, recipe, np.array([alpha]))
    if isinstance(solver, TallRidge):
        return tall_answers(solver, parts, alpha)
    return ((values, {}) for values in solver.predict(parts.every_fold()))


def tall_answers(solver: TallRidge, parts: Partitions, alpha: float) -> Iterator[Answer]:
    (n, p), n_done = solver.data.shape, 0
    # About 16 steps with two passes over X, against one pass over a fold's cross-products.
    if n > SMALL and not solver.scaled and 32 * n < p * (n / parts.n_folds / 2 + p / 6 + 150):
        for values in solver.by_steps(parts, alpha):
            n_done += 1
            yield values, {}
    if len(left := parts.folds[n_done // parts.n_folds :]):
        rest = replace(parts, folds=left)
        yield from solver.predict_folds(rest, lambda each: (solver.effects(each, alpha), {}))
