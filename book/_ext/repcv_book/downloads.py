"""Offer each chapter as a notebook that JupyterLab can show, with no MyST markup left."""

import re
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from .citations import cite, reference_list
from .practice import more_practice, topics_by_page
from .standalone import publish

PLAIN_MARKDOWN = [
    (
        r"(?ms)^:::\{predict\}\n(.*?\n\n- .*?)\n\n.*?^:::$",  # The answer is left out.
        lambda m: "**Predict first**\n\n" + re.sub(" :: .*", "", m[1]),
    ),
    (r"```\{quick-check\}(.*)\n```", lambda m: more_practice(m[1].split())),
    (
        r"(?ms)^:::\{dropdown\} (.*?)\n(.*?)^:::$",
        r"<details><summary>\1</summary>\n\n\2\n</details>",
    ),
    (r"(?ms)^:::\{admonition\} (.*?)\n(?::class:.*?\n)?(.*?)^:::$", r"**\1**\n\n\2"),
    (r"```\{opening-picture\}\n```", "*The book's first page shows it, step by step.*"),
    (r"\{download\}`(.*?) <.*?>`", r"`\1`, which the book's page offers for download"),
    (r"\[([^][]*)\]\((?!http)[^() ]*\)", r"\1"),  # The other pages do not come along.
    (r"\{term\}`(.*?)(?: <.*?>)?`", r"\1"),
]


def plain_markdown(text: str, evaluated: list[tuple[str, str]]) -> str:
    """This uses up ``evaluated`` in order, since one expression may have several values."""

    def value(match: re.Match[str]) -> str:
        place = [expression for expression, _ in evaluated].index(match[1])
        return evaluated.pop(place)[1]

    text = re.sub(r"\{eval\}`(.*?)`", value, text)
    for pattern, replacement in PLAIN_MARKDOWN:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def add_download(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    metadata = app.env.metadata.get(page, {})
    if app.builder.name != "html" or "kernelspec" not in metadata or page.count("/") != 1:
        return
    chapter = nbformat.read(app.outdir.parent / "jupyter_execute" / f"{page}.ipynb", 4)
    evaluated, cells = list(metadata.get("evaluated", [])), []
    entries = app.env.get_domain("cite").bibdata.data.entries
    for cell in chapter.cells:
        if cell.cell_type == "markdown":
            text = cite(plain_markdown(cell.source, evaluated), entries)
            cells.append(nbformat.v4.new_markdown_cell(text))
        elif "check" not in cell.metadata.get("tags", []):
            cells.append(nbformat.v4.new_code_cell(cell.source))
            if caption := cell.metadata.get("mystnb", {}).get("figure", {}).get("caption"):
                cells.append(nbformat.v4.new_markdown_cell(f"*{caption.strip()}*"))
    if references := reference_list("\n".join(c.source for c in chapter.cells), entries):
        cells.append(nbformat.v4.new_markdown_cell(references))

    notebook = nbformat.v4.new_notebook(cells=cells)
    notebook.metadata.kernelspec = chapter.metadata.kernelspec
    offer(app, page, context, notebook)


def add_practice_download(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    """A practice page's source is only a directive. Its questions are in the topic's notebook."""
    if app.builder.name == "html" and (topic := topics_by_page().get(page)):
        notebook = nbformat.read(Path(app.srcdir, "exercises", f"{topic.name}.ipynb"), 4)
        offer(app, page, context, notebook)


def offer(app: Sphinx, page: str, context: dict[str, Any], notebook: nbformat.NotebookNode) -> None:
    publish(notebook, Path(app.outdir, "_sources", f"{page}.ipynb"))
    context["ipynb_source"] = f"{page}.ipynb"  # The theme adds it to the download menu.


def publish_linked_notebooks(app: Sphinx, error: Exception | None) -> None:
    """The exercises and the workshop, which Sphinx has only copied."""
    if app.builder.name == "html" and error is None:
        for source, (_, target) in app.env.dlfiles.items():
            if source.endswith(".ipynb"):
                notebook = nbformat.read(Path(app.srcdir, source), 4)
                publish(notebook, Path(app.outdir, "_downloads", target))


def setup(app: Sphinx) -> None:
    app.connect("build-finished", publish_linked_notebooks)
    app.connect("html-page-context", add_download, priority=100)
    app.connect("html-page-context", add_practice_download, priority=100)
