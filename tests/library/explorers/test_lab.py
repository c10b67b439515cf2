"""The explorers' notebook, run and driven in a real JupyterLab, also on Colab's versions."""

import itertools

import numpy as np
import pytest
from explorer_cases import CASES, NAMES, assert_quotes, explorer
from explorer_hosts import install_colab_kernel, lab_explorer, running_notebook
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
NOTEBOOK = "jupyterapp.shell.currentWidget"
KERNEL = f"{NOTEBOOK}.sessionContext.session.kernel"
# Keeps every sentence that the explorer goes on to show.
RECORD = """(box) => {
  const sentence = box.querySelector(".rcv-sentence");
  window.said = [];
  new MutationObserver(() => said.push(sentence.querySelector("p").textContent))
    .observe(sentence, { childList: true, subtree: true });
}"""
VERSIONS = """import ipykernel, ipywidgets, pathlib
pathlib.Path("versions").write_text(f"{ipywidgets.__version__} {ipykernel.__version__}")"""
WAIT = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.1)"
PATIENT = {"timeout": 60_000}


@pytest.fixture(scope="module", params=["8.", "7.7.1 6.17.1"], ids=["installed", "colab"])
def versions(request):
    return request.param


@pytest.fixture(scope="module")
def folder(tmp_path_factory, versions):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def lab(browser, folder, versions):
    if versions != "8.":
        install_colab_kernel(folder)
    with running_notebook(browser, folder) as page:
        page.evaluate(f"code => {KERNEL}.requestExecute({{ code }}).done.then(() => 0)", VERSIONS)
        assert (folder / "versions").read_text(encoding="utf-8").startswith(versions)
        yield page


def expect_drawn(box, sentence=None):
    """The plots are in full view, and nothing says that they are behind the controls."""
    if sentence:
        expect(box.get_by_role("status")).to_have_text(sentence, **PATIENT)
    expect(box.get_by_role("img").first).to_have_css("opacity", "1", **PATIENT)
    expect(box.get_by_text("Not drawn yet")).to_be_hidden()


def expect_behind(box):
    expect(box.get_by_text("Not drawn yet")).to_be_visible(**PATIENT)
    expect(box.get_by_role("img").first).to_have_css("opacity", "0.15", **PATIENT)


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
    expect_drawn(box)
    assert box.get_by_role("img").first.screenshot() != before


def test_an_impossible_combination_explains_itself(lab):
    box = lab_explorer(lab, TITLES["partitions"])
    choose(box, {"design": "both", "n_folds": 8, "repeat": 1})
    expect(box.get_by_role("status")).to_contain_text("cannot fill 8 folds", **PATIENT)


def test_while_python_is_busy_the_plots_fade_and_stale_frames_are_skipped(lab, folder):
    box = lab_explorer(lab, TITLES["new_samples"])
    choose(box, {"n": 60, "n_datasets": 5, "n_repeats": 7})
    first, last = (
        explorer("new_samples").scene(n=n, n_datasets=5, n_repeats=7).sentence for n in (60, 200)
    )
    expect_drawn(box, first)
    box.evaluate(RECORD)
    lab.evaluate(f"code => void {KERNEL}.requestExecute({{ code }})", WAIT)
    choose(box, {"n": 200, "n_datasets": 5, "n_repeats": 7})
    expect_behind(box)
    expect(box.get_by_role("status")).to_have_text(first)
    (folder / "go").touch()
    expect_drawn(box, last)
    assert len(lab.evaluate("said")) <= 2  # the first step and the last


@pytest.mark.parametrize("target", [".widget-readout", "[role=slider]", "img"])
def test_typing_at_an_explorer_changes_no_number_and_commands_nothing(lab, target):
    box = lab_explorer(lab, TITLES["leakage"])
    numbers = box.locator(".widget-readout")
    cells = f"{NOTEBOOK}.content.widgets.map(cell => cell.model.sharedModel.source)"
    before = numbers.all_inner_texts(), lab.evaluate(cells)
    box.locator(target).first.click()
    lab.keyboard.type("500\n400 dd")
    assert (numbers.all_inner_texts(), lab.evaluate(cells)) == before
    expect(lab.get_by_role("dialog")).to_have_count(0)
    expect_drawn(box)


def test_an_interrupt_gives_no_advice_that_cannot_be_followed():
    class Interrupting(DummyRegressor):
        fits = itertools.count()

        def fit(self, X, y):
            if next(self.fits) == 7:  # in the second repeat, so there is a partial result
                raise KeyboardInterrupt
            return super().fit(X, y)

    def scene(**values):
        if values["partitions"] == "different":
            rcv.evaluate(
                Interrupting(), np.eye(20), np.arange(20.0), rcv.partition(20), metric="mse"
            )
        return explorer("paired").scene()

    box = widget("Title", "Note", explorer("paired").controls, scene)
    _, controls, plots, sentence, _ = box.children
    controls.children[0].value = "different"
    assert "Interrupted at repeat 2, fold 3. Move a control" in sentence.value
    assert plots.layout.visibility == "hidden"
    assert "partial" not in sentence.value


def test_the_worked_example_can_be_edited_and_reset(lab):
    box = lab_explorer(lab, "The first worked example")
    cell = box.get_by_label("Repeat 2, fold 1")
    cell.fill("1.6")
    expect_behind(box)  # It is typed, but not entered.
    cell.press("Enter")
    summary = rcv.summarize(estimates=[0.88, 1.02, 0.87])
    wait_until_it_quotes(box, [summary.mean, summary.range, summary.sd])
    cell.fill("-1")
    cell.press("Enter")
    expect(box.get_by_role("status")).to_contain_text("repeat 2, fold 1", **PATIENT)
    expect(box.locator("img").first).to_be_hidden()
    box.get_by_role("button", name="Reset the table").click()
    wait_until_it_quotes(box, [0.890, 0.870, 0.920, 0.050, 0.0265])
    expect_drawn(box)


def test_no_cell_fails_or_warns(lab):
    expect(lab.locator(".jp-CodeCell").last.locator("img")).to_be_visible(**PATIENT)
    assert lab.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_after_a_restart_the_plots_do_not_pass_for_those_of_new_settings(lab):
    """This comes last, since it ends every explorer."""
    box = lab_explorer(lab, TITLES["paired"])
    lab.evaluate(f"() => {NOTEBOOK}.sessionContext.restartKernel()")
    box.get_by_role("slider").press("ArrowLeft")
    expect_behind(box)
