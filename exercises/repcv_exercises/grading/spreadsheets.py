"""Tables for Excel and its kin, in which a student's text stays text."""

import csv
import io
import re
from collections.abc import Sequence

from ..questions.names import tidy

Rows = Sequence[Sequence[str | int | float | None]]

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|march|april|june|july)"
# What a spreadsheet would run as a formula, or turn into another number, a date or a truth value.
REINTERPRETED = re.compile(
    rf"[-=+@'].*|0\d+|\d{{12,}}|[\d.]+e[-+]?\d+|[\d(.$€£]+[-/.,:% )][-/.,:% )\d]*"
    rf"|{MONTH}[-/ ]?\d{{1,4}}|\d{{1,2}}[-/ ]?{MONTH}[-/ \d]*|true|false",
    re.IGNORECASE,
)


def as_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would not leave alone.

    >>> as_text("=1+1"), as_text("007"), as_text("s1001"), as_text("20260042")
    ("'=1+1", "'007", 's1001', '20260042')
    """
    text = tidy(text)
    return f"'{text}" if REINTERPRETED.fullmatch(text) else text


def csv_bytes(rows: Rows) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles accents."""
    text = io.StringIO()
    # Quoting keeps a semicolon from starting a new cell where Excel splits on those.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def xlsx_bytes(rows: Rows) -> bytes:
    """A workbook's cells have types, so here ids need no apostrophe."""
    import openpyxl

    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.freeze_panes = "B2"
    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            cell = sheet.cell(i, j, tidy(value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type = "s"
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()
