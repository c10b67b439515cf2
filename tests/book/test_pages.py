"""The built book, as a reader gets it in a browser."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from explorer_hosts import uncover
from playwright.sync_api import expect
from support import ROOT

import repcv_lite as rcv

pytestmark = pytest.mark.slow

PARTS = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))["parts"]
PAGES = ["book/index", *(chapter["file"] for part in PARTS for chapter in part["chapters"])]
PHONE = {"viewport": {"width": 360, "height": 700}}
# The rules of axe that depend on the theme or the width. The others need only one look.
LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
# Code and wide tables may scroll on a phone. These may not.
UNCUT = "div.math, div.math > mjx-container, .output:has(.repcv-report)"
CUT = """all => all.filter(e => e.scrollWidth > e.clientWidth + 1)
  .map(e => `cut on a phone: ${e.textContent.slice(0, 60)}`)"""


@cache
def anchors(path):
    return set(re.findall(r'\bid="([^"]*)"', path.read_text(encoding="utf-8")))


def opened(browser, path, **options):
    """The page, and a list that collects everything that goes wrong in it."""
    page, problems = browser.new_page(offline=True, **options), []
    page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
    page.on("requestfailed", lambda request: problems.append(f"not loaded: {request.url}"))
    page.on("request", lambda r: r.url.startswith("http") and problems.append(f"network: {r.url}"))
    page.goto(path.as_uri())
    page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
    uncover(page)
    return page, problems


def faults_in_view(page, **options):
    """What spills out of the window, and what axe finds serious."""
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        yield f"wider than {page.viewport_size}"
    options["preload"] = False  # Otherwise axe makes requests of its own, which file:// refuses.
    options["resultTypes"] = ["violations"]  # Describing all that passed is slow.
    for violation in Axe().run(page, "article.bd-article", options).response["violations"]:
        if violation["impact"] in ("serious", "critical"):
            node = violation["nodes"][0]
            yield f"{violation['id']}: {node['html'][:150]} {node['failureSummary']}"


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_offline_whole_and_accessible(browser, built_book, name):
    page, problems = opened(browser, built_book / f"{name}.html", color_scheme="dark", **PHONE)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.locator("article .math:not(:has(mjx-container)), mjx-merror").count() == 0
    assert page.locator("article img:not([alt]), article img[alt$='.png']").count() == 0

    for link in map(urlparse, page.eval_on_selector_all("a[href]", "a => a.map(e => e.href)")):
        if link.scheme == "file":
            target = Path(url2pathname(link.path))
            assert target.is_file(), link
            assert not link.fragment or unquote(link.fragment) in anchors(target), link

    problems += page.eval_on_selector_all(UNCUT, CUT)
    problems += faults_in_view(page, runOnly=LOOKS)
    page.add_style_tag(content="* { transition: none !important }")  # Judge no colour in mid-fade.
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(color_scheme="light")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    problems += faults_in_view(page)
    page.close()
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize(
    "name, figures",
    [
        ("summarizing", ["4.40", "0.880", "0.920", "0.870", "0.890", "0.050", "0.0265"]),
        ("not-population", ["0.9967", "0.1067"]),
        ("workflow", ["0.13", "13 percentage points"]),
        ("check", ["6.8", "2.27"]),
    ],
)
def test_the_prose_has_the_lessons_numbers(browser, built_book, name, figures):
    page, _ = opened(browser, built_book / f"book/{name}.html")
    prose = " ".join(page.locator("article p:not(.quiz p, .cell p)").all_text_contents())
    assert [figure for figure in figures if figure not in prose] == []


def test_the_keyboard_skips_inline_maths_and_shows_where_it_is(browser, built_book):
    page, _ = opened(browser, built_book / "book/not-population.html")
    page.wait_for_selector("span.math mjx-container")
    stops, unmarked = [], []
    for _ in range(page.locator("a, button, input, summary, mjx-container").count()):
        page.keyboard.press("Tab")
        place, outline = page.evaluate("""() => [
          document.activeElement.closest('span.math, .bd-header-article')?.classList[0],
          getComputedStyle(document.activeElement).outlineStyle]""")
        stops.append(place)
        unmarked += [place] * (outline == "none")
    assert "math" not in stops
    assert "bd-header-article" in set(stops) - set(unmarked)


def test_on_a_phone_a_figure_takes_the_whole_width(browser, built_book):
    page, _ = opened(browser, built_book / "book/why-repeat.html", **PHONE)
    box = page.locator("figure img").first.bounding_box()
    assert (box["x"], box["width"]) == (0, 360)


def test_on_a_phone_a_reports_long_values_take_its_whole_width(browser, built_book):
    page, _ = opened(browser, built_book / "book/summarizing.html", **PHONE)
    shares = page.locator(".repcv-report td").evaluate_all(
        """cells => cells.filter(cell => cell.textContent.length > 40)
          .map(cell => cell.offsetWidth / cell.closest('.repcv-report').offsetWidth)"""
    )
    assert min(shares) > 0.9


def test_on_a_phone_the_contents_close_on_the_section_that_was_tapped(browser, built_book):
    page, _ = opened(browser, built_book / "book/summarizing.html", has_touch=True, **PHONE)
    page.locator(".bd-header-article .secondary-toggle").tap()
    page.get_by_role("dialog").get_by_role("link", name="Key points").tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("heading", name="Key points")).to_be_in_viewport()


def test_the_api_has_every_public_name_as_it_is_written(browser, built_book):
    page, _ = opened(browser, built_book / "book/reference/api.html")
    ids = page.eval_on_selector_all("dt.sig", "entries => entries.map(entry => entry.id)")
    names = {id.rpartition(".")[2] for id in ids}
    public = {*rcv.__all__, *rcv.explorers.__all__} - {"explorers", "WorkedExample"}
    assert names >= {*public, "Study", "probabilities", "methods"}
    assert not names & {"describe", "lines", "held_out", "as_table", "check_rows", "meaning"}
    text = page.locator("article").inner_text()
    study = rcv.simulate_study()
    fitted = {name for name in vars(rcv.GBLUP().fit(study.X, study.y)) if name.endswith("_")}
    assert set(re.findall(r"(?m)^(\w+_) \(", text)) == fitted - {"n_features_in_"}
    assert "Type:" not in text and "dtype" not in text
    assert rcv.decompose([[1, 2], [3, 5]]).__class__.within_dataset.__doc__ in text


def test_a_search_finds_a_name_as_the_chapters_write_it(browser, built_book):
    page, _ = opened(browser, built_book / "search.html")
    page.goto(f"{page.url}?q=rcv.evaluate")
    first = page.locator("ul.search a").first
    expect(first).to_have_attribute("href", re.compile("api.html#repcv_lite.evaluate$"))


def test_a_searchs_excerpts_are_the_pages_own_words(browser, built_book):
    page = browser.new_page()  # There are excerpts only where the book is served.
    page.route("**/*", lambda r: r.fulfill(path=built_book / urlparse(r.request.url).path[1:]))
    page.goto("http://localhost/search.html?q=partitions")
    expect(page.locator(".search-summary")).to_contain_text("Search finished", timeout=60_000)
    page.wait_for_load_state("networkidle")
    excerpts = page.locator("ul.search p.context").all_inner_texts()
    assert len(excerpts) > 10
    furniture = re.compile(r"\.pdf Contents|\.md \.pdf|Show the code|Show solution")
    assert [text for text in excerpts if furniture.search(text)] == []
