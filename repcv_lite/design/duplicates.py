"""Find individuals who are in the data twice."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from ..arrays import Array, Features, as_numeric, as_pandas, listing
from ..display.report import plural
from ..partitions import Partitions
from .findings import Finding

TOLD_APART = 0.95  # If either half of the columns tells this share apart, no match is chance.
NEAR = 0.1  # Near copies differ in this share of the columns, or two, and are this of the rows.
ON_TWINS = (
    "If a record was entered twice, keep one. If an individual was measured more than once, as at "
    "several sites, pass its id as groups=; as it is, the score is for individuals already seen."
)


def duplicate_rows(X: Features, parts: Partitions) -> Iterator[Finding]:
    X = X.tocsr() if hasattr(X, "tocsr") else comparable(as_pandas(X))
    if X.ndim != 2 or X.shape[1] < 2:
        return
    n, p = X.shape
    weights, ends = np.random.default_rng(0).uniform(1, 2, p), np.arange(5) * p // 4
    quarters = [weighted_sums(X[:, i:j], weights[i:j]) for i, j in pairwise(ends)]
    halves = quarters[0] + quarters[1], quarters[2] + quarters[3]
    rows, firsts = matches(halves[0] + halves[1])
    if (same := n_differences(X, rows, firsts) == 0).any():
        told_apart = min(n - len(matches(half)[0]) for half in halves) / (n - same.sum())
        check = "duplicate individuals" if told_apart >= TOLD_APART else "identical rows"
        yield from split_twins(parts, rows[same], firsts[same], check)
    # The same individual at another site differs in a column or two, so some quarters match.
    # One in which many rows are alike, as among dummy columns, says nothing.
    telling = [m for m in map(matches, quarters) if np.bincount(m[1]).max(initial=0) < NEAR * n]
    for rows, firsts in telling if len(telling) > 1 else []:
        differences = n_differences(X, rows, firsts) if len(rows) >= NEAR * n else np.empty(0)
        near = (differences > 0) & (differences <= max(NEAR * p, min(2, p / 3)))
        if near.sum() >= NEAR * n:
            yield from split_twins(parts, rows[near], firsts[near], "nearly identical rows")
            return


def split_twins(parts: Partitions, rows: Array, firsts: Array, check: str) -> Iterator[Finding]:
    """Each of ``rows`` matches the earlier row beside it in ``firsts``."""
    names = pd.RangeIndex(parts.n_individuals) if parts.ids is None else parts.ids
    alike = "in all but a few columns of X" if check == "nearly identical rows" else "in all of X"
    doubt = "X cannot tell whether they are the same individuals. "
    remedy = ON_TWINS if check == "duplicate individuals" else doubt + ON_TWINS
    for repeat, folds in enumerate(parts.folds):
        if len(apart := np.flatnonzero(folds[rows] != folds[firsts])):
            pairs = listing(f"{names[firsts[i]]} and {names[rows[i]]}" for i in apart[:3])
            count = plural(len(apart), "pair")
            cause = f"{count} of rows in different folds match {alike}, such as {pairs}."
            yield Finding.at(repeat, folds[rows[apart[0]]], check, cause, remedy)


def comparable(X: Features) -> Array:
    """X as numbers. A few columns of text are left out: one line may be at several sites."""
    if (values := as_numeric(X)) is not None:
        return values
    if np.ndim(X) != 2:  # such as texts, images or no X at all
        return np.empty(0)
    table = pd.DataFrame(X).infer_objects()
    values = as_numeric(table.select_dtypes(["number", "bool"]))
    if values is not None and 2 * values.shape[1] > table.shape[1]:
        return values
    return np.asarray(table.map(repr).apply(lambda column: pd.factorize(column)[0]))


def weighted_sums(X: Features, weights: Array) -> Array:
    """Equal rows have equal sums, so only near ties need a closer look."""
    if hasattr(X, "tocsr"):
        return np.asarray(np.nan_to_num(X @ weights, posinf=0, neginf=0))
    sums: Array = np.einsum("ij,j->i", X, weights)
    if not np.isfinite(sums).all():  # Gaps match gaps, and no real value.
        sums = np.einsum("ij,j->i", np.where(np.isfinite(X), X, np.pi), weights)
    return sums


def matches(sums: Array) -> tuple[Array, Array]:
    """The rows whose sum an earlier row has, and the first row that has it."""
    order = sums.argsort()
    is_new = np.r_[True, np.diff(sums[order]) > 1e-14 * np.abs(sums).max()]
    firsts = np.empty_like(order)
    firsts[order] = np.minimum.reduceat(order, np.flatnonzero(is_new))[is_new.cumsum() - 1]
    rows = np.flatnonzero(firsts != np.arange(len(sums)))
    return rows, firsts[rows]


def n_differences(X: Features, rows: Array, others: Array) -> Array:
    a, b = X[rows], X[others]
    both_gaps = (a != a).multiply(b != b) if hasattr(X, "tocsr") else (a != a) & (b != b)
    return np.ravel((a != b).sum(axis=1) - both_gaps.sum(axis=1))
