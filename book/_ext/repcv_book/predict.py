"""``{predict}`` takes the reader's guess, and then answers it from the chapter's results.

    :::{predict}
    How far apart will the two scores be?

    - Less than 0.01 :: gap < 0.01
    - Further :: gap >= 0.01

    They are {eval}`f"{gap:.3f}"` apart.
    :::

After each ``::`` is a condition in Python, and exactly one must hold. The conditions and the
last paragraph see the chapter as it stands after its next ``check`` cell.

All that follows the box, up to the next heading, is covered until the reader guesses or skips.
So whatever gives the answer away belongs there.
"""

import re
from itertools import takewhile
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective

from repcv_exercises.questions.draws import digest

from .numbers import kernel_value

PARTS = re.compile(
    r"(?s)(?P<question>.+?)\n\n(?P<choices>(?:- [^\n]+ :: [^\n]+\n)+)\n(?P<answer>.+)"
)


class Predict(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        text = "\n".join(self.content)
        if not (parts := PARTS.fullmatch(text)):
            raise self.fault("needs a question, a list of '- choice :: condition', and an answer")
        labels, conditions = zip(*re.findall(r"- (.+) :: (.+)", parts["choices"]), strict=True)

        box = nodes.admonition("", nodes.title("", "Predict first"), classes=["predict"])
        box["ids"].append(f"predict-{digest([parts['question'], labels])[:8]}")  # names the guess
        box += self.parsed(parts["question"])
        client = self.state.document["nb_renderer"].renderer.nb_client
        self.run_ahead(client, text)
        holds = [kernel_value(client, f"bool({c})", self.get_location()) for c in conditions]
        if holds.count("True") != 1:
            raise self.fault(f"has {holds.count('True')} right choices, and needs exactly one")

        (choices,) = self.parsed("\n".join(f"- {label}" for label in labels))
        choices["classes"].append("predict-choices")
        choices[holds.index("True")]["classes"].append("predict-right")
        box += [
            choices,
            nodes.container("", *self.parsed(parts["answer"]), classes=["predict-answer"]),
        ]
        return [box]

    def run_ahead(self, client: Any, text: str) -> None:
        """The answer comes from cells below the box. MyST-NB keeps their output for later."""
        cells = client.notebook.cells
        here = next(i for i, cell in enumerate(cells) if text in cell.source)
        checks = [i for i, cell in enumerate(cells) if "check" in cell.metadata.get("tags", [])]
        if not (until := next((i for i in checks if i > here), None)):
            raise self.fault("needs a check cell below it")
        between = [
            cells[here].source.partition(text)[2],
            *(c.source for c in cells[here + 1 : until]),
        ]
        if "{eval}" in "".join(between):  # It would show a value from further down the page.
            raise self.fault("needs its check cell before the next {eval}")
        client.code_cell_outputs(until)

    def parsed(self, markdown: str) -> list[Any]:
        holder = nodes.Element()
        self.state.nested_parse(StringList(markdown.splitlines()), self.content_offset, holder)
        return holder.children

    def fault(self, problem: str) -> ExtensionError:
        return ExtensionError(f"{self.get_location()}: this Predict first box {problem}.")


def wrap_results(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Gather what predict.js covers. The single page, which is for print, covers nothing."""
    if app.builder.name != "html":
        return
    for box in [box for box in tree.findall(nodes.admonition) if "predict" in box["classes"]]:
        start = box.parent.index(box) + 1
        below = list(takewhile(lambda n: not isinstance(n, nodes.section), box.parent[start:]))
        result = nodes.container("", *below, classes=["predict-result"])
        box.parent[start : start + len(below)] = [result]


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", wrap_results)
    app.add_directive("predict", Predict)
    app.add_css_file("predict.css")
    app.add_js_file("predict.js")
