"""The book, the handout and the slides, as printed."""

import re
import shutil
import subprocess
from collections import Counter

import pytest
from print_pdf import prepared, print_all, single_page
from pypdf import PdfReader
from pypdf.generic import ArrayObject
from support import ROOT, build_book

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pdfs(browser, built_book):
    """Each PDF's file, and the lines of each of its pages."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, from Poppler")
    assert build_book(ROOT, "--builder", "singlehtml").returncode == 0
    printed = {}
    for pdf in print_all(browser, built_book.parent):
        text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
        pages = [page.splitlines() for page in text.split("\f")[:-1]]
        printed[pdf.stem] = pdf, [[" ".join(x.split()) for x in p if x.strip()] for p in pages]
    return printed


def text_of(pages):
    return " ".join(line for page in pages for line in page)


def letters(lines):
    """Print breaks lines where it likes."""
    return "".join(filter(str.isalnum, "".join(lines)))


def links(pdf):
    """The page that each link within the PDF is on, and the page that it leads to, from 0."""
    reader = PdfReader(pdf)
    places = reader.named_destinations
    return [
        (number, reader.get_destination_page_number(places[link["/Dest"]]))
        for number, page in enumerate(reader.pages)
        for link in (annotation.get_object() for annotation in page.get("/Annots", []))
        if "/Dest" in link
    ]


def test_each_has_its_own_contents(pdfs):
    book, handout = text_of(pdfs["book"][1]), text_of(pdfs["handout"][1])
    for text in (book, handout):
        assert "0.0265" in text
        assert "Who lands in which fold?" in text
        assert "makes the blue cloud" in text
        assert "\\theta" not in text
        assert "Show the code" not in text
    assert "Your own data" in book
    assert "Your own data" not in handout


def test_each_slide_has_a_page_and_only_the_instructors_has_its_notes(pdfs, browser, built_book):
    page = browser.new_page()
    page.goto((built_book / "book/teaching/slides.html").as_uri())
    slides = page.locator(".slides-start ~ section").all()
    printed = zip(slides, pdfs["slides"][1], pdfs["slides-with-notes"][1], strict=True)
    for slide, bare, with_notes in printed:
        title = slide.locator("h2").inner_text().removesuffix("#")
        assert letters(bare).startswith(letters([title]))
        assert letters(with_notes).startswith(letters([title]))
        for note in slide.locator(".notes p:not(:has(.math))").all_inner_texts():
            assert letters([note]) in letters(with_notes)
            assert letters([note]) not in letters(bare)


def test_a_folded_cell_is_printed_unless_its_output_stands_for_it(pdfs, browser, built_book):
    book, page = letters([text_of(pdfs["book"][1])]), browser.new_page()
    page.goto(single_page(built_book.parent).as_uri())
    alone = page.locator(
        ".cell:not(:has(> .cell_output)) > .hide .cell_input pre"
    ).all_text_contents()
    assert alone
    assert [code for code in alone if letters([code])[-60:] not in book] == []
    drawing = page.locator(".cell:has(> .cell_output figure) > .hide .cell_input pre").first
    assert letters([drawing.text_content()]) not in book


@pytest.mark.parametrize("name", ["book", "handout", "slides-with-notes"])
def test_each_bookmark_reads_as_a_heading_on_its_page(pdfs, name):
    pdf, pages = pdfs[name]
    reader = PdfReader(pdf)

    def flat(outline):
        for item in outline:
            yield from flat(item) if isinstance(item, list) else [item]

    bookmarks = list(flat(reader.outline))
    assert len(bookmarks) > 10
    for bookmark in bookmarks:
        words = re.split(r"\S*√", bookmark.title)[0].strip()  # Printed maths holds no text.
        assert words in text_of([pages[reader.get_destination_page_number(bookmark)]])


@pytest.mark.parametrize("name", ["book", "handout"])
def test_the_contents_give_and_link_to_each_chapters_first_page(pdfs, name):
    pdf, pages = pdfs[name]
    (at,) = (number for number, page in enumerate(pages) if "Contents" in page)
    entries = [line.rsplit(" ", 1) for line in pages[at][pages[at].index("Contents") + 1 : -1]]
    assert len(entries) >= 8
    for title, number in entries:
        assert text_of([pages[int(number) - 1]]).startswith(title)
    linked = [to + 1 for on, to in links(pdf) if on == at]
    assert linked[-len(entries) :] == [int(number) for _, number in entries]


def test_each_citation_leads_to_its_own_entry(pdfs, browser, built_book):
    """On the one page, an entry's id also belongs to things in earlier chapters."""
    page = prepared(browser, built_book.parent, lesson_only=False)
    cited = page.eval_on_selector_all(
        ".bibtex-citation a",
        "links => links.map(a => [a.title, document.querySelector(a.hash).textContent])",
    )
    assert len(cited) > 10
    for title, entry in cited:
        assert title[:20] in " ".join(entry.split())


@pytest.mark.parametrize("name", ["book", "handout"])
def test_no_page_is_blank_or_ends_on_a_heading(pdfs, name):
    headings = {"Method", "Design", "Procedure", "Checks", "What this means", "Key points"}
    for page in pdfs[name][1]:
        assert len(page) > 1  # The last line is the page's number.
        assert page[-2] not in {*headings, "Parameters:", "Returns:"}, page[-1]


def within(element, kind):
    """The elements of this kind, in a PDF's tree of tags."""
    element = element.get_object()
    if isinstance(element, list):
        return [found for child in element for found in within(child, kind)]
    if not isinstance(element, dict):
        return []
    return [element] if kind(element) else within(element.get("/K", ArrayObject()), kind)


def test_no_table_leaves_one_row_alone_on_a_page(pdfs):
    tags = PdfReader(pdfs["book"][0]).trailer["/Root"]["/StructTreeRoot"]
    tables = within(tags, lambda tag: tag.get("/S") == "/Table")
    assert len(tables) > 20
    for table in tables:
        rows = within(table, lambda tag: tag.get("/S") == "/TR")
        body = [row for row in rows if within(row, lambda tag: tag.get("/S") == "/TD")]
        texts = [within(row, lambda tag: "/Pg" in tag) for row in body]
        on_each_page = Counter(text[0].raw_get("/Pg").idnum for text in texts if text)
        assert len(on_each_page) < 2 or min(on_each_page.values()) > 1


def test_every_quick_check_has_its_answer_at_the_back(pdfs, browser, built_book):
    answers = text_of(pdfs["handout"][1]).rpartition("Answers to the quick checks")[2]
    page = browser.new_page()
    page.goto((built_book / "book/summarizing.html").as_uri())
    questions = page.locator(".quiz-question").all()
    assert questions
    for question in questions:
        question.get_by_role("button", name="Show solution").click()
        title, solution = question.locator("legend, .quiz-solution").all_inner_texts()
        assert " ".join([title, *solution.split()[:12]]) in answers
