"""The Predict first boxes: answered by the chapter's own code, and plain where nothing can run."""

import pytest
from playwright.sync_api import expect
from support import build_book

pytestmark = pytest.mark.slow

BOX = """
:::{predict}
How large is the total?

- Under *ten* :: total < 10
- Ten or more :: total >= 10

It comes to {eval}`total`.
:::
"""
CELLS = """
```{code-cell} python
total = 3 * 4
print("The cell says", total)
```

```{code-cell} python
:tags: [check, remove-input]
assert total > 0
```
"""
BELOW = """
```{code-cell} python
total = 1
```

(dozen)=
That makes a dozen.

## Afterwards

See [the dozen](#dozen).
"""
QUESTION = ["Predict first", "How large is the total?", "Under ten", "Ten or more"]


def lines(part):
    return list(filter(None, part.inner_text().splitlines()))


def shows_the_result(page):
    return "The cell says 12" in page.locator("article").inner_text()


def check_guessing(page):
    box, reply = page.locator(".predict"), page.locator(".predict").get_by_role("status")
    assert "12" not in page.locator("article").inner_text()
    assert "Afterwards" in page.locator("article").inner_text()
    question, later = box.bounding_box(), page.locator("#afterwards").bounding_box()
    assert later["y"] - question["y"] - question["height"] >= page.viewport_size["height"]
    box.get_by_role("button", name="Under ten").press("Enter")
    box.get_by_role("button", name="Ten or more").press("Enter")  # Too late to change.
    for _ in ("now", "after a reload"):
        expect(reply).to_contain_text("✗ The answer is “Ten or more”.It comes to 12.")
        assert shows_the_result(page)
        page.reload()
    page.emulate_media(media="print")
    assert lines(box) == QUESTION
    page.emulate_media(media="screen")
    box.get_by_role("button", name="Forget my guess").click()
    assert not shows_the_result(page)
    box.get_by_role("button", name="Ten or more").click()
    expect(reply).to_contain_text("You guessed right")


def test_a_box_covers_the_cells_below_until_it_takes_a_guess(browser, small_book):
    folder = small_book("total = 0", BOX + CELLS + BELOW)
    built = build_book(folder)
    assert built.returncode == 0, built.stdout[-3000:]
    address = (folder / "_build/html/book/index.html").as_uri()

    def opened(ending="", **options):
        page = browser.new_page(**options)
        page.goto(address + ending)
        return page

    check_guessing(opened())

    skipped, linked, printed = opened(), opened(), opened()
    skipped.get_by_role("button", name="Skip the guess").click()
    linked.get_by_role("link", name="the dozen").click()
    printed.emulate_media(media="print")
    plain = opened(java_script_enabled=False)
    led = [opened(ending) for ending in ("#dozen", "#:~:text=makes%20a")]
    searched = browser.new_page()
    searched.goto(address.replace("book/index.html", "search.html?q=dozen"))
    searched.locator("ul.search a").first.click()
    searched.wait_for_url("**/index.html")
    for page in [skipped, linked, printed, plain, searched, *led]:
        expect(page.locator(".predict-cover")).to_be_hidden()
        assert shows_the_result(page), page.url
        assert lines(page.locator(".predict")) == QUESTION

    (download,) = (folder / "_build/html").rglob("index.ipynb")
    text = download.read_text(encoding="utf-8")
    assert "- Ten or more" in text and "That makes a dozen" in text
    assert "total >= 10" not in text
    assert "It comes to" not in text


@pytest.mark.parametrize(
    "prose, cause",
    [
        (BOX.replace("< 10", "< 20") + CELLS, "has 2 right choices"),
        (BOX + "\nSo far {eval}`total`.\n" + CELLS, "before the next {eval}"),
    ],
    ids=["two right", "a number from the future"],
)
def test_a_box_that_could_mislead_fails_the_build(small_book, prose, cause):
    built = build_book(small_book("total = 0", prose))
    assert built.returncode != 0
    assert cause in built.stdout
