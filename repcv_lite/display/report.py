"""Reports: text that a notebook shows as a table."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:  # It is slow to load, and only a plot needs it.
    import matplotlib.axes

Axes: TypeAlias = "matplotlib.axes.Axes"
Section: TypeAlias = Mapping[str, str] | Sequence[str]  # labelled rows, or paragraphs

WIDTH = 88
CELL = "text-align:left;vertical-align:top;padding:.1em .8em .1em 0;font-size:inherit"


class Report(str):
    """Plain text to print or save, which a notebook shows as a table."""

    html: str

    @classmethod
    def of(cls, title: str, sections: Mapping[str, Section]) -> "Report":
        text, html = [title], [f"<div><strong>{escape(title)}</strong></div>"]
        for heading, section in sections.items():
            if not section:
                continue
            if heading:
                text += ["", heading]
                html += [f'<div style="margin-top:.7em"><strong>{escape(heading)}</strong></div>']
            text += as_lines(section)
            html += [as_html(section)]
        report = cls("\n".join(text))
        report.html = f'<div class="repcv-report" style="max-width:46em">{"".join(html)}</div>'
        return report

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html


class Reportable:
    """Gives an object with a ``report()`` its text and notebook displays."""

    def report(self) -> Report:
        raise NotImplementedError

    def _shown(self) -> Report:
        return self.report()

    def __repr__(self) -> str:
        return str(self._shown())

    def _repr_html_(self) -> str:
        return self._shown().html


def as_lines(section: Section) -> list[str]:
    if isinstance(section, Mapping):
        width = max(map(len, section)) + 2
        rows = [(f"  {label:{width}}", value) for label, value in section.items()]
    else:
        rows = [("  - " if len(section) > 1 else "  ", paragraph) for paragraph in section]
    fill = partial(textwrap.fill, width=WIDTH, break_on_hyphens=False)
    return [fill(text, initial_indent=at, subsequent_indent=" " * len(at)) for at, text in rows]


def as_html(section: Section) -> str:
    if not isinstance(section, Mapping):
        return "".join(f'<p style="margin:.2em 0">{escape(text)}</p>' for text in section)
    rows = "".join(
        f'<tr style="background:none"><th scope="row" style="{CELL};font-weight:normal;'
        f'width:10em">{escape(label)}</th><td style="{CELL}">{escape(value)}</td></tr>'
        for label, value in section.items()
    )
    return f'<table style="margin:0;font-size:inherit;table-layout:auto">{rows}</table>'


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def decimals_for(size: float, spread: float) -> int:
    """Enough decimals for three digits of a value and two of its spread."""
    if size == 0:
        return 3
    decimals = 2 - math.floor(math.log10(size))
    if spread > 1e-9 * size:  # Anything smaller is rounding.
        decimals = max(decimals, 1 - math.floor(math.log10(spread)))
    return max(decimals, 0)
