"""The practice pages: whole, small, and with a memory."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect
from repcv_book.downloads import plain_markdown
from repcv_book.practice import left_for_the_notebook, on_the_page, practice_html
from repcv_book.quiz import variants
from repcv_book.study_path import read_steps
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
      - file: book/later
      - file: book/teaching/self-study
  - chapters:
      - file: book/practice/index
        sections:
          - glob: book/practice/[0-9]*
"""
PATH = """\
# The path

Not [this link](../practice/09-judgement.md), which is outside the table.

| Read | Practise |
|---|---|
| [Later](../later.md) | [Review](../practice/05-review.md) |
| [Chapter](../chapter.md) | [Partitions](../practice/01-partitions.md) |
"""
TEXTS = {
    "_toc.yml": TOC,
    "book/index.md": "# Home",
    "book/chapter.md": "# A printed chapter\n\n```{quick-check} review-mean\n```",
    "book/later.md": "# A later chapter",
    "book/teaching/self-study.md": PATH,
    "book/practice/index.md": "# Practice in your browser\n\n```{tableofcontents}\n```",
}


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
    assert all(f"- {BANK[id].title}" in left_for_the_notebook(topic, BANK) for id in code)
    assert len(html.encode("utf-8")) < 600_000


def test_the_self_study_path_passes_every_practice_page():
    steps = read_steps((ROOT / "book/teaching/self-study.md").read_text(encoding="utf-8"))
    assert set(steps) >= {f"book/practice/{topic.name}" for topic in TOPICS}
    assert all((ROOT / f"{page}.md").is_file() for page in steps)


def test_a_chapters_download_names_where_its_quick_checks_are():
    text = plain_markdown("```{quick-check} repeat-sd review-mean repeat-mean\n```", [])
    assert re.findall(r"Practice (\d+)", text) == ["2", "5"]
    assert re.findall(r"`exercises/(.*?).ipynb`", text) == ["02-summaries", "05-review"]
    assert "{" not in text and "](" not in text


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The real configuration and practice pages, without the chapters that take minutes to run."""
    folder = tmp_path_factory.mktemp("book")
    shutil.copytree(ROOT / "book", folder / "book", ignore=shutil.ignore_patterns("data"))
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "exercises").mkdir()
    for notebook in ROOT.glob("exercises/*.ipynb"):
        shutil.copy(notebook, folder / "exercises")
    for name, text in TEXTS.items():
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
        """A new tab, on a page named from the folder of the practice pages."""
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
    """The count, without the number of questions, which follows the bank."""
    return re.sub(r" of \d+", "", page.locator(".practice-progress [role=status]").inner_text())


@pytest.mark.slow
def test_progress_outlives_a_reload_until_the_student_starts_again(visit):
    page = visit("01-partitions")
    assert status(page) == "0 right."
    form(page, "model-fits").get_by_text("New numbers").click()
    answer(page, "model-fits", variants(BANK["model-fits"])[1].right.answer)
    answer(page, "training-size", -1)
    form(page, "times-held-out").locator("input").fill("12")
    letter = variants(BANK["why-repeat"])[0].right.answer
    form(page, "why-repeat").locator(f"[value={letter}]").check()
    form(page, "why-repeat").get_by_text("Check", exact=True).click()
    form(page, "two-colleagues").locator("textarea").fill("<b>Both</b>\nare right.")
    before = page.locator(".practice").inner_text()
    assert status(page) == "2 right." and "✓ Correct" in before and "✗ Not yet" in before

    page.reload()
    assert page.locator(".practice").inner_text() == before
    assert form(page, "times-held-out").locator("input").input_value() == "12"
    assert (
        form(page, "two-colleagues").locator("textarea").input_value() == "<b>Both</b>\nare right."
    )
    form(page, "model-fits").get_by_text("New numbers").click()
    assert status(visit("01-partitions")) == "1 right, and 1 solved before."

    other = visit("05-review")
    answer(other, "review-mean", 2.27)
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_text("Start again").click()
    assert status(page) == "1 right, and 1 solved before."
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_text("Start again").click()
    assert status(page) == "0 right."
    assert form(page, "two-colleagues").locator("textarea").input_value() == ""
    assert status(visit("05-review")) == "1 right."


@pytest.mark.slow
def test_the_count_the_label_and_the_verdict_agree_in_every_tab(visit):
    chapter, *tabs = visit("../chapter"), visit("05-review"), visit("05-review")
    lists = [visit("index"), visit("../teaching/self-study")]
    for tab, typed, verdict, standing, count in [
        (chapter, 2.27, "✓ Correct", "right", r"1 of \d+ right"),
        (tabs[0], 9, "✗ Not yet", "before", r"0 of \d+ right, and 1 solved before"),
        (tabs[1], "2,27", "✓ Correct", "right", r"1 of \d+ right"),
        (tabs[0], "", "no answer yet", "before", r"0 of \d+ right, and 1 solved before"),
    ]:
        answer(tab, "review-mean", typed)
        for page in [chapter, *tabs]:
            expect(form(page, "review-mean")).to_have_attribute("data-standing", standing)
            expect(form(page, "review-mean").locator(".quiz-feedback")).to_contain_text(verdict)
            expect(form(page, "review-mean").locator("input")).to_have_value(str(typed))
        shown = [page.locator(".practice-progress span") for page in tabs]
        shown += [page.locator("[href$='05-review.html'] + .practice-count") for page in lists]
        for label in shown:
            expect(label).to_have_text(re.compile(f"^{count}[.]?$"))


def store(page, id, saved):
    page.evaluate(f"text => localStorage.setItem('repcv-practice:{id}', text)", json.dumps(saved))
    page.reload()


@pytest.mark.slow
def test_what_the_first_release_stored_is_kept(visit):
    page = visit("01-partitions")
    right = f"{variants(BANK['model-fits'])[2].right.answer:.0f}"
    store(page, "model-fits", {"turns": 2, "entries": [right], "checked": True, "done": True})
    store(page, "training-size", {"turns": 1, "entries": [""], "checked": False, "done": True})
    words = {"turns": 0, "entries": ["Mine"], "checked": False, "done": False}
    store(page, "two-colleagues", words)
    assert status(page) == "1 right, and 1 solved before."
    assert form(page, "model-fits").locator("input").input_value() == right
    assert form(page, "two-colleagues").locator("textarea").input_value() == "Mine"


@pytest.mark.slow
def test_a_tick_is_not_carried_over_to_another_version_of_its_question(visit):
    page = visit("01-partitions")
    saved = {"version": 0, "entries": [True], "checked": True, "right": True, "done": True}
    store(page, "why-repeat", saved)
    assert status(page) == "0 right, and 1 solved before."
    assert page.locator("input:checked").count() == 0


@pytest.mark.slow
def test_chapters_and_practice_link_both_ways_and_next_follows_the_path(visit):
    page = visit("../chapter")
    page.locator("article").get_by_role("link", name="Practice 5").click()
    back = page.locator(".practice-chapters a")
    expect(back).to_have_text(["A later chapter", "A printed chapter"])
    back.first.click()
    for name in ("05-review", "chapter", "01-partitions", "self-study"):
        page.locator("a.right-next").click()
        page.wait_for_url(f"**/{name}.html")
    assert visit("../chapter").locator("a.left-prev").get_attribute("href").endswith("review.html")


@pytest.mark.slow
def test_a_pages_download_holds_its_questions(visit):
    page = visit("05-review")
    page.get_by_label("Download this page").click()
    with page.expect_download() as download:
        page.locator(".btn-download-notebook-button").click()
    text = download.value.path().read_text(encoding="utf-8")
    assert all(BANK[id].title in text for id in BANK.topics["05-review"].ids)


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
    assert status(page) == "1 right. This browser will not remember them."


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
    assert "practice-progress" not in article and "Practice in your browser" not in article
