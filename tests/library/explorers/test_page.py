"""The explorers on a page, opened from a file with the network off."""

import re
from itertools import pairwise

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from explorer_cases import CASES, NAMES, assert_quotes, expect_paired, explorer
from explorer_hosts import page_size, uncover, write_page
from playwright.sync_api import expect
from support import wheat

pytestmark = pytest.mark.slow

# The chapter on comparing methods gives its explorer real data.
IN_THE_BOOK = CASES | {
    "paired": CASES["paired"]._replace(expected=lambda: expect_paired(wheat, alphas=(500, 200)))
}


@pytest.fixture(scope="module")
def fragments():
    return {name: explorer(name).html() for name in NAMES}


@pytest.fixture(scope="module")
def plain_page(tmp_path_factory, fragments):
    return write_page(tmp_path_factory.mktemp("page"), fragments.values())


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test if one throws an error or asks the network for anything."""
    pages, faults = [], []

    def open_page(path, **options):
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", lambda event: faults.append(event))
        page.on("request", lambda r: r.url.startswith("http") and faults.append(r.url))
        page.goto(path.as_uri())
        if options.get("java_script_enabled", True):
            expect(page.locator("[data-explorer]:not(.explorer-ready)")).to_have_count(0)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def find(page, name):
    return page.locator(f"[data-explorer={name}]").first


def choose(root, values):
    """Set the controls with the keyboard alone."""
    for name, value in values.items():
        if isinstance(value, str):
            root.get_by_role("radio", name=value, exact=True).press("Space")
            continue
        slider = root.locator(f"input[name={name}]")
        slider.press("Home")
        for _ in range(int(slider.get_attribute("max"))):
            if slider.get_attribute("aria-valuetext") == str(value):
                break
            slider.press("ArrowRight")
        assert slider.get_attribute("aria-valuetext") == str(value)


def check_case(root, case):
    """The sentence and the marks, read off the drawn axis, match the library."""
    choose(root, case.values)
    quoted, heights = case.expected()
    assert_quotes(root.get_by_role("status").inner_text(), quoted)
    plot = root.locator(".explorer-panels svg[role=img]").nth(case.panel)
    ticks = plot.locator(".explorer-y-tick").evaluate_all(
        "ticks => ticks.map(t => [+t.getAttribute('y'), +t.textContent.replace('−', '-')])"
    )
    pixels = plot.locator(f"[data-label='{case.label}'] path").evaluate_all(
        "marks => marks.map(m => m.getBBox()).map(box => box.y + box.height / 2)"
    )
    scale = np.polyfit(*np.transpose(ticks), deg=1)
    np.testing.assert_allclose(np.polyval(scale, pixels), heights, atol=abs(scale[0]) / 2)


@pytest.mark.parametrize("name", NAMES)
def test_the_built_book_shows_the_librarys_numbers(visit, built_book, name):
    marker = f'data-explorer="{name}"'
    paths = [p for p in built_book.rglob("*.html") if marker in p.read_text(encoding="utf-8")]
    assert paths, f"No page of the book has the {name} explorer."
    for path in paths:
        page = visit(path)
        uncover(page)
        for root in page.locator(f"[{marker}]").all():
            check_case(root, IN_THE_BOOK[name])
        for theme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
            page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
            results = Axe().run(page, "[data-explorer]", {"resultTypes": ["violations"], **rules})
            assert results.violations_count == 0, results.generate_report()


def test_each_adds_at_most_300_kb(fragments):
    assert max(map(page_size, fragments.values())) <= 300_000


def test_an_impossible_combination_explains_itself_and_can_be_left(visit, plain_page):
    root = find(visit(plain_page), "partitions")
    choose(root, {"design": "family-wise", "n_folds": 8})
    expect(root.get_by_role("status")).to_contain_text("7 whole families cannot fill 8 folds")
    expect(root.locator("[data-label]")).to_have_count(0)
    check_case(root, CASES["partitions"])


def test_two_copies_on_a_page_are_independent(visit, fragments, tmp_path):
    html = fragments["paired"]
    assert not re.search(r"\sid=", html)
    first, second = visit(write_page(tmp_path, [html, html])).locator("[data-explorer]").all()
    before = first.get_by_role("status").inner_text()
    check_case(second, CASES["paired"])
    expect(first.get_by_role("radio", name="same")).to_be_checked()
    expect(first.get_by_role("status")).to_have_text(before)


def test_it_passes_axe(visit, plain_page):
    results = Axe().run(visit(plain_page))
    assert results.violations_count == 0, results.generate_report()


def test_on_a_phone_nothing_shrinks_or_spills(visit, plain_page):
    page = visit(plain_page, viewport={"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    boxes = page.locator(".explorer-axes text").evaluate_all(
        "texts => texts.map(t => t.getBoundingClientRect()).map(b => [b.left, b.right, b.height])"
    )
    boxes = np.array([box for box in boxes if box[1] > box[0]])
    assert boxes[:, 0].min() >= 0
    assert boxes[:, 1].max() <= 375
    assert boxes[:, 2].min() >= 12


def test_on_a_phone_the_controls_touch_both_the_first_plot_and_the_sentence(visit, plain_page):
    page = visit(plain_page, viewport={"width": 375, "height": 700})
    for root in page.locator("[data-explorer]").all():
        parts = (".explorer-panels > div", "form", ".explorer-sentence")
        boxes = [root.locator(part).first.bounding_box() for part in parts]
        for above, below in pairwise(boxes):
            assert 0 <= below["y"] - above["y"] - above["height"] < 20
        places = {root.locator("form").evaluate("form => form.offsetTop")}
        for option in root.get_by_role("radio").all():
            option.check()
            places.add(root.locator("form").evaluate("form => form.offsetTop"))
        assert len(places) == 1  # A control stays under the thumb.


@pytest.mark.parametrize("reader", ["printer", "no script"])
def test_a_still_figure_stands_in(visit, plain_page, reader):
    opening = find(visit(plain_page), "leakage").get_by_role("status").inner_text()
    page = visit(plain_page, java_script_enabled=reader == "printer")
    root = find(page, "leakage")
    if reader == "printer":
        choose(root, CASES["leakage"].values)  # The print must still agree with itself.
        page.emulate_media(media="print")
    assert opening in root.inner_text()
    assert page.get_by_role("slider").count() == 0
    assert page.get_by_role("img").count() == 2 * len(NAMES)
    assert all(page.locator("img").evaluate_all("images => images.map(i => i.naturalWidth)"))
