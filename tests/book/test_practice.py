"""The practice pages: whole, small, and with a memory."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from repcv_book.practice import on_the_page, practice_html
from repcv_book.quiz import variants
from support import ROOT, build_book

from repcv_exercises.bank import load_bank
from repcv_lite.grading import Code

BANK = load_bank()
TOPICS = [topic for topic in BANK.topics.values() if on_the_page(topic, BANK)]
TOC = """\
format: jb-book
root: book/index
parts:
  - chapters:
      - file: book/chapter
  - chapters:
      - file: book/practice/index
        sections:
          - glob: book/practice/[0-9]*
"""


def test_every_topic_has_its_page():
    """A page is only a directive. The rest follows from the bank, and _toc.yml finds the file."""
    pages = {p.name: p.read_text(encoding="utf-8") for p in ROOT.glob("book/practice/[0-9]*")}
    assert pages == {f"{t.name}.md": f"```{{practice}} {t.name}\n```\n" for t in TOPICS}
    assert "glob: book/practice/[0-9]*" in (ROOT / "_toc.yml").read_text(encoding="utf-8")


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.name)
def test_a_page_asks_each_question_or_sends_it_to_the_notebook(topic):
    html = practice_html(topic, BANK)
    code = [id for id in topic.ids if isinstance(BANK[id], Code)]
    assert re.findall(r'data-question="(.*?)"', html) == [id for id in topic.ids if id not in code]
    assert all(f"<li>{BANK[id].title}</li>" in html for id in code)
    assert len(html.encode("utf-8")) < 450_000  # The theme adds less than 50 KB.


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The real configuration and practice pages, without the chapters that take minutes to run."""
    folder = tmp_path_factory.mktemp("book")
    shutil.copytree(ROOT / "book", folder / "book", ignore=shutil.ignore_patterns("data"))
    shutil.copy(ROOT / "_config.yml", folder)
    texts = {"_toc.yml": TOC, "book/index.md": "# Home", "book/chapter.md": "# A printed chapter"}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    done = build_book(folder)
    assert done.returncode == 0, done.stdout[-3000:]
    return folder


@pytest.fixture
def visit(browser, built):
    """Opens a page from disk, offline, on a dark phone. No script may fail."""
    phone = {"color_scheme": "dark", "viewport": {"width": 375, "height": 800}}
    context, faults = browser.new_context(offline=True, **phone), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("requestfailed", lambda request: faults.append(request.url))

    def visit(topic):
        page = context.new_page()
        page.goto((built / f"_build/html/book/practice/{topic}.html").as_uri())
        return page

    yield visit
    context.close()
    assert not faults


def form(page, id):
    return page.locator(f"[data-question={id}]")


def answer(page, id, value):
    field = form(page, id).locator("input")
    field.fill(str(value))
    field.press("Enter")


def status(page):
    return page.locator(".practice-progress [role=status]").inner_text()


@pytest.mark.slow
def test_progress_outlives_a_reload_until_the_student_starts_again(visit):
    page = visit("01-partitions")
    assert status(page) == "0 of 5 right."
    form(page, "model-fits").get_by_text("New numbers").click()
    answer(page, "model-fits", variants(BANK["model-fits"])[1].right.answer)
    answer(page, "training-size", -1)
    form(page, "times-held-out").locator("input").fill("12")
    letter = variants(BANK["why-repeat"])[0].right.answer
    form(page, "why-repeat").locator(f"[value={letter}]").check()
    form(page, "why-repeat").get_by_text("Check", exact=True).click()
    form(page, "two-colleagues").locator("textarea").fill("<b>Both</b>\nare right.")
    before = page.locator(".practice").inner_text()
    assert all(text in before for text in ("2 of 5 right.", "✓ Correct", "✗ Not yet"))

    page.reload()
    assert page.locator(".practice").inner_text() == before
    assert form(page, "times-held-out").locator("input").input_value() == "12"
    assert (
        form(page, "two-colleagues").locator("textarea").input_value() == "<b>Both</b>\nare right."
    )
    form(page, "model-fits").get_by_text("New numbers").click()
    assert status(visit("01-partitions")) == "2 of 5 right."  # New numbers take nothing away.

    other = visit("05-review")
    answer(other, "review-mean", 2.27)
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_text("Start again").click()
    assert status(page) == "2 of 5 right."
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_text("Start again").click()
    assert status(page) == "0 of 5 right."
    assert form(page, "two-colleagues").locator("textarea").input_value() == ""
    assert status(visit("05-review")).startswith("1 of")


@pytest.mark.slow
def test_marked_sentences_are_remembered(visit):
    page = visit("09-judgement")
    for letter in variants(BANK["referee-spread"])[0].right.answer:
        form(page, "referee-spread").locator(f"[value={letter}]").check()
    form(page, "referee-spread").get_by_text("Check", exact=True).click()
    page.reload()
    assert "✓ Correct" in form(page, "referee-spread").inner_text()


@pytest.mark.slow
def test_a_browser_that_refuses_to_store_is_named(visit):
    refuse = "Storage.prototype.setItem = () => { throw new DOMException('full'); }"
    page = visit("05-review")
    page.evaluate(f"() => {{ {refuse} }}")
    answer(page, "review-mean", 2.27)
    assert re.fullmatch(r"1 of \d right. This browser will not remember them.", status(page))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["02-summaries", "09-judgement"])
def test_accessible_on_a_dark_phone(visit, name):
    from axe_playwright_python.sync_playwright import Axe

    page = visit(name)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.locator("[data-action=solution]").evaluate_all("all => all.forEach(b => b.click())")
    options = {"preload": False, "resultTypes": ["violations"]}
    results = Axe().run(page, "article.bd-article", options)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert all(page.locator(".practice img").evaluate_all("all => all.map(i => i.naturalWidth)"))


@pytest.mark.slow
def test_the_page_that_is_printed_has_no_practice(built):
    assert build_book(built, "--builder", "singlehtml").returncode == 0
    html = (built / "_build/singlehtml/book/index.html").read_text(encoding="utf-8")
    article = html[html.index("<article") : html.index("</article>")]
    assert "A printed chapter" in article
    assert "quiz-question" not in article and "Practice in your browser" not in article
