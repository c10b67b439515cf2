"""Repeated K-fold cross-validation: how much does an estimate depend on the split?

The spread over repeats belongs to one dataset and one design. It does not show
what a new sample would give, even from the same population.

Five files hold the whole method. Read them in this order:

1. partitions.py   who is held out when
2. evaluation.py   for each repeat, for each fold: fit, predict
3. metrics.py      how predictions are scored, and fold scores become one estimate
4. result.py       one estimate per repeat
5. summary.py      their mean, range and SD
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

# Names load on first use, so checking an exercise never waits for scikit-learn.
_HOMES = {
    "partition": "partitions",
    "Partitions": "partitions",
    "link_groups": "splitting.links",
    "audit": "design.audit",
    "evaluate": "evaluation",
    "Result": "result",
    "GBLUP": "gblup.model",
    "summarize": "score_files",
    "Summary": "summary",
    "compare": "estimates.comparison",
    "decompose": "estimates.decomposition",
    "simulate_study": "simulate",
    "read_scores": "score_files",
    "Workbook": "grading",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:  # Editors and type checkers do not run __getattr__.
    from .design.audit import audit as audit
    from .estimates.comparison import compare as compare
    from .estimates.decomposition import decompose as decompose
    from .evaluation import evaluate as evaluate
    from .gblup.model import GBLUP as GBLUP
    from .grading import Workbook as Workbook
    from .partitions import Partitions as Partitions
    from .partitions import partition as partition
    from .result import Result as Result
    from .score_files import read_scores as read_scores
    from .score_files import summarize as summarize
    from .simulate import simulate_study as simulate_study
    from .splitting.links import link_groups as link_groups
    from .summary import Summary as Summary


def __getattr__(name: str) -> Any:
    if name == "explorers":
        return import_module(".explorers", __name__)
    if name in _HOMES:
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, "explorers", "__version__"]
