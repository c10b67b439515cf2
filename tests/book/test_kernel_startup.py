"""A built page has no Python behind it, so its chapter's kernel must put out no widgets."""

import os

import pytest
from jupyter_client.manager import run_kernel
from support import ROOT

pytestmark = pytest.mark.slow

CELL = """
import time
from sklearn.dummy import DummyRegressor
import repcv_lite as rcv

class Slow(DummyRegressor):
    def fit(self, X, y):
        time.sleep(0.5)  # Five fits outlast the wait for a progress bar.
        return super().fit(X, y)

study = rcv.simulate_study()
rcv.evaluate(Slow(), study.X, study.y, rcv.partition(study.X, n_repeats=1), metric="mse")
rcv.explorers.paired(max_repeats=2)
"""


def kinds_of_output(startup):
    messages = []
    with run_kernel(env={**os.environ, "PYTHONSTARTUP": startup}) as kernel:
        reply = kernel.execute_interactive(CELL, output_hook=messages.append, timeout=120)
    assert reply["content"]["status"] == "ok"
    shown = [m for m in messages if m["msg_type"] in ("display_data", "execute_result", "stream")]
    return [set(message["content"].get("data", ["stream"])) - {"text/plain"} for message in shown]


def test_a_chapter_gets_html_and_no_progress_bar():
    widget = {"application/vnd.jupyter.widget-view+json"}
    assert kinds_of_output("") == [widget, widget]  # Anywhere else: the bar, and the explorer.
    assert kinds_of_output(str(ROOT / "book/_ext/kernel_startup.py")) == [{"text/html"}]
