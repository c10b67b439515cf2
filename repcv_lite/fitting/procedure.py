"""How the fits ran. These are facts, and only `describe` puts them into words."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..arrays import Array, listing
from ..design.disguises import Doubt
from ..partitions import Partitions


@dataclass(frozen=True)
class Tuner:
    """A part of a model that runs a cross-validation of its own, such as a search."""

    name: str
    path: str | None  # as in get_params; None if its choices are not collected
    folds_from: Literal["design", "splitter", "itself", "early stopping"]
    grid_ends: dict[str, tuple[float, float]] = field(default_factory=dict)
    splitter: str = ""

    def describe(self, parts: Partitions) -> str:
        ignored = ", which ignore the groups" if parts.groups else ""
        if self.folds_from == "early stopping":
            return f"{self.name}, with early stopping on randomly held-out rows{ignored}"
        if self.path is None:
            return f"the candidate {self.name}, whose folds ignore the groups"
        if self.folds_from == "splitter":
            return f"{self.name}, with the groups passed to its {self.splitter}"
        if self.folds_from == "itself":
            return f"{self.name}, with its own inner folds{ignored}"
        if rules := " and ".join(rule for rule in ("groups", "strata") if getattr(parts, rule)):
            return f"{self.name}, with inner folds that follow the outer {rules}"
        return f"{self.name}, with shuffled inner folds"


def column_of(name: str, path: str | None, tuners: list[Tuner]) -> str:
    """What a tuner's choice is called in ``Result.chosen``. Several tuners need telling apart."""
    several = sum(tuner.path is not None for tuner in tuners) > 1
    return f"{path}__{name}" if path and several else name


@dataclass(frozen=True, eq=False)
class Procedure:
    model: str
    seed: int | None  # None if every fit had a new one
    own_seeds: list[str]  # the parts whose random_state the user had set
    tuners: list[Tuner]
    frozen: list[str]  # steps that were not refitted
    twins: list[Array]  # sets of identical rows of X
    fixed: Array  # GBLUP's fixed effects, as uncorrelated columns
    fixed_levels: dict[str, int | None]  # None for a slope
    doubts: list[Doubt]
    dataset: str  # a fingerprint, to tell one dataset from another
    n_columns: int
    planned_repeats: int
    chosen: list[dict[str, Any]] = field(default_factory=list)  # by tuning, in each finished fit
    n_exact: int = 0  # fits that a shortcut replaced
    why_refitted: str = ""

    @property
    def seed_varied(self) -> bool:
        return self.seed is None

    def describe(self, parts: Partitions) -> dict[str, str]:
        return {
            "Model": self.model,
            "Columns of X": f"{self.n_columns:,}",
            **({"Fixed effects": self.describe_fixed()} if self.fixed_levels else {}),
            "Algorithm seed": self.describe_seed(),
            "Tuning": self.describe_tuning(parts),
            "Fits": self.describe_fits(parts.n_repeats),
        }

    def describe_fixed(self) -> str:
        kinds = {name: f"{n} levels" if n else "a slope" for name, n in self.fixed_levels.items()}
        return ", ".join(f"{name} ({kind})" for name, kind in kinds.items())

    def describe_seed(self) -> str:
        if self.seed_varied:
            return "varied: a new seed for every fit"
        exceptions = f", except for {listing(self.own_seeds)}" if self.own_seeds else ""
        return f"fixed at {self.seed} in every fit{exceptions}"

    def describe_tuning(self, parts: Partitions) -> str:
        tuning = "; ".join(tuner.describe(parts) for tuner in self.tuners)
        return f"in each training set: {tuning}" if tuning else "none"

    def describe_fits(self, n_repeats: int) -> str:
        n_fits = len(self.chosen)
        if self.n_exact:
            text = f"exact shortcut in {self.n_exact} of {n_fits} training sets"
            text += "; the others were refitted" if self.n_exact < n_fits else ""
        else:
            text = f"refitted in all {n_fits} training sets"
            text += f" ({self.why_refitted})" if self.why_refitted else ""
        if self.frozen:
            text += f", except for the frozen {listing(self.frozen)}"
        if n_repeats < self.planned_repeats:
            text += f"; stopped after {n_repeats} of {self.planned_repeats} repeats"
        return text
