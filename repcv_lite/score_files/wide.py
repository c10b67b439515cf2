"""Wide tables: a row per repeat with its folds side by side, or the same turned on its side."""

import re
from collections import defaultdict
from itertools import zip_longest

import numpy as np

from . import names
from .names import STEMS, Told, is_metric, key, role_of, say
from .values import GROUPED, NUMBER, Column, Table, count_rows, take, to_labels, to_scores

Groups = dict[str, dict[int, Column]]  # the columns of each metric, and of the sizes, by number


def unfold(table: Table, told: Told) -> tuple[Table, list[str]]:
    """Return a row per fold and, if the table was wide, the names of its columns of scores."""
    if "resample" in table or {"repeat", "fold"} <= table.keys():
        return table, []
    across, groups = _take_numbered(table, told)
    if not groups and "repeat" in table:
        across, groups = "fold", _take_lists(table)
    if not groups.keys() - {"size"}:
        return table, []
    numbers, *rest = map(sorted, groups.values())
    if any(other != numbers for other in rest):
        raise ValueError(f"{' and '.join(groups)} are not numbered alike. Add the missing column.")
    down = "fold" if across == "repeat" else "repeat"
    first = list(next(iter(groups.values())).values())
    if across != "iteration":
        labels = table.get(down) or table.pop("iteration", None) or table.pop("", None)
        table[down] = to_labels(labels or _unlabelled(table, first, down), down, down in told)
    if across == "fold" and "size" in table:  # One size for a whole repeat weights nothing.
        table["total size"] = table.pop("size")
    rows = first[0].rows.repeat(len(numbers))
    long = take(table, np.arange(len(rows)) // len(numbers))
    long[across] = Column("side by side", np.resize(numbers, len(rows)), rows)
    for name, columns in groups.items():
        source = " to ".join(dict.fromkeys(columns[n].source for n in (numbers[0], numbers[-1])))
        long[name] = Column(source, np.stack([columns[n].cells for n in numbers], 1).ravel(), rows)
    return long, [name for name in groups if name != "size"]


def _take_numbered(table: Table, told: Told) -> tuple[str, Groups]:
    """Take out Fold 1, Fold 2, ..., and say what they number. A lone name like R2 is no group."""
    stems: dict[str, dict[int, str]] = defaultdict(dict)
    for name in table:
        if parts := names.numbered(name):
            stems[parts[0]].setdefault(parts[1], name)
    stems = {stem: columns for stem, columns in stems.items() if len(columns) > 1}
    roles = {stem: role_of(stem, told) for stem in stems}
    across = "iteration" if any(map(names.TEST_SCORE.match, stems)) else "fold"
    if "fold" in table or ("repeat" in roles.values() and "repeat" not in table):
        across = "repeat"
    groups: Groups = {}
    # Bare numbers, or MSE1 and MSE2, could count anything, unless the rows must be repeats.
    sure = "repeat" in table or (across == "fold" and not any(map(names.is_model, table)))
    for stem in (s for s in stems if sure or across == "iteration" or (s and not is_metric(s))):
        name = roles[stem] or stem.replace(across, "")
        name = "score" if name == across or stem in STEMS.get(across, ()) else name
        if name not in groups and (name == "size" or across in stem or is_metric(name)):
            groups[name] = {number: table.pop(column) for number, column in stems[stem].items()}
    return across, groups


def _take_lists(table: Table) -> Groups:
    """Take out cells like "0.82, 0.91, 0.76", as in the lesson's first worked example."""
    groups: Groups = {}
    # The name matters: a column of intervals, such as [0.8, 0.9], holds lists too.
    for name in [n for n in table if "fold" in key(n) or is_metric(n) or is_metric(n.rstrip("s"))]:
        if any(map(_is_list, table[name].texts)):
            column = table.pop(name)
            folds = zip_longest(*map(_split_list, column.cells), fillvalue="")
            columns = [Column(column.source, np.array(f, object), column.rows) for f in folds]
            groups[name if groups or is_metric(name) else "score"] = dict(enumerate(columns, 1))
    return groups


def _split_list(cell: str) -> list[str]:
    # Without a point in the cell, a comma between two digits is a decimal comma.
    return re.split(r"\s*[,;]\s*|\s+" if "." in cell else r"\s*;\s*|,?\s+", cell.strip("[](),; "))


def _is_list(cell: str) -> bool:
    return sum(bool(NUMBER.fullmatch(p)) for p in _split_list(cell)) > 1 and not GROUPED.match(cell)


def _unlabelled(table: Table, columns: list[Column], down: str) -> Column:
    """Number the rows of a table that has no labels for them."""
    for name in filter(names.is_unexplained, table):
        remedy = f"If it does, give {say(down, name)}. If not, call it 'model' or remove it."
        raise ValueError(f"the column {name!r} may or may not number the {down}s. {remedy}")
    # Without labels, a row of means or SDs under the table can only be known by its values.
    grid, rows = np.column_stack([to_scores(column) for column in columns]), columns[0].rows
    for n in range(max(2, len(grid) - 5), len(grid)):
        digits = max(len(re.split("[.,]", f"{column.cells[n]}.")[1]) for column in columns)
        gaps = abs(grid[n] - [grid[:n].mean(axis=0), grid[:n].std(axis=0, ddof=1)]).max(axis=1)
        if gaps.min() <= 0.51 * 0.1 ** min(digits, 9) and (grid[:n] != grid[n]).any():
            remedy = f"Remove such rows, or number the real ones in a column called '{down}'."
            raise ValueError(f"row {rows[n]} equals the mean or SD of the rows above it. {remedy}")
    return count_rows(table, rows)


def check_left_over(table: Table, scores: list[str]) -> None:
    """A misspelt or missing name must not lose a fold."""
    for name in (n for n in table if scores and n not in scores and names.is_unexplained(n)):
        problem = f"{{}} is under {name!r}, which is not named like a fold, a size or a mean."
        table[name].refuse(NUMBER.fullmatch, f"{problem} Rename that column, or remove it.")
