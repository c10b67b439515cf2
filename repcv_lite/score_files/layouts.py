"""Which column is which, and which repeat and fold each row is."""

import re
from collections.abc import Iterable

import numpy as np

from ..arrays import listing
from . import names
from .names import Told, key, option, role_of, say
from .values import LETTER, Column, Table, count_rows, n_distinct, take, to_labels, to_whole

_RESAMPLE = re.compile(r"fold(\d{1,9})(?:\.rep(\d{1,9}))?", re.IGNORECASE)


def with_roles(table: Table, told: Told) -> Table:
    """Call each column by its role, if the user gave it one or we know its name."""
    roles = {}
    for role in [*names.ROLES, "score"]:
        found = [name for name in table if role_of(name, told) == role]
        found = [name for name in found if key(name) == role] or found
        if len(found) > 1:
            remedy = f"Say which, as in {say(role, found[0])}."
            raise ValueError(f"{listing(map(repr, found))} could each be the {role}. {remedy}")
        roles.update(dict.fromkeys(found, role))
    # A column that was denied the role of its own name, such as a tuned "size", must not keep it.
    denied = {name: name.title() for name in [*names.ROLES, *told]}
    table = {(denied | roles).get(name, name): column for name, column in table.items()}
    by_key = {key(name): name for name in table}
    outer = "id" if "id2" in map(key, roles) else "iteration"  # id: tidymodels
    if "fold" in table and "repeat" not in {*table, *told} and outer in by_key:
        table["repeat"] = table.pop(by_key[outer])
    elif "fold" not in table and {"id", "estimator"} <= by_key.keys():  # tidymodels, one repeat
        table["resample"] = table.pop(by_key["id"])
    return table


def without_summary_rows(table: Table) -> tuple[Table, list[object]]:
    """Also return the rows that were skipped."""
    skipped: list[object] = []
    for role in filter(table.__contains__, ["repeat", "fold", "resample", "iteration", ""]):
        column = table[role]
        others = [text for text in column.texts if not names.SUMMARY.search(text)]
        years = site_numbers(others)  # Beside IA2020, SD2020 is a site and no SD.
        summaries = {text for text in column.texts if not site_numbers([text]) & years} - {*others}
        if (is_summary := column.map(summaries.__contains__, bool)).all():
            raise _aggregated(f"every row is a summary, such as {column.texts[0]!r}")
        if summaries:
            table = take(table, ~is_summary)
            skipped += column.rows[is_summary].tolist()
            # Among the names of sites, "SE" or "SD2021" may be one more.
            counted = any(names.numbered(text) or LETTER.fullmatch(text) for text in others)
            if not counted or (years and site_numbers(summaries)):
                problem = "{} may be a summary. Remove it or rename it."
                column.refuse(summaries.__contains__, problem)
    return table, skipped


def site_numbers(labels: Iterable[str]) -> set[int]:
    """The numbers in labels that do not merely count folds or repeats."""
    parsed = filter(None, map(names.numbered, labels))
    return {n for stem, n in parsed if stem not in names.STEMS["repeat"] | names.STEMS["fold"]}


def label_folds(table: Table, n_folds: int | None, told: Told) -> None:
    """Give the table a repeat and a fold for each row."""
    rows, in_order = next(iter(table.values())).rows, not {"fold", "resample"} & table.keys()
    repeat = Column("none: one repeat", np.ones(len(rows), int), rows)
    if "fold" in table or in_order:
        fold = _positions(table, n_folds, told) if in_order else table["fold"]
        fold = to_labels(fold, "fold", "fold" in told)
        # Some tools count on through the repeats, as in folds 0 to 14 for three repeats of five.
        counts_on = "repeat" not in table and fold.cells.dtype != object
        if n_folds and (in_order or (counts_on and n_distinct(fold) > n_folds)):
            whole, part = np.divmod(fold.cells - min(fold.cells.min(), 1), n_folds)
            repeat = Column(f"every {n_folds} folds", whole + 1, rows)
            fold = Column(fold.source, part + 1, rows)
    else:
        labels = table.pop("resample")
        problem = "{} is not a K-fold label like Fold2.Rep1. If these are folds of one partition, "
        remedy = f"give {say('fold', labels.source[1:-1])}. Other resampling has no partitions."
        labels.refuse(lambda text: not _RESAMPLE.fullmatch(text), problem + remedy)
        numbers = labels.map(lambda text: [int(n or 1) for n in _RESAMPLE.split(text)[1:3]], int)
        fold, repeat = (Column(labels.source, cells, rows) for cells in numbers.T)
    repeat = table.get("repeat", repeat)
    if "" in repeat.texts:  # A spreadsheet often shows it once, in a cell merged over its folds.
        typed = np.maximum.accumulate(repeat.map(bool, bool) * np.arange(len(rows)))
        repeat = Column(repeat.source, repeat.cells[typed], rows)
    table.update(repeat=to_labels(repeat, "repeat", "repeat" in told), fold=fold)


def _positions(table: Table, n_folds: int | None, told: Told) -> Column:
    """Without fold labels, only trust a table whose rows are known to be folds, in order."""
    rows, named = next(iter(table.values())).rows, list(filter(None, table))
    for name in (name for name in table if key(name) == "resampling"):
        table[name].refuse(names.NOT_K_FOLD.__contains__, "{} is not K-fold cross-validation.")
    if "iteration" not in table and "fold" not in told:
        if averages := [name for name in table if names.AVERAGES.fullmatch(key(name))]:
            raise _aggregated(f"it has the column {averages[0]!r} and no folds")
        if "repeat" in table and n_distinct(table["repeat"]) == len(rows):
            raise _aggregated("it has one row per repeat, and no columns Fold 1, Fold 2 and so on")
        if len(named) > 1 and not any(map(names.TEST_SCORE.match, named)):
            remedy = f"Choose from {listing(map(repr, named), 20)} with {say('fold', 'NAME')}"
            raise ValueError(f"no column is called 'fold'. {remedy}, or None for rows in order.")
    if n_folds is None:
        remedy = f"Give the number of folds in each repeat with {option('n_folds')}."
        raise ValueError(f"it does not say where each repeat ends. {remedy}")
    # A saved row number survives sorting, and shows which row was lost or doubled.
    if saved := table.pop("iteration", None) or table.pop("", None):
        numbers = to_whole(saved, "row's number")
        return Column(saved.source, numbers - numbers.min(), rows)
    return count_rows(table, rows)


def _aggregated(sign: str) -> ValueError:
    return ValueError(
        f"the table is already aggregated: {sign}. Save a score for each fold: fit$resample in "
        "caret, collect_metrics(summarize = FALSE) in tidymodels, $score() in mlr3, cross_validate "
        "in scikit-learn. If you have one estimate per repeat, use summarize(estimates=...) in "
        f"Python. If the folds have another name, give {say('fold', 'NAME')}."
    )
