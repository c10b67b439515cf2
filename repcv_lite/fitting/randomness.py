"""The model's own randomness: fixed, to isolate the partitions, or varied on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator

from ..arrays import Estimator, listing
from .components import components


def random_parts(model: Estimator) -> list[Any]:
    """Everything that has a ``random_state``, except splitters that do not shuffle."""
    return [
        part
        for part in components(model)
        if not isinstance(part, FrozenEstimator)
        and not isinstance(getattr(part, "random_state", ""), str)  # absent, or "deprecated"
        and (hasattr(part, "fit") or getattr(part, "shuffle", True))
    ]


def fix_randomness(model: Estimator, seed: int) -> None:
    for part in random_parts(model):
        if part.random_state is None:
            part.random_state = seed


def seed_of_fit(repeat: int, fold: int) -> int:
    return int(np.random.SeedSequence([repeat, fold]).generate_state(1)[0] >> 1)


@contextmanager
def numpy_seeded(seed: int) -> Iterator[None]:
    """Functions such as mutual_info_classif draw from NumPy's global stream. Borrow it."""
    before = np.random.get_state()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(before)  # noqa: NPY002


def own_seeds(model: Estimator, allowed: bool) -> list[str]:
    """The parts whose seed the user has set, and which therefore cannot vary."""
    seeded = [
        f"{type(part).__name__}(random_state={part.random_state})"
        for part in random_parts(model)
        if part.random_state is not None
    ]
    if seeded and not allowed:
        raise ValueError(
            f"algorithm_seed='vary' conflicts with {listing(seeded)}. "
            "Remove that random_state, or leave algorithm_seed out."
        )
    return seeded
