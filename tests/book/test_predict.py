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


def test_a_box_takes_a_guess_and_answers_from_the_cells_below(browser, small_book):
    folder = small_book("total = 0", BOX + CELLS + "\n```{code-cell} python\ntotal = 1\n```")
    built = build_book(folder)
    assert built.returncode == 0, built.stdout[-3000:]
    address = (folder / "_build/html/book/index.html").as_uri()
    page = browser.new_page()
    page.goto(address)
    box, reply = page.locator(".predict"), page.locator(".predict").get_by_role("status")
    expect(page.locator(".cell_output").first).to_contain_text("The cell says 12")
    assert "12" not in box.inner_text()

    box.get_by_role("button", name="Under ten").press("Enter")
    box.get_by_role("button", name="Ten or more").press("Enter")  # Too late to change.
    expect(reply).to_have_text("✗ The answer is “Ten or more”.It comes to 12.")
    page.emulate_media(media="print")
    question = ["Predict first", "How large is the total?", "Under ten", "Ten or more"]
    assert list(filter(None, box.inner_text().splitlines())) == question

    page.emulate_media(media="screen")
    page.reload()
    box.get_by_role("button", name="Ten or more").click()
    expect(reply).to_contain_text("You guessed right")

    plain = browser.new_page(java_script_enabled=False)
    plain.goto(address)
    assert list(filter(None, plain.locator(".predict").inner_text().splitlines())) == question

    (download,) = (folder / "_build/html").rglob("index.ipynb")
    text = download.read_text(encoding="utf-8")
    assert "- Ten or more" in text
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
