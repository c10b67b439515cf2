"""What a run says when fits warn, fail or are interrupted."""

import re
import sys
import warnings
from collections import defaultdict
from typing import Any, TypeAlias

from ..scoring.scoring import UndefinedMetric

HOW_TO_RECOVER = (
    "In a notebook, run `import sys; partial = sys.last_value.partial` next. "
    "In a script, catch the error and take its .partial."
)

Caught: TypeAlias = list[tuple[str, type[Warning], str, int]]  # message, category, file, line


class FitError(ValueError):
    """A fit failed. ``partial`` is a Result of the repeats that had finished, or None."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C arrived. ``partial`` is a Result of the repeats that had finished, or None."""


def failure(kind: type[BaseException], reason: str, kept: str, cause: Exception | None) -> Any:
    """``reason`` is for callers, such as the explorers, that have no ``partial`` to offer."""
    error: Any = kind(f"{reason} {kept}")
    error.reason, error.__cause__ = reason, cause
    return error


def fit_failure(error: Exception | KeyboardInterrupt, repeat: int, fold: int) -> Any:
    where = f"at repeat {repeat + 1}, fold {fold + 1}"
    kept = f"The {repeat} finished repeat(s) are kept. {HOW_TO_RECOVER}"
    kept = kept if repeat else "No repeat had finished."
    if isinstance(error, KeyboardInterrupt):  # Where it was interrupted is no help.
        return failure(Interrupted, f"Interrupted {where}.", kept, None)
    reason = f"Stopped {where}. The fit failed ({type(error).__name__}: {error})."
    return failure(FitError, reason, kept, error)


def scoring_failure(error: Exception | KeyboardInterrupt, safe_metric: str) -> Any:
    kept = f"All fits are kept, so partial.rescore({safe_metric!r}), say, needs no refit."
    kept += f" {HOW_TO_RECOVER}"
    if isinstance(error, Warning):
        return error
    if isinstance(error, KeyboardInterrupt):
        return failure(Interrupted, "Interrupted while scoring.", kept, None)
    if isinstance(error, UndefinedMetric):
        return failure(UndefinedMetric, str(error), kept, None)
    return failure(UndefinedMetric, f"The metric raised {error!r}.", kept, error)


def as_caught(recorded: list[warnings.WarningMessage]) -> Caught:
    return [(str(each.message), each.category, each.filename, each.lineno) for each in recorded]


class WarningTally:
    """Collects the fits' warnings, to show each just once."""

    def __init__(self) -> None:
        self.seen: dict[tuple[str, type[Warning]], Caught] = defaultdict(list)

    def add(self, caught: Caught) -> None:
        # Warnings that differ only in their numbers are the same warning.
        for key, warning in {(re.sub(r"[-+.\de]*\d", "", w[0]), w[1]): w for w in caught}.items():
            # scikit-learn's neural networks catch Ctrl-C, and return a half-trained model.
            if "interrupted by user" in warning[0]:
                raise KeyboardInterrupt
            self.seen[key].append(warning)

    def warn_once_each(self, n_fits: int) -> None:
        for same in self.seen.values():
            message, category, file, line = same[0]
            text = f"{message} [in {len(same)} of {n_fits} fits]"
            warning = category.__new__(category, text)  # Some constructors want other arguments.
            plain = warning if category.__str__ is Warning.__str__ else UserWarning(text)
            warnings.warn_explicit(plain, type(plain), file, line, module_of(file))


def module_of(file: str) -> str:
    """Its name, by which a warning filter's module= knows it."""
    files = ((key, getattr(m, "__dict__", {}).get("__file__")) for key, m in [*sys.modules.items()])
    return next((name for name, each in files if each == file), file)
