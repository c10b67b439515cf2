"""Ask a fitted model for its predictions, and for whatever else a metric may want later."""

import numpy as np
from sklearn.pipeline import Pipeline

from ..arrays import Array, Estimator, Features
from ..gblup.model import GBLUP
from ..scoring.predictions import FoldFit
from .components import is_search, last_step
from .randomness import numpys_first_word
from .task import Task
from .tuners import choices_of


def predict(model: Estimator, X: Features, task: Task) -> FoldFit:
    chosen = choices_of(model, task.procedure.tuners)
    if isinstance(gblup := last_step(model), GBLUP):
        chosen |= {"alpha": gblup.alpha_, "heritability": gblup.heritability_}
    if (classes := task.outcome.classes) is None:
        return FoldFit(predict_numbers(model, X), chosen=chosen, stream=numpys_first_word())
    return FoldFit(*predict_classes(model, X, classes), chosen, stream=numpys_first_word())


def predict_numbers(model: Estimator, X: Features) -> Array:
    values = np.asarray(model.predict(X), dtype=float).reshape(X.shape[0])
    if not np.isfinite(values).all():
        raise ValueError("The model predicted a missing or infinite value.")
    return values


def predict_classes(
    model: Estimator, X: Features, classes: Array
) -> tuple[Array, dict[str, Array]]:
    """The predicted classes, and whatever scores the model offers, so any metric can follow."""
    model, X = final_step(model, X)
    evidence = {}
    if hasattr(model, "predict_proba"):
        seen = positions(getattr(model, "classes_", classes), classes)
        evidence["predict_proba"] = np.zeros((X.shape[0], len(classes)))  # 0 if not in training
        evidence["predict_proba"][:, seen] = model.predict_proba(X)
    if hasattr(model, "decision_function"):
        raw = model.decision_function(X)
        table = np.outer(raw, [-1, 1]) if len(classes) == 2 else raw
        if table.shape[1:] == classes.shape:  # A class may be unseen.
            evidence["decision_function"] = table
    return positions(model.predict(X), classes), evidence


def final_step(model: Estimator, X: Features) -> tuple[Estimator, Features]:
    """Transform the held-out rows once, however many questions the last step is asked."""
    if is_search(model) and hasattr(model, "best_estimator_"):
        return final_step(model.best_estimator_, X)
    if type(model) is not Pipeline:
        return model, X
    for _, step in model.steps[:-1]:
        if step not in (None, "passthrough"):
            X = step.transform(X)
    return final_step(model.steps[-1][1], X)


def positions(labels: Array, classes: Array) -> Array:
    labels = np.ravel(labels)
    found: Array = np.searchsorted(classes, labels).clip(max=len(classes) - 1)
    if (classes[found] != labels).any():
        raise ValueError("The model predicted something that is not a class of y.")
    return found
