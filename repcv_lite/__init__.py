"""Repeated K-fold cross-validation: how much does an estimate depend on the split?

The spread over repeats belongs to one dataset and one design. It does not show
what a new sample would give, even from the same population.

Five files hold the whole method. Read them in this order:

1. partitions.py   who is held out when
2. evaluation.py   for each repeat, for each fold: fit, predict
3. metrics.py      how predictions are scored, and fold scores become one estimate
4. result.py       one estimate per repeat
5. summary.py      their mean, range and SD
"""

import lazy_loader

__version__ = "0.3.0"

# The names in __init__.pyi load on first use, so checking an exercise never waits for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
