"""How the fits ran. These are facts, which display/ puts into words."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ..arrays import Array

if TYPE_CHECKING:
    from ..design.findings import Finding


@dataclass(frozen=True)
class Tuner:
    """A part of a model that runs a cross-validation of its own, such as a search."""

    name: str
    path: str | None  # as in get_params; None if its choices are not collected
    folds_from: Literal["design", "splitter", "itself", "early stopping"]
    grid_ends: dict[str, tuple[float, float]] = field(default_factory=dict)
    splitter: str = ""
    n_folds: str = ""  # such as "5" or "leave-one-out"
    criterion: str = ""


def column_of(name: str, path: str | None, tuners: list[Tuner]) -> str:
    """What a tuner's choice is called in ``Result.chosen``. Several tuners need telling apart."""
    several = sum(tuner.path is not None for tuner in tuners) > 1
    return f"{path}__{name}" if path and several else name


@dataclass(frozen=True, eq=False)
class Procedure:
    model: str
    steps: str  # the same in words
    seed: int | None  # None if every fit had a new one
    seeded: list[str]  # what that seed reached
    own_seeds: list[str]  # the parts whose seed the user had set
    tuners: list[Tuner]
    frozen: list[str]  # steps that were not refitted
    fixed: Array  # GBLUP's fixed effects, as uncorrelated columns
    fixed_levels: dict[str, int | None]  # None for a slope
    doubts: list["Finding"]  # about X and y
    dataset: str  # a fingerprint, to tell one dataset from another
    n_columns: int
    pairwise: bool  # X is a kernel
    planned_repeats: int
    chosen: list[dict[str, Any]] = field(default_factory=list)  # by tuning, in each finished fit
    n_exact: int = 0  # fits that a shortcut replaced
    why_refitted: str = ""

    @property
    def seed_varied(self) -> bool:
        return self.seed is None and bool(self.seeded)
