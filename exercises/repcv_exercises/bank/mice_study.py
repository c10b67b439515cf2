"""A student's study: their mice, their task and their target, and what is true of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Given
from .mice_results import Holdout, Results, results

DESIGN_FOR = {"brothers": "random", "new": "family"}  # the folds that copy each task
OTHER = {"brothers": "new", "new": "brothers"}
TARGETS = np.arange(1, 20) / 20

# Students compare numbers that were printed with three decimals. No answer may rest on a
# difference that this rounding could hide or reverse.
MARGIN = 0.0025


@dataclass(frozen=True)
class Study:
    seed: int
    task: str
    target: float = 0.0  # the correlation that the lab asks for

    @cached_property
    def found(self) -> Results:
        return results(self.seed)

    @property
    def design(self) -> str:
        return DESIGN_FOR[self.task]

    @property
    def estimates(self) -> np.ndarray:
        return self.found.designs[self.design].estimates

    @property
    def mean(self) -> float:
        return self.found.mean(self.design)

    @property
    def test(self) -> Holdout:
        return self.found.tests[self.task]

    @property
    def other(self) -> "Study":
        """The same mice, with the other task."""
        return Study(self.seed, OTHER[self.task])

    @property
    def lead_of_ridge(self) -> float:
        """Over the family's mean, with random folds."""
        return self.found.mean("random") - self.found.family_mean

    @property
    def nearer_by(self) -> float:
        """Positive if the test is nearer to the mean of its own design than to the other's."""
        return abs(self.test.score - self.other.mean) - abs(self.test.score - self.mean)

    @property
    def inside_by(self) -> float:
        """Positive if the test is inside the range of the repeats."""
        score = self.test.score
        return float(min(score - self.estimates.min(), self.estimates.max() - score))

    @property
    def has_no_near_tie(self) -> bool:
        gaps = self.lead_of_ridge, self.nearer_by, self.other.nearer_by, self.inside_by
        return min(map(abs, gaps)) > MARGIN

    @property
    def verdict(self) -> str:
        """What the test's interval says about the target."""
        low, high = self.test.interval
        return "reaches" if self.target < low else "short" if self.target > high else "open"


def draw_target(draws: Draws, low: float, high: float) -> float:
    """Just below the interval, inside it or just above it, so that the decision varies."""
    clear = TARGETS[np.minimum(abs(TARGETS - low), abs(TARGETS - high)) > 4 * MARGIN].tolist()
    places = [
        [target for target in clear if target < low][-1:],
        [target for target in clear if low < target < high],
        [target for target in clear if target > high][:1],
    ]
    return float(draws.pick(draws.pick([place for place in places if place])))


def draw_study(draws: Draws) -> Given:
    task = draws.pick(list(DESIGN_FOR))
    while not (study := Study(draws.integer(0, 10**9), task)).has_no_near_tie:
        pass
    return {"seed": study.seed, "task": task, "target": draw_target(draws, *study.test.interval)}
