"""Stand-alone HTML pages: a student's feedback, and the instructor's answer key.

Their layout is in ``templates/``, where Jinja2 escapes every value.
"""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..questions.code_questions import Code
from ..questions.draws import digest
from ..questions.kinds import Question, Variant
from ..questions.markup import to_html
from ..questions.names import canonical, tidy
from ..questions.topics import Bank, Topic
from ..student.outputs import verdict_html
from .gradebook import Gradebook, Student

WINDOWS_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"


def page_name(student: str) -> str:
    """A file name that is safe on Windows, and that no other id shares.

    >>> page_name("S1001"), page_name("../con")[:5]
    ('s1001.html', 'con--')
    """
    key = canonical(student)
    stem = re.sub(r"[^a-z0-9_]+", "-", key).strip("-")[:40]
    if not stem or stem != key or re.fullmatch(WINDOWS_DEVICES, stem):
        stem = f"{stem or 'student'}--{digest(key)[:10]}"
    return f"{stem}.html"


def _markdown(text: str) -> Markup:
    """The parser escapes any HTML in its input, so its output is safe as it is."""
    return Markup(to_html(text))


def _asked(question: Question, variant: Variant) -> Markup:
    # Part by part, since most parts are the same for many students and are rendered only once.
    parts = [question.wording, question.show(variant.given), *variant.lettered_options]
    return Markup("".join(map(to_html, parts)))


def known_mistakes(question: Question, variant: Variant) -> str:
    """A Markdown list of the wrong answers, with the feedback on each."""
    if isinstance(question, Code):
        return "\n".join(f"- {mistake.message}" for mistake in question.mistakes)
    wrong = [known for known in variant.expected if not known.verdict.correct]
    return "\n".join(f"- **{question.written(k.answer)}:** {k.verdict.message}" for k in wrong)


TEMPLATES = Environment(
    loader=PackageLoader("repcv_exercises.grading"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(asked=_asked, known_mistakes=known_mistakes, verdict_html=verdict_html)
TEMPLATES.filters["markdown"] = _markdown
TEMPLATES.tests["code"] = lambda question: isinstance(question, Code)


def _page(template: str, **values: object) -> bytes:
    # A student's text can hold half of a character, which UTF-8 cannot.
    return TEMPLATES.get_template(template).render(values).encode("utf-8", errors="replace")


def feedback_page(gradebook: Gradebook, student: Student, solutions: bool) -> bytes:
    """A student's answers, and what was said about them. It names no file and no one else."""
    titles = {id: gradebook.bank[id].title for id in gradebook.questions}
    ungraded = [id for id in titles if id not in student.work]
    return _page(
        "feedback.html",
        title=f"Feedback for {tidy(student.id)}",
        course=gradebook.course,
        score=student.score,
        out_of=gradebook.out_of,
        to_review=[titles.get(id, id) for id in sorted(student.to_review)],
        absent=[titles[id] for id in ungraded if id not in student.to_review],
        graded=[student.work[id] for id in gradebook.questions if id in student.work],
        solutions=solutions,
    )


def answer_key(topics: Sequence[Topic], course: str, roster: Sequence[str], bank: Bank) -> bytes:
    """Every solution for one example student, and the answers of everyone on the roster."""
    return _page(
        "key.html",
        title=f"Answer key for {course}",
        course=course,
        roster=roster,
        questions=[bank[id] for topic in topics for id in topic.ids],
    )
