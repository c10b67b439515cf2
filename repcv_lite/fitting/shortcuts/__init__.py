"""Shortcuts: the refit's predictions for ridge and GBLUP, without the refits.

Each shortcut yields one answer per fold, in order. Where rounding could make
that answer differ from the refit's, it yields None, and that fold is refitted.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.model_selection import GridSearchCV

from ...arrays import Array, Features, as_numeric
from ...arrays import Estimator as Estimator
from ...gblup.fixed_effects import split_columns
from ...gblup.model import GBLUP
from ...scoring.predictions import FoldFit
from ..task import Task
from .gblup import gblup_fits
from .recipe import NoShortcut, Recipe
from .ridge import ridge_fits
from .search import search_fits

__all__ = ["NoShortcut", "exact_fits"]


def exact_fits(task: Task) -> Iterator[FoldFit | None]:
    """The answers, or none for other models. NoShortcut says why one of ours must be refitted."""
    model, y = task.model, task.outcome.values
    # Exact types only: a subclass may fit in any way it likes.
    if type(model) is GBLUP:
        X = markers(split_columns(task.X, model.fixed)[0], gaps_allowed=True)
        return gblup_fits(X, y, task.procedure.fixed, task.parts, bool(model.kernel))
    searched = type(model) is GridSearchCV
    if (recipe := Recipe.of(model.estimator if searched else model)) is None:
        return iter(())
    if searched:
        return search_fits(markers(task.X, recipe.fills), task, recipe)
    return ridge_fits(markers(task.X, recipe.fills), y, task.parts, recipe)


def markers(X: Features, gaps_allowed: bool) -> Array:
    dtypes = set(X.dtypes) if isinstance(X, pd.DataFrame) else set()
    if issparse(X) or any(isinstance(dtype, pd.SparseDtype) for dtype in dtypes):
        raise NoShortcut("X is sparse")
    if (values := as_numeric(X)) is None:
        raise NoShortcut("X is not a table of numbers")
    has_holes = values.dtype.kind == "f" and not np.isfinite(values.sum(dtype=float))
    if has_holes and (not gaps_allowed or np.isinf(values).any()):
        raise NoShortcut("X has gaps")
    return values
