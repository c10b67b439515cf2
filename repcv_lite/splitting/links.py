"""Join individuals who are linked in any way into groups that a partition can keep together."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Array, as_pandas, index_of, shared_ids


def link_groups(*links: Any) -> pd.Series | Array:
    """Give one group id to everyone who is linked, directly or through others.

    Parameters
    ----------
    *links : array-like or DataFrame
        Each is a column of ids, such as the cage, or a table of them. The columns of one
        table share their ids, as mother and father do. Separate arguments do not.
        A gap links nobody.

    Returns
    -------
    Series or array
        Group ids counted from 1, to pass as ``groups``. A pandas index is kept.

    Examples
    --------
    >>> parents = pd.DataFrame({"mother": ["A", "B", "C"], "father": ["B", "A", None]})
    >>> link_groups(parents).tolist()
    [1, 1, 2]
    """
    tables = [pd.DataFrame(as_pandas(link)) for link in links if np.ndim(link) in (1, 2)]
    if len(tables) != len(links) or len({len(table) for table in tables}) != 1:
        raise ValueError(
            "link_groups takes columns or tables, each with one row per individual, as in "
            "link_groups(traits[['mother', 'father']], traits['cage'])."
        )
    index = shared_ids({f"argument {i}": index_of(link) for i, link in enumerate(links, start=1)})
    # Individuals and ids are the nodes of a graph, and each individual is joined to its ids.
    n = n_nodes = len(tables[0])
    edges = []
    for table in tables:
        ids = table.astype(object).map(as_text).to_numpy()
        if np.isin(ids, ["-9", "0"] if table.shape[1] > 1 else ["-9"]).any():
            raise ValueError(
                "Some ids are 0 or -9, which usually mean 'unknown' and would link strangers. "
                "Make them gaps, with .replace([0, '0', -9, '-9'], None); or renumber from 1."
            )
        rows, columns = np.nonzero(ids != "")
        codes, distinct = pd.factorize(ids[rows, columns])
        edges.append([rows, n_nodes + codes])
        n_nodes += len(distinct)
    ends = np.hstack(edges)
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(n_nodes, n_nodes))
    groups = pd.factorize(connected_components(graph, directed=False)[1][:n])[0]
    return groups + 1 if index is None else pd.Series(groups + 1, index, name="group")


def as_text(value: Any) -> str:
    """A column with a gap turns 7 into 7.0, which must still match 7 and "7"."""
    if pd.isna(value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
