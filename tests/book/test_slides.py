"""The slides and their notes, the plans that use them, and presenting in a browser."""

import re
from itertools import pairwise
from statistics import mean, stdev

import jupytext
import pytest
from playwright.sync_api import expect
from support import ROOT
from workshop_notebook import SOURCE

SLIDES = (ROOT / "book/teaching/slides.md").read_text(encoding="utf-8").split("\n## ")[1:]
PLAN = re.findall(
    r"(?m)^\| (\d):(\d\d) \| (\d+) \| (.*) \|$",
    (ROOT / "book/teaching/workshops.md").read_text(encoding="utf-8"),
)


def named(kind, activity):
    """The numbers in "Slide 4" or "Slides 6 to 8"."""
    spans = re.findall(rf"(?i)\b{kind}s? (\d+)(?: to (\d+))?", activity)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]


def minutes_of_parts():
    """What each part of the notebook needs, at the rates that the plans state."""
    needs = [0]
    for cell in jupytext.read(SOURCE, fmt="md:myst").cells:
        if cell.cell_type == "raw":
            needs[-1] += 4 * len(cell.source.split())
        elif cell.cell_type == "code":
            needs[-1] += 5 if "rcv.explorers" in cell.source else 2
        elif cell.source.startswith("# Part"):
            needs.append(0)
    return dict(enumerate(needs[1:], start=1))


def test_the_slides_are_numbered_and_each_ends_with_its_notes():
    for number, slide in enumerate(SLIDES, start=1):
        assert slide.startswith(f"{number}. ")
        assert re.search(r"(?s):::notes\n\*\*Ask:.*\*\*Expect:.*\*\*Say:.*\n:::\n$", slide), number


def test_a_vote_shows_no_figure_that_could_answer_it():
    votes = [slide for slide in SLIDES if re.match(r"\d+\. Vote", slide)]
    assert votes
    assert not any("book-figure" in slide for slide in votes)


def test_the_worked_example_is_the_chapters_and_its_arithmetic_is_right():
    (at,) = (i for i, slide in enumerate(SLIDES) if "Work it out" in slide)
    rows = [row.split(" | ") for row in re.findall(r"(?m)^\| \d \| (.*) \|$", SLIDES[at])]
    chapter = (ROOT / "book/summarizing.md").read_text(encoding="utf-8")
    assert all(", ".join(row) in chapter for row in rows)
    estimates = [mean(map(float, row)) for row in rows]
    for figure in [*estimates, mean(estimates), max(estimates) - min(estimates)]:
        assert f"{figure:.3f}" in SLIDES[at + 1]
    assert f"{stdev(estimates):.4f}" in SLIDES[at + 1]


def test_the_plans_add_up_and_each_block_has_time_for_what_it_holds():
    clock, starts, parts = 0, [], minutes_of_parts()
    for hour, minute, length, activity in PLAN:
        assert 60 * int(hour) + int(minute) == clock
        needed = 2 * len(named("slide", activity)) + sum(map(parts.get, named("part", activity)))
        assert needed <= int(length), activity
        starts.append(clock)
        clock += int(length)
    assert 90 in starts
    assert clock == 180


def test_the_plans_take_every_slide_and_part_in_order_and_the_notes_cue_each_part():
    activities = " ".join(row[-1] for row in PLAN)
    assert named("slide", activities) == list(range(1, len(SLIDES) + 1))
    assert named("part", activities) == list(minutes_of_parts())
    steps = re.findall(r"(?i)slides? \d+(?: to \d+)?|part \d+", activities)
    for before, step in pairwise(steps):
        for part in named("part", step):
            assert f"**Then:** Notebook part {part}" in SLIDES[named("slide", before)[-1] - 1]


@pytest.fixture
def page(browser, built_book):
    page, errors = browser.new_page(offline=True, has_touch=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((built_book / "book/teaching/slides.html").as_uri())
    page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
    yield page
    page.close()
    assert not errors


def expect_slide(page, number):
    expect(page.locator(".presented h2")).to_have_text(re.compile(rf"^{number}\."))


@pytest.mark.slow
def test_the_slides_move_by_click_and_touch_and_resume(page):
    page.get_by_role("button", name="Present").click()
    page.mouse.click(900, 300)
    page.touchscreen.tap(900, 300)
    page.touchscreen.tap(900, 300)
    expect_slide(page, 4)
    page.touchscreen.tap(100, 300)
    page.get_by_role("button", name="Leave").tap()
    expect(page.locator(".presented")).to_have_count(0)
    page.reload()
    page.get_by_role("button", name="Resume at slide 3").click()
    expect_slide(page, 3)


@pytest.mark.slow
def test_each_key_moves_one_slide_whichever_button_was_used_last(page):
    page.get_by_role("button", name="Present").press("Enter")
    onward = ["Enter", "ArrowDown", "ArrowRight", "Space", "PageDown"]
    back = ["ArrowUp", "ArrowLeft", "PageUp", "Backspace"]
    keys = [*onward, *back, "End", "Home", "Control+ArrowDown"]
    for key, number in zip(keys, [2, 3, 4, 5, 6, 5, 4, 3, 2, len(SLIDES), 1, 1], strict=True):
        page.keyboard.press(key)
        expect_slide(page, number)
    page.get_by_role("button", name="Previous slide").click()
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Resume at slide 2")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect_slide(page, 3)
    page.get_by_role("button", name="Leave").press("Enter")
    expect(page.locator(".presented")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("width, height", [(1280, 720), (1024, 768), (360, 640)])
def test_every_slide_fits_and_the_room_sees_no_notes(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    expect(page.locator("section > .notes:visible")).to_have_count(len(SLIDES))
    page.get_by_role("button", name="Present").click()
    overflows = """slide => [slide, ...slide.querySelectorAll("div")].some(box =>
        box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2)"""
    for slide in SLIDES:
        assert not page.locator(".presented").evaluate(overflows), slide
        assert page.locator(".notes:visible").count() == 0
        if "book-figure" in slide and width > 1000:
            scale = "i => Math.min(i.width / i.naturalWidth, i.height / i.naturalHeight)"
            # At 160 dpi, that makes an 11 pt label 17 px.
            assert page.locator(".presented img").evaluate(scale) > 0.7, slide
        page.keyboard.press("ArrowRight")
