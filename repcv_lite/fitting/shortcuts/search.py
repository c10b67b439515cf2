"""The shortcut for a grid search over ridge's alpha.

An inner model is trained without the outer fold and without an inner fold. So it
is one more ridge with rows held out, and the same solver gives its predictions.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import islice, tee
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from ...arrays import Array
from ..randomness import random_parts
from ..task import Task
from ..tuners import DEFAULT_FOLDS
from .recipe import NoShortcut, Recipe
from .ridge import ridge_solver
from .tall import Answer

# scikit-learn's inner scores, where higher is better, from errors as penalties × rows.
SCORERS: dict[Any, Callable[[Array, Array], Array]] = {
    "r2": lambda error, y: 1 - (error**2).mean(axis=1) / y.var(),
    "neg_mean_squared_error": lambda error, y: -(error**2).mean(axis=1),
    "neg_root_mean_squared_error": lambda error, y: -np.sqrt((error**2).mean(axis=1)),
    "neg_mean_absolute_error": lambda error, y: -np.abs(error).mean(axis=1),
}


def search_answers(X: Array, task: Task, recipe: Recipe) -> Iterator[Answer]:
    search, y = task.model, task.outcome.values
    search._validate_params()
    candidates = list(ParameterGrid(search.param_grid))
    if not candidates or any(set(candidate) != {recipe.alpha_name} for candidate in candidates):
        raise NoShortcut("the search tunes more than alpha")
    if search.refit is not True or search.scoring not in (None, *SCORERS):
        raise NoShortcut("the search has a scoring or refit rule of its own")
    if task.procedure.seed is None and (task.inner.paths or any(random_parts(search.cv))):
        raise NoShortcut("the inner folds change with the algorithm seed")
    alphas = np.array([recipe.penalty(candidate[recipe.alpha_name]) for candidate in candidates])
    solver = ridge_solver(X, y, task.parts, recipe, alphas, inner_folds=DEFAULT_FOLDS)

    # The solver may read ahead, to work on many training sets at once.
    plans, ahead = tee((test, inner_tests(task, test)) for test in task.parts.every_fold())
    answers = solver.predict(
        np.concatenate([rows, test]) for test, inner in ahead for rows in [*inner, test[:0]]
    )
    for _, inner in plans:
        *tried, final = islice(answers, len(inner) + 1)
        scores = inner_scores(SCORERS[search.scoring or "r2"], y, inner, tried)
        if scores is None or final is None:
            yield None, {}
            continue
        best = int(scores.argmax())
        # If it is too close to call, rounding could pick the other alpha.
        clear = (scores > scores[best] - 1e-7 * np.abs(scores[best]) - 1e-9).sum() == 1
        yield final[best] if clear else None, {**candidates[best], "inner_score": scores[best]}


def inner_tests(task: Task, test: Array) -> list[Array]:
    """The rows of each inner fold of one training set; none if the shortcut cannot follow them."""
    y = task.outcome.values
    train = np.delete(np.arange(len(y)), test)
    cv = deepcopy(task.model.cv)  # A splitter may keep random state between calls.
    if task.inner.paths:
        splits = task.inner.splits(cv, train, task.procedure.seed or 0)
    else:
        splits = list(cv.split(train, y[train]))
    for inner_train, inner_test in splits:
        if not np.array_equal(np.sort(np.r_[inner_train, inner_test]), np.arange(len(train))):
            return []  # The splitter leaves rows out, or uses them twice.
    return [train[inner_test] for _, inner_test in splits]


def inner_scores(
    scorer: Callable[[Array, Array], Array], y: Array, inner: list[Array], tried: list[Array | None]
) -> Array | None:
    """Each penalty's mean score over the inner folds."""
    scores = []
    for rows, predicted in zip(inner, tried, strict=True):
        if predicted is None or np.ptp(y[rows]) == 0:
            return None
        scores.append(scorer(predicted[:, : len(rows)] - y[rows], y[rows]))
    return np.mean(scores, axis=0) if scores else None
