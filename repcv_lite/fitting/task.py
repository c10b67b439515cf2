"""One checked call of `evaluate`: all that a fit needs, ready to send to another process."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.utils import get_tags

from ..arrays import Array, Estimator, Features, take_rows
from ..design.duplicates import duplicate_rows
from ..design.gblup_checks import check_markers, read_covariates
from ..design.preflight import check_design, check_model, check_options, check_values
from ..display.models import in_words
from ..partitions import Partitions
from ..scoring.choosing import Choice, choose_scoring
from ..scoring.predictions import Outcome
from ..scoring.scoring import Scoring
from .components import frozen_steps
from .inner_folds import InnerFolds, shuffle_inner_folds
from .procedure import Procedure
from .randomness import fix_randomness, numpy_seeded, own_seeds
from .reading import read_features, read_outcome
from .tuners import find_tuners


@dataclass(frozen=True, eq=False)
class Task:
    model: Estimator  # a copy of the user's, which is itself never fitted
    X: Features
    parts: Partitions
    scoring: Scoring
    procedure: Procedure
    inner: InnerFolds

    @property
    def outcome(self) -> Outcome:
        return self.scoring.outcome

    def data(self, train: Array, test: Array) -> tuple[Features, Array, Features]:
        """The training rows of X and y, and the held-out rows of X alone."""
        X_train, X_test = take_rows(self.X, train), take_rows(self.X, test)
        if self.procedure.pairwise:  # A kernel's columns are individuals too.
            X_train, X_test = take_rows(X_train.T, train).T, take_rows(X_test.T, train).T
        return X_train, self.outcome.decode(self.outcome.values[train]), X_test

    def seed_of(self, repeat: int, fold: int) -> int:
        if self.procedure.seed is not None:
            return self.procedure.seed
        return int(np.random.SeedSequence([repeat, fold]).generate_state(1)[0] >> 1)

    @contextmanager
    def fresh_model(self, repeat: int, fold: int, train: Array) -> Iterator[Estimator]:
        """An unfitted copy of the model, with this fit's seeds and inner folds."""
        model, seed = clone(self.model), self.seed_of(repeat, fold)
        if self.procedure.seed is None:  # A fixed seed is in the model already.
            fix_randomness(model, seed)
        with numpy_seeded(seed):
            self.inner.give_to(model, train, seed)
            yield model

    def __sizeof__(self) -> int:
        """Dask sends a large argument to its workers once, and a small one with every task."""
        return 8 * int(np.prod(self.X.shape))


def checked_task(
    model: Estimator, X: Features, y: Any, parts: Partitions, choice: Choice, algorithm_seed: Any
) -> Task:
    """Refuse, before any fit, whatever the inputs already show to be wrong."""
    check_options(model, parts, algorithm_seed)
    parts = replace(parts, ids=parts.check_rows(X=X, y=y))
    outcome = read_outcome(y, model, choice.metric, parts)
    scoring = choose_scoring(choice, outcome, parts)
    check_model(model, scoring)
    check_design(parts, scoring)
    scoring.check_folds(parts)
    pairwise = get_tags(model).input_tags.pairwise
    X = read_features(X, pairwise)
    doubts = check_values(model, X, outcome, pairwise)
    markers, fixed, fixed_levels = read_covariates(model, X, parts)
    doubts += [*check_markers(model, markers), *duplicate_rows(markers, parts)]
    with np.printoptions(precision=4):  # A grid of penalties would fill the report with digits.
        name = re.sub(r" at 0x\w+", "", " ".join(repr(model).split()))  # or with addresses

    seed = None if algorithm_seed == "vary" else int(algorithm_seed)
    tuners, copy = find_tuners(model, parts), clone(model)
    shuffle_inner_folds(copy, tuners, outcome)
    seeded = fix_randomness(clone(copy), 0) if seed is None else fix_randomness(copy, seed)
    procedure = Procedure(
        model=name,
        steps=in_words(model),
        seed=seed,
        seeded=seeded + ["the inner folds"] * any(each.folds_from == "design" for each in tuners),
        own_seeds=own_seeds(model, allowed=seed is not None),
        tuners=tuners,
        frozen=frozen_steps(model),
        fixed=fixed,
        fixed_levels=fixed_levels,
        doubts=doubts,
        dataset=joblib.hash([outcome.values, take_rows(X, np.arange(2))]),
        n_columns=X.shape[1] if X.ndim > 1 else 1,
        pairwise=pairwise,
        planned_repeats=parts.n_repeats,
    )
    return Task(copy, X, parts, scoring, procedure, InnerFolds(tuners, parts, outcome))
