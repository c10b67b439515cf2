"""Find individuals who are in the data twice."""

import numpy as np
import pandas as pd

from ..arrays import Array, Features, as_numeric

TOLD_APART = 0.95  # Either half of the columns must tell this share of the individuals apart.


def duplicate_rows(X: Features) -> list[Array]:
    """Sets of identical rows, unless X says so little that strangers could match."""
    X = X.tocsr() if hasattr(X, "tocsr") else comparable(X)
    if X.ndim != 2 or X.shape[1] < 2:
        return []
    half = X.shape[1] // 2
    left, right = random_sums(X[:, :half]), random_sums(X[:, half:])
    rows = left + np.e * right
    order = rows.argsort()
    tied = is_tied(rows[order])

    found: dict[bytes, list[int]] = {}
    for row in np.union1d(order[1:][tied], order[:-1][tied]):
        values = X[[row]].toarray() if hasattr(X, "tocsr") else X[row]
        found.setdefault(values.tobytes(), []).append(row)
    twins = [np.array(same) for same in found.values() if len(same) > 1]
    # If many rows match on half of the columns, a match on them all may be chance too.
    if twins and min(map(n_different, (left, right))) >= TOLD_APART * n_different(rows):
        return twins
    return []


def comparable(X: Features) -> Array:
    """X as numbers. A few columns of text are left out: one line may be at several sites."""
    if (values := as_numeric(X)) is not None:
        return values
    if np.ndim(X) != 2:  # such as texts or images
        return np.empty(0)
    table = pd.DataFrame(X).infer_objects()
    values = as_numeric(table.select_dtypes(["number", "bool"]))
    if values is not None and 2 * values.shape[1] > table.shape[1]:
        return values
    return np.asarray(table.map(repr).apply(lambda column: pd.factorize(column)[0]))


def random_sums(X: Features) -> Array:
    """Equal rows have equal sums, so only near ties need a closer look."""
    weights = np.random.default_rng(0).uniform(1, 2, X.shape[1])
    if hasattr(X, "tocsr"):
        return np.asarray(np.nan_to_num(X @ weights, posinf=0, neginf=0))
    sums: Array = np.einsum("ij,j->i", X, weights)
    if not np.isfinite(sums).all():  # Gaps match gaps, and no real value.
        sums = np.einsum("ij,j->i", np.where(np.isfinite(X), X, np.pi), weights)
    return sums


def is_tied(in_order: Array) -> Array:
    return np.asarray(np.diff(in_order) <= 1e-14 * np.abs(in_order).max())


def n_different(sums: Array) -> int:
    return len(sums) - int(is_tied(np.sort(sums)).sum())
