"""From a file or a DataFrame to its columns, by name."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from .names import Told, is_known, key, numbered, say
from .values import NUMBER, UNSAVED, WHOLE, Column, Table

MAX_BYTES = 20_000_000
TOO_LARGE = f"it holds over {MAX_BYTES // 10**6} MB. Save only the fold scores that you need."
HEADER_WITHIN = 50  # rows

Row = tuple[int, list[str]]


def is_bare(axis: pd.Index) -> bool:
    """True for 0, 1, 2, ... without a name, which pandas gives to anything."""
    return not any(axis.names) and bool(axis.equals(pd.RangeIndex(len(axis))))


def frame_columns(frame: pd.DataFrame) -> Table:
    """The columns that the DataFrame would have as a saved file. Numbers stay numbers."""
    if frame.empty:
        raise ValueError("it holds no scores.")
    stem = f"{frame.columns.name} " if frame.columns.name else ""  # from a pivot, as in "fold"
    named = [(n if isinstance(n, str) else f"{stem}{n}", cells) for n, cells in frame.items()]
    if not is_bare(index := frame.index):
        levels = [(n, index.get_level_values(i)) for i, n in enumerate(index.names)]
        named[:0] = [(str(n or ""), cells) for n, cells in levels if n is None or n not in frame]
    return _by_name([(name.strip(), _as_cells(cells)) for name, cells in named], np.asarray(index))


def _as_cells(values: Any) -> Array:
    if (cells := np.asarray(values)).dtype.kind in "iuf":
        return cells
    return np.where(pd.isna(cells), "", np.array([str(cell).strip() for cell in cells], object))


def file_columns(path: Path, told: Told) -> tuple[Table, str]:
    """Also return the separator, which is empty for a workbook. `told` helps find the header."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(TOO_LARGE)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _under_header(_workbook_rows(content, told), "", told), ""
    rows, separator = _text_rows(content, told)
    return _under_header(rows, separator, told), separator


def _text_rows(content: bytes, told: Told) -> tuple[list[Row], str]:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.") from None
    if not text.strip():
        raise ValueError("it is empty. Save the scores again.")
    fits = {mark: _find_header(_split(text, mark), told)[0] for mark in "\t;,|"}
    # Spaces come last, as they would also split a title into likely column names.
    separator = max(fits, key=fits.__getitem__) if max(fits.values())[0] else " "
    return list(_split(text, separator)), separator


def _split(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    try:
        yield from _filled(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"it is not a table ({error}). Look for an unclosed quote.") from None


def _workbook_rows(content: bytes, told: Told) -> list[Row]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        sheets = _read_sheets(content) if unpacked <= MAX_BYTES else {}
    except Exception as error:  # A damaged workbook fails in many ways, in zip or XML.
        raise ValueError("it is not a readable .xlsx workbook. Save it again.") from error
    if unpacked > MAX_BYTES:
        raise ValueError(TOO_LARGE)
    # A sheet of notes may hold one known name, such as "Model". Two suggest a table.
    known = {name: min(_find_header(rows, told)[0][0], 2) for name, rows in sheets.items()}
    tables = [name for name in sheets if 0 < known[name] == max(known.values())]
    if len(tables) > 1:
        raise ValueError(f"several sheets look like scores: {tables}. Save one as its own file.")
    return sheets[tables[0]] if tables else []


def _read_sheets(content: bytes) -> dict[str, list[Row]]:
    import openpyxl

    def load(*, data_only: bool) -> Iterator[tuple[str, list[Any]]]:
        for sheet in openpyxl.load_workbook(io.BytesIO(content), True, data_only=data_only):
            sheet.reset_dimensions()  # Some programs record too small a size, which loses rows.
            yield sheet.title, list(sheet.rows)

    def text(cell: Any, typed: Any) -> str:
        unsaved = (cell.data_type, typed.data_type) == ("n", "f")  # A saved "" is of type "str".
        return str(cell.value) if cell.value is not None else UNSAVED if unsaved else ""

    with warnings.catch_warnings(action="ignore"):  # They are about styles, which we don't read.
        saved = typed = dict(load(data_only=True))
        # Only a second reading tells a blank from a formula that was never worked out.
        if any(cell.value is None for rows in saved.values() for row in rows for cell in row):
            typed = dict(load(data_only=False))
    pairs = {name: zip(rows, typed[name], strict=True) for name, rows in saved.items()}
    return {name: list(_filled(map(text, *pair) for pair in pairs[name])) for name in pairs}


def _filled(rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    """Number the rows. Skip blank ones, and the rules and fences of Markdown."""
    for number, row in enumerate(rows, start=1):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if "".join(cells).strip("-:`"):
            yield number, cells


def _find_header(rows: Iterable[Row], told: Told) -> tuple[tuple[int, int], int]:
    """Return the fit and position of the first row with the most known names, then cells."""
    fits = []
    for _, cells in islice(rows, HEADER_WITHIN):
        decimals = any(NUMBER.fullmatch(cell) and not WHOLE.fullmatch(cell) for cell in cells)
        fits.append((0, 0) if decimals else (sum(is_known(c, told) for c in cells), len(cells)))
    return (max(fits), fits.index(max(fits))) if fits else ((0, 0), 0)


def _under_header(rows: list[Row], separator: str, told: Told) -> Table:
    (n_known, _), position = _find_header(rows, told)
    if not n_known:
        remedy = f"Call the columns 'repeat, fold, score', or name yours: {say('fold', 'NAME')}."
        raise ValueError(f"found no header in the first {HEADER_WITHIN} rows. {remedy}")
    header_row, header = rows[position]
    for number, cells in rows[:position]:
        if sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > 1:
            where = f"row {number} holds numbers, above the header in row {header_row}"
            raise ValueError(f"{where}. Keep one table in the file, under one row of names.")
    body = _without_footnotes(rows[position + 1 :], len(header))
    if not body:
        raise ValueError(f"there are no scores under the header in row {header_row}.")
    # R's write.table gives the column of row names no cell in the header.
    row_names = {cells[0] for _, cells in body if len(cells) == len(header) + 1}
    if separator in (" ", "\t") and len(row_names) == len(body):
        header = ["", *header]
    for number, cells in body:
        if cells == header:
            raise ValueError(f"row {number} repeats the header. Keep one table in the file.")
        if len(cells) > len(header):
            cause = f"row {number} has {len(cells)} cells, but the header names {len(header)}"
            raise ValueError(f"{cause}. Name every column, and put quotes around any commas.")
    columns = zip_longest(header, *(cells for _, cells in body), fillvalue="")
    named = [(column[0], np.array(column[1:], object)) for column in columns]
    return _by_name(named, np.array([number for number, _ in body]))


def _without_footnotes(body: list[Row], width: int) -> list[Row]:
    while body and width > 1:
        texts = [cell for cell in body[-1][1] if cell]
        # A lone "Repeat 4" is no footnote: its scores are missing.
        if len(texts) > 1 or numbered(texts[0]) or re.search(r"\d[.,]\d", texts[0]):
            break
        body.pop()
    return body


def _by_name(named: list[tuple[str, Array]], rows: Array) -> Table:
    """Name the unnamed columns, except a first one: that holds row labels, and stays ""."""
    columns: Table = {}
    for position, (name, cells) in enumerate(named, start=1):
        if not key(name) or name.startswith("Unnamed: "):  # pandas' name for no name
            if Column("", cells, rows).texts == [""]:
                continue
            name = f"unnamed column {position}" if columns else ""
        if key(name) in map(key, columns):
            raise ValueError(f"two columns are called {name!r}. Rename one.")
        columns[name] = Column(repr(name) if name else "the row labels", cells, rows)
    return columns
