"""A model's steps and settings in words, for a methods paragraph."""

import re
from collections.abc import Collection
from inspect import signature
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import is_scikit_learns, listing

# scikit-learn's other classes are named by the words of their own name.
WORDS = {
    "GBLUP": "genomic best linear unbiased prediction (GBLUP)",
    "GaussianNB": "Gaussian naive Bayes",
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
ALWAYS_SAID = {"alpha", "alphas", "C", "k", "kernel", "score_func", "strategy"}
ALWAYS_SAID |= {"n_components", "n_estimators", "n_neighbors"}
# These change no result, or have a sentence of their own.
NOT_SAID = {"cv", "scoring", "random_state", "n_jobs", "verbose", "memory", "missing", "fixed"}


def in_words(thing: Any, searched: Collection[str] = (), path: str = "") -> str:
    """``searched`` has the paths of what a search replaces, whose own values never run."""
    if path.removesuffix("__") in searched:
        return "a step that the search chose"
    if not hasattr(thing, "get_params") or isinstance(thing, type):
        return value_in_words(thing, searched, path)
    settings = thing.get_params(deep=False)
    if grids := settings.get("param_grid", settings.get("param_distributions")):
        tuned = set().union(*(grids if isinstance(grids, list | tuple) else [grids]))
        return f"{in_words(thing.estimator, tuned)}, with a search over {in_words(grids)}"
    if steps := settings.get("steps"):
        words = (in_words(step, searched, f"{path}{name}__") for name, step in steps)
        return ", then ".join(each for each in words if each not in ("None", "passthrough"))
    defaults = {key: each.default for key, each in signature(type(thing)).parameters.items()}
    said = []
    for key, value in settings.items():
        telling = key in ALWAYS_SAID or repr(value) != repr(defaults.get(key))
        if telling and value is not None and key not in NOT_SAID and path + key not in searched:
            members = key in ("transformers", "transformer_list", "estimators")  # named in the path
            text = in_words(value, searched, path if members else f"{path}{key}__")
            said.append(text if members else f"{key} = {text}")
    return name_in_words(type(thing)) + (f" ({'; '.join(said)})" if said else "")


def name_in_words(kind: type) -> str:
    if kind.__name__ in WORDS or not is_scikit_learns(kind):
        return WORDS.get(kind.__name__, kind.__name__)
    words = re.findall(r"[A-Z][a-z]+|[A-Z\d]+(?![a-z])", kind.__name__)
    text = " ".join(word if word.isupper() else word.lower() for word in words)
    return text.replace("CV", "with cross-validation")


def value_in_words(value: Any, searched: Collection[str], path: str) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{str(k).rpartition('__')[2]} = {in_words(v)}" for k, v in value.items())
    if isinstance(value, tuple) and len(value) > 1 and is_step(value[1]):
        name, step, *columns = value
        on = [f"on columns {listing(np.ravel(each))}" for each in columns if not callable(each)]
        return " ".join([in_words(step, searched, f"{path}{name}__"), *on])
    if isinstance(value, list | tuple | range | np.ndarray):
        if len(value) > 5 and all(isinstance(each, Real) for each in value):
            return f"{len(value)} values from {min(value):g} to {max(value):g}"
        return ", ".join(in_words(each, searched, path) for each in value)
    if hasattr(value, "dist"):  # one of SciPy's distributions
        return f"draws from {value.dist.name} ({in_words([*value.args, *value.kwds.values()])})"
    if callable(value):
        return str(getattr(value, "__name__", "a function")).strip("<>")
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def is_step(thing: Any) -> bool:
    return hasattr(thing, "fit") or (isinstance(thing, str) and thing in ("drop", "passthrough"))
