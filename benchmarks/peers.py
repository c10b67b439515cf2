"""The whole ``evaluate(...).summary()`` call against the alternatives, on the same folds.

Every alternative runs all its repeats, and its answer is checked against ours.
"""

from collections.abc import Callable, Iterator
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
    cross_validate,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

import repcv_lite as rcv
from repcv_lite.gblup.reml import fit_kernel, without

from .clock import best_time

COLUMNS = ["Work", "Against", "Theirs (s)", "Ours (s)", "Ratio"]
MSE = "neg_mean_squared_error"


def scikit_learn(model: Any, X: Any, y: Any, parts: rcv.Partitions) -> float:
    return -cross_val_score(model, X, y, cv=parts, scoring=MSE).mean()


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
    kernel, errors = X if model.kernel else X @ X.T, []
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


def with_cross_validate(model: Any, X: Any, y: Any, parts: rcv.Partitions) -> float:
    scoring = "accuracy" if y.dtype.kind == "i" else MSE
    return abs(cross_validate(model, X, y, cv=parts, scoring=scoring)["test_score"].mean())


NAMES = {
    scikit_learn: "`cross_val_score`",
    kernel_ridge: "`KernelRidge`, precomputed kernel",
    with_cvmatrix: "`cvmatrix`",
    eigh_per_fold: "an eigendecomposition per fold",
    imputer_pipeline: "`SimpleImputer`, then GBLUP",
    with_cross_validate: "`cross_validate`",
}
INNER = KFold(5, shuffle=True, random_state=0)  # Both sides then use the same inner folds.
SEARCH = GridSearchCV(Ridge(), {"alpha": np.logspace(1, 4, 10)}, cv=INNER)
SCALED = make_pipeline(StandardScaler(), Ridge(2000))
FILLED = make_pipeline(SimpleImputer(), Ridge(1000))
BOTH = make_pipeline(SimpleImputer(), StandardScaler(), Ridge(2000))
SCALED_SEARCH = GridSearchCV(SCALED, {"ridge__alpha": np.logspace(2, 5, 10)}, cv=INNER)
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression())
FOREST = RandomForestRegressor(20, max_features="sqrt", random_state=0)
# name, model, rows, columns, repeats, prevalence, alternatives
WORK: list[tuple[str, Any, int, int, int, float | None, list[Callable[..., float]]]] = [
    ("Ridge", Ridge(100), 200, 50, 100, None, [scikit_learn]),
    ("Ridge", Ridge(500), 599, 1279, 100, None, [scikit_learn, kernel_ridge]),
    ("Ridge", Ridge(5000), 1814, 10346, 100, None, [scikit_learn, kernel_ridge]),
    ("Ridge", Ridge(100), 20000, 100, 20, None, [with_cvmatrix, scikit_learn]),
    ("Ridge", Ridge(100), 2500, 400, 10, None, [with_cvmatrix, scikit_learn]),
    ("Search over 10 alphas", SEARCH, 599, 1279, 20, None, [scikit_learn]),
    ("GBLUP", rcv.GBLUP(), 599, 1279, 100, None, [eigh_per_fold]),
    ("GaussianNB", GaussianNB(), 200, 50, 100, 0.3, [with_cross_validate]),
    ("Scaler and logistic", LOGISTIC, 400, 1000, 10, 0.3, [with_cross_validate]),
    ("Nearest neighbours", KNeighborsClassifier(), 2000, 500, 5, 0.3, [with_cross_validate]),
    ("SVC", SVC(), 600, 500, 5, 0.3, [with_cross_validate]),
    ("SVR", SVR(), 600, 500, 5, None, [with_cross_validate]),
    ("Random forest", FOREST, 300, 500, 5, None, [with_cross_validate]),
]


def gaps(X: Any) -> Any:
    return np.where(np.random.default_rng(0).random(X.shape) < 0.04, np.nan, X)


def float32(X: Any) -> Any:
    return X.astype(np.float32)


def bool_column(X: Any) -> Any:
    return pd.DataFrame(X).add_prefix("snp").assign(snp0=X[:, 0] > 1)


def kernel(X: Any) -> Any:
    return X @ X.T


# The same, with a last entry that puts the markers into another form.
BREEDING: list[tuple[Any, ...]] = [
    ("Scaler and ridge", SCALED, 599, 1279, 20, None, [scikit_learn]),
    ("Imputer and ridge", FILLED, 599, 1279, 20, None, [scikit_learn], gaps),
    ("Imputer, scaler and ridge", BOTH, 599, 1279, 20, None, [scikit_learn], gaps),
    ("Scaler and ridge", SCALED, 1814, 10346, 20, None, [scikit_learn]),
    ("Imputer and ridge", FILLED, 1814, 10346, 20, None, [scikit_learn], gaps),
    ("Imputer, scaler and ridge", BOTH, 1814, 10346, 20, None, [scikit_learn], gaps),
    ("Scaler and ridge", SCALED, 20000, 100, 20, None, [scikit_learn]),
    ("Search over 10 alphas with a scaler", SCALED_SEARCH, 599, 1279, 10, None, [scikit_learn]),
    ("Ridge on `float32`", Ridge(500), 599, 1279, 100, None, [scikit_learn], float32),
    ("Ridge with a bool column", Ridge(500), 599, 1279, 100, None, [scikit_learn], bool_column),
    ("GBLUP with two fixed effects", rcv.GBLUP([0, 1]), 599, 1279, 100, None, [eigh_per_fold]),
    ("GBLUP with two fixed effects", rcv.GBLUP([0, 1]), 1814, 2070, 20, None, [eigh_per_fold]),
    (
        "GBLUP, precomputed",
        rcv.GBLUP(kernel="precomputed"),
        599,
        1279,
        100,
        None,
        [eigh_per_fold],
        kernel,
    ),
    ("GBLUP with 4% gaps", rcv.GBLUP(), 861, 4853, 20, None, [imputer_pipeline], gaps),
]


def row(work: str, against: str, theirs: float, ours: float) -> list[str]:
    return [
        work,
        against,
        f"{theirs:.3g}",
        f"{ours:.3g}",
        f"{theirs / ours:,.{2 if theirs < 10 * ours else 0}f}×",
    ]


def race(
    name: str,
    model: Any,
    n: int,
    p: int,
    n_repeats: int,
    prevalence: Any,
    peers: list[Any],
    form: Callable[[Any], Any] = np.asarray,
) -> Iterator[list[str]]:
    study = rcv.simulate_study(n, n_markers=p, prevalence=prevalence, seed=n)
    X = form(study.X)
    parts, means = rcv.partition(n, n_repeats=n_repeats), []
    metric = "accuracy" if prevalence else "mse"

    def ours() -> None:
        options = {"metric": metric, "aggregate": "mean", "progress": False}
        means.append(rcv.evaluate(model, X, study.y, parts, **options).summary().mean)

    our_time = best_time(ours)
    for peer in peers:
        seconds = best_time(lambda peer=peer: means.append(peer(model, X, study.y, parts)))
        # KernelRidge has no intercept, so it is a slightly different model.
        np.testing.assert_allclose(means[-1], means[0], 0.02 if peer is kernel_ridge else 1e-5)
        yield row(f"{name}, {n:,} × {p:,}, R = {n_repeats}", NAMES[peer], seconds, our_time)


def race_partitions() -> list[str]:
    rng = np.random.default_rng(0)
    groups, y = rng.permutation(50_000) % 10_000, rng.random(50_000) < 0.2
    splitters = [StratifiedGroupKFold(shuffle=True, random_state=seed) for seed in range(20)]
    theirs = best_time(lambda: [list(cv.split(y, y, groups)) for cv in splitters])
    ours = best_time(lambda: rcv.partition(50_000, n_repeats=20, groups=groups, strata=y))
    work = "Partitions, 10,000 groups, 50,000 rows, R = 20"
    return row(work, "`StratifiedGroupKFold`", theirs, ours)


def rows() -> Iterator[list[str]]:
    for work in WORK + BREEDING:
        yield from race(*work)
    yield race_partitions()
