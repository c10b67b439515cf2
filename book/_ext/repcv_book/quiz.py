"""Quick checks for the book's pages, which have no kernel.

Python works out several variants of each question, with every interval and message.
book/_static/quiz.js only looks an answer up. The HTML has no ids, so a question can
appear twice on one page.
"""

import json
from collections.abc import Sequence
from html import escape
from typing import Any

from repcv_exercises.bank import load_bank
from repcv_exercises.export.platforms import needs_python
from repcv_exercises.questions import answers
from repcv_exercises.questions.draws import digest
from repcv_exercises.questions.kinds import RIGHT, UNKNOWN, Number, Question, Variant, Verdict
from repcv_exercises.questions.markup import parser, to_html
from repcv_exercises.questions.referee import Referee

N_VARIANTS = 12


def quiz_html(ids: Sequence[str], n_variants: int = N_VARIANTS) -> str:
    """An HTML fragment that asks some questions of the built-in bank.

    Parameters
    ----------
    ids : list of str
        Questions that need no Python. The page must load quiz.js and quiz.css.
    n_variants : int
        How many variants of each to draw.
    """
    bank = load_bank()
    return f'<div class="quiz">{"".join(_form(bank[id], n_variants) for id in ids)}</div>'


def variants(question: Question, count: int = N_VARIANTS) -> list[Variant]:
    """The page's variants, which have different numbers. A fixed question has one."""
    distinct: dict[str, Variant] = {}
    for i in range(count):
        variant = question.variant(f"reader-{i}", "book")
        distinct.setdefault(digest(variant.given), variant)
    return list(distinct.values())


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


def _variant_data(
    question: Question, variant: Variant, replies: dict[Verdict, int]
) -> dict[str, Any]:
    """Many intervals share a verdict, so each is numbered in `replies` and sent once."""
    data: dict[str, Any] = {
        "body": _body(question, variant),
        "solution": to_html(question.solution(variant)),
    }
    if isinstance(question, Number):
        data["intervals"] = [
            [low, high, replies.setdefault(verdict, len(replies))]
            for low, high, verdict in dict.fromkeys(question.intervals(variant))
        ]
    elif isinstance(question, Referee):  # What to say of each sentence, if it is misjudged.
        right = set(variant.right.answer)
        data["sentences"] = [
            [letter, letter in right, _reply(question.judge("".join(right ^ {letter}), variant))]
            for letter in variant.options
        ]
        data["right"] = _reply(RIGHT)
    else:
        data["options"] = {known.answer: _reply(known.verdict) for known in variant.expected}
    return data


def _button(action: str, label: str) -> str:
    kind = "submit" if action == "check" else "button"
    return f'<button type="{kind}" data-action="{action}">{label}</button>'


def _form(question: Question, n_variants: int) -> str:
    if needs_python(question):
        raise ValueError(f"{question.id!r} needs a kernel, which a page lacks. Choose another.")
    drawn = variants(question, n_variants)
    replies: dict[Verdict, int] = {}
    data: dict[str, Any] = {
        "variants": [_variant_data(question, variant, replies) for variant in drawn],
        "replies": [_reply(verdict) for verdict in replies],
        "hints": [to_html(hint) for hint in question.numbered_hints],
        "blank": {"html": to_html("There is no answer yet.")},
    }
    if isinstance(question, Number):
        data["pattern"] = question.pattern
        data["unreadable"] = {"html": to_html(answers.NOT_A_NUMBER)}
        data["unknown"] = _reply(UNKNOWN)
    buttons = [
        _button("check", "Check") if question.scored else "",
        _button("hint", "Hint") if question.hints else "",
        _button("solution", "Show solution" if question.scored else "Show a model answer"),
        _button("next", "New numbers") if len(data["variants"]) > 1 else "",
    ]
    script = json.dumps(data, ensure_ascii=False).replace("</", "<\\/")
    return (
        f'<form class="quiz-question" data-question="{question.id}" autocomplete="off">'
        f"<fieldset><legend>{escape(question.title)}</legend>{to_html(question.wording)}"
        f'<div class="quiz-body">{data["variants"][0]["body"]}</div>'
        f'<div class="quiz-buttons">{"".join(buttons)}</div>'
        '<div class="quiz-feedback" aria-live="polite"></div>'
        '<div class="quiz-hints" aria-live="polite"></div>'
        '<div class="quiz-solution" aria-live="polite"></div>'
        f'</fieldset><script type="application/json">{script}</script></form>'
    )
