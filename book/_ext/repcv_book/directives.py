"""``{quick-check} id ...`` asks questions, and links to more of their topics;
``{book-figure} name`` shows a figure again; ``{opening-picture}`` shows the one idea."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective

from .idea import idea_html
from .practice import more_practice
from .quiz import quiz_html

SLIDES = "book/teaching/slides"


class QuickCheck(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        ids = self.arguments[0].split()
        self.env.metadata[self.env.docname].setdefault("quick_checks", []).extend(ids)
        questions = nodes.raw("", quiz_html(ids), format="html")
        return [questions, *self.parse_text_to_nodes(more_practice(ids))]


class OpeningPicture(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [nodes.raw("", idea_html(), format="html")]


class BorrowedFigure(nodes.General, nodes.Element):
    """Stands in for a figure until every chapter has been read."""


class BookFigure(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        return [BorrowedFigure(name=self.arguments[0])]


def insert_figures(app: Sphinx, tree: nodes.document, page: str) -> None:
    for node in list(tree.findall(BorrowedFigure)):
        name = node["name"]
        if name not in (labels := app.env.domaindata["std"]["labels"]):
            raise ExtensionError(f"{page}: no chapter has a figure named {name}")
        chapter = app.env.get_doctree(labels[name][0])
        figure = next(f for f in chapter.findall(nodes.figure) if name in f["names"])
        node.replace_self(next(figure.findall(nodes.image)).deepcopy())


def rewrite_slides(app: Sphinx, env: BuildEnvironment) -> Any:
    """Any chapter's figure may have changed."""
    return {SLIDES} & env.found_docs


def setup(app: Sphinx) -> None:
    app.add_js_file("memory.js")
    app.add_directive("quick-check", QuickCheck)
    app.add_directive("opening-picture", OpeningPicture)
    app.add_directive("book-figure", BookFigure)
    app.connect("doctree-resolved", insert_figures)
    app.connect("env-updated", rewrite_slides)
