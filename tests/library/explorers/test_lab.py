"""The explorers' notebook, run and driven in a real JupyterLab."""

import itertools

import numpy as np
import pytest
from explorer_cases import CASES, NAMES, assert_quotes, explorer
from explorer_hosts import lab_explorer, running_notebook
from playwright.sync_api import expect
from sklearn.dummy import DummyRegressor

import repcv_lite as rcv
from repcv_lite.explorers.frontends.notebook import widget

pytestmark = pytest.mark.slow

TITLES = {
    "partitions": "Who lands in which fold?",
    "repeats": "Repeats and designs",
    "new_samples": "Same data or new samples",
    "few_cases": "Few cases",
    "paired": "Paired comparison",
    "leakage": "Leakage",
    "algorithm_seed": "Algorithm seed",
}
# Keeps every sentence that the explorer goes on to show, and whether it was ever busy.
RECORD = """(box) => {
  const sentence = box.querySelector(".rcv-sentence");
  window.said = [];
  new MutationObserver(() => said.push(sentence.querySelector("p").textContent))
    .observe(sentence, { childList: true, subtree: true });
  new MutationObserver(() => (window.wasBusy ||= box.classList.contains("rcv-busy")))
    .observe(box, { attributes: true });
}"""


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with running_notebook(browser, tmp_path_factory.mktemp("lab")) as page:
        yield page


def choose(box, values):
    """Set the controls, which come in the same order as ``values``."""
    controls = box.locator(".widget-dropdown, .widget-slider").all()
    for control, value in zip(controls, values.values(), strict=True):
        if isinstance(value, str):
            control.get_by_role("combobox").select_option(value)
            continue
        readout = control.locator(".widget-readout")
        key = "ArrowRight" if float(readout.inner_text()) < value else "ArrowLeft"
        for _ in range(100):
            if float(readout.inner_text()) != value:
                control.get_by_role("slider").press(key)
        assert float(readout.inner_text()) == value


def wait_until_it_quotes(box, values):
    """The kernel answers in its own time, so look again until a minute has passed."""
    for _ in range(300):
        try:
            return assert_quotes(box.get_by_role("status").inner_text(), values)
        except AssertionError:
            box.page.wait_for_timeout(200)
    return assert_quotes(box.get_by_role("status").inner_text(), values)


@pytest.mark.parametrize("name", NAMES)
def test_it_shows_the_librarys_numbers(lab, name):
    box = lab_explorer(lab, TITLES[name])
    before = box.get_by_role("img").first.screenshot()
    choose(box, CASES[name].values)
    wait_until_it_quotes(box, CASES[name].expected()[0])
    assert box.get_by_role("img").first.screenshot() != before


def test_an_impossible_combination_explains_itself(lab):
    box = lab_explorer(lab, TITLES["partitions"])
    choose(box, {"design": "both", "n_folds": 8, "repeat": 1})
    expect(box.get_by_role("status")).to_contain_text("cannot fill 8 folds", timeout=60_000)


def test_slow_work_shows_that_it_is_busy_and_skips_stale_frames(lab):
    box = lab_explorer(lab, TITLES["new_samples"])
    choose(box, {"n": 60, "n_datasets": 20, "n_repeats": 7})
    first, last = (explorer("new_samples").scene(n=n, n_repeats=7).sentence for n in (60, 400))
    expect(box.get_by_role("status")).to_have_text(first, timeout=60_000, use_inner_text=True)
    box.evaluate(RECORD)
    # All 17 steps arrive at once, as in a fast drag.
    box.get_by_role("slider", name="Individuals, n").evaluate(
        """handle => { for (let step = 0; step < 17; step++)
          handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" })); }"""
    )
    expect(box.get_by_role("status")).to_have_text(last, timeout=60_000, use_inner_text=True)
    expect(box.get_by_text("Computing…")).to_be_hidden(timeout=60_000)
    assert lab.evaluate("wasBusy")
    assert len(lab.evaluate("said")) <= 2  # the first step and the last


def test_a_typed_number_moves_the_plot_to_the_nearest_setting(lab):
    box = lab_explorer(lab, TITLES["new_samples"])
    choose(box, {"n": 100, "n_datasets": 20, "n_repeats": 7})
    number = box.locator(".widget-readout").first
    for typed, n in [("60", 60), ("83", 80), ("77", 80)]:
        number.fill(typed)
        number.press("Enter")
        expect(number).to_have_text(str(n), timeout=60_000)
        said = explorer("new_samples").scene(n=n, n_repeats=7).sentence
        expect(box.get_by_role("status")).to_have_text(said, timeout=60_000, use_inner_text=True)
    # Sliders with uneven steps cannot take typing, so they must not seem to.
    features = lab_explorer(lab, TITLES["leakage"]).locator(".widget-readout").first
    expect(features).to_have_attribute("contenteditable", "false")


def test_an_interrupt_gives_no_advice_that_cannot_be_followed():
    class Interrupting(DummyRegressor):
        fits = itertools.count()

        def fit(self, X, y):
            if next(self.fits) == 7:  # in the second repeat, so there is a partial result
                raise KeyboardInterrupt
            return super().fit(X, y)

    def scene(**values):
        if values:
            rcv.evaluate(
                Interrupting(), np.eye(20), np.arange(20.0), rcv.partition(20), metric="mse"
            )
        return explorer("paired").scene()

    box = widget("Title", "Note", explorer("paired").controls, scene)
    _, controls, _, sentence, _ = box.children
    controls.children[0].value = "different"
    assert "Interrupted at repeat 2, fold 3. The plots show" in sentence.value
    assert "partial" not in sentence.value


def test_the_worked_example_can_be_edited_and_reset(lab):
    box = lab_explorer(lab, "The first worked example")
    cell = box.get_by_label("Repeat 2, fold 1")
    cell.fill("1.6")
    cell.press("Enter")
    summary = rcv.summarize(estimates=[0.88, 1.02, 0.87])
    wait_until_it_quotes(box, [summary.mean, summary.range, summary.sd])
    cell.fill("-1")
    cell.press("Enter")
    expect(box.get_by_role("status")).to_contain_text("repeat 2, fold 1", timeout=60_000)
    box.get_by_role("button", name="Reset the table").click()
    wait_until_it_quotes(box, [0.890, 0.870, 0.920, 0.050, 0.0265])


def test_no_cell_fails_or_warns(lab):
    expect(lab.locator(".jp-CodeCell").last.locator("img")).to_be_visible(timeout=60_000)
    assert lab.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
