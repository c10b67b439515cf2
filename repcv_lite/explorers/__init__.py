"""Interactive figures, live in a notebook and on the book's pages.

Leave one as the last line of a cell::

    rcv.explorers.repeats()                     # simulated data
    rcv.explorers.repeats(X, y, groups=family)  # your own

Each is defined once, in ``gallery``, by its controls and a function from their values to a
scene. The two ``frontends`` can show any of them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # from __init__.pyi
