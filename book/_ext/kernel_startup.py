"""Runs first in each chapter's kernel. A built page has no Python behind it, so no widgets."""

import math

from IPython import get_ipython

import repcv_lite.fitting.run
from repcv_lite.explorers import Explorer

repcv_lite.fitting.run.QUIET_SECONDS = math.inf  # No progress bars.
get_ipython().display_formatter.mimebundle_formatter.for_type(
    Explorer, lambda explorer: {"text/html": explorer.html(), "text/plain": repr(explorer)}
)
