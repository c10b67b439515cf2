"""The book's quick checks, and the feedback pages, in a real browser."""

from itertools import combinations
from pathlib import Path

import pytest
from markupsafe import Markup
from repcv_book.quiz import quiz_html, variants
from support import ROOT

from repcv_exercises.bank import load_bank
from repcv_exercises.export.platforms import needs_python
from repcv_exercises.questions.answers import Unreadable
from repcv_exercises.questions.markup import to_html
from repcv_lite.cli import main
from repcv_lite.grading import Choice, Number, Referee

BANK = load_bank()
ON_PAGES = [id for id in BANK.versions if not needs_python(BANK[id])]
SAMPLE = ["repeat-sd", "why-repeat", "broken-repeat", "review-seeds"]


def assemble(folder, fragment, theme="light"):
    """A page with the styles of the book's theme, which define the colours."""
    import pydata_sphinx_theme
    import sphinx_book_theme

    sheets = [
        next(Path(package.__file__).parent.rglob(f"{package.__name__.replace('_', '-')}.css"))
        for package in (pydata_sphinx_theme, sphinx_book_theme)
    ]
    static = ROOT / "book" / "_static"
    links = "".join(
        f'<link rel="stylesheet" href="{s.as_uri()}">' for s in [*sheets, static / "quiz.css"]
    )
    scripts = (f'<script src="{(static / s).as_uri()}"></script>' for s in ("memory.js", "quiz.js"))
    path = folder / "quiz.html"
    path.write_text(
        f'<!doctype html><html lang="en" data-theme="{theme}"><meta charset="utf-8">'
        f"<title>Quiz</title>{links}{''.join(scripts)}"
        f'<main style="padding: 1rem"><h1>Quiz</h1>{fragment}</main></html>',
        encoding="utf-8",
    )
    return path.as_uri()


@pytest.fixture
def page(browser):
    """A phone-sized page that must stay off the network and throw no error."""
    page = browser.new_page(viewport={"width": 375, "height": 700})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    yield page
    page.close()
    assert not faults


def assert_accessible(page):
    from axe_playwright_python.sync_playwright import Axe

    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_fragment_has_no_ids():
    assert " id=" not in quiz_html(ON_PAGES)


def test_questions_that_cannot_go_on_a_page():
    with pytest.raises(ValueError, match="needs a kernel"):
        quiz_html(["family-splitter"])
    with pytest.raises(ValueError, match="no question 'typo'"):
        quiz_html(["typo"])


def test_only_questions_with_numbers_offer_new_ones():
    assert "New numbers" in quiz_html(["repeat-sd"])
    assert "New numbers" not in quiz_html(["review-mean", "why-repeat"])


ANSWER_ALL = """(form, rounds) => rounds.map((answers) => {
    const replies = answers.map((answer) => {
        form.elements.answer.value = answer;
        form.requestSubmit();
        const feedback = form.querySelector(".quiz-feedback");
        const said = [...feedback.children].map((part) => part.textContent);
        const read = said.at(-1).match(/^Your answer was read as (.*)[.]$/);
        return [feedback.dataset.correct === "true", said.at(read ? -2 : -1), read && +read[1]];
    });
    form.querySelector("[data-action=next]")?.click();
    return replies;
})"""


FORMS = [
    *("{} Times", "SD = {}", "Repeat 2: {}", "{}.", "{} units²", "{} t/ha^2", "{} (MSE)", "–{}"),
    *("{}%", "{} p.p.", "{}×", "{} thousand", "<= {}", "{} or more", "0.1 to {}", "{}.4"),
]


def in_python(question, variant, typed):
    """Whether it is right, the feedback's last paragraph, and the number that was read."""
    try:
        answer = question.capture(typed, variant)
    except Unreadable as error:
        return [False, str(error), None]
    verdict = question.judge(answer, variant)
    said = Markup(to_html(verdict.message).strip().split("\n")[-1]).striptags()
    return [verdict.correct, said, answer if isinstance(question, Number) else None]


@pytest.mark.slow
def test_the_page_gives_the_workbooks_feedback(page, tmp_path):
    page.goto(assemble(tmp_path, quiz_html(ON_PAGES)))
    for question in (BANK[id] for id in ON_PAGES if isinstance(BANK[id], Number | Choice)):
        rounds, expected = [], []
        for variant in variants(question):
            answers = list(variant.options)
            if isinstance(question, Number):
                answers = [f"{known.answer:.{question.decimals}f}" for known in variant.expected]
                answers += [a.replace(".", ",").replace("-", "−") for a in answers]
                answers += [f"{variant.right.answer:.1f}", "1e9", "0x10", "5 %", "1,200", "."]
                answers += [form.format(answers[0]) for form in FORMS]
                answers += [f"{(a + b) / 2:.9f}" for a, b, _ in question.intervals(variant)]
            rounds.append(answers)
            expected.append([in_python(question, variant, typed) for typed in answers])
        form = page.locator(f"[data-question={question.id}]")
        assert form.evaluate(ANSWER_ALL, rounds) == expected, question.id


MARK_ALL = """(form, answers) => answers.map((marks) => {
    for (const box of form.elements.answer) box.checked = marks.includes(box.value);
    form.requestSubmit();
    const feedback = form.querySelector(".quiz-feedback");
    return [feedback.dataset.correct === "true", feedback.lastElementChild.textContent, null];
})"""


@pytest.mark.slow
def test_any_set_of_marks_gets_the_workbooks_feedback(page, tmp_path):
    ids = [id for id in ON_PAGES if isinstance(BANK[id], Referee)]
    assert ids
    page.goto(assemble(tmp_path, quiz_html(ids)))
    for id in ids:
        form = page.locator(f"[data-question={id}]")
        for variant in variants(BANK[id])[:3]:
            sizes = range(1, len(variant.options) + 1)
            answers = ["".join(marks) for n in sizes for marks in combinations(variant.options, n)]
            expected = [in_python(BANK[id], variant, answer) for answer in answers]
            assert form.evaluate(MARK_ALL, answers) == expected
            form.locator("[data-action=next]").click()


@pytest.mark.slow
def test_by_keyboard(page, tmp_path):
    page.goto(assemble(tmp_path, quiz_html(["repeat-sd", "why-repeat"])))
    number, choice = page.locator("form").all()
    first, second = variants(BANK["repeat-sd"])[:2]

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "Tab", "Enter")
    assert "no answer yet" in number.inner_text()
    page.keyboard.type(f"{first.right.answer:.4f}\n")
    assert "✓ Correct" in number.inner_text()
    press("0")
    assert "✓ Correct" not in number.inner_text()
    press("Tab", "Tab", "Enter")
    assert number.locator(".quiz-hints p").count() == 1
    press("Enter", "Enter", "Enter", "Tab", "Enter")
    assert number.locator(".quiz-hints p").count() == 3
    assert number.get_by_role("button", name="Hint").is_disabled()
    assert f"Answer: {first.right.answer:.4f}" in number.inner_text()
    press("Enter")
    assert "Answer:" not in number.inner_text()
    press("Enter", "Tab", "Enter")
    assert number.get_by_role("button", name="Hint").is_enabled()
    assert number.locator("td").nth(1).inner_text() == f"{second.given['fold_scores'][0, 0]:.2f}"
    assert "Answer:" not in number.inner_text()
    assert number.locator("input").input_value() == ""

    steps = "ABCD".index(variants(BANK["why-repeat"])[0].right.answer)
    press("Tab", "Space", *["ArrowDown"] * steps, "Tab", "Enter")
    assert "✓ Correct" in choice.inner_text()


@pytest.mark.slow
def test_two_copies_of_a_question_show_the_same_answer(page, tmp_path):
    page.goto(assemble(tmp_path, quiz_html(["why-repeat"]) * 2))
    page.locator("label").first.click()
    assert page.locator("input:checked").count() == 2


@pytest.mark.slow
def test_new_numbers_ask_before_they_erase_a_paragraph(page, tmp_path):
    page.goto(assemble(tmp_path, quiz_html(["write-report"])))
    page.locator("textarea").fill("My report")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="New numbers").click()
    assert page.locator("textarea").input_value() == "My report"
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="New numbers").click()
    assert page.locator("textarea").input_value() == ""


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_accessible_on_a_phone(page, tmp_path, theme):
    page.goto(assemble(tmp_path, quiz_html(SAMPLE), theme))
    page.locator("[type=radio]").first.check()
    for button in page.locator("button:not([data-action=next])").all():
        button.click()
    assert "A model answer" in page.locator("main").inner_text()
    assert_accessible(page)


@pytest.mark.slow
def test_print_shows_the_questions_alone(page, tmp_path):
    page.goto(assemble(tmp_path, quiz_html(SAMPLE)))
    page.get_by_text("Show solution").first.click()
    page.emulate_media(media="print")
    assert page.locator(":is(button, input, textarea):visible").count() == 0
    text = page.locator("main").inner_text()
    assert "Answer:" not in text
    assert all(words in text for words in ("Fold 5", "happened to share a fold", "Name two"))


@pytest.mark.slow
def test_the_feedback_page_and_the_key_are_accessible(page, tmp_path):
    saved = ROOT / "tests" / "data" / "submissions"
    assert main(["grade", str(saved), "--out", str(tmp_path / "grades.csv")]) == 0
    assert main(["exercises", str(tmp_path / "out"), "--key", str(tmp_path / "key.html")]) == 0
    for name in ("grades-feedback/s1001.html", "key.html"):
        page.goto((tmp_path / name).as_uri())
        assert "The standard deviation" in page.locator("main").inner_text()
        assert_accessible(page)
