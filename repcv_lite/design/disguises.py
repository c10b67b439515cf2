"""Input that is not what it seems: codes for missing values, and y hidden among the columns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import DROP_THEM, Array, Features, as_numeric
from .findings import Finding

CODES = [-9, -99, -127, -128, -999, -9999, 999, 9999]  # -127 is bed-reader's, for int8
DOSAGE_CODES = [-1, 5, 9, 99, 255]  # These are ordinary numbers, except in a table of dosages.
MANY = 10  # columns or rows, enough to tell a pattern from chance
A_CODE = "apart from all its other values, so it looks like a code for a missing value."


def refuse_coded_outcome(y: Array, classes: Array | None) -> None:
    if classes is None:
        code = code_among(y)
    else:
        numbers = pd.to_numeric(classes, errors="coerce")
        code = next((n for n in numbers if n < 0 and n in CODES and (numbers < 0).sum() == 1), None)
    if code is not None:
        remedy = f"{DROP_THEM} If the value is real, rescale or relabel y."
        raise ValueError(f"y holds {code:g}, {A_CODE} {remedy}")


def code_among(values: Array) -> float | None:
    """A well-known code, if it stands apart. A real −9 among −8s and −7s does not."""
    values = values[np.isfinite(values)].astype(float)
    for code in {values.min(initial=0), values.max(initial=0)} & set(CODES):
        others = values[~np.isin(values, CODES)]  # One code must not hide another.
        if len(others) < MANY:
            continue
        sure = code < 0 or np.sum(values == code) > 1  # One large 999 may be a real outlier.
        far = np.abs(others - code).min() > (3 if sure else 10) * others.std()
        if far or code < 0 <= others.min() or np.isin(others, [-1, 0, 1, 2]).all():
            return float(code)
    return None


def doubts_about(X: Features, y: Array, declared: list[Any], refuse: bool) -> Iterator[Finding]:
    """What may be wrong with X. With ``refuse``, what is surely wrong is an error.

    ``declared`` holds the codes that an imputer in the model has been told about.
    """
    X = X.select_dtypes(["number", "bool"]) if isinstance(X, pd.DataFrame) else X
    sparse = hasattr(X, "tocsr")
    if (values := as_numeric(X.data[:, None] if sparse else X)) is None:
        return
    names = X.columns if isinstance(X, pd.DataFrame) else range(values.shape[1])
    for column, copy in () if sparse else columns_like(values, y):
        cause = f"Column {names[column]!r} of X is {'y itself' if copy else 'almost the same as y'}"
        remedy = "Drop it, and any columns of ids, unless it is really known for new individuals."
        if copy and refuse:
            raise ValueError(f"{cause}. {remedy}")
        yield Finding("outcome among the columns", f"{cause}.", remedy)
    if (found := coded_value(values)) and found[1] not in declared:
        where, code = "X" if sparse else f"Column {names[found[0]]!r} of X", f"{found[1]:g}"
        remedy = (
            f"Make real gaps with X = np.where(X == {code}, np.nan, X), or X.mask(X == {code}) for "
            "a DataFrame. GBLUP fills them, and so does SimpleImputer in a pipeline. If the value "
            "is real, rescale that column."
        )
        if refuse:
            raise ValueError(f"{where} holds {code}, {A_CODE} {remedy}")
        yield Finding("missing-value code", f"{where} holds {code}, {A_CODE}", remedy)


def coded_value(X: Array) -> tuple[int, float] | None:
    """The first column that holds a code, and the code."""
    if np.fmin.reduce(X, axis=None) >= 0 and np.fmax.reduce(X, axis=None) <= 2:
        return None
    low, high = np.fmin.reduce(X), np.fmax.reduce(X)
    for column in np.flatnonzero(np.isin(low, CODES) | np.isin(high, CODES)):
        if (code := code_among(X[:, column])) is not None:
            return int(column), code
    for code in DOSAGE_CODES if X.shape[1] >= MANY else []:
        coded = (low == code) | (high == code)
        # Gaps are spread widely. A few columns may be covariates, such as a litter's size.
        if coded.sum() > (few := max(1, 0.05 * len(coded))) and (code > 0 or 2 in high[coded]):
            dosages = np.all(np.equal(X, code) | ~((X < -1) | (X > 2)), axis=0)
            if dosages.mean() > 0.9 and (coded & dosages).sum() > few:
                return int((coded & dosages).argmax()), code
    return None


def columns_like(X: Array, y: Array) -> Iterator[tuple[int, bool]]:
    """Columns that follow y closely; and whether each is y, shifted or standardized."""
    if len(y) < 2 * MANY:
        return
    few = np.r_[y.argmin(), y.argmax(), : len(y) : len(y) // (2 * MANY)]
    # A few rows rule out nearly every column.
    for column in np.flatnonzero(np.abs(correlations(X[few], y[few])) > 0.9):
        r = abs(correlations(X[:, [column]], y)[0])
        if r > 0.98 and np.isfinite(X[:, column]).sum() >= 2 * MANY:
            sd = np.nanstd(X[:, column], dtype=float)
            standardized = abs(y.mean()) < 1e-3 and abs(y.std() - 1) < 0.03
            yield int(column), bool(r > 0.999 and (standardized or abs(sd / y.std() - 1) < 0.02))


def correlations(X: Array, y: Array) -> Array:
    """Of each column with y, over the rows where the column has no gap."""
    seen = np.isfinite(X)
    with np.errstate(all="ignore"):
        X, Y = (np.where(seen, values, 0.0) for values in (X, y[:, None]))
        X, Y = ((values - values.sum(axis=0) / seen.sum(axis=0)) * seen for values in (X, Y))
        return np.asarray((X * Y).sum(axis=0) / np.sqrt((X**2).sum(axis=0) * (Y**2).sum(axis=0)))
