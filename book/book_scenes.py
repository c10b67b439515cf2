"""What an explorer shows, so that a chapter can check each position that it invites."""

from typing import Any

import numpy as np

from repcv_lite.arrays import Array
from repcv_lite.explorers import Explorer


def shown(explorer: Explorer, label: str = "One repeat", panel: int = 0, **values: Any) -> Array:
    """The heights of the marks with this label, at a position that the page's controls reach."""
    for name, value in values.items():
        assert value in explorer.controls[name].page_values, f"The page lacks {name}={value}."
    marks = explorer.scene(**values).panels[panel].marks
    return np.concatenate([mark.rows[:, 1] for mark in marks if mark.label == label])
