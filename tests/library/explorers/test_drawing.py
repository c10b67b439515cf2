"""The pictures that notebooks and the printed book show."""

import pytest
from explorer_cases import BOOK, CASES, NAMES, explorer
from matplotlib import rc_context
from matplotlib.legend import Legend

from repcv_lite.explorers.frontends import drawing


@pytest.mark.parametrize("name", NAMES)
def test_no_words_are_cut_off_even_with_the_books_large_font(name):
    for values in ({}, CASES[name].values):
        for panel in explorer(name).scene(**values).panels:
            with rc_context(fname=BOOK / "matplotlibrc"):
                figure = drawing.figure([panel])
                (ax,) = figure.axes
                words = ax.get_tightbbox(bbox_extra_artists=ax.findobj(Legend))
            assert figure.bbox.count_contains(words.corners()) == 4, panel.title
