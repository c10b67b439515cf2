"""Telling apart the metrics, models and tuning candidates in one table, and choosing one."""

from collections.abc import Callable

import numpy as np

from ..arrays import listing
from . import names
from .names import NOT_SCORES, is_metric, is_model, key, natural_name, option, say
from .values import NUMBER, WHOLE, Column, Table, group, n_distinct, take

Name = str | None


def take_settings(table: Table, labelled: bool) -> Table:
    """Take out the columns that say which model a row belongs to.

    A tuning parameter can have any name, so it is known by its pattern: it keeps its value from
    fold to fold, which a score does not. `labelled` says that the table numbers its repeats.
    """
    repeat, fold = table["repeat"], table["fold"]
    # An "environment" that is left out one at a time only names the folds.
    same = [n for n in table if is_model(n) and np.array_equal(table[n].codes, fold.codes)]
    named = [name for name in table if is_model(name) and name not in same]
    known = [table[name] for name in ["repeat", "fold", "metric", *named] if name in table]
    doubled = n_distinct(*known) < len(fold.rows)
    for name, column in table.items():
        if name in (*names.ROLES, "") or is_model(name) or is_metric(name):
            continue
        if doubled:  # Each value was tried in most folds. A missing one gets its own message.
            is_setting = _fewest(column, repeat, fold) > n_distinct(repeat, fold) / 2
        else:  # Each value has repeats of its own. One labelled repeat each only describes them.
            is_setting = n_distinct(column, repeat) == n_distinct(repeat) and all(column.texts)
            is_setting &= not NOT_SCORES.fullmatch(key(name)) and _fewest(column, repeat) > labelled
        named += [name] if is_setting and n_distinct(column) > 1 else []
    return {name: table.pop(name) for name in named}


def _fewest(column: Column, *others: Column) -> int:
    """The fewest different `others` that any value of the column occurs with."""
    first = np.unique(group(column, *others), return_index=True)[1]
    return int(np.bincount(column.codes[first]).min())


def score_columns(table: Table, metric: Name) -> list[str]:
    """The columns that could hold the scores."""
    free = [name for name in table if name and name not in names.ROLES]
    known = [name for name in free if is_metric(name) or key(name) == key(metric or "")]
    if any(key(name) in (names.SCORE if "metric" in table else ["score"]) for name in known):
        return known
    rivals = [name for name in free if name not in known and not NOT_SCORES.fullmatch(key(name))]
    if known:  # Means, counts and constants are no rivals to a metric that we know.
        rivals = [n for n in rivals if names.is_unexplained(n) and n_distinct(table[n]) > 1]
        rivals = [name for name in rivals if not all(map(WHOLE.fullmatch, table[name].texts))]
    return known + [name for name in rivals if any(map(NUMBER.fullmatch, table[name].texts))]


def choose(
    table: Table, settings: Table, scores: list[str], metric: Name, model: Name, hint: str
) -> tuple[Table, str, str]:
    """Keep one metric of one model as the "score", and name both. One message asks for all."""
    in_rows = table.get("metric")
    if not scores or (in_rows and len(scores) > 1):
        cause = "several columns hold" if scores else "no column holds"
        raise ValueError(f"{cause} scores. Name one with {say('score', [*scores, 'NAME'][0])}.")
    models = _label_models(settings, table["fold"])
    metrics = in_rows.texts if in_rows else scores
    if len(metrics) == 1 and names.is_unnamed(metrics[0]):
        metric = None  # There is nothing to choose, so it only names the scores.
    model, about_model = _pick("model", model, models.texts, _model_fits)
    metric, about_metric = _pick("metric", metric, metrics, _metric_fits)
    keep = (models.cells == model) & (in_rows.map(metric.__eq__, bool) if in_rows else True)
    if about_model or about_metric or not keep.any():
        questions = "\nAlso, ".join(filter(None, [about_model, about_metric]))
        raise ValueError(hint * bool(about_model) + questions or f"{model!r} has no {metric!r}.")
    table["score"] = table.pop(scores[0] if in_rows else metric)
    return table if keep.all() else take(table, keep), metric, model


def _label_models(settings: Table, fold: Column) -> Column:
    """Give each row a label, such as "ridge" or "alpha=0, lambda=3"."""
    varying = {name: column for name, column in settings.items() if n_distinct(column) > 1}
    labels = np.full(len(fold.rows), "", object)
    for i, (name, column) in enumerate((varying or settings).items()):
        prefix = "" if key(name) in names.MODELS else name.removeprefix("param_") + "="
        if varying and not prefix:
            column.refuse(lambda text: not text, f"the {key(name)} is empty. Name it in every row.")
        labels += column.map((", " * bool(i) + prefix).__add__, object)
    return Column("", labels, fold.rows)


def _metric_fits(wanted: str, metric: str) -> bool:
    after_dot = metric.rpartition(".")[2]  # mlr3: regr.mse
    return key(natural_name(wanted)) in (key(natural_name(metric)), key(after_dot))


def _model_fits(wanted: str, model: str) -> bool:
    """Part of a label will do, as will a value without its name."""
    parts = set(model.casefold().replace(" ", "").split(","))
    parts |= {part.rpartition("=")[2] for part in parts}
    return set(wanted.casefold().replace(" ", "").split(",")) <= parts


def _pick(what: str, wanted: Name, among: list[str], fits: Callable[..., bool]) -> tuple[str, str]:
    """Return the one choice that fits, or else a question."""
    found = [name for name in among if wanted is None or fits(wanted, name)]
    if len(found := [name for name in among if name == wanted] or found) == 1:
        return found[0], ""
    if among == [""]:
        return "", f"it names no {what}s, so it has no {wanted!r}. Leave out {option(what)}."
    cause = f"it holds {len(found)} {what}s" if found else f"it has no {what} {wanted!r}"
    listed = sorted(found or among, key=lambda n: (len(n) * ("=" in n), n))  # C=2 before C=10
    return "", f"{cause}. Choose one with {option(what)}: {listing(map(repr, listed), 40)}."
