"""Is every repeat one whole partition, and does any other column cast doubt on that?"""

import re
from itertools import count

import numpy as np

from ..arrays import Array, listing
from . import names
from .names import Told, is_unexplained, key, option, say
from .values import WHOLE, Column, Table, group, n_distinct, to_whole


def check_folds(repeat: Column, fold: Column, n_folds: int | None) -> None:
    pairs, counts = group(repeat, fold), np.bincount(repeat.codes)
    for second in np.flatnonzero(pairs != np.arange(len(pairs)))[:1]:
        raise ValueError(
            f"rows {fold.rows[pairs[second]]} and {fold.rows[second]} are both repeat "
            f"{repeat.cells[second]}, fold {fold.cells[second]}. Remove the double, or tell the "
            "rows apart with a column called 'repeat', 'model' or 'metric'."
        )
    # Numbered folds run from 0 or 1 without a gap, unless they count on through the repeats.
    if fold.cells.dtype != object and (len(counts) == 1 or n_distinct(fold) < len(pairs)):
        start, each = min(fold.cells.min(), 1), counts[repeat.codes]
        for code in repeat.codes[(fold.cells - start >= each) & (each != (n_folds or 0))][:1]:
            missing = next(k for k in count(start) if k not in fold.cells[repeat.codes == code])
            remedy = f"Add its score, or give {option('n_folds')} if there is no such fold."
            raise ValueError(f"{_where(repeat, code)} lacks fold {missing}. {remedy}")
    _check_alike(repeat, counts, "folds", n_folds)
    if counts[0] < 2:
        raise ValueError(f"{_where(repeat, 0)} has only one score. Save a score for each fold.")


def is_weighted(table: Table) -> bool:
    """Result.fold_scores names its rule unless that is "weighted"."""
    if rule := table.get("aggregate"):
        rule.refuse(
            lambda text: text not in ("", "weighted", "mean"),
            "the aggregate is {}, so no mean of these fold scores gives the repeat's estimate. Use "
            "result.summary(), or save result.estimates for summarize(estimates=...).",
        )
    return "size" in table and any(table["size"].texts) and not (rule and "mean" in rule.texts)


def to_sizes(column: Column, repeat: Column) -> Array:
    sizes = to_whole(column, "size")
    column.take(sizes == 0).refuse(bool, "a fold's size is 0. Give the number held out.")
    _check_alike(repeat, np.bincount(repeat.codes, sizes).astype(int), "held out")
    return sizes


def _check_alike(repeat: Column, counts: Array, what: str, n_folds: int | None = None) -> None:
    usual = n_folds or np.sort(counts)[len(counts) // 2]
    other = "n_folds is" if n_folds else f"repeat {repeat.texts[np.argmax(counts == usual)]} has"
    for code in np.flatnonzero(counts != usual)[:1]:
        cause = f"{_where(repeat, code)} has {counts[code]} {what}, but {other} {usual}"
        raise ValueError(f"{cause}. Repeats share one design: look for a missing or wrong row.")


def _where(repeat: Column, code: int) -> str:
    rows = dict.fromkeys(repeat.rows[repeat.codes == code])
    return f"row{'s' * (len(rows) > 1)} {listing(rows, 10)}: repeat {repeat.texts[code]}"


def ask_about_repeats(table: Table) -> str:
    """In a table without repeats, any column that deals the rows into sets could be them."""
    for name, column in table.items():
        deals = n_distinct(column) > 1 and np.bincount(column.codes).min() > 1
        if deals and (is_unexplained(name) or re.search("seed|^(id|index|nr|time)$", key(name))):
            return f"{name!r} may number the repeats. If so, give {say('repeat', name)}. If not, "
    return ""


def check_no_unused_size(table: Table, told: Told) -> None:
    """Counts that differ between folds, with the same total in every repeat, look like sizes."""
    settled = "size" in told or ("size" in table and n_distinct(table["size"]) > 1)
    counts = (name for name in table if is_unexplained(name) or re.match("n[_ .]t(ot|est)", name))
    for name in [] if settled else counts:
        if n_distinct(table[name]) > 1 and all(map(WHOLE.fullmatch, table[name].texts)):
            sizes = to_whole(table[name], name)
            if sizes.all() and not np.ptp(np.bincount(table["repeat"].codes, sizes)):
                remedy = f"If it does, give {say('size', name)}. If not, {say('size', None)}."
                raise ValueError(f"the column {name!r} could hold the folds' sizes. {remedy}")


def natural_sign(scores: Array, name: str, wanted: str | None, told: Told) -> tuple[Array, str]:
    """Undo scikit-learn's negation of losses, and return the metric's name to match."""
    name = (wanted or told.get("score") or name) if names.is_unnamed(name) else name
    natural, plain = names.natural_name(name), names.TEST_SCORE.sub("", name)
    is_loss = names.LOSS.fullmatch(key(natural))
    if is_loss and scores.min() < 0 < scores.max():
        raise ValueError(f"some values of the loss {natural} are negative. Give them all one sign.")
    # A positive score was not negated: caret's Neg_Pred_Value, for one.
    if scores.max() <= 0 and (is_loss or f"neg{key(natural)}" in (key(plain), key(wanted or ""))):
        return np.abs(scores), natural
    doubtful = names.LIKE_A_LOSS.search(name) and key(natural) not in names.GAINS
    if doubtful and "score" not in told and scores.min() < 0 >= scores.max():
        loss = "mean_squared_error" if names.is_unnamed(name) else natural
        raise ValueError(
            f"every {name} is negative. If it is a negated loss, give its name after neg_, as in "
            f"neg_{loss}, with {option('metric')}. To keep the sign, give {say('score', 'NAME')}."
        )
    return scores, plain
