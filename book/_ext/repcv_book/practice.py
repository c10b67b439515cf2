"""``{practice} topic`` is a whole page: every question of a topic that needs no code.

The questions are quick checks. book/_static/practice.js remembers what was done with them.
"""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from repcv_exercises.bank import load_bank
from repcv_exercises.export.platforms import needs_python
from repcv_exercises.questions.markup import paragraphs, to_html
from repcv_exercises.questions.topics import Bank, Topic

from .quiz import N_VARIANTS, quiz_html

MAX_BYTES = 400_000  # With the theme around them, the questions stay under 500 KB.
PROGRESS = (
    '<div class="practice-progress" hidden><progress aria-hidden="true"></progress>'
    '<span role="status"></span>'
    '<div class="quiz-buttons"><button type="button">Start again</button></div></div>'
)


def on_the_page(topic: Topic, bank: Bank) -> list[str]:
    return [id for id in topic.ids if not needs_python(bank[id])]


def questions_html(ids: list[str]) -> str:
    """A page with many pictures gets fewer variants of each."""
    for n_variants in range(N_VARIANTS, 0, -2):
        if len((html := quiz_html(ids, n_variants)).encode("utf-8")) < MAX_BYTES:
            return html
    raise ValueError(f"The topic of {ids[0]!r} is too large for one page. Split it in two.")


def practice_html(topic: Topic, bank: Bank) -> str:
    ids = on_the_page(topic, bank)
    others = "\n".join(f"- {bank[id].title}" for id in topic.ids if id not in ids)
    rest = f"What needs Python is left for the notebook `exercises/{topic.name}.ipynb`:"
    return (
        f'{to_html(topic.introduction)}<div class="practice">{PROGRESS}{questions_html(ids)}'
        f"</div>{to_html(paragraphs(rest, others)) if others else ''}"
    )


class Practice(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        bank = load_bank()
        [topic] = bank.select(self.arguments)
        title = nodes.title(text=f"Practice {int(topic.name[:2])}: {topic.title}")
        body = nodes.raw("", practice_html(topic, bank), format="html")
        return [nodes.section("", title, body, ids=[f"practice-{topic.name}"], practice=True)]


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
    app.connect("doctree-resolved", leave_out_of_print)
