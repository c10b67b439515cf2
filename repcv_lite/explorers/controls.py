"""What the reader can change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..arrays import whole_number

# The control of this name only reveals more of a scene, so moving it computes nothing.
REPEATS = "n_repeats"
DESIGNS = ("random", "stratified", "family-wise", "both")  # the choices of a "design" control


@dataclass(frozen=True)
class Control:
    """A choice among ``values``: a slider for numbers, and a set of options for words.

    A page has no kernel and must carry a scene for every combination. ``grid`` is the
    shorter list of values that it offers, where all of them would be too many.
    """

    name: str
    label: str
    values: Sequence[Any]
    default: Any
    grid: Sequence[Any] | None = None

    @property
    def is_slider(self) -> bool:
        return not isinstance(self.default, str)

    @property
    def page_values(self) -> list[Any]:
        return sorted({*self.grid, self.default}) if self.grid else list(self.values)

    def check(self, value: Any) -> Any:
        """The control's own copy of ``value``, so that 5.0 is taken as 5."""
        if value not in self.values:
            offered = ", ".join(map(repr, self.values))
            if isinstance(self.values, range) and self.values.step == 1:
                offered = f"the whole numbers from {self.values[0]} to {self.values[-1]}"
            raise ValueError(f"{self.name} cannot be {value!r}. Choose from {offered}.")
        return self.values[self.values.index(value)]


def repeats_control(most: int, default: int) -> Control:
    most = whole_number("max_repeats", most, 2)
    return Control(REPEATS, "Repeats, R", range(1, most + 1), min(default, most))


def keeps_families(design: str) -> bool:
    return design in ("family-wise", "both")


def constraints(design: str, groups: Any, strata: Any, bins: int | None = None) -> dict[str, Any]:
    """Those of the arguments that this design passes on to `partition`."""
    together = {"groups": groups} if keeps_families(design) else {}
    balanced = {"strata": strata, "bins": bins} if design in ("stratified", "both") else {}
    return together | balanced
