"""Walk through everything that a model is made of."""

from collections.abc import Iterator, Mapping
from typing import Any

from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from ..arrays import Estimator


def components(thing: Any) -> Iterator[Any]:
    """The estimators and splitters in a model, including the candidates in a grid."""
    if isinstance(thing, Mapping):
        thing = list(thing.values())
    if isinstance(thing, list | tuple):
        for item in thing:
            yield from components(item)
    elif not isinstance(thing, type | str) and (
        hasattr(thing, "get_params") or hasattr(thing, "split")
    ):
        yield thing
        # What is frozen is still the user's own object, and must be left alone.
        if hasattr(thing, "get_params") and not isinstance(thing, FrozenEstimator):
            yield from components(thing.get_params(deep=False))


def frozen_steps(model: Estimator) -> list[str]:
    """The names of the steps that were fitted beforehand, and are never refitted."""
    frozen = (part for part in components(model) if isinstance(part, FrozenEstimator))
    return [type(part.estimator).__name__ for part in frozen]


def last_step(model: Estimator) -> Estimator:
    return last_step(model[-1]) if isinstance(model, Pipeline) else model


def is_search(model: Estimator) -> bool:
    return any(kind.__name__ == "BaseSearchCV" for kind in type(model).__mro__)
