"""The class list: a text file of ids, or a CSV file with a column of them."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from ..questions.names import canonical, tidy

ID_HEADING = re.compile(
    r"(student|user|net|sis|org|login|campus|candidate|matric|registration)\w*(id|number|no|nr)s?"
    r"|ids?|idnumber|student|username|login"
)
# These head the ids only where the file has no other column.
LONE_HEADING = re.compile(r"(student|full)?(e?mail(address)?|name)s?|students|number|user")
MAX_TITLE_ROWS = 10

Rows = dict[int, list[str]]  # by row number, as a spreadsheet shows it


class Roster(NamedTuple):
    ids: list[str]
    notes: list[str]  # what the instructor should check, to follow the file's name


def read_roster(path: Path, column: str | None = None) -> Roster:
    """The students' ids, in order. `column` names the heading above them."""
    rows = _read_rows(path)
    header, index = _find_column(rows, column, path)
    # Brightspace puts a # in front of each id.
    cells = {
        n: "".join(row[index : index + 1]).lstrip("#") for n, row in rows.items() if n > header
    }
    ids = list({canonical(cell): cell for cell in cells.values() if cell}.values())
    if not ids:
        raise ValueError(f"The roster {path} has no ids. Put one on each line.")
    notes = [
        f"has no id in row {n} ({', '.join(filter(None, rows[n]))}), so that row is left out"
        for n, cell in cells.items()
        if not cell
    ]
    # In a bare list of numbered ids, an entry of another shape may be a title or a heading.
    odd = [id for id in ids if not re.fullmatch(r"\S*\d\S*", id)]
    if not header and 0 < len(odd) < len(ids) / 2:
        listed = ", ".join(map(repr, odd))
        notes.append(f"has {listed} among its ids: name a heading with --id-column, or remove it")
    return Roster(ids, notes)


def _read_rows(path: Path) -> Rows:
    """The rows that are not empty, split by the delimiter that splits most of them."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        tables = [list(csv.reader(io.StringIO(text), delimiter=mark)) for mark in "\t;,"]
    except (UnicodeDecodeError, csv.Error):
        raise ValueError(f"The roster {path} is not UTF-8 text. Save it as “CSV UTF-8”.") from None
    table = max(tables, key=lambda rows: sum(len(row) > 1 for row in rows))
    return {n: list(map(tidy, row)) for n, row in enumerate(table, 1) if tidy("".join(row))}


def _heading(cell: str) -> str:
    return "".join(filter(str.isalnum, canonical(cell)))


def _find_column(rows: Rows, column: str | None, path: Path) -> tuple[int, int]:
    """The number of the heading's row, or 0 if there is none, and the index of the ids' column."""
    filled = sorted({i for row in rows.values() for i, cell in enumerate(row) if cell})
    top = dict(list(rows.items())[: MAX_TITLE_ROWS + 1])

    def heads_ids(cell: str) -> bool:
        if column:
            return _heading(cell) == _heading(column)
        alone = len(filled) == 1 and LONE_HEADING.fullmatch(_heading(cell))
        return bool(alone or ID_HEADING.fullmatch(_heading(cell)))

    found = {n: [i for i, cell in enumerate(row) if heads_ids(cell)] for n, row in top.items()}
    # A title has fewer cells than the headings below it.
    header = max(top, key=lambda n: (bool(found[n]), sum(map(bool, top[n]))), default=0)
    if len(found.get(header, [])) == 1:
        [index] = found[header]
        below = ["".join(row[index : index + 1]) for n, row in rows.items() if n > header]
        all_names = below and all(" " in cell for cell in below)
        if column or len(filled) == 1 or not all_names:
            return header, index
    elif len(filled) <= 1 and not column:
        return 0, max(filled, default=0)
    raise ValueError(
        f"It is not clear which column of {path} holds the ids. Name one of its headings "
        f"({', '.join(filter(None, top.get(header, [])))}) with --id-column. If it has none, "
        "write id above that column."
    )
