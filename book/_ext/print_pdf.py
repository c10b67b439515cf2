"""Print the built book with Chromium: the whole of it, a handout of the lesson, and the slides
without and with their speaker notes."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from chromium import find_chromium
from playwright.sync_api import Browser, Page, sync_playwright
from pypdf import PdfReader, PdfWriter
from pypdf.generic import DictionaryObject, NameObject, TextStringObject

BUILD = Path(__file__).parents[2] / "_build"
PAGE_NUMBER = '<div style="font-size:8px;width:100%;text-align:center" class="pageNumber"></div>'


def opened(browser: Browser, file: Path) -> Page:
    page = browser.new_page(color_scheme="light")
    page.emulate_media(media="print")
    page.goto(file.as_uri())
    page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
    page.add_script_tag(path=Path(__file__).with_name("print.js"))
    return page


def single_page(build: Path) -> Path:
    """Sphinx writes the page into book/, but its links to assets work from one level up."""
    html = (build / "singlehtml/book/index.html").read_text(encoding="utf-8")
    moved = build / "singlehtml/print.html"
    moved.write_text(html.replace('="../_', '="_'), encoding="utf-8")
    return moved


def prepared(browser: Browser, build: Path, lesson_only: bool) -> Page:
    page = opened(browser, single_page(build))
    page.evaluate("lessonOnly => prepareForPrint(lessonOnly)", lesson_only)
    return page


def print_a4(page: Page) -> bytes:
    return page.pdf(
        format="A4",
        margin={"top": "18mm", "bottom": "20mm", "left": "18mm", "right": "18mm"},
        print_background=True,
        display_header_footer=True,
        header_template="<div></div>",
        footer_template=PAGE_NUMBER,
        outline=True,
        tagged=True,
    )


def page_numbers(pdf: bytes) -> dict[str, int]:
    """The page of each id that a link leads to."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.removeprefix("/"): reader.get_destination_page_number(place) + 1
        for name, place in reader.named_destinations.items()
    }


def bookmarks(parent: DictionaryObject) -> Iterator[DictionaryObject]:
    """Every bookmark below this one, in the order of reading."""
    link = parent.get("/First")
    while link:
        yield (bookmark := link.get_object())
        yield from bookmarks(bookmark)
        link = bookmark.get("/Next")


def save_a4(page: Page, path: Path) -> None:
    """Chromium's bookmarks double a heading that tops a page, and run its lines together."""
    pdf = PdfWriter(io.BytesIO(print_a4(page)), incremental=True)
    titles = page.evaluate("headings()")
    for bookmark, title in zip(bookmarks(pdf.get_outline_root()), titles, strict=True):
        bookmark[NameObject("/Title")] = TextStringObject(title)
    pdf.write(path)


def print_all(browser: Browser, build: Path) -> list[Path]:
    folder = build / "pdf"
    folder.mkdir(exist_ok=True)
    for name, lesson_only in (("book", False), ("handout", True)):
        page = prepared(browser, build, lesson_only)
        # Only printing tells where the chapters fall, so the contents take a second print.
        page.evaluate("pages => numberContents(pages)", page_numbers(print_a4(page)))
        save_a4(page, folder / f"{name}.pdf")
        page.close()
    slides = opened(browser, build / "html/book/teaching/slides.html")
    slides.pdf(path=folder / "slides.pdf", width="10in", height="5.625in", print_background=True)
    slides.evaluate("putNotesUnderSlides()")
    save_a4(slides, folder / "slides-with-notes.pdf")
    return sorted(folder.glob("*.pdf"))


if __name__ == "__main__":
    if (program := find_chromium()) is None:
        sys.exit("The PDFs need Chromium or Chrome. Install one, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        print(*print_all(playwright.chromium.launch(executable_path=program), BUILD), sep="\n")
