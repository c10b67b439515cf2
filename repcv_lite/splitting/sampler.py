"""Deal again and again, for repeats that differ from each other."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Array
from .balancing import TOLERANCE
from .labels import Labels

REDRAWS = 20  # Tries at a partition that no earlier repeat has.

Deal: TypeAlias = Callable[..., Array]  # `partitions.deal`, waiting for its rng and slack


def deal_repeats(
    deal: Deal, n_folds: int, n_repeats: int, groups: Labels | None, strata: Array | None, seed: int
) -> tuple[Array, float]:
    """The folds as repeats × individuals, and the tolerance that they were drawn with."""
    # With very few groups only one partition may be well balanced. Then every
    # repeat gets more slack, because identical repeats would show no spread.
    slack = 1
    while slack * TOLERANCE < 2 * n_folds:  # By then, folds of any size are allowed.
        draws = distinct_draws(deal, n_folds, strata, seed, slack)
        folds = np.array(list(islice(draws, max(n_repeats, 2))))
        if not groups or len(groups) == n_folds or signature(folds[0]) != signature(folds[1]):
            return folds[:n_repeats], slack * TOLERANCE
        slack *= 2
    if n_repeats > 1:
        raise ValueError(
            f"Only one partition of these groups was found that keeps the strata in the folds, so "
            f"all {n_repeats} repeats would be identical. Use n_repeats=1, or leave strata out."
        )
    return folds[:1], TOLERANCE


def distinct_draws(
    deal: Deal, n_folds: int, strata: Array | None, seed: int, slack: float
) -> Iterator[Array]:
    """Partitions without end, all different for as long as new ones turn up."""

    def coverage(folds: Array) -> int:
        """The number of strata in each fold, summed over the folds."""
        return 0 if strata is None else len(np.unique(strata * n_folds + folds))

    first = deal(np.random.default_rng([seed, 0]))
    seen: set[bytes] = set()
    for repeat in count():
        rng, folds = np.random.default_rng([seed, repeat]), first
        for redraw in range(REDRAWS if len(seen) == repeat else 1):
            if redraw or repeat or slack > 1:
                folds = deal(rng, slack)
            if (redraw or slack > 1) and coverage(folds) < coverage(first):
                folds = first  # Variety is never worth a fold that lacks a stratum.
            if (key := signature(folds)) not in seen:
                break
        seen.add(key)
        yield folds


def signature(folds: Array) -> bytes:
    """The same bytes for the same partition, however its folds are numbered."""
    return bytes(pd.factorize(folds)[0].astype(np.int32))
