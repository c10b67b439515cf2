"""The checks on how classes and strata fall into the folds."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..partitions import Partitions, deal
from ..splitting.designs import MOST_STRATA
from ..splitting.labels import Labels
from .findings import Finding

FEW_CASES = 2  # A fold with fewer of some class says almost nothing about it.


def surplus(counts: Array) -> Array:
    """How far each count is from its share, given the size of its fold."""
    shares = counts[0].sum(axis=0) / counts[0].sum()
    return np.asarray(counts - counts.sum(axis=2, keepdims=True) * shares)


def worst_miss(counts: Array) -> Array:
    return np.asarray(np.abs(surplus(counts)).max(axis=(1, 2)))


def uneven_strata(parts: Partitions) -> Iterator[Finding]:
    """In folds made elsewhere, find the repeats that do not follow the declared strata."""
    if parts.seed is not None or not parts.strata or parts.n_folds == parts.n_individuals:
        return
    counts = parts.strata.counts_by_fold(parts.folds, parts.n_folds)
    uneven = worst_miss(counts) >= miss_limit(parts, parts.strata)
    check = "uneven strata" if uneven.all() else "changing stratification"
    for repeat, excess in zip(np.flatnonzero(uneven), surplus(counts)[uneven], strict=True):
        fold, label = np.unravel_index(np.abs(excess).argmax(), excess.shape)
        found = counts[repeat, fold, label]
        cause = (
            f"It holds {found} of class {parts.strata.names[label]}, where a stratified fold would "
            f"hold about {found - excess[fold, label]:.0f}."
        )
        remedy = "Draw every repeat with partition(strata=...)."
        yield Finding.at(repeat, fold, check, cause, remedy)


def miss_limit(parts: Partitions, strata: Labels) -> float:
    """Groups can make even strata impossible, so allow twice what our own sampler misses by."""
    if not parts.groups or len(parts.groups) < parts.n_folds:
        return 2
    if len(strata) > MOST_STRATA:  # Too many for our sampler, so there is nothing to go by.
        return np.inf
    rng, design = np.random.default_rng(0), (parts.groups.codes, strata.codes)
    trials = (deal(parts.n_individuals, parts.n_folds, *design, rng) for _ in range(10))
    achievable = worst_miss(strata.counts_by_fold(trials, parts.n_folds)).max()
    half_a_group = parts.n_individuals / len(parts.groups) / 2  # Other samplers are coarser.
    return float(2 * max(1, achievable) + half_a_group)


def few_cases(parts: Partitions, classes: Labels | None) -> Iterator[Finding]:
    if classes is None and parts.strata and len(parts.strata) == 2:
        classes = parts.strata
    if not classes or parts.n_folds == parts.n_individuals:
        return
    counts = classes.counts_by_fold(parts.folds, parts.n_folds)
    totals = counts[0].sum(axis=0)
    use = "Use" if parts.strata else "Pass strata=y to partition(), or use"
    remedy = f"{use} fewer folds, and expect a wide range."
    few = (counts < FEW_CASES) & (parts.fold_sizes > 0)[:, :, None]
    for repeat, fold, label in np.argwhere(few):
        cause = (
            f"It holds {counts[repeat, fold, label]} of the {totals[label]} individuals "
            f"in class {classes.names[label]}."
        )
        yield Finding.at(repeat, fold, "few cases", cause, remedy)
