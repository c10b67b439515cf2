"""The whole ``evaluate(...).summary()`` call against the alternatives, on the same folds.

Every alternative runs all its repeats, and its answer is checked against ours.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cvmatrix import CVMatrix
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    StratifiedGroupKFold,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import repcv_lite as rcv
from repcv_lite.gblup.reml import fit_kernel, without

from .clock import best_time

COLUMNS = ["Work", "Against", "Theirs (s)", "Ours (s)", "Ratio"]
MSE = "neg_mean_squared_error"


def scikit_learn(model: Any, X: Any, y: Any, parts: rcv.Partitions, metric: str = MSE) -> float:
    return abs(cross_val_score(model, X, y, cv=parts, scoring=metric).mean())


def kernel_ridge(model: Any, X: Any, y: Any, parts: rcv.Partitions) -> float:
    X = X - X.mean(axis=0)
    return scikit_learn(
        KernelRidge(model.alpha, kernel="precomputed"), X @ X.T, y - y.mean(), parts
    )


def with_cvmatrix(model: Any, X: Any, y: Any, parts: rcv.Partitions) -> float:
    matrices, errors = CVMatrix(scale_X=False, scale_Y=False, copy=False), []
    matrices.fit(X, y)
    for folds in parts.folds:
        for fold in range(parts.n_folds):
            test = np.flatnonzero(folds == fold)
            (XtX, Xty), (X_mean, _, y_mean, _) = matrices.training_XTX_XTY(test)
            effects = np.linalg.solve(XtX + model.alpha * np.eye(len(XtX)), Xty)
            predicted = X[test] @ effects + (y_mean - X_mean @ effects)
            errors.append(np.mean((y[test] - predicted.ravel()) ** 2))
    return float(np.mean(errors))


def eigh_per_fold(model: Any, X: Any, y: Any, parts: rcv.Partitions) -> float:
    """One kernel for all the data, and then REML on each training set's block of it."""
    n_fixed = len(model.fixed or [])  # They are the first columns.
    W, X = np.column_stack([np.ones(len(y)), X[:, :n_fixed]]), X[:, n_fixed:]
    kernel, errors = X @ X.T, []
    for train, test in parts.split():
        basis, triangle = np.linalg.qr(W[train])
        block = kernel[np.ix_(train, train)]
        adjusted, yc = without(basis, without(basis, block).T), without(basis, y[train])
        weights = fit_kernel(adjusted, yc, len(train) - W.shape[1])[2]
        effects = np.linalg.solve(triangle, basis.T @ (y[train] - block @ weights))
        predicted = W[test] @ effects + kernel[np.ix_(test, train)] @ weights
        errors.append(np.mean((y[test] - predicted) ** 2))
    return float(np.mean(errors))


def imputer_pipeline(model: Any, X: Any, y: Any, parts: rcv.Partitions) -> float:
    return scikit_learn(make_pipeline(SimpleImputer(), model), X, y, parts)


NAMES = {
    scikit_learn: "`cross_val_score`",
    kernel_ridge: "`KernelRidge`, precomputed kernel",
    with_cvmatrix: "`cvmatrix`",
    eigh_per_fold: "An eigendecomposition per fold",
    imputer_pipeline: "`cross_val_score`, after an imputer",
}
INNER = KFold(5, shuffle=True, random_state=0)  # Both sides then use the same inner folds.
SEARCH = GridSearchCV(Ridge(), {"alpha": np.logspace(1, 4, 10)}, cv=INNER)
PREPARED = make_pipeline(SimpleImputer(), StandardScaler(), Ridge(2000))
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression())
FOREST = RandomForestRegressor(20, max_features="sqrt", random_state=0)


def simulated(n: int, p: int, gaps: float = 0, prevalence: float | None = None) -> tuple[Any, Any]:
    study = rcv.simulate_study(n, n_markers=p, prevalence=prevalence, seed=n)
    return np.where(np.random.default_rng(0).random((n, p)) < gaps, np.nan, study.X), study.y


def mice() -> tuple[Any, Any]:
    """All the book's mice, with their sex as the first column."""
    folder = Path(__file__).parents[1] / "book/data"
    markers, traits = (
        pd.read_csv(folder / f"mice_{name}.csv.gz", index_col=0) for name in ("markers", "pheno")
    )
    return np.column_stack([traits["sex"] == "M", markers]).astype(float), traits[
        "weight"
    ].to_numpy()


def work() -> Iterator[tuple[Any, ...]]:
    """A name, the model, X and y, the repeats, the alternatives, and any metric but MSE."""
    wheat_sized, rare = simulated(599, 1279), simulated(400, 1000, prevalence=0.1)
    yield "Ridge", Ridge(100), simulated(200, 50), 100, [scikit_learn]
    yield "Ridge", Ridge(500), wheat_sized, 100, [scikit_learn, kernel_ridge]
    yield "Ridge", Ridge(5000), simulated(1814, 10346), 20, [scikit_learn, kernel_ridge]
    yield "Ridge", Ridge(600), simulated(6000, 1279), 20, [scikit_learn, with_cvmatrix]
    yield "Ridge", Ridge(100), simulated(20000, 100), 20, [scikit_learn, with_cvmatrix]
    yield "Ridge with a scorer", Ridge(500), wheat_sized, 100, [scikit_learn], "explained_variance"
    yield "Imputer, scaler and ridge", PREPARED, simulated(599, 1279, 0.04), 20, [scikit_learn]
    yield "Search over 10 alphas", SEARCH, simulated(620, 1300), 20, [scikit_learn]
    yield "GBLUP", rcv.GBLUP(), wheat_sized, 100, [eigh_per_fold]
    yield "GBLUP on the mice, with sex", rcv.GBLUP([0]), mice(), 20, [eigh_per_fold]
    yield "GBLUP", rcv.GBLUP(), simulated(6000, 1279), 5, [scikit_learn]
    yield "GBLUP with gaps", rcv.GBLUP(), simulated(861, 4853, 0.04), 20, [imputer_pipeline]
    yield "Logistic, average precision", LOGISTIC, rare, 10, [scikit_learn], "average_precision"
    yield "Random forest", FOREST, simulated(300, 500), 5, [scikit_learn]


def row(work: str, against: str, theirs: float, ours: float) -> list[str]:
    return [
        work,
        against,
        f"{theirs:.3g}",
        f"{ours:.3g}",
        f"{theirs / ours:,.{2 if theirs < 10 * ours else 0}f}×",
    ]


def race(
    name: str, model: Any, data: Any, n_repeats: int, peers: list[Any], metric: str = MSE
) -> Iterator[list[str]]:
    X, y = data
    strata = y if y.dtype.kind == "i" else None
    parts, means = rcv.partition(X, n_repeats=n_repeats, strata=strata), []

    def ours() -> None:
        options = {"metric": metric, "aggregate": "mean", "progress": False}
        means.append(rcv.evaluate(model, X, y, parts, **options).summary().mean)

    our_time = best_time(ours)
    for peer in peers:
        theirs = partial(peer, model, X, y, parts, *[metric] * (metric != MSE))
        seconds = best_time(lambda theirs=theirs: means.append(theirs()))
        # KernelRidge has no intercept, so it is a slightly different model.
        np.testing.assert_allclose(means[-1], means[0], 0.02 if peer is kernel_ridge else 1e-5)
        shape = f"{len(X):,} × {X.shape[1]:,}"
        yield row(f"{name}, {shape}, R = {n_repeats}", NAMES[peer], seconds, our_time)


def race_partitions() -> list[str]:
    rng = np.random.default_rng(0)
    groups, y = rng.permutation(50_000) % 10_000, rng.random(50_000) < 0.2
    splitters = [StratifiedGroupKFold(shuffle=True, random_state=seed) for seed in range(20)]
    theirs = best_time(lambda: [list(cv.split(y, y, groups)) for cv in splitters])
    ours = best_time(lambda: rcv.partition(50_000, n_repeats=20, groups=groups, strata=y))
    work = "Partitions, 10,000 groups, 50,000 rows, R = 20"
    return row(work, "`StratifiedGroupKFold`", theirs, ours)


def rows() -> Iterator[list[str]]:
    for each in work():
        yield from race(*each)
    yield race_partitions()
