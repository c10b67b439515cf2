"""A model's steps and settings in words, for a methods paragraph."""

import re
from inspect import signature
from numbers import Real
from typing import Any

import numpy as np

# scikit-learn's other classes are named by the words of their own name.
WORDS = {
    "GBLUP": "genomic best linear unbiased prediction (GBLUP)",
    "KNeighborsClassifier": "nearest-neighbour classification",
    "KNeighborsRegressor": "nearest-neighbour regression",
    "PCA": "principal component analysis",
    "Ridge": "ridge regression",
    "SelectKBest": "selection of the best-scoring columns",
    "SimpleImputer": "imputation of gaps",
    "StandardScaler": "standardization",
    "SVC": "support vector classification",
    "SVR": "support vector regression",
}
ALWAYS_SAID = {"alpha", "C", "k", "kernel", "n_estimators", "n_neighbors", "score_func", "strategy"}
# These change no result, or have a sentence of their own.
NOT_SAID = {"cv", "scoring", "random_state", "n_jobs", "verbose", "memory", "error_score", "fixed"}


def in_words(thing: Any) -> str:
    if not hasattr(thing, "get_params") or isinstance(thing, type):
        return value_in_words(thing)
    if steps := getattr(thing, "steps", None):
        return ", then ".join(
            in_words(step) for _, step in steps if step not in (None, "passthrough")
        )
    settings, name = thing.get_params(deep=False), type(thing).__name__
    if grid := settings.get("param_grid", settings.get("param_distributions")):
        return f"{in_words(thing.estimator)}, with a search over {value_in_words(grid)}"
    defaults = {key: each.default for key, each in signature(type(thing)).parameters.items()}
    said = {
        key: value
        for key, value in settings.items()
        if key not in NOT_SAID
        and value is not None
        and (key in ALWAYS_SAID or repr(value) != repr(defaults.get(key)))
    }
    words = WORDS.get(name, name)
    if name not in WORDS and type(thing).__module__.startswith("sklearn."):
        words = re.sub(r"[A-Z][a-z]", lambda start: f" {start[0].lower()}", name).strip()
        words = words.replace("CV", " with cross-validation")
    return words + (f" ({value_in_words(said)})" if said else "")


def value_in_words(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(
            f"{str(key).rpartition('__')[2]} = {in_words(v)}" for key, v in value.items()
        )
    if isinstance(value, list | tuple | range | np.ndarray):
        if len(value) > 5 and all(isinstance(each, Real) for each in value):
            return f"{len(value)} values from {min(value):g} to {max(value):g}"
        return ", ".join(map(in_words, value))
    if hasattr(value, "dist"):  # one of SciPy's distributions
        return (
            f"draws from {value.dist.name} ({value_in_words([*value.args, *value.kwds.values()])})"
        )
    text = f"{value:.4g}" if isinstance(value, float) else getattr(value, "__name__", str(value))
    return re.sub(r" at 0x\w+", "", text)
