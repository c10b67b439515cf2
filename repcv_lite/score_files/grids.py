"""Bring the forms in which people hold fold scores into one: repeats × folds."""

from typing import Any

import numpy as np

from ..arrays import Array, listing


def as_numbers(name: str, values: Any) -> Array:
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be numbers, with the same number of folds in every repeat ({error}). "
            "To read a saved table, use read_scores()."
        ) from error


def read_estimates(estimates: Any, name: str = "estimates") -> Array:
    values = as_numbers(name, estimates)
    if values.ndim != 1 or values.size == 0:
        raise ValueError(
            f"{name} must be a flat list with one number per repeat. "
            "For fold scores, call summarize(fold_scores) first."
        )
    if not np.isfinite(values).all():
        raise ValueError(
            f"In {name}, repeat {listing(np.flatnonzero(~np.isfinite(values)) + 1)} is missing "
            "or infinite. Find out why and recompute it: dropping it would hide a poor split."
        )
    return values


def read_grid(scores: Any, n_folds: int | None, sizes: Any) -> tuple[Array, Array | None]:
    """The scores and, if known, the fold sizes, each as repeats × folds."""
    scores = as_numbers("Fold scores", scores)
    if scores.ndim == 1:
        scores = cut_into_repeats(scores, n_folds)
    if scores.ndim != 2 or len(scores) == 0 or scores.shape[1] < 2:
        raise ValueError(
            f"Fold scores need one row per repeat and at least two folds, not the shape "
            f"{scores.shape}. For one number per repeat, use estimates=."
        )
    if n_folds not in (None, scores.shape[1]):
        raise ValueError(
            f"n_folds is {n_folds}, but each repeat has {scores.shape[1]} scores. "
            "Rows must be repeats, and columns folds."
        )
    if not np.isfinite(scores).all():
        repeat, fold = np.argwhere(~np.isfinite(scores))[0] + 1
        raise ValueError(
            f"The score of repeat {repeat}, fold {fold} is missing or infinite. It cannot be "
            "dropped or counted as zero: recompute it, or use a metric that every fold has."
        )
    return scores, None if sizes is None else read_sizes(sizes, scores.shape)


def cut_into_repeats(scores: Array, n_folds: int | None) -> Array:
    if n_folds is None:
        raise ValueError(
            "A flat list could hold folds or repeats. Add n_folds= if these are fold scores, "
            "as cross_val_score returns, or pass them as estimates= if there is one per repeat."
        )
    if len(scores) % n_folds:
        raise ValueError(
            f"{len(scores)} scores do not make whole repeats of {n_folds} folds. "
            "Check n_folds, and look for a missing score."
        )
    return scores.reshape(-1, n_folds)


def read_sizes(sizes: Any, shape: tuple[int, ...]) -> Array:
    values = as_numbers("sizes", sizes)
    if values.shape == (shape[0] * shape[1],):
        values = values.reshape(shape)
    if values.shape not in (shape, shape[1:]) or not (np.isfinite(values) & (values > 0)).all():
        raise ValueError(
            f"sizes must be positive numbers: {shape[1]} of them, one per fold, "
            "or one for every score."
        )
    return np.broadcast_to(values, shape)
