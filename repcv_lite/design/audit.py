"""The lesson's failure checks on a design, one named check at a time."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import DROP_THEM, Features, listing, one_column
from ..display.report import plural
from ..partitions import Partitions
from ..splitting.labels import Labels, as_labels, cross_count
from ..splitting.sampler import signature
from .class_checks import few_cases, uneven_strata
from .duplicates import duplicate_rows
from .findings import Audit, Finding

MOST_CLASSES = 5  # A numeric y with more values is a count or a measurement.
NEARLY_THE_SAME = 0.9  # the share of individuals with the same fold-mates
EARLIER_COMPARED = 50  # Each repeat is held against this many before it, for near copies.
ON_COPIES = "Copies understate the spread. Draw new repeats with partition(), or use fewer."


def audit(parts: Partitions, X: Features = None, y: Any = None) -> Audit:
    """Check that every repeat follows one sound design.

    It looks for split groups, K or the stratification changing between repeats, a group
    too large for a fold, and repeats that are the same or nearly so.

    Parameters
    ----------
    parts : Partitions
        With the groups and strata that they are meant to respect.
    X : array or DataFrame, optional
        Adds a check for identical individuals in different folds.
    y : array-like, optional
        If it holds classes, adds a check for folds with no or few cases.

    Examples
    --------
    >>> parts = Partitions.from_table([1, 2, 2, 1], groups=["a", "a", "b", "b"])
    >>> audit(parts).findings[0].check
    'split group'
    """
    require_partitions(parts)
    parts = replace(parts, ids=parts.check_rows(X=X, y=y))
    classes = None
    if y is not None:
        values = one_column("y", y, parts.n_individuals, DROP_THEM)
        most = 2 if parts.strata and parts.strata.binned else MOST_CLASSES
        if not pd.api.types.is_numeric_dtype(values) or values.nunique() <= most:
            classes = as_labels(values)
    return Audit((*check_partitions(parts, classes), *duplicate_rows(X, parts)))


def require_partitions(parts: Any) -> None:
    if not isinstance(parts, Partitions):
        raise ValueError(
            f"parts must be Partitions, not {type(parts).__name__}. "
            "Make them with partition(), or with Partitions.from_table() from saved folds."
        )


def check_partitions(parts: Partitions, classes: Labels | None) -> Iterator[Finding]:
    yield from split_groups(parts)
    yield from changing_folds(parts)
    yield from uneven_strata(parts)
    yield from few_cases(parts, classes)
    yield from large_groups(parts)
    yield from identical_repeats(parts)
    yield from nearly_identical_repeats(parts)


def split_groups(parts: Partitions) -> Iterator[Finding]:
    if not parts.groups:
        return
    for repeat, is_stray in enumerate(parts.groups.strays(parts.folds)):
        if len(strays := np.flatnonzero(is_stray)):
            split = np.unique(parts.groups.codes[strays])
            names = listing(parts.groups.names[code] for code in split)
            cause = f"It splits {plural(len(split), 'group')} across folds. Group ids: {names}."
            remedy = "Draw every repeat with partition(groups=...)."
            yield Finding.at(repeat, parts.folds[repeat, strays[0]], "split group", cause, remedy)


def changing_folds(parts: Partitions) -> Iterator[Finding]:
    n_folds = np.count_nonzero(parts.fold_sizes, axis=1).tolist()
    usual = mode(n_folds)
    for repeat, found in enumerate(n_folds):
        if found != usual:
            cause = f"It has {found} folds, where others have {usual}."
            remedy = "Use one K throughout, or evaluate each design on its own."
            yield Finding.at(repeat, None, "changing number of folds", cause, remedy)


def large_groups(parts: Partitions) -> Iterator[Finding]:
    if not parts.groups or len(parts.groups) == parts.n_folds:  # One site per fold is on purpose.
        return
    sizes, share = np.bincount(parts.groups.codes), parts.n_individuals / parts.n_folds
    for group in np.flatnonzero(sizes > 1.1 * share + 1):
        yield Finding(
            "large group",
            f"Group {parts.groups.names[group]} has {sizes[group]:,} individuals, but a fold "
            f"should hold about {share:,.0f}, so it dominates one fold in every repeat.",
            "Use fewer folds, or check that it really is one group.",
        )


def identical_repeats(parts: Partitions) -> Iterator[Finding]:
    remedy = ON_COPIES
    if parts.seed is not None:
        remedy = (
            f"Only {parts.n_distinct} balanced partitions turned up for this design, so the spread "
            f"rests on those few. Use n_repeats={parts.n_distinct} or fewer, and report that."
        )
    first_with: dict[bytes, int] = {}
    for repeat, folds in enumerate(parts.folds):
        if (twin := first_with.setdefault(signature(folds), repeat)) != repeat:
            cause = f"It is the same partition as repeat {twin + 1}."
            yield Finding.at(repeat, None, "identical repeats", cause, remedy)


def nearly_identical_repeats(parts: Partitions) -> Iterator[Finding]:
    # Count groups, not rows: a design with a few huge families has little room to differ.
    folds = parts.folds[:, parts.groups.first_members()] if parts.groups else parts.folds
    folds, K = folds[:, :: max(1, folds.shape[1] // 2000)], parts.n_folds
    # Among very few units, or with nearly one per fold, independent draws agree by chance.
    if parts.seed is not None or folds.shape[1] < max(20, 3 * K):
        return
    for repeat in range(parts.n_repeats):
        for earlier in range(max(0, repeat - EARLIER_COMPARED), repeat):
            overlap = cross_count(folds[earlier], folds[repeat], (K, K))
            same = min(overlap.max(axis=0).sum(), overlap.max(axis=1).sum()) / folds.shape[1]
            pair = parts.folds[earlier], parts.folds[repeat]
            if same >= NEARLY_THE_SAME and signature(pair[0]) != signature(pair[1]):
                cause = f"It agrees with repeat {earlier + 1} in {same:.0%} of the assignments."
                yield Finding.at(repeat, None, "nearly identical repeats", cause, ON_COPIES)
                break
