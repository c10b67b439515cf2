"""The same questions as pools of variants for Moodle and Canvas, which mark them unaided.

Each format's layout, and what its importer demands, is in ``templates/``.
"""

import base64
import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from jinja2 import PackageLoader

from ..grading.pages import TEMPLATES as PAGES
from ..questions.code_questions import Code
from ..questions.draws import digest
from ..questions.kinds import UNKNOWN, Number, Question, Variant
from ..questions.markup import PNG, paragraphs, to_html
from ..questions.referee import Referee
from ..questions.rounding import coarser, fixed
from ..questions.topics import Topic

CANVAS_DECIMALS = 4
EMBEDDED_PICTURE = re.compile(f"data:image/png;base64,({PNG.pattern})")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
RULED_TABLE = '<table border="1" cellpadding="6" style="border-collapse: collapse">'


@dataclass(frozen=True)
class Quiz:
    """What goes into one file: `size` variants of each of a topic's `questions`."""

    topic: Topic
    questions: Sequence[Question]
    course: str
    size: int
    solutions: bool


def needs_python(question: Question) -> bool:
    return isinstance(question, Code) or question.needs_data


def why_left_out(question: Question, format: str) -> str | None:
    """The reason that a platform cannot ask this question, if there is one."""
    if needs_python(question):
        return "it needs Python"
    if format == "qti" and isinstance(question, Number) and question.decimals > CANVAS_DECIMALS:
        return f"Canvas rounds what students type to {CANVAS_DECIMALS} decimals"
    return None


def _pays_for_a_mistake(question: Number, variant: Variant) -> bool:
    """A platform cannot tell a mistake of 0.83, typed as 0.8, from a right answer of 0.800."""
    typed = (coarser(known.answer, question.decimals, digits=1) for known in variant.expected[1:])
    return any(question.judge(value, variant).correct for values in typed for value in values)


def pool(question: Question, course: str, size: int) -> list[Variant]:
    """Variants that differ in their inputs or the order of their options. Some have only a few."""
    found: dict[str, Variant] = {}
    for number in range(1, 4 * size + 1):
        variant = question.variant(f"variant-{number}", course)
        if not (isinstance(question, Number) and _pays_for_a_mistake(question, variant)):
            found.setdefault(variant.fingerprint, variant)
        if len(found) == size:
            break
    return list(found.values()) or [variant]  # Fixed numbers leave no choice.


def _tex(tex: str, options: dict[str, bool]) -> str:
    """Between the signs that both platforms look for. Neither reads a single dollar."""
    return escape(f"$${tex}$$" if options["display_mode"] else rf"\({tex}\)", quote=False)


def _html(markdown: str) -> str:
    """A platform has no style sheet of ours, and would run a table's numbers together."""
    return to_html(markdown, _tex).replace("<table>", RULED_TABLE)


def _decimal(value: float, question: Number) -> str:
    """A number with no exponent, and without the last digits, in which machines differ."""
    return fixed(value, question.decimals + 6).rstrip("0").rstrip(".")


def _detach_pictures(text: str, folder: str) -> tuple[str, dict[str, str]]:
    """Both platforms keep pictures as files. Return the text, and each file in base64."""
    files = {}

    def link(picture: re.Match[str]) -> str:
        name = f"{digest(picture[1])[:16]}.png"  # The name gives no answer away.
        files[name] = picture[1]
        return f"{folder}/{name}"

    return EMBEDDED_PICTURE.sub(link, text), files


TEMPLATES = PAGES.overlay(loader=PackageLoader("repcv_exercises.export"))
TEMPLATES.tests.update(
    number_question=lambda question: isinstance(question, Number),
    referee=lambda question: isinstance(question, Referee),
)
TEMPLATES.globals.update(
    decimal=_decimal,
    detach_pictures=_detach_pictures,
    digest=digest,
    html=_html,
    paragraphs=paragraphs,
    pool=pool,
    unknown=UNKNOWN,
)


def _xml(template: str, **values: object) -> str:
    text = TEMPLATES.get_template(template).render(values)
    if found := NOT_IN_XML.search(text):
        raise ValueError(
            f"A question has a control character before {text[found.end() :][:30]!r}, which no "
            'platform can import. Python makes one of the "\\b" in "\\beta": write r"\\beta".'
        )
    return text


def moodle_file(quiz: Quiz) -> bytes:
    """Moodle XML, with a category of variants for each question."""
    return _xml("moodle.xml", **vars(quiz)).encode("utf-8")


def qti_file(quiz: Quiz) -> bytes:
    """A QTI 1.2 package for Canvas: a quiz that picks one variant of each question."""
    id = f"quiz{digest([quiz.course, quiz.topic.name])[:24]}"
    files: dict[str, bytes] = {}
    pictures: dict[str, str] = {}
    for name, template in ((id, "qti.xml"), ("assessment_meta", "qti-settings.xml")):
        text = _xml(template, quiz=id, **vars(quiz))
        text, found = _detach_pictures(text, "%24IMS-CC-FILEBASE%24/pictures")
        files[f"{id}/{name}.xml"] = text.encode("utf-8")
        pictures |= found
    files["imsmanifest.xml"] = _xml("qti-manifest.xml", quiz=id, pictures=pictures).encode("utf-8")
    files |= {f"pictures/{name}": base64.b64decode(data) for name, data in pictures.items()}

    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date, so the same command always writes the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return package.getvalue()
