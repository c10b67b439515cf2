"""Tables, working and mistakes that several topics share."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Given, Mistake, Option
from ..questions.markup import table
from ..questions.rounding import fixed


def listed(values: Iterable[float], places: int, between: str = ", ") -> str:
    return between.join(fixed(value, places) for value in values)


def grid(values: np.ndarray, row: str, column: str, places: int) -> str:
    """A table with numbered rows and columns, such as repeats by folds."""
    header = [row, *(f"{column} {k}" for k in range(1, values.shape[1] + 1))]
    rows = [[i, *(f"{value:.{places}f}" for value in line)] for i, line in enumerate(values, 1)]
    return table(header, rows)


def scattered(draws: Draws, centres: Iterable[int], reach: int, size: int) -> np.ndarray:
    """One row of whole numbers around each centre. Dividing them gives exact decimals."""
    return np.array([draws.integers(centre - reach, centre + reach, size) for centre in centres])


def dealt(draws: Draws, n: int, n_folds: int) -> np.ndarray:
    """Fold numbers for n individuals, as equal in size as n allows."""
    return np.array(draws.shuffled(i % n_folds + 1 for i in range(n)))


def sd_working(values: np.ndarray, places: int) -> str:
    """The steps of a sample SD."""
    squares = ((values - values.mean()) ** 2).sum()
    variance = squares / (len(values) - 1)
    return (
        f"They are {listed(values, places)}, with mean {values.mean():z.{places + 2}f}. "
        f"Their squared distances from that mean add up to {squares:.8f}. Dividing by "
        f"R − 1 = {len(values) - 1} gives the variance, {variance:.8f}, and the SD is its "
        f"square root, {fixed(variance**0.5, 4)}."
    )


def sd_steps(values: Callable[[Given], np.ndarray]) -> list[Callable[[Any], Any]]:
    """The SD by hand: the values, their distances from the mean, the variance, and its root."""
    return [values, lambda v: v - v.sum() / len(v), lambda d: d @ d / (len(d) - 1), np.sqrt]


def sd_mistakes(values: Callable[[Given], np.ndarray]) -> list[Mistake]:
    """The usual slips in taking the SD of one value per repeat."""
    return [
        Mistake(
            "divided-by-r",
            "You divided by R. A sample SD divides by R − 1.",
            lambda g: values(g).std(),
        ),
        Mistake(
            "standard-error",
            "You divided the SD by √R, as for a standard error. That shrinks with every "
            "repeat, although no new individual is seen. Report the spread itself.",
            lambda g: values(g).std(ddof=1) / len(values(g)) ** 0.5,
        ),
        Mistake(
            "variance-for-sd",
            "That is the variance, which is in squared units. One step is missing.",
            lambda g: values(g).var(ddof=1),
        ),
    ]


def percent_for_proportion(solve: Callable[[Given], float]) -> Mistake:
    return Mistake(
        "percent-for-proportion",
        "That is a percentage. The question asks for a proportion, between 0 and 1.",
        lambda g: 100 * solve(g),
    )


def which_repeat(sound: Iterable[bool], message: str) -> list[str | Option]:
    """One option for each repeat, where the one that is not sound is the answer."""
    return [
        Option("sound-repeat", f"Repeat {r}", message) if is_sound else f"Repeat {r}"
        for r, is_sound in enumerate(sound, 1)
    ]
