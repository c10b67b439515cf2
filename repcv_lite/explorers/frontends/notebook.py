"""The notebook's front end: real ipywidgets, computing live.

A widget sends its next value only when the kernel has finished with the last one, and
then sends the newest. So drawing inside the callback, with no thread or timer, is what
keeps a dragged slider from queueing stale frames.

Each sentence carries the settings that it answers. While the controls show any others,
notebook.js fades the plots and says so.
"""

import json
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ...display.colours import REPEAT, WRONG
from ..controls import Control
from ..scene import Scene
from . import drawing

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
# A widget runs no <script>, so the script hangs on the stylesheet's loading.
# The signs of being behind wait a moment, so that quick work does not flicker.
HEAD = f"""<style onload="const box = this.closest('.rcv-explorer'); {escape(SCRIPT)}">
.rcv-explorer {{ outline: none }}
.rcv-explorer .widget-html-content {{ line-height: 1.5; min-width: 0 }}
.rcv-waiting {{ visibility: hidden; margin-left: 1em; font-weight: bold }}
.rcv-waiting::after {{ content: " If Python has restarted, run this cell again." }}
.rcv-explorer:has(input:focus) .rcv-waiting::after {{ content: " Press Enter." }}
.rcv-behind .rcv-waiting {{ visibility: visible; transition: visibility 0s 0.25s }}
.rcv-behind :is(img, .rcv-sentence) {{ opacity: 0.15; transition: opacity 0.1s 0.25s }}
</style>"""
WAITING = '<i class="rcv-waiting">Not drawn yet.</i>'


class Box(widgets.VBox):  # type: ignore[misc]
    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """How a notebook finds the widget. ipywidgets 7, which Colab has, lacks this method."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {"application/vnd.jupyter.widget-view+json": view, "text/plain": "<Explorer>"}


def widget(title: str, note: str, controls: dict[str, Control], scene: Callable[..., Scene]) -> Any:
    inputs = {name: _input(control) for name, control in controls.items()}
    items = list(inputs.values())
    return live(title, note, items, items, lambda: scene(**{n: w.value for n, w in inputs.items()}))


def live(
    title: str, note: str, layout: list[Any], inputs: list[Any], scene: Callable[[], Scene]
) -> Any:
    """Show ``scene()`` whenever one of the ``inputs`` changes. ``layout`` holds them, in order."""
    painters = [drawing.Painter() for _ in scene().panels]
    size = {"width": f"{drawing.WIDTH}px", "max_width": "100%", "margin": "0"}
    plots = _wrapping([widgets.Image(format="png", layout=size) for _ in painters])
    sentence = widgets.HTML(layout={"min_height": "7em"}).add_class("rcv-sentence")

    def update(_change: object = None) -> None:
        try:
            shown = scene()
            pictures = list(map(drawing.Painter.png, painters, shown.panels))
        except (Exception, KeyboardInterrupt) as error:  # Jupyter would hide it.
            cause = getattr(error, "reason", f"Stopped by {error!r}.")  # with no word of .partial
            shown, pictures = Scene([], [f"{cause} Move a control to go on."], impossible=True), []
        for image, picture in zip(plots.children, pictures, strict=False):
            image.value = picture
        plots.layout.visibility = "visible" if pictures else "hidden"  # Never show earlier ones.
        sentence.value = _paragraph(shown, [item.value for item in inputs])

    for item in inputs:
        item.observe(update, "value")
    update()
    heading = widgets.HTML(f"{HEAD}<b>{escape(title)}</b>{WAITING}")
    footnote = widgets.HTML(f"<small>{escape(note)}</small>")
    parts = [heading, _wrapping(layout), plots, sentence, footnote]
    return Box(parts, layout={"max_width": "760px"}).add_class("rcv-explorer")


def _paragraph(scene: Scene, settings: list[Any]) -> str:
    colour, answers = WRONG if scene.impossible else REPEAT, escape(json.dumps(settings))
    style = f"border-left: 4px solid {colour}; padding-left: 10px; margin: 0"
    return f'<p style="{style}" data-settings="{answers}">{escape(scene.sentence)}</p>'


def _input(control: Control) -> Any:
    kind = widgets.SelectionSlider if control.is_slider else widgets.Dropdown
    return kind(
        options=list(control.values),
        value=control.default,
        description=control.label,
        style={"description_width": "110px"},
        layout={"width": f"{drawing.WIDTH - 4}px", "max_width": "98%"},
    )


def _wrapping(children: Sequence[Any]) -> Any:
    return widgets.Box(children, layout={"flex_flow": "row wrap", "align_items": "flex-start"})
