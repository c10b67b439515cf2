"""Reading fold scores that were saved by a person or by another tool."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import as_pandas, listing, whole_number
from ..summary import Summary, by_repeat
from . import checks
from .cells import file_columns, frame_columns, is_bare
from .grids import read_estimates, read_grid
from .layouts import label_folds, with_roles, without_summary_rows
from .models import choose, score_columns, take_settings
from .names import Told, is_unnamed, say
from .values import Table, check_notation, n_distinct, to_scores
from .wide import check_left_over, unfold

CHOICES = ("repeat", "fold", "size", "score")


def read_scores(
    path: str | os.PathLike[str] | pd.DataFrame,
    *,
    metric: str | None = None,
    model: str | None = None,
    n_folds: int | None = None,
    columns: dict[str, str | None] | None = None,
) -> pd.DataFrame:
    """Read a table of fold scores, ready for `summarize`.

    The table can be long (repeat, fold, score and optionally size), wide (a row per
    repeat), or saved from caret, tidymodels, mlr3 or scikit-learn.

    Parameters
    ----------
    path : str, path-like or DataFrame
        A UTF-8 text file such as CSV or TSV, or an xlsx workbook, of at most 20 MB.
    metric : str, optional
        The metric to read, if the file has several, or a name for unnamed scores.
    model : str, optional
        The model or tuning candidate to read, such as ``"ridge"`` or ``"lambda=3"``.
    n_folds : int, optional
        The number of folds in each repeat. Files from mlr3 and scikit-learn need it.
        Other files are checked against it.
    columns : dict, optional
        Which column is which, as in ``{"repeat": "cycle", "size": "n_val"}``. The keys are
        ``repeat``, ``fold``, ``size`` and ``score``. ``None`` says that there is no such column.

    Returns
    -------
    pandas.DataFrame
        A row per fold, in order, with the columns ``repeat``, ``fold``, ``score`` and,
        if the file gives it, ``size``. ``attrs["metric"]`` is the metric's name, if
        known, and ``attrs["read"]`` says which column was read as what. Losses are positive.

    Raises
    ------
    ValueError
        If the table is incomplete, ambiguous or already aggregated. The message names
        the row and the cause, or lists the metrics and models to choose from.

    Examples
    --------
    >>> typed = pd.DataFrame({"cycle": [1, 2], "Fold 1": [0.8, 0.7], "Fold 2": [0.9, 1.1]})
    >>> read_scores(typed, columns={"repeat": "cycle"})["score"].tolist()
    [0.8, 0.9, 0.7, 1.1]
    """
    n_folds = None if n_folds is None else whole_number("n_folds", n_folds, 2)
    if not isinstance(columns or {}, dict) or set(columns or {}) - set(CHOICES):
        raise ValueError(f"columns must be a dict with keys from {CHOICES}, not {columns!r}.")
    told = {role: None if name is None else str(name) for role, name in (columns or {}).items()}
    model = None if model is None else str(model)
    path = as_pandas(path)
    file = None if isinstance(path, pd.DataFrame) else Path(path).expanduser()
    try:
        cells, separator = file_columns(file, told) if file else (frame_columns(path), "")
        table = _interpret(cells, told, n_folds, metric, model, separator)
    except ValueError as error:
        raise ValueError(f"{file.name if file else 'The table'}: {error}") from error.__cause__
    table.attrs = getattr(path, "attrs", {}) | table.attrs
    return table


def _interpret(
    table: Table, told: Told, n_folds: int | None, metric: str | None, model: str | None, sep: str
) -> pd.DataFrame:
    """From the columns of a file or a DataFrame to a long table."""
    table, skipped = without_summary_rows(with_roles(table, told))
    table, name, model = _one_analysis(table, told, n_folds, metric, model)
    checks.check_folds(table["repeat"], table["fold"], n_folds)
    checks.check_no_unused_size(table, told)
    weighted, values = checks.is_weighted(table), to_scores(table["score"])
    check_notation(table, sep)
    long = {"repeat": table["repeat"].cells, "fold": table["fold"].cells}
    long["score"], name = checks.natural_sign(values, name, metric, told)
    if weighted:
        long["size"] = checks.to_sizes(table["size"], table["repeat"])

    used = [role for role in (*long, "metric", "aggregate") if role in table]
    read = {role.title(): table[role].source for role in used} | {
        "Model": model,
        "Sign": "reversed: the losses were saved negated" * bool((long["score"] != values).any()),
        "Not used": listing((table[n].source for n in table if n and n not in used), 20),
        "Skipped rows": listing(skipped, 20),
    }
    order = np.lexsort([table["fold"].ranks(), table["repeat"].ranks()])
    frame = pd.DataFrame({role: cells[order] for role, cells in long.items()})
    frame.attrs = {} if is_unnamed(name) else {"metric": name}
    frame.attrs["read"] = {label: note for label, note in read.items() if note}
    frame.attrs["n_folds"] = len(values) // n_distinct(table["repeat"])
    return frame


def _one_analysis(
    table: Table, told: Told, n_folds: int | None, metric: str | None, model: str | None
) -> tuple[Table, str, str]:
    """A row per fold for one metric of one model, and their names."""
    table, side_by_side = unfold(table, told)
    for role in (role for role in told if told[role] and role not in table):
        listed = listing((column.source for column in table.values()), 20)
        raise ValueError(f"there is no column {told[role]!r} to be the {role}. It has {listed}.")
    labelled = bool({"repeat", "resample"} & {*table, *told})
    label_folds(table, n_folds, told)
    settings = take_settings(table, labelled)
    check_left_over(table, side_by_side)
    scores = ["score"] if told.get("score") else side_by_side or score_columns(table, metric)
    or_repeats = "" if labelled else checks.ask_about_repeats(settings)
    table, metric, model = choose(table, settings, scores, metric, model, or_repeats)
    if not (labelled or n_folds) and (question := checks.ask_about_repeats(table)):
        raise ValueError(f"{question}give {say('repeat', None)}.")
    return table, metric, model


def summarize(
    fold_scores: Any = None,
    *,
    estimates: Any = None,
    n_folds: int | None = None,
    sizes: Any = None,
    units: str | None = None,
) -> Summary:
    """Summarize repeated cross-validation over its repeats, never over its folds.

    Parameters
    ----------
    fold_scores : array-like or DataFrame
        One row of fold scores per repeat; or a flat list, with ``n_folds``; or a table
        that `read_scores` can read, such as ``repeat``, ``fold``, ``size``, ``score``.
    estimates : array-like
        One estimate per repeat, instead of ``fold_scores``.
    n_folds : int, optional
        K, to cut a flat list such as ``cross_val_score`` returns into repeats.
    sizes : array-like, optional
        The fold sizes, for one repeat or for all. Without them folds count equally.
    units : str, optional
        The metric's units, for the report and the plot.

    Examples
    --------
    >>> summary = summarize(estimates=[0.88, 0.92, 0.87])
    >>> round(summary.mean, 3), round(summary.range, 3), round(summary.sd, 4)
    (0.89, 0.05, 0.0265)
    """
    n_folds = None if n_folds is None else whole_number("n_folds", n_folds, 2)
    if (fold_scores is None) == (estimates is None):
        raise ValueError("Pass either fold scores or estimates= (one per repeat), and not both.")
    if estimates is not None:
        if sizes is not None:
            raise ValueError("sizes weight fold scores, not repeat estimates. Leave sizes out.")
        return Summary(by_repeat(read_estimates(estimates)), units=units, n_folds=n_folds)

    given, repeats = as_pandas(fold_scores), None
    about = getattr(given, "attrs", {})
    if isinstance(given, pd.DataFrame) and not all(map(is_bare, given.axes)):
        table = _read_again(given, n_folds)
        if "size" in table and sizes is not None:
            raise ValueError("The table has a size column already. Leave sizes out.")
        given, n_folds, sizes = table["score"], table.attrs["n_folds"], table.get("size", sizes)
        repeats, about = pd.unique(table["repeat"].to_numpy()), table.attrs | about
    scores, sizes = read_grid(given, n_folds, sizes)  # a row per repeat
    estimates = by_repeat(np.average(scores, axis=1, weights=sizes), repeats)
    rule = "mean" if sizes is None else "weighted"
    metric, read = about.get("metric"), about.get("read")
    return Summary(estimates, rule, metric, units, scores.shape[1], sizes is not None, read=read)


def _read_again(table: pd.DataFrame, n_folds: int | None) -> pd.DataFrame:
    """Labels that read_scores has passed raise no question a second time."""
    told: Told = {role: role for role in CHOICES[:2] if "n_folds" in table.attrs and role in table}
    try:
        return read_scores(table, n_folds=n_folds or table.attrs.get("n_folds"), columns=told)
    except ValueError as error:
        raise ValueError(
            f"{error}\nTo give options, use summarize(read_scores(table, ...)). If "
            "every row is a repeat and every column a fold, use summarize(table.to_numpy())."
        ) from None
