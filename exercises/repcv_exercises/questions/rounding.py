"""Rounding as people do it: in a written answer, too coarsely, and too early."""

import math
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

import numpy as np

# How far an answer may lie from a known value, in units of the last decimal asked for.
TOLERANCE = 0.501  # half a unit, and a little more so that a tie can be rounded either way
EXACTLY = 0.001


def fixed(value: float, places: int) -> str:
    """Round a tie away from zero, as by hand. Python's formats would go by the binary value.

    >>> fixed(0.8875, 3), f"{0.8875:.3f}"
    ('0.888', '0.887')
    """
    scaled = Decimal(f"{value:.{places + 9}f}").scaleb(places).to_integral_value(ROUND_HALF_UP)
    return f"{scaled.scaleb(-places):z.{places}f}"


def coarser(value: float, decimals: int, digits: int) -> list[float]:
    """The value with fewer decimals, as long as `digits` significant ones are left.

    >>> coarser(70.492, 3, digits=2), coarser(0.0559, 4, digits=2)
    ([70.0, 70.5, 70.49], [0.056])
    """
    found = []
    for places in range(0 if digits > 1 else 1, decimals):
        scaled = value * 10**places
        nearest = range(math.ceil(scaled - TOLERANCE), math.floor(scaled + TOLERANCE) + 1)
        found += [n / 10**places for n in nearest if abs(n) >= 10 ** (digits - 1)]
    return found


def between_steps(steps: Sequence[Callable[[Any], Any]], start: Any) -> list[float]:
    """The results of a calculation if one step, or every step, is rounded to 2 to 4 decimals."""
    results = set()
    for first, step in enumerate(steps[:-1], 1):
        start = step(start)
        for places in (2, 3, 4):
            once = always = _half_up(start, places)
            for later in steps[first:]:
                once, always = later(once), later(_half_up(always, places))
            results |= {round(float(once), 12), round(float(always), 12)}
    return sorted(results - {0})  # Nobody hands in a result that was rounded away to nothing.


def _half_up(values: Any, places: int) -> Any:
    return np.rint(values * (10**places + 1e-7)) / 10**places
