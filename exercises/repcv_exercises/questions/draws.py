"""Random draws that are the same on every machine.

NumPy may change its generators between versions. Python promises to keep the
sequence of ``random.Random.random()``, so everything here is built on that alone.
"""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def digest(value: object) -> str:
    """The SHA-256 of plain data, which may hold NumPy arrays."""
    text = json.dumps(value, sort_keys=True, default=lambda array: array.tolist())
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


class Draws:
    """The source of one student's numbers for one question.

    Parameters
    ----------
    *key : str or int
        The same key always gives the same draws.

    Examples
    --------
    >>> Draws("a").integer(1, 100) == Draws("a").integer(1, 100)
    True
    """

    def __init__(self, *key: str | int) -> None:
        self._key = key
        self._random = random.Random(int(digest(key), 16)).random

    def __repr__(self) -> str:
        return f"Draws({', '.join(map(repr, self._key))})"

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def integers(self, low: int, high: int, size: int) -> np.ndarray:
        """An array of `size` whole numbers from `low` to `high`."""
        return np.array([self.integer(low, high) for _ in range(size)])

    def decimal(self, low: float, high: float, places: int = 2) -> float:
        """A number from `low` to `high` with `places` decimals."""
        return float(self.decimals(low, high, 1, places)[0])

    def decimals(self, low: float, high: float, size: int, places: int = 2) -> np.ndarray:
        """An array of `size` numbers from `low` to `high` with `places` decimals."""
        scale: int = 10**places
        steps = self.integers(round(low * scale), round(high * scale), size)
        return np.array(steps / scale)

    def pick(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.integer(0, len(items) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """The items in a random order."""
        keyed: list[tuple[float, Any]] = [(self._random(), item) for item in items]
        return [item for _, item in sorted(keyed, key=lambda pair: pair[0])]
