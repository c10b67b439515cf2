"""The loop at the heart of it all: for each repeat, for each fold, fit and then predict."""

from collections.abc import Iterator
from typing import Any, Literal

from .arrays import Estimator, Features
from .fitting.predicting import predict
from .fitting.run import Run
from .fitting.task import Task, checked_task
from .metrics import Formula
from .partitions import Partitions, train_and_test
from .result import Result
from .scoring.choosing import Choice
from .scoring.predictions import FoldFit


def refit(task: Task, repeat: int, fold: int) -> FoldFit:
    """Fit a fresh copy of the whole model without one fold, and predict that fold."""
    train, test = train_and_test(task.parts.folds[repeat], fold)
    X_train, y_train, X_test = task.data(train, test)  # The held-out outcomes stay out of reach.
    with task.fresh_model(repeat, fold, train) as model:  # unfitted, with its seeds set
        model.fit(X_train, y_train)
        return predict(model, X_test, task)


def refit_every_fold(task: Task) -> Iterator[tuple[int, int, FoldFit]]:
    """The plain method: R × K fits, each handed on with its repeat and fold."""
    for repeat in range(task.parts.n_repeats):
        for fold in range(task.parts.n_folds):
            yield repeat, fold, refit(task, repeat, fold)


def evaluate(
    model: Estimator,
    X: Features,
    y: Any,
    parts: Partitions,
    *,
    metric: str | Formula,
    aggregate: Literal["weighted", "mean", "pooled"] | None = None,
    positive: Any = None,
    within: Any = None,
    baseline: Any = None,
    units: str | None = None,
    algorithm_seed: int | Literal["vary"] = 0,
    shortcut: bool = True,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Result:
    """Refit a model in every training set, and score it once per repeat.

    Parameters
    ----------
    model : estimator
        Any scikit-learn estimator, pipeline or search. Put every step that learns
        from data inside it. Your own object is never fitted or changed.
    X : array, DataFrame or sparse matrix
        One row per individual; or n × n for a model with a precomputed kernel.
    y : array-like
        The trait or the class of each individual.
    parts : Partitions
        From `partition`. Inner tuning follows its groups and strata.
    metric : str, scorer or function
        ``mse, rmse, mae, r, r2, accuracy, balanced_accuracy, f1, auc, log_loss, brier``,
        any of scikit-learn's scorers or their names, or any ``f(y_true, y_pred)``.
    aggregate : {"weighted", "mean", "pooled"}, optional
        The aggregation rule. "weighted" (by fold size) and "mean" average a repeat's fold
        scores; "pooled" scores all its predictions at once. The default is pooled for
        ``rmse, r2, f1, balanced_accuracy``, and weighted otherwise.
    positive : label, optional
        The class that counts as a case. Metrics like F1 need it unless ``y`` is 0 and 1.
    within : array-like, optional
        For ``r``: a label per individual, such as the site. In each fold, each label's mean
        is taken from the outcomes and the predictions, so knowing the site earns nothing.
    baseline : array-like, optional
        A label per individual that is known before the outcome, such as the family. The
        report then shows what each label's training mean scores on the same folds.
    units : str, optional
        The metric's units, for the report and the plot.
    algorithm_seed : int or "vary"
        A number fixes every unset ``random_state``. "vary" gives each fit a new one,
        so that the spread holds algorithm randomness too.
    shortcut : bool
        Ridge, a grid search over its alpha, and GBLUP get the refit's predictions by
        algebra, without a fit per fold. Other models, and all if this is False, are refitted.
    n_jobs : int, optional
        Refits to run at once, through joblib. The result stays the same.
    progress : bool, optional
        Force the progress bar on or off. By default it appears after two seconds.

    Raises
    ------
    ValueError
        For bad input, before any fit. If a fit fails, the metric turns out undefined,
        or Ctrl-C arrives, the exception's ``partial`` holds the finished repeats.

    Examples
    --------
    >>> from repcv_lite import GBLUP, partition, simulate_study
    >>> study = simulate_study()
    >>> parts = partition(study.X, n_repeats=3, groups=study.family)
    >>> evaluate(GBLUP(), study.X, study.y, parts, metric="r").summary().n_repeats
    3
    """
    # Bad input is refused here, before any fit. A task holds the checked model, data and metric.
    choice = Choice(metric, aggregate, positive, within, baseline, units)
    task = checked_task(model, X, y, parts, choice, algorithm_seed)

    # Run shows the progress, and keeps the finished repeats if anything fails.
    with Run(task, shortcut, n_jobs, progress) as run:
        # A shortcut or other processes may offer the same fits sooner. If not, we refit here.
        for repeat, fold, fit in run.faster_source(refit) or refit_every_fold(task):
            run.keep(repeat, fold, fit)

        # Everyone now has one prediction per repeat. The Result turns those into estimates.
        result = Result(task.parts, run.predicted, task.scoring, run.finish())
        result.summary()  # Score it now, so that an undefined score stops us here and not later.
    return result
