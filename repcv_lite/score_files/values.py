"""A column, and its cells as numbers or labels. Plain NumPy: pandas is slow on small tables."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from .names import STEMS, is_model, key, numbered, say

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s?%?")
WHOLE = re.compile(r"\d{1,18}([.,]00?)?")
GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([,.'\s]\d{3})+[.,]\d+")  # 1,234.5
LETTER = re.compile(r"[^\W\d_]")
UNSAVED = "=?"  # stands for a workbook's formula that has no saved value
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


class Column:
    """Cells of text or numbers, the row that each is in, and their source, for the report."""

    def __init__(self, source: str, cells: Array, rows: Array) -> None:
        self.source, self.cells, self.rows = source, cells, rows
        self.codes, self.distinct = pd.factorize(cells, use_na_sentinel=False)

    @property
    def texts(self) -> list[str]:
        """The distinct cells, in order of appearance. NaN is an empty cell."""
        return [str(cell) if cell == cell else "" for cell in self.distinct.tolist()]

    def take(self, which: Array) -> "Column":
        return Column(self.source, self.cells[which], self.rows[which])

    def ranks(self) -> Array:
        """Numbers and letters sort. Names keep the order that they came in."""
        sorts = self.cells.dtype != object or all(map(LETTER.fullmatch, self.texts))
        return self.cells if sorts else self.codes

    def map(self, function: Callable[[str], Any], dtype: type) -> Array:
        return np.asarray(np.array([function(text) for text in self.texts], dtype)[self.codes])

    def refuse(self, is_bad: Callable[[str], object], problem: str) -> None:
        """Raise for the first bad cell. The {} in `problem` stands for its text."""
        for text in filter(is_bad, self.texts):
            if text == UNSAVED:
                problem = "a formula has no saved value. Open the file in a spreadsheet and save."
            row = self.rows[np.argmax(self.codes == self.texts.index(text))]
            raise ValueError(f"row {row}: {problem.replace('{}', repr(text))}")


Table = dict[str, Column]  # by role, or else by name. "" holds unnamed row labels.


def take(table: Table, which: Array) -> Table:
    return {name: column.take(which) for name, column in table.items()}


def group(*columns: Column) -> Array:
    """Number the rows from 0, so that those which agree in every column share a number."""
    codes: Array = columns[0].codes
    for column in columns[1:]:
        codes = pd.factorize(codes * len(codes) + column.codes)[0]
    return codes


def n_distinct(*columns: Column) -> int:
    return int(group(*columns).max()) + 1


def count_rows(table: Table, rows: Array) -> Column:
    """Number the rows of each named model from 1."""
    models = [table[name] for name in table if is_model(name)]
    each = pd.Series(rows).groupby(group(*models) if models else np.zeros(len(rows)))
    return Column("the order of the rows", each.cumcount().to_numpy() + 1, rows)


def _to_float(text: str) -> float:
    plain = text.replace(",", ".").replace("−", "-").rstrip("%")
    return float(plain) / (100 if "%" in text else 1) if NUMBER.fullmatch(text) else np.nan


def to_scores(column: Column) -> Array:
    is_text = column.cells.dtype == object
    scores = column.map(_to_float, float) if is_text else column.cells.astype(float)
    bad = column.take(~np.isfinite(scores))
    remedy = "Every fold needs a number: leaving one out would change its repeat's estimate."
    bad.refuse(lambda text: not text, f"a score is empty. {remedy}")
    bad.refuse(GROUPED.fullmatch, "the score {} has a thousands separator. Leave those out.")
    bad.refuse(bool, f"the score {{}} is not a number. {remedy}")
    return scores


def check_notation(table: Table, separator: str) -> None:
    """Refuse scores whose text can be read in two ways."""

    def may_group(mark: str, *columns: Column) -> bool:
        marked = (text for column in columns for text in column.texts if mark in text)
        return all(map(_THOUSANDS.fullmatch, filter(NUMBER.fullmatch, marked)))

    scores = table["score"]
    text = " ".join(scores.texts) if scores.cells.dtype == object else ""
    if "%" in text:
        scores.refuse(lambda cell: "%" not in cell, "{} has no % sign, but other scores do.")
    problem = "{} could hold decimals or thousands. Write scores as in 1200 or 1.2000."
    # Semicolons between cells are the sign of a language that writes 1,234 for 1.234.
    if "," in text and ("." in text or (separator != ";" and may_group(",", scores))):
        scores.refuse(lambda cell: "," in cell, problem)
    # It also writes 1.200 for 1200, which is likely too beside a plain 800.
    hundreds = separator and re.search(r"(^| )\d{3}( |$)", text)
    if (separator == ";" or hundreds) and may_group(".", *table.values()):
        scores.refuse(lambda cell: "." in cell, problem)


def to_whole(column: Column, what: str) -> Array:
    column.refuse(lambda text: not WHOLE.fullmatch(text), f"the {what} {{}} is not a whole number.")
    return column.map(lambda text: int(re.split("[.,]", text)[0]), int)


def to_labels(column: Column, role: str, told: bool) -> Column:
    """Turn Rep02, "rep 2" and 2.0 into 2. Letters, and the names of sites, stay as they are."""
    if column.cells.dtype.kind == "i":
        return column
    column.refuse(lambda text: not text, f"the {role} is empty. Fill it in, or remove the row.")
    parsed = {text: parts for text in column.texts if (parts := numbered(text))}
    numbers = {text: number for text, (stem, number) in parsed.items() if stem in STEMS[role]}
    if len(numbers) == n_distinct(column):
        return Column(column.source, column.map(numbers.get, int), column.rows)
    # Any other label may be a model's name, or "mean" in another language.
    alike = len(parsed) == n_distinct(column)  # as are the families F1, G7 and H2
    mixed = any(stem in STEMS["repeat"] | STEMS["fold"] for stem, _ in parsed.values())
    trusted = told or key(column.source) == role or all(map(LETTER.fullmatch, column.texts))
    if (mixed or not trusted) and not (told and alike):
        problem = f"{{}} does not look like a {role}. Number the {role}s, and remove other rows."
        remedy = "" if mixed and not alike else f" If these are names, give {say(role, 'NAME')}."
        column.refuse(lambda text: text not in numbers, problem + remedy)
    return column
