"""Look after the loop in `evaluate`: speed it up, show its progress, and lose nothing."""

import time
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice, product
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from joblib import effective_n_jobs, parallel_config
from joblib.parallel import get_active_backend
from sklearn.utils._param_validation import InvalidParameterError
from sklearn.utils.parallel import Parallel, delayed

from ..result import Result
from ..scoring.predictions import FoldFit, Predictions, restore_ties
from .failures import Caught, WarningTally, explained, taken_from
from .procedure import Procedure
from .shortcuts import exact_fits
from .shortcuts.recipe import NoShortcut
from .task import Task

QUIET_SECONDS = 2  # A shorter run gets no progress bar.

Refit: TypeAlias = Callable[[Task, int, int], FoldFit]
Fits: TypeAlias = Generator[tuple[int, int, FoldFit], None, None]  # with their repeat and fold
Attempt: TypeAlias = tuple[int, int, FoldFit | Exception, Caught]


class Run:
    """Use it in a ``with`` block. An error then carries the finished repeats as ``partial``."""

    def __init__(
        self, task: Task, shortcut: bool, n_jobs: int | None, progress: bool | None
    ) -> None:
        if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
            raise ValueError(
                f"n_jobs must be a number of processes, or -1 for all, not {n_jobs!r}."
            )
        self.task, self.shortcut, self.n_jobs, self.progress = task, shortcut, n_jobs, progress
        self.every_fit = list(product(range(task.parts.n_repeats), range(task.parts.n_folds)))
        self.held_out = lru_cache(1)(task.parts.held_out)
        self.predicted = Predictions(np.zeros(task.parts.folds.shape, task.outcome.values.dtype))
        self.notes: dict[tuple[int, int], tuple[dict[str, Any], bool]] = {}  # of each finished fit
        self.why_refitted, self.warnings, self.drew = "", WarningTally(), False
        self.bar: Any = None
        self.started, self.cleanup = time.monotonic(), ExitStack()

    def keep(self, repeat: int, fold: int, fit: FoldFit) -> None:
        """Fits may come in any order, since each says where it belongs."""
        self.warnings.add(taken_from(self.recorded))
        self.predicted.store(repeat, self.held_out(repeat)[fold], fit)
        self.notes[repeat, fold] = fit.chosen, fit.exact
        self.drew |= fit.stream is not None and fit.stream != self.task.seed_of(repeat, fold)
        self.show_progress()

    def faster_source(self, refit: Refit) -> Fits | None:
        """The plain loop's fits from a shortcut or from workers, if there is either."""
        answers = self.shortcut_answers()
        first = list(islice(answers, 1))
        if not first and effective_n_jobs(self.n_jobs) == 1:
            return None
        return self.cleanup.enter_context(closing(self.completed(chain(first, answers), refit)))

    def shortcut_answers(self) -> Iterator[FoldFit | None]:
        try:
            yield from exact_fits(self.task) if self.shortcut else ()
        except (NoShortcut, InvalidParameterError) as reason:  # A grid may replace that setting.
            self.why_refitted = str(reason)
        except MemoryError:  # A refit needs less.
            self.why_refitted = "the shortcut ran out of memory"

    def completed(self, answers: Iterator[FoldFit | None], refit: Refit) -> Fits:
        """A shortcut may decline one fold, which is refitted here, or stop, and workers go on."""
        remaining = iter(self.every_fit)
        for answer, (repeat, fold) in zip(answers, remaining, strict=False):
            yield repeat, fold, answer or refit(self.task, repeat, fold)
        for repeat, fold, fit, caught in in_parallel(refit, self.task, [*remaining], self.n_jobs):
            self.warnings.add(caught)
            if isinstance(fit, Exception):
                raise fit
            yield repeat, fold, fit

    def show_progress(self) -> None:
        # tqdm's own delay= would still build a hidden widget for every call in a notebook.
        if self.bar is not None:
            self.bar.update()
        elif self.progress or (
            self.progress is None and time.monotonic() - self.started >= QUIET_SECONDS
        ):
            from tqdm.auto import tqdm

            hide = False if self.progress else None  # None hides it in log files only.
            done, total = len(self.notes), len(self.every_fit)
            self.bar = tqdm(initial=done, total=total, unit="fit", disable=hide)
            self.cleanup.enter_context(self.bar)

    def finish(self, n_fits: int | None = None) -> Procedure:
        """Stop recording, and say how the fits ran: all of them, or the first ``n_fits``."""
        self.cleanup.close()  # Warnings from here on are the metric's own.
        if self.task.outcome.classes is None:
            restore_ties(self.predicted.values)
        chosen, exact = zip(*(self.notes[fit] for fit in self.every_fit[:n_fits]), strict=True)
        seeded = self.task.procedure.seeded + ["NumPy's global stream"] * self.drew
        facts = replace(self.task.procedure, seeded=seeded, why_refitted=self.why_refitted)
        return replace(facts, chosen=list(chosen), n_exact=sum(exact))

    def partial(self, n_repeats: int) -> Result:
        parts, procedure = self.task.parts, self.finish(n_repeats * self.task.parts.n_folds)
        predicted = self.predicted.first(n_repeats)
        return Result(parts.first(n_repeats), predicted, self.task.scoring, procedure)

    def __enter__(self) -> "Run":
        recording = warnings.catch_warnings(record=True, action="always")
        self.recorded = self.cleanup.enter_context(recording)
        warnings.filterwarnings("ignore", module="joblib")  # on cancelling after a failure
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        self.cleanup.close()
        try:
            self.warnings.add(taken_from(self.recorded))
            self.warnings.warn_once_each(len(self.every_fit))
        except (Warning, KeyboardInterrupt) as warning:  # The user made warnings errors.
            error = error or warning  # It must not hide the real cause.
        if not isinstance(error, Exception | KeyboardInterrupt):
            return
        missing = next((fit for fit in self.every_fit if fit not in self.notes), None)
        failure = explained(error, missing, self.task.scoring.safe_metric)
        n_whole = missing[0] if missing else self.task.parts.n_repeats
        failure.partial = self.partial(n_whole) if n_whole else None
        raise failure from failure.__cause__


def in_parallel(
    refit: Refit, task: Task, fits: list[tuple[int, int]], n_jobs: int | None
) -> Iterator[Attempt]:
    calls = (delayed(attempt)(refit, task, *fit) for fit in fits)
    if fits and get_active_backend()[0].supports_return_generator:
        yield from Parallel(n_jobs, return_as="generator")(calls)
    elif fits:
        with Parallel(n_jobs) as pool:  # The multiprocessing backend only hands back whole lists.
            while batch := list(islice(calls, 4 * effective_n_jobs(n_jobs))):
                yield from pool(batch)


def attempt(refit: Refit, task: Task, repeat: int, fold: int) -> Attempt:
    """One fit in a worker. A failure is returned, not raised, lest it overtake earlier fits."""
    # On a cluster a forest would otherwise go parallel too, and sum its trees in any order.
    with (
        parallel_config(backend="sequential"),
        warnings.catch_warnings(record=True, action="always") as recorded,
    ):
        try:
            return repeat, fold, refit(task, repeat, fold), taken_from(recorded)
        except Exception as error:
            return repeat, fold, error, taken_from(recorded)
