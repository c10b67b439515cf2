"""Few cases: how a wide range arises, and where accuracy misleads."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB

from ... import Result, Summary, evaluate, partition, simulate_study
from ...arrays import Array
from ...display.colours import REPEAT, SECOND, WRONG
from ..charts import Tally, number, repeat_axis, trace, with_level
from ..controls import Control
from ..explorer import Explorer
from ..scene import Axis, Mark, Panel, Scene, rows

N_REPEATS, N_FOLDS, N_MARKERS = 20, 5, 15
METRICS = {"accuracy": "accuracy", "balanced accuracy": "balanced_accuracy", "AUC": "auc"}
# A few cases can all share a genotype. Smoothing keeps their variance away from zero.
MODEL = GaussianNB(var_smoothing=0.1)


def cases_and_controls(n: int, prevalence: float) -> tuple[Any, Any]:
    study = simulate_study(n, n_markers=N_MARKERS, heritability=0.5, prevalence=prevalence)
    return study.X, study.y


def few_cases() -> Explorer:
    """Show what a rare outcome does to the folds and to three metrics.

    The data are simulated. The controls are ``stratification``, ``metric``, ``n`` and
    ``prevalence``.
    """

    @cache
    def fit(n: int, prevalence: float, stratification: str) -> tuple[Result, Array]:
        X, y = cases_and_controls(n, prevalence)
        strata = y if stratification == "on" else None
        parts = partition(X, n_folds=N_FOLDS, n_repeats=N_REPEATS, strata=strata)
        shares = np.array([y[test].mean() for _, test in parts.split(X)])  # of cases, in each fold
        return evaluate(MODEL, X, y, parts, metric="accuracy", progress=False), shares

    def compute(stratification: str, metric: str, n: int, prevalence: float) -> Scene:
        result, shares = fit(n, prevalence, stratification)
        n_cases = int(cases_and_controls(n, prevalence)[1].sum())
        n_empty = np.sum(shares == 0)
        if metric == "AUC" and n_empty:
            remedy = "Turn stratification on" if n_cases >= N_FOLDS else "Raise n or the prevalence"
            raise ValueError(
                f"AUC ranks cases against controls within a fold, and {n_empty} of these "
                f"{len(shares)} folds hold none of the {n_cases} cases. {remedy}, or choose "
                "another metric."
            )
        summary = result.rescore(METRICS[metric]).summary()
        tally = Tally(summary.estimates)
        # Always answering "control" is right for every control, and tells nobody apart.
        level = (n - n_cases) / n if metric == "accuracy" else 0.5
        found = result.rescore(cases_found, aggregate="pooled").summary()
        scores = trace("The repeat estimates", tally, Axis(summary.label, 0.25, 1), REPEAT)
        panels = [with_level(scores, level, "Always answering “control”"), _shares(shares)]
        sentence = _read(tally, level, found, n_cases) + _weight(metric, n, n_cases)
        return Scene(panels, [sentence]).at(N_REPEATS)

    controls = [
        Control("stratification", "Stratification", ("on", "off"), "on"),
        Control("metric", "Metric", tuple(METRICS), "accuracy"),
        Control("n", "Individuals, n", range(40, 401, 20), 80, grid=(40, 80, 160, 320)),
        Control("prevalence", "Prevalence", (0.1, 0.15, 0.2, 0.3, 0.4, 0.5), 0.2, (0.1, 0.5)),
    ]
    note = (
        f"Simulated data with {N_MARKERS} markers. Model: {MODEL!r}, in {N_REPEATS} repeats of "
        f"{N_FOLDS}-fold cross-validation."
    )
    return Explorer("few_cases", "Few cases", note, controls, compute)


def cases_found(y_true: Any, y_pred: Any) -> float:
    return float(np.sum((y_true == 1) & (y_pred == 1)))


def _shares(shares: Array) -> Panel:
    repeat, fold = np.divmod(np.arange(len(shares)), N_FOLDS)
    # Folds with the same share would hide one another, so each is nudged sideways.
    points = rows(repeat + 1 + 0.13 * (fold - N_FOLDS // 2), 100 * shares)
    marks = [
        Mark("dots", points[shares > 0], SECOND, "One fold", size=4),
        Mark("diamonds", points[shares == 0], WRONG, "A fold with no case", size=6),
    ]
    y = Axis("Cases in the fold (%)", -4, 104)
    return Panel("The cases in each fold", repeat_axis(N_REPEATS), y, marks)


def _read(tally: Tally, level: float, found: Summary, n_cases: int) -> str:
    between = f"{found.min:.0f}" + (f" to {found.max:.0f}" if found.range else "")
    wins = np.sum(tally.estimates > level + 1e-9)  # A tie must not win by rounding error.
    text = (
        f"{tally.spread()} In each, the model finds {between} of the {n_cases} cases. "
        f"Always answering “control” finds none and scores {number(level)}, which the model "
        f"beats in {wins} of the {N_REPEATS} repeats."
    )
    if found.max == 0:
        text += " With no case ever found there is little to vary, so a narrow range is no comfort."
    return text


def _weight(metric: str, n: int, n_cases: int) -> str:
    """How much rests on a single case."""
    if metric == "AUC":
        return f" A fold’s AUC rests on {n_cases / N_FOLDS:g} cases, on average."
    step = 1 / n if metric == "accuracy" else 1 / (2 * n_cases)
    return f" One more case found adds {number(step)} to the {metric}."
