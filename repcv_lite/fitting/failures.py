"""What a run says when fits warn, fail or are interrupted."""

import re
import sys
import warnings
from collections import defaultdict
from typing import Any, TypeAlias

from ..scoring.predictions import UndefinedMetric

HOW_TO_RECOVER = (
    "In a notebook, run `import sys; partial = sys.last_value.partial` next. "
    "In a script, catch the error and take its .partial."
)

Caught: TypeAlias = list[tuple[str, type[Warning], str, int]]  # message, category, file, line


def explained(error: BaseException, missing: tuple[int, int] | None, safe_metric: str) -> Any:
    """The error to raise instead. ``missing`` is the first repeat and fold that has no fit."""
    interrupted, ours = isinstance(error, KeyboardInterrupt), isinstance(error, UndefinedMetric)
    if missing:
        repeat, fold = missing
        where = f"at repeat {repeat + 1}, fold {fold + 1}"
        reason = f"Stopped {where}. The fit failed ({type(error).__name__}: {error})."
        kept = f"The {repeat} finished repeat(s) are kept. {HOW_TO_RECOVER}"
        kept = kept if repeat else "No repeat had finished."
    elif isinstance(error, Warning):
        return error
    else:
        where = "while scoring"
        reason = str(error) if ours else f"The metric raised {error!r}."
        kept = f"All fits are kept, so partial.rescore({safe_metric!r}), say, needs no refit."
        kept += f" {HOW_TO_RECOVER}"
    reason = f"Interrupted {where}." if interrupted else reason
    failure: Any = (KeyboardInterrupt if interrupted else ValueError)(f"{reason} {kept}")
    failure.reason = reason  # for the explorers, which have no partial to offer
    failure.__cause__ = None if interrupted or ours else error  # Their tracebacks are no help.
    return failure


def taken_from(recorded: list[warnings.WarningMessage]) -> Caught:
    """Empty the record, into a form that can be sent between processes."""
    taken, recorded[:] = list(recorded), []
    return [(str(each.message), each.category, each.filename, each.lineno) for each in taken]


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
