"""The model's own randomness: fixed, to isolate the partitions, or varied on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator

from ..arrays import Estimator, listing
from .components import components

SEED_NAMES = ("random_state", "random_seed", "seed")  # CatBoost and XGBoost have several.


def random_parts(model: Estimator) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Everything that takes a seed, and its seeds. A splitter that does not shuffle takes none."""
    for part in components(model):
        if isinstance(part, FrozenEstimator) or not (
            hasattr(part, "fit") or getattr(part, "shuffle", True)
        ):
            continue
        given = part.get_params(deep=False) if hasattr(part, "get_params") else vars(part)
        taken = {*given, *signature(type(part)).parameters}  # CatBoost lists only what was set.
        seeds = {name: given.get(name) for name in SEED_NAMES if name in taken}
        if seeds and not any(isinstance(seed, str) for seed in seeds.values()):  # "deprecated"
            yield part, seeds


def fix_randomness(model: Estimator, seed: int) -> list[str]:
    """Give the seed to each part that has none, and return their names."""
    unset = [(part, seeds) for part, seeds in random_parts(model) if set(seeds.values()) == {None}]
    for part, seeds in unset:
        if hasattr(part, "set_params"):
            part.set_params(**{next(iter(seeds)): seed})
        else:
            setattr(part, next(iter(seeds)), seed)
    return list(dict.fromkeys(type(part).__name__ for part, _ in unset))


@contextmanager
def numpy_seeded(seed: int) -> Iterator[None]:
    """Functions such as mutual_info_classif draw from NumPy's global stream. Borrow it."""
    before = np.random.get_state()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(before)  # noqa: NPY002


def numpys_first_word() -> int:
    """It is the seed that NumPy's global stream was given, until something draws from it."""
    return int(np.random.get_state()[1][0])  # type: ignore[index] # noqa: NPY002


def own_seeds(model: Estimator, allowed: bool) -> list[str]:
    """The parts whose seed the user has set, and which therefore cannot vary."""
    seeded = [
        f"{type(part).__name__}({name}={seed})"
        for part, seeds in random_parts(model)
        for name, seed in seeds.items()
        if seed is not None
    ]
    if seeded and not allowed:
        raise ValueError(
            f"algorithm_seed='vary' conflicts with {listing(seeded)}. "
            "Remove that seed, or leave algorithm_seed out."
        )
    return seeded
