"""An interval for a score on relatives. "Testing on a new cohort" explains it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats


def correlation(observed: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.corrcoef(observed, predicted)[0, 1])


def family_interval(
    score: Callable[..., float], family: pd.Series, *columns: pd.Series | np.ndarray
) -> tuple[float, float]:
    """A 95% bootstrap interval for ``score(*columns)``, which draws whole families."""
    table = np.column_stack(columns)
    families = [table[family == name] for name in family.unique()]

    def score_of(drawn: np.ndarray) -> float:
        return score(*np.vstack([families[i] for i in drawn]).T)

    numbers = np.arange(len(families))
    result = stats.bootstrap(
        [numbers], score_of, n_resamples=2000, method="percentile", random_state=0
    )
    low, high = result.confidence_interval
    return float(low), float(high)
