"""The book's front end: every scene is computed now, and book/_static/explorer.js draws them.

The fragment has no ids, so any number of explorers can share a page.
"""

import base64
import gzip
import itertools
import json
import math
from collections.abc import Callable
from html import escape
from typing import Any

from ...display.colours import INK
from ..controls import REPEATS, Control
from ..scene import Mark, Panel, Scene
from . import drawing


def fragment(
    name: str, title: str, note: str, controls: dict[str, Control], scenes: Any, opening: Scene
) -> str:
    options = "".join(_options(c) for c in controls.values() if not c.is_slider)
    sliders = "".join(_slider(c) for c in controls.values() if c.is_slider)
    return f"""<div class="explorer tex2jax_ignore mathjax_ignore" data-explorer="{name}"
 role="group" aria-label="{escape(title)}">
<p class="explorer-title">{escape(title)}</p>
<div class="explorer-live" hidden>
<form autocomplete="off">{options}<div class="explorer-sliders">{sliders}</div></form>
<div class="explorer-panels"></div>
<p class="explorer-sentence" role="status" aria-live="polite"></p>
</div>
{_still(opening, controls)}
<p class="explorer-note">{escape(note)}</p>
{packed(scenes)}
</div>"""


def packed(scenes: Any) -> str:
    # The scenes differ little from one another, so they shrink more than tenfold.
    text = json.dumps(scenes, separators=(",", ":"), allow_nan=False)
    data = _base64(gzip.compress(text.encode("utf-8"), compresslevel=6, mtime=0))
    return f'<script type="application/gzip">{data}</script>'


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")


# The value of a form control is a position in the control's list of values.
def _slider(control: Control) -> str:
    values = control.page_values
    texts = escape(json.dumps([str(value) for value in values]))
    return (
        f'<label><span>{escape(control.label)}</span> <b aria-hidden="true"></b>'
        f'<input type="range" name="{control.name}" min="0" max="{len(values) - 1}" '
        f'value="{values.index(control.default)}" data-texts="{texts}"></label>'
    )


def _options(control: Control) -> str:
    buttons = "".join(
        f'<label><input type="radio" name="{control.name}" value="{position}"'
        f"{' checked' if value == control.default else ''}>{escape(value)}</label>"
        for position, value in enumerate(control.page_values)
    )
    return f"<fieldset><legend>{escape(control.label)}</legend>{buttons}</fieldset>"


def _still(scene: Scene, controls: dict[str, Control]) -> str:
    """The opening scene, for print and for readers without scripts."""
    settings = "; ".join(f"{c.label}: {c.default}" for c in controls.values())
    images = "".join(
        f'<img alt="{escape(panel.title)}. The text below gives the numbers." '
        f'src="data:image/svg+xml;base64,{_base64(drawing.svg(panel))}">'
        for panel in scene.panels
    )
    return (
        f'<div class="explorer-still"><p class="explorer-note">{escape(settings)}.</p>'
        f"<div>{images}</div><p>{escape(scene.sentence)}</p></div>"
    )


def all_scenes(controls: dict[str, Control], whole_scene: Callable[..., Scene]) -> dict[str, Any]:
    """Each scene, under the positions of its controls, such as "2,0,1"."""
    grids = {name: c.page_values for name, c in controls.items() if name != REPEATS}
    states = {}
    for values in itertools.product(*grids.values()):
        state = dict(zip(grids, values, strict=True))
        states[",".join(str(grids[name].index(state[name])) for name in grids)] = state
        whole_scene(**state)  # The axes are settled only once every scene has been seen.
    scenes = {key: scene_data(whole_scene(**state)) for key, state in states.items()}
    return {"controls": list(grids), "reveal": REPEATS, "scenes": scenes}


def scene_data(scene: Scene) -> dict[str, Any]:
    panels = [
        {
            "title": panel.title,
            "x": vars(panel.x) | {"ticks": panel.x.ticks()},
            "y": vars(panel.y) | {"ticks": panel.y.ticks()},
            "marks": [_mark(mark, panel) for mark in panel.marks],
            "legend": [panel.marks.index(mark) for mark in panel.legend()],
        }
        for panel in scene.panels
    ]
    return {"panels": panels, "sentences": list(scene.sentences), "impossible": scene.impossible}


def _mark(mark: Mark, panel: Panel) -> dict[str, Any]:
    # A thousandth of an axis is less than a pixel.
    digits = [3 - math.floor(math.log10(abs(a.high - a.low))) for a in (panel.x, panel.y)]
    return {
        **vars(mark),
        "rows": None,
        "columns": [column.round(digits[i % 2]).tolist() for i, column in enumerate(mark.rows.T)],
        "repeat": None if mark.repeat is None else mark.repeat.tolist(),
        "colour": "currentColor" if mark.colour == INK else mark.colour,  # follows the theme
    }
