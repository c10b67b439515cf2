"""Small tools for arrays and tables: their rows, ids, gaps and size in memory."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import psutil
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# scikit-learn, pandas and SciPy have no types that a checker can use. These names are for people.
Estimator: TypeAlias = Any  # anything with fit and predict, such as a pipeline or a search
Features: TypeAlias = Any  # X: an array, DataFrame or sparse matrix with a row per individual

DROP_THEM = "Drop those individuals from every input, then call partition()."


def whole_number(name: str, value: Any, minimum: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def listing(items: Iterable[Any], most: int = 5) -> str:
    """The first few items, for a message."""
    names = list(items)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more


def is_scikit_learns(class_or_function: Any) -> bool:
    """We know how those behave. A subclass or a namesake may do anything."""
    return str(getattr(class_or_function, "__module__", "")).startswith("sklearn.")


def count_rows(X: Features) -> int:
    if getattr(X, "shape", ()):  # Sparse matrices have a shape but no len().
        return int(X.shape[0])
    if isinstance(X, list | tuple | range):
        return len(X)
    raise ValueError(
        f"X must be an array or a DataFrame with one row per individual, not {type(X).__name__}."
    )


def as_pandas(data: Any) -> Any:
    """Another library's table or column, such as polars's, as pandas's. It has no ids to keep."""
    if not hasattr(data, "shape") or isinstance(data, np.ndarray | pd.DataFrame | pd.Series):
        return data
    import narwhals

    table = narwhals.from_native(data, eager_only=True, allow_series=True, pass_through=True)
    if isinstance(table, narwhals.Series):
        is_factor = table.dtype in (narwhals.Categorical, narwhals.Enum)
        return pd.Series(table.to_numpy(), name=table.name, dtype="category" if is_factor else None)
    if isinstance(table, narwhals.DataFrame):  # Its own to_pandas would need pyarrow.
        return pd.DataFrame({each.name: as_pandas(each) for each in table.iter_columns()})
    return data


def take_rows(X: Features, rows: Array) -> Features:
    return X.take(rows) if isinstance(X, pd.DataFrame | pd.Series) else X[rows]


def as_numeric(X: Features) -> Array | None:
    """X as one dense array of numbers, or None if it is anything else."""
    if isinstance(X, pd.DataFrame):
        dtypes = set(X.dtypes)
        if not all(map(pd.api.types.is_numeric_dtype, dtypes)):
            return None
        if len(dtypes) > 1 or not all(isinstance(dtype, np.dtype) for dtype in dtypes):
            X = X.to_numpy(dtype=float, na_value=np.nan)  # such as bool beside float, or Int64
    values = np.asarray(X)
    return values if values.ndim == 2 and values.size and values.dtype.kind in "biuf" else None


def index_of(data: Any) -> pd.Index | None:
    return data.index if isinstance(data, pd.Series | pd.DataFrame) else None


def shared_ids(indexes: dict[str, pd.Index | None]) -> pd.Index | None:
    """The one index that all the named inputs have, or None if none has an index.

    Rows are matched by position, so a different index would pair each outcome
    with somebody else's markers.
    """
    known = [(name, index) for name, index in indexes.items() if index is not None]
    if not known:
        return None
    first, ids = known[0]
    for name, index in known[1:]:
        if index.equals(ids):
            continue
        # A saved table may come back with its ids as numbers rather than text.
        for row, (ours, theirs) in enumerate(zip(map(str, ids), map(str, index), strict=True)):
            if ours != theirs:
                remedy = (
                    "Put both in one order, as in y = y.loc[X.index]. If the rows do match by "
                    "position, drop the index with .to_numpy()."
                )
                if ours.lstrip("0") == theirs.lstrip("0"):
                    remedy = (
                        "Some ids were read as numbers, and lost their zeros. Read them as text: "
                        "t = pd.read_csv(path, dtype={0: str}), then t.set_index(t.columns[0])."
                    )
                raise ValueError(
                    f"The index of {name} differs from that of {first}: position {row} is "
                    f"{theirs} in {name} but {ours} in {first}. {remedy}"
                )
    return ids


def one_column(name: str, values: Any, n: int, if_gaps: str) -> pd.Series:
    """One value per individual, as a Series. ``if_gaps`` is the remedy for missing ones."""
    values = as_pandas(values)
    shape = np.shape(values)
    if getattr(getattr(values, "dtype", None), "names", None):
        raise ValueError(
            f"{name} has several fields, as a survival outcome does, and those are not supported. "
            "Pass one value per individual, such as whether the event came by a fixed time."
        )
    if len(shape) == 2 and shape[1] == 1:
        values = pd.DataFrame(values).iloc[:, 0]
    elif len(shape) > 1 or (shape and isinstance(next(iter(values), None), tuple)):
        remedy = {
            "groups": "Join linked individuals into one group id with link_groups().",
            "y": "Evaluate one outcome at a time.",
        }.get(name, "Paste the columns into one label, as in sex + '/' + site.")
        raise ValueError(f"{name} must be a single column, but it has several. {remedy}")
    elif not shape:
        raise ValueError(
            f"{name} must hold one value per individual, not {values!r}. "
            "Pass the column itself, as in table['column']."
        )
    if len(values) != n:
        raise ValueError(
            f"{name} has {len(values):,} values, but there are {n:,} individuals. "
            "Select the same rows in every input."
        )
    column = pd.Series(values).infer_objects()
    refuse_gaps(name, column, if_gaps)
    return column


def refuse_gaps(name: str, values: pd.Series, remedy: str) -> None:
    gaps = values.isna().to_numpy()
    if pd.api.types.is_numeric_dtype(values):
        gaps = ~np.isfinite(values.to_numpy(dtype=float, na_value=np.nan))
    else:
        blanks = [value for value in values.unique() if not str(value).strip()]
        gaps = gaps | values.isin(blanks).to_numpy()
    if gaps.any():
        raise ValueError(
            f"{name} is missing or infinite in {gaps.sum():,} of {len(values):,} rows: "
            f"{listing(values.index[gaps])}. {remedy}"
        )


def free_memory() -> int:
    return int(psutil.virtual_memory().available)


def require_memory(n_bytes: float, what: str, remedy: str) -> None:
    if n_bytes >= (free := free_memory()):
        raise ValueError(
            f"{what} would need about {n_bytes / 1e9:,.1f} GB of memory, and the limit is the "
            f"{free / 1e9:,.1f} GB now free on this computer. {remedy}"
        )
