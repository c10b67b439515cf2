"""``{practice} topic`` is a whole page: every question of a topic that needs no code.

The questions are quick checks, and share their saved answers with those in the chapters.
book/_static/practice.js counts them.
"""

import json
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from repcv_exercises.bank import load_bank
from repcv_exercises.export.platforms import needs_python
from repcv_exercises.questions.markup import paragraphs, to_html
from repcv_exercises.questions.topics import Bank, Topic

from .quiz import quiz_html
from .study_path import SELF_STUDY, steps

FOLDER = "book/practice"
SHOW_PROGRESS = (f"{FOLDER}/index", SELF_STUDY)
PROGRESS = (
    '<div class="practice-progress" hidden><progress aria-hidden="true"></progress>'
    '<span role="status"></span>'
    '<div class="quiz-buttons"><button type="button">Start again</button></div></div>'
)


def on_the_page(topic: Topic, bank: Bank) -> list[str]:
    return [id for id in topic.ids if not needs_python(bank[id])]


def topics_by_page() -> dict[str, Topic]:
    topics = load_bank().topics.values()
    return {f"{FOLDER}/{topic.name}": topic for topic in topics if not topic.needs_data}


def title_of(topic: Topic) -> str:
    return f"Practice {int(topic.name[:2])}: {topic.title}"


def notebook_link(topic: Topic) -> str:
    return f"{{download}}`exercises/{topic.name}.ipynb </exercises/{topic.name}.ipynb>`"


def more_practice(ids: Sequence[str]) -> str:
    """Markdown that leads from some questions to their topics' pages and notebooks."""
    items = [
        f"- [{title_of(topic)}](/{page}.md), or with Python {notebook_link(topic)}"
        for page, topic in topics_by_page().items()
        if set(ids) & set(topic.ids)
    ]
    return paragraphs("These questions, and more like them, are in:", "\n".join(items))


def practice_html(topic: Topic, bank: Bank) -> str:
    questions = quiz_html(on_the_page(topic, bank))
    return f'{to_html(topic.introduction)}<div class="practice">{PROGRESS}{questions}</div>'


def left_for_the_notebook(topic: Topic, bank: Bank) -> str:
    others = "\n".join(f"- {bank[id].title}" for id in topic.ids if needs_python(bank[id]))
    notebook = f"The notebook {notebook_link(topic)} has these questions too"
    return paragraphs(f"{notebook}, and what needs Python:", others) if others else f"{notebook}."


class Practice(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        bank = load_bank()
        [topic] = bank.select(self.arguments)
        page = nodes.section(ids=[f"practice-{topic.name}"], practice=True)
        page += nodes.title(text=title_of(topic))
        page += nodes.raw("", practice_html(topic, bank), format="html")
        page += self.parse_text_to_nodes(left_for_the_notebook(topic, bank))
        return [page]


def chapters_of(app: Sphinx, page: str, topic: Topic) -> list[str]:
    """The reading that leads up to a practice page on the path, and the chapters that link here."""
    path = steps(app)
    earlier = path[: path.index(page)] if page in path else []
    reading = set(takewhile(lambda step: not step.startswith(FOLDER), reversed(earlier)))
    asked = {step: app.env.metadata[step].get("quick_checks", []) for step in path}
    return [step for step in path if step in reading or set(asked[step]) & set(topic.ids)]


def link_back(app: Sphinx, tree: nodes.document, page: str) -> None:
    if not (topic := topics_by_page().get(page)):
        return
    line = nodes.paragraph(text="Read with: ", classes=["practice-chapters"])
    for i, chapter in enumerate(chapters := chapters_of(app, page, topic)):
        title = nodes.Text(app.env.titles[chapter].astext())
        line += [
            nodes.Text(" · " if i else ""),
            make_refnode(app.builder, page, chapter, "", title),
        ]
    if chapters:
        tree.next_node(nodes.section).insert(1, line)


def rewrite_practice(app: Sphinx, env: BuildEnvironment) -> Any:
    """Any chapter's title or quick checks may have changed."""
    return topics_by_page().keys() & env.found_docs


def list_questions(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    """Tell practice.js what each practice page scores, to show progress beside links to it."""
    if page in SHOW_PROGRESS:
        bank, scored = load_bank(), {}
        for name, topic in topics_by_page().items():
            versions = {id: bank[id].version for id in on_the_page(topic, bank) if bank[id].scored}
            scored[context["pathto"](name)] = versions
        app.add_js_file(None, body=json.dumps(scored), type="application/json", id="practice-pages")


def leave_out_of_print(app: Sphinx, tree: nodes.document, page: str) -> None:
    """The PDFs are printed from the single page, where the chapters' quick checks are enough."""
    if app.builder.name == "singlehtml":
        for part in list(tree.findall(nodes.compound)):
            if any(section.get("practice") for section in part.findall(nodes.section)):
                part.parent.remove(part)


def setup(app: Sphinx) -> None:
    app.add_directive("practice", Practice)
    app.add_css_file("practice.css")
    app.add_js_file("practice.js")
    app.connect("env-updated", rewrite_practice)
    app.connect("html-page-context", list_questions)
    app.connect("doctree-resolved", link_back)
    app.connect("doctree-resolved", leave_out_of_print)
