"""Look after the loop in `evaluate`: speed it up, show its progress, and lose nothing."""

import time
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice, product
from numbers import Integral
from typing import Any, TypeAlias

from joblib import effective_n_jobs, parallel_config
from joblib.parallel import get_active_backend
from sklearn.utils.parallel import Parallel, delayed

from ..arrays import Array
from ..display.environment import building_book
from ..result import Result
from ..scoring.predictions import FoldFit, Predictions
from .failures import Caught, WarningTally, as_caught, fit_failure, scoring_failure
from .procedure import Procedure
from .shortcuts import NoShortcut, exact_fits
from .task import Task

QUIET_SECONDS = 2  # A shorter run gets no progress bar.

Refit: TypeAlias = Callable[[Task, int, int], FoldFit]
Attempt: TypeAlias = tuple[FoldFit | Exception | None, Caught]


class Run:
    """Use it in a ``with`` block. An error then carries the finished repeats as ``partial``."""

    def __init__(
        self, task: Task, refit: Refit, shortcut: bool, n_jobs: int | None, progress: bool | None
    ) -> None:
        if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
            raise ValueError(
                f"n_jobs must be a number of processes, or -1 for all, not {n_jobs!r}."
            )
        self.task, self.refit, self.n_fits = task, refit, task.parts.get_n_splits()
        self.predicted = Predictions.blank(task.parts.folds.shape, task.outcome)
        self.chosen: list[dict[str, Any]] = []  # one for each finished fit
        self.exact: list[bool] = []
        self.why_refitted, self.warnings = "", WarningTally()
        self.ahead = self.work_ahead(shortcut, n_jobs)
        self.bar: Any = None
        self.progress = False if building_book() else progress
        self.started, self.cleanup = time.monotonic(), ExitStack()

    def answer_from_elsewhere(self) -> FoldFit | None:
        """The next fit, if a shortcut or another process has it."""
        fit, caught = next(self.ahead, (None, []))
        if caught:
            self.warnings.add(caught)
        if isinstance(fit, Exception):
            raise fit
        return fit

    def keep(self, repeat: int, rows: Array, fit: FoldFit) -> None:
        self.tally_own_warnings()
        self.predicted.store(repeat, rows, fit)
        self.exact.append(fit.exact)
        self.chosen.append(fit.chosen)
        self.show_progress()
        if len(self.chosen) == self.n_fits:  # Warnings from here on are the metric's own.
            next(self.ahead, None)  # Closing a pool that is not finished would kill its workers.
            self.cleanup.close()

    def work_ahead(self, shortcut: bool, n_jobs: int | None) -> Generator[Attempt, None, None]:
        """Answers in the loop's order. Where there is none, the loop refits for itself."""
        try:
            exact = exact_fits(self.task) if shortcut else None
            yield from ((fit, []) for fit in exact or ())
        except NoShortcut as reason:
            self.why_refitted = str(reason)
        except MemoryError:  # A refit needs less.
            self.why_refitted = "the shortcut ran out of memory"
        if effective_n_jobs(n_jobs) > 1 and len(self.chosen) < self.n_fits:
            yield from self.in_parallel(n_jobs)

    def in_parallel(self, n_jobs: int | None) -> Iterator[Attempt]:
        fits = product(range(self.task.parts.n_repeats), range(self.task.parts.n_folds))
        remaining = islice(fits, len(self.chosen), None)
        calls = (delayed(attempt)(self.refit, self.task, *fit) for fit in remaining)
        if get_active_backend()[0].supports_return_generator:
            yield from Parallel(n_jobs, return_as="generator")(calls)
            return
        with Parallel(n_jobs) as pool:  # The multiprocessing backend only hands back whole lists.
            while batch := list(islice(calls, 4 * effective_n_jobs(n_jobs))):
                yield from pool(batch)

    def tally_own_warnings(self) -> None:
        if self.recorded:
            caught, self.recorded[:] = as_caught(self.recorded), []
            self.warnings.add(caught)

    def show_progress(self) -> None:
        # tqdm's own delay= would still build a hidden widget for every call in a notebook.
        if self.bar is not None:
            self.bar.update()
        elif self.progress or (
            self.progress is None and time.monotonic() - self.started >= QUIET_SECONDS
        ):
            from tqdm.auto import tqdm

            hide = False if self.progress else None  # None hides it in log files only.
            self.bar = tqdm(total=self.n_fits, initial=len(self.chosen), unit="fit", disable=hide)
            self.cleanup.enter_context(self.bar)

    def procedure(self, n_fits: int | None = None) -> Procedure:
        """How the fits ran: all of them, or the first ``n_fits``."""
        return replace(
            self.task.procedure,
            chosen=self.chosen[:n_fits],
            n_exact=sum(self.exact[:n_fits]),
            why_refitted=self.why_refitted,
        )

    def partial(self) -> Result | None:
        """A Result of the whole repeats that have finished."""
        parts = self.task.parts
        if not (n_repeats := len(self.chosen) // parts.n_folds):
            return None
        procedure = self.procedure(n_repeats * parts.n_folds)
        predicted = self.predicted.first(n_repeats)
        return Result(parts.first(n_repeats), predicted, self.task.scoring, procedure)

    def __enter__(self) -> "Run":
        self.recorded = self.cleanup.enter_context(
            warnings.catch_warnings(record=True, action="always")
        )
        warnings.filterwarnings("ignore", module="joblib")  # on cancelling after a failure
        self.cleanup.enter_context(closing(self.ahead))
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        self.cleanup.close()
        try:
            self.tally_own_warnings()
            self.warnings.warn_once_each(self.n_fits)
        except (Warning, KeyboardInterrupt) as warning:  # The user made warnings errors.
            error = error or warning  # It must not hide the real cause.
        if not isinstance(error, Exception | KeyboardInterrupt):
            return
        if len(self.chosen) < self.n_fits:
            failure = fit_failure(error, *divmod(len(self.chosen), self.task.parts.n_folds))
        else:
            failure = scoring_failure(error, self.task.scoring.safe_metric)
        failure.partial = self.partial()
        raise failure from failure.__cause__


def attempt(refit: Refit, task: Task, repeat: int, fold: int) -> Attempt:
    """One fit in a worker. A failure is returned, not raised, lest it overtake earlier fits."""
    # On a cluster a forest would otherwise go parallel too, and sum its trees in any order.
    with (
        parallel_config(backend="sequential"),
        warnings.catch_warnings(record=True, action="always") as recorded,
    ):
        try:
            return refit(task, repeat, fold), as_caught(recorded)
        except Exception as error:
            return error, as_caught(recorded)
