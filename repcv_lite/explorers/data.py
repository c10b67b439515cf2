"""The reader's own data if there are any, and a simulated study if not."""

from copy import deepcopy
from typing import Any

import numpy as np

from .. import simulate_study


def own_or_simulated(X: Any, y: Any, groups: Any, source: str | None) -> tuple[Any, Any, Any, str]:
    """X, y, the groups, and a note that says what they are."""
    if X is None and y is None and groups is None:
        study = simulate_study(300, n_markers=500, n_families=30, heritability=0.7)
        note = "Simulated data: 300 individuals in 30 families, with 500 markers."
        return study.X, study.y, study.family, note
    if X is None or y is None:
        raise ValueError("Pass both X and y, or pass no data at all to explore a simulated study.")
    if np.ndim(X) != 2:
        raise ValueError("X must be a table with one row per individual and one column per marker.")
    n, n_markers = np.shape(X)
    note = f"{source or 'Your data'}: {n:,} individuals, with {n_markers:,} predictors."
    # Scenes are computed later, and must not be of data that have since been edited.
    return *deepcopy((X, y, groups)), note
