"""Shortcuts: the refit's predictions for ridge and GBLUP, without the refits.

Each shortcut yields one answer per fold, in order. Where rounding could make the
predictions differ from the refit's, they are None, and that fold is refitted.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.model_selection import GridSearchCV

from ...arrays import Array, Features, as_numeric
from ...gblup.fixed_effects import split_columns
from ...gblup.model import GBLUP
from ...scoring.predictions import FoldFit
from ..task import Task
from .gblup import gblup_answers
from .recipe import NoShortcut, Recipe
from .ridge import ridge_answers
from .search import search_answers


def exact_fits(task: Task) -> Iterator[FoldFit | None]:
    """The answers, or none for other models. NoShortcut says why one of ours must be refitted."""
    model, y = task.model, task.outcome.values
    searched, y_sd = type(model) is GridSearchCV, float(y.std())
    # Exact types only: a subclass may fit in any way it likes.
    if type(model) is GBLUP:
        X = markers(split_columns(task.X, model.fixed)[0], gaps_allowed=True)
        answers = gblup_answers(X, y, task.procedure.fixed, task.parts, bool(model.kernel))
    elif (recipe := Recipe.of(model.estimator if searched else model)) is None:
        return
    elif searched:
        answers = search_answers(markers(task.X, recipe.fills), task, recipe)
    else:
        answers = ridge_answers(markers(task.X, recipe.fills), y, task.parts, recipe)
    for values, chosen in answers:
        if values is not None and is_varied(values.ravel(), y_sd):
            yield FoldFit(values.ravel(), chosen=chosen, exact=True)
        else:
            yield None


def is_varied(values: Array, y_sd: float) -> bool:
    """Nearly constant predictions are left to the refit: rounding would decide their r."""
    least = 1e-6 * y_sd
    return len(values) == 1 or abs(values[0] - values[-1]) > least or np.ptp(values) > least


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
