"""Questions are written in Markdown, and shown as HTML."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import tostring

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# A picture travels inside the text. In Markdown and in HTML alike, this finds its base64 bytes.
PNG = re.compile(r"(?<=data:image/png;base64,)[A-Za-z0-9+/=]+")
BRACKETS = re.compile(r"(`+).*?\1|\\\\|\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)  # Code is skipped.


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Lay out a question's numbers as a Markdown table.

    Parameters
    ----------
    header : sequence
        The name of each column.
    rows : iterable of sequences
        The cells, already rounded as they should be shown.

    Examples
    --------
    >>> print(table(["Repeat", "MSE"], [[1, 0.88]]))
    | Repeat | MSE |
    | --- | --- |
    | 1 | 0.88 |
    """
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def code(text: str) -> str:
    """A name that someone typed, set so that none of it is read as Markdown."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def picture(png: bytes, alt: str) -> str:
    """Put a picture among a question's inputs.

    Parameters
    ----------
    png : bytes
        The contents of a PNG file.
    alt : str
        What it shows, for a student who cannot see it.
    """
    # Look-alikes replace Markdown's signs, as the parser drops escaped ones from alt text.
    plain = " ".join(alt.split()).translate(str.maketrans("[]`\\", "()'/"))
    return f"![{plain}](data:image/png;base64,{b64encode(png).decode()})"


def preformatted(text: str) -> str:
    """Text that keeps its layout, such as a report."""
    return f"```\n{text}\n```"


def paragraphs(*parts: str) -> str:
    """Join the parts that are not empty."""
    return "\n\n".join(part for part in parts if part)


def with_dollars(markdown: str) -> str:
    """Put formulas between dollar signs, since Markdown drops the backslash of a TeX bracket."""
    return BRACKETS.sub(
        lambda m: f"${m[2].strip()}$" if m[2] else f"$${m[3].strip()}$$" if m[3] else m[0], markdown
    )


def mathml(tex: str, options: dict[str, Any]) -> str:
    """A formula that a browser shows without any script."""
    from latex2mathml.converter import convert_to_element

    try:
        math = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors share no class, and a typing error must not stop the grading.
        return f"<code>{escape(tex)}</code>"
    return tostring(math, encoding="unicode").replace("&amp;#x", "&#x")


@cache
def parser(formula: Callable[..., str] = mathml) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Checking an answer in a script needs no HTML.
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    md = MarkdownIt("commonmark", {"html": False}).enable("table")
    md.core.ruler.before("block", "brackets", lambda s: setattr(s, "src", with_dollars(s.src)))
    return md.use(dollarmath_plugin, allow_space=False, double_inline=True, renderer=formula)


@lru_cache(maxsize=1024)  # A class's feedback pages repeat the same wording.
def to_html(markdown: str, formula: Callable[..., str] = mathml) -> str:
    """Render a question's own text. Students' text is never read as Markdown."""
    pictures = iter(PNG.findall(markdown))  # They are set aside, as the parser reads them slowly.
    return PNG.sub(lambda _: next(pictures), parser(formula).render(PNG.sub("0", markdown)))


class Note(str):
    """Markdown that prints as text and is rendered in a notebook."""

    def __repr__(self) -> str:
        return PNG.sub("…", self)

    def _repr_html_(self) -> str:
        return to_html(str(self))
