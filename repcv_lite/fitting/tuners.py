"""Find the parts of a model that split the training set again, and read what they chose."""

from collections.abc import Mapping
from functools import partial, reduce
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.linear_model import RidgeClassifierCV, RidgeCV
from sklearn.preprocessing import TargetEncoder

from ..arrays import Estimator, is_scikit_learns
from ..partitions import Partitions
from .components import components
from .procedure import Tuner, column_of

DEFAULT_FOLDS = 5  # as in scikit-learn

# These hand every training row, in order, to the estimators inside them.
PASSES_ALL_ROWS = {
    "ColumnTransformer",
    "FeatureUnion",
    "Pipeline",
    "SelectFromModel",
    "TransformedTargetRegressor",
    "VotingClassifier",
    "VotingRegressor",
}


def part_at(model: Estimator, path: str) -> Any:
    """The estimator that a parameter path such as ``"select__estimator"`` names."""
    return model.get_params()[path] if path else model


def tuner_paths(model: Estimator) -> list[str]:
    """Where the model runs a cross-validation of its own: searches, LassoCV and the like."""
    return [
        key.rpartition("__")[0]
        for key, value in model.get_params().items()
        if key.rpartition("__")[2] == "cv"
        and not hasattr(value, "fit")  # a pipeline step that is named "cv"
        and not isinstance(value, str)  # "prefit"
    ]


def sees_all_rows(model: Estimator, path: str) -> bool:
    steps = path.split("__") if path else []
    parents = (type(part_at(model, "__".join(steps[:depth]))) for depth in range(len(steps)))
    return all(kind.__name__ in PASSES_ALL_ROWS and is_scikit_learns(kind) for kind in parents)


def needs_groups(cv: Any) -> bool:
    routing = getattr(cv, "get_metadata_routing", None)
    return bool(routing and routing().consumes("split", ["groups"]))


def find_tuners(model: Estimator, parts: Partitions) -> list[Tuner]:
    """Decide, before any fit, where each tuner's folds will come from."""
    paths = tuner_paths(model)
    tuners = [plan_tuner(model, path, parts) for path in paths]
    direct = [id(part_at(model, path)) for path in paths]
    n_train = parts.n_individuals - parts.fold_sizes.min()
    for part in components(model):
        if parts.groups and "cv" in vars(part) and id(part) not in direct:
            tuners.append(Tuner(type(part).__name__, None, "itself"))
        if stops_early(part, n_train):
            tuners.append(Tuner(type(part).__name__, None, "early stopping"))
    return tuners


def plan_tuner(model: Estimator, path: str, parts: Partitions) -> Tuner:
    tuner = part_at(model, path)
    name, cv, reachable = type(tuner).__name__, tuner.cv, sees_all_rows(model, path)
    check_inner_cv(name, cv, parts, reachable)
    plan = partial(Tuner, name, path, grid_ends=grid_ends(tuner), criterion=criterion(tuner))
    # Leaving one row out at a time is sound, unless the rows have relatives.
    if reachable and (takes_rows_in_order(tuner) or (leaves_one_out(tuner) and parts.groups)):
        return plan("design", n_folds=str(cv or min(DEFAULT_FOLDS, fewest_units(parts))))
    count = getattr(cv, "n_splits", cv or DEFAULT_FOLDS)
    n_folds = str(count) if isinstance(count, str | Integral) else ""
    n_folds = "leave-one-out" if leaves_one_out(tuner) else n_folds
    homemade = hasattr(cv, "split") and not is_scikit_learns(type(cv))
    if reachable and parts.groups and (homemade or needs_groups(cv)):
        return plan("splitter", splitter=type(cv).__name__, n_folds=n_folds)
    return plan("itself", n_folds=n_folds)


def criterion(tuner: Estimator) -> str:
    """What a tuner judges its candidates by. One that chooses nothing, as in stacking, has none."""
    scoring = getattr(tuner, "scoring", None)
    if isinstance(scoring, dict | list | tuple | set):  # Of several, refit names the one.
        named = scoring if isinstance(scoring, dict) else {}
        scoring = named.get(tuner.refit, tuner.refit)
    if scoring not in (None, "warn"):  # scikit-learn marks a default that will change with "warn".
        function = getattr(scoring, "_score_func", scoring)
        name = scoring if isinstance(scoring, str) else getattr(function, "__name__", "a function")
        return name.removeprefix("neg_").replace("_", " ")
    if leaves_one_out(tuner) or (hasattr(tuner, "alphas") and not hasattr(tuner, "scoring")):
        return "mean squared error"
    return ("accuracy" if is_classifier(tuner) else "R²") if hasattr(tuner, "scoring") else ""


def fewest_units(parts: Partitions) -> int:
    """The individuals, or else the groups, in the smallest training set."""
    folds = parts.folds[:, parts.groups.first_members()] if parts.groups else parts.folds
    return int(folds.shape[1] - max(np.bincount(each).max() for each in folds))


def leaves_one_out(tuner: Estimator) -> bool:
    return isinstance(tuner, RidgeCV | RidgeClassifierCV) and tuner.cv is None


def takes_rows_in_order(part: Estimator) -> bool:
    """Given only a number of folds, scikit-learn cuts the rows into consecutive blocks."""
    cv = vars(part).get("cv", "none")
    shuffles = isinstance(part, TargetEncoder)
    return (cv is None or isinstance(cv, Integral)) and not (shuffles or leaves_one_out(part))


def stops_early(part: Estimator, n_train: int) -> bool:
    """Boosting and neural networks can hold out random rows to decide when to stop."""
    asked = getattr(part, "early_stopping", getattr(part, "n_iter_no_change", None))
    asked = n_train > 10_000 if asked == "auto" else asked  # scikit-learn's rule
    return bool(asked and getattr(part, "validation_fraction", None))


def grid_ends(tuner: Estimator) -> dict[str, tuple[float, float]]:
    """The lowest and highest value of each parameter that is tuned over a list of numbers."""
    Cs = getattr(tuner, "Cs", None)
    Cs = np.logspace(-4, 4, int(Cs)) if isinstance(Cs, Integral) else Cs  # as scikit-learn does
    own = {"alpha": getattr(tuner, "alphas", None), "C": Cs}
    grids = getattr(tuner, "param_grid", getattr(tuner, "param_distributions", own))
    tried: dict[str, list[Any]] = {}
    for grid in [grids] if isinstance(grids, Mapping) else grids:
        for name, values in grid.items():
            tried.setdefault(name, []).extend(values if np.iterable(values) else [None])
    return {
        name: (min(values), max(values))
        for name, values in tried.items()
        if all(isinstance(v, Real) and not isinstance(v, bool) for v in values)
        and len(set(values)) > 2  # Of two values, one must win.
    }


def check_inner_cv(name: str, cv: Any, parts: Partitions, reachable: bool) -> None:
    if isinstance(cv, Partitions) or (np.iterable(cv) and not hasattr(cv, "split")):
        raise ValueError(
            f"{name} has fixed rows as its cv, but every training set has other rows. "
            "Set its cv to a number of inner folds."
        )
    if needs_groups(cv) and not parts.groups:
        raise ValueError(f"{name} splits by group, so pass groups= to partition() as well.")
    if needs_groups(cv) and not reachable:
        raise ValueError(
            f"{name} is inside a step that resamples rows, so the groups cannot reach it. "
            "Tune everything in one search."
        )
    if reachable and isinstance(cv, Integral) and int(cv) < 2:
        raise ValueError(f"{name} has cv={cv}. Use at least 2 inner folds.")
    if reachable and parts.groups:
        fewest, wanted = fewest_units(parts), int(cv) if isinstance(cv, Integral) else 2
        if fewest < wanted:
            raise ValueError(
                f"{name} needs {wanted} inner folds, but a training set has only {fewest} "
                "group(s). Lower its cv, or use more outer folds."
            )


def choices_of(model: Estimator, tuners: list[Tuner]) -> dict[str, Any]:
    """What the tuners in a fitted model chose."""
    chosen: dict[str, Any] = {}
    for path in (tuner.path for tuner in tuners if tuner.path is not None):
        tuner = reduce(fitted_child, path.split("__") if path else [], model)
        choice = dict(getattr(tuner, "best_params_", {}))
        if hasattr(tuner, "best_score_"):
            choice["inner_score"] = tuner.best_score_
        for name in ("alpha", "l1_ratio", "C", "n_features"):
            if (value := getattr(tuner, f"{name}_", None)) is not None:
                choice[name] = np.ravel(value)[0]
        chosen |= {column_of(name, path, tuners): value for name, value in choice.items()}
    return chosen


def fitted_child(parent: Any, name: str) -> Any:
    """Most containers fit a copy of their child, and each keeps it somewhere else."""
    for holder in ("named_steps", "named_transformers", "named_transformers_", "named_estimators_"):
        if name in getattr(parent, holder, {}):
            return getattr(parent, holder)[name]
    return getattr(parent, f"best_{name}_", getattr(parent, f"{name}_", None))
