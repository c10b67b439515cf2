"""Quick checks for the book's pages, which have no kernel.

Python works out several variants of each question, with every interval and message.
book/_static/quiz.js only looks an answer up. The HTML has no ids, so a question can
appear twice on one page.
"""

import json
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import accumulate
from typing import Any

from repcv_exercises.bank import load_bank
from repcv_exercises.export.platforms import needs_python
from repcv_exercises.questions import answers
from repcv_exercises.questions.draws import digest
from repcv_exercises.questions.kinds import UNKNOWN, Number, Question, Variant, Verdict
from repcv_exercises.questions.markup import parser, to_html
from repcv_exercises.questions.referee import Referee
from repcv_exercises.questions.rounding import EXACTLY

N_VARIANTS = 12
MAX_BYTES = 50_000  # of one question's variants. One with pictures gets fewer of them.
READING = {
    "number": answers.NUMBER,
    "changesIt": answers.CHANGES_IT,
    "percent": answers.PERCENT,
    "exactly": EXACTLY,
    "readAs": answers.READ_AS,
    "notANumber": answers.NOT_A_NUMBER,
    "several": answers.SEVERAL,
    "notWhole": answers.NOT_WHOLE,
    "notPercent": answers.NOT_PERCENT,
}


def quiz_html(ids: Sequence[str]) -> str:
    """An HTML fragment that asks some questions of the built-in bank, which need no Python.

    The page must load memory.js, quiz.js and quiz.css.
    """
    return f'<div class="quiz">{"".join(map(_form, ids))}</div>'


def variants(question: Question) -> list[Variant]:
    """The variants that every page offers, with different numbers. A fixed question has one.

    Browsers remember an answer by its variant's place in this list, so keep the order.
    """
    distinct: dict[str, Variant] = {}
    for i in range(N_VARIANTS):
        variant = question.variant(f"reader-{i}", "book")
        distinct.setdefault(digest(variant.given), variant)
    drawn = list(distinct.values())
    sizes = accumulate(len(_body(question, variant)) for variant in drawn)
    return drawn[: max(1, sum(size <= MAX_BYTES for size in sizes))]


def _reply(verdict: Verdict) -> dict[str, Any]:
    return {"correct": verdict.correct, "html": to_html(verdict.message)}


def _body(question: Question, variant: Variant) -> str:
    """The numbers and the answer's controls."""
    # On a phone a table scrolls sideways, which the keyboard can do only if it takes focus.
    shown = to_html(question.show(variant.given))
    shown = shown.replace("<table>", '<div class="quiz-table" tabindex="0"><table>')
    shown = shown.replace("</table>", "</table></div>")
    if variant.options:
        kind = "checkbox" if isinstance(question, Referee) else "radio"
        return shown + "".join(
            f'<label class="quiz-option"><input type="{kind}" name="answer" value="{letter}">'
            f"<span><b>{letter}.</b> {parser().renderInline(text)}</span></label>"
            for letter, text in variant.options.items()
        )
    # No inputmode="decimal": on some phones that keypad has no minus sign.
    field = (
        '<input type="text" name="answer">' if question.scored else '<textarea rows="3"></textarea>'
    )
    return f'{shown}<label class="quiz-answer">Your answer {field}</label>'


def _numbered(verdict: Verdict, replies: dict[Verdict, int]) -> int:
    """Many answers share a reply, so each is numbered in `replies` and sent once."""
    return replies.setdefault(Verdict(verdict.correct, verdict.message), len(replies))


def _variant_data(
    question: Question, variant: Variant, replies: dict[Verdict, int]
) -> dict[str, Any]:
    data: dict[str, Any] = {
        "body": _body(question, variant),
        "solution": to_html(question.solution(variant)),
    }
    if isinstance(question, Number):
        data["intervals"] = [
            [low, high, _numbered(verdict, replies)]
            for low, high, verdict in dict.fromkeys(question.intervals(variant))
        ]
    elif isinstance(question, Referee):  # What to say if 0, 1, 2... sentences are misjudged.
        right, letters = set(variant.right.answer), list(variant.options)
        marks = ("".join(right ^ set(letters[:count])) for count in range(len(letters) + 1))
        data["overclaims"] = {letter: letter in right for letter in letters}
        data["misjudged"] = [
            _numbered(question.judge(answer, variant), replies) for answer in marks
        ]
    else:
        data["options"] = {known.answer: _reply(known.verdict) for known in variant.expected}
    return data


def _button(action: str, label: str) -> str:
    kind = "submit" if action == "check" else "button"
    return f'<button type="{kind}" data-action="{action}">{label}</button>'


@cache
def _form(id: str) -> str:
    question = load_bank()[id]
    if needs_python(question):
        raise ValueError(f"{question.id!r} needs a kernel, which a page lacks. Choose another.")
    drawn = variants(question)
    replies: dict[Verdict, int] = {}
    data: dict[str, Any] = {
        "variants": [_variant_data(question, variant, replies) for variant in drawn],
        "replies": [_reply(verdict) for verdict in replies],
        "hints": [to_html(hint) for hint in question.numbered_hints],
        "blank": {"html": to_html("There is no answer yet.")},
    }
    if isinstance(question, Number):
        data["reading"] = READING | {"asides": question.asides}
        data["wants"] = {"whole": question.decimals == 0, "percent": question.percent}
        data["unknown"] = _reply(UNKNOWN)
    buttons = [
        _button("check", "Check") if question.scored else "",
        _button("hint", "Hint") if question.hints else "",
        _button("solution", "Show solution" if question.scored else "Show a model answer"),
        _button("next", "New numbers") if len(data["variants"]) > 1 else "",
    ]
    script = json.dumps(data, ensure_ascii=False).replace("</", "<\\/")
    return (
        f'<form class="quiz-question" data-question="{id}" data-version="{question.version}" '
        'autocomplete="off">'
        f"<fieldset><legend>{escape(question.title)}</legend>{to_html(question.wording)}"
        f'<div class="quiz-body">{data["variants"][0]["body"]}</div>'
        f'<div class="quiz-buttons">{"".join(buttons)}</div>'
        '<div class="quiz-feedback" aria-live="polite"></div>'
        '<div class="quiz-hints" aria-live="polite"></div>'
        '<div class="quiz-solution" aria-live="polite"></div>'
        f'</fieldset><script type="application/json">{script}</script></form>'
    )
