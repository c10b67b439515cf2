"""The notebook's front end: real ipywidgets, computing live.

A widget sends its next value only when the kernel has finished with the last one, and
then sends the newest. So drawing inside the callback, with no thread or timer, is what
keeps a dragged slider from queueing stale frames.

Each sentence carries the settings that it answers. While the controls show any others,
notebook.js fades the plots and says so.
"""

import json
from collections.abc import Callable, Iterator, Sequence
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


class Display:
    """The frame that every explorer shares: title, controls, panels, sentence and note."""

    def __init__(self, title: str, note: str, controls: Sequence[Any], n_panels: int) -> None:
        self._painters = [drawing.Painter() for _ in range(n_panels)]
        size = {"width": f"{drawing.WIDTH}px", "max_width": "100%", "margin": "0"}
        self._images = [widgets.Image(format="png", layout=size) for _ in range(n_panels)]
        self._controls, self._plots = _wrapping(controls), _wrapping(self._images)
        self._sentence = widgets.HTML(layout={"min_height": "7em"}).add_class("rcv-sentence")
        heading = widgets.HTML(f"{HEAD}<b>{escape(title)}</b>{WAITING}")
        footnote = widgets.HTML(f"<small>{escape(note)}</small>")
        parts = [heading, self._controls, self._plots, self._sentence, footnote]
        self.box = Box(parts, layout={"max_width": "760px"}).add_class("rcv-explorer")

    def show(self, scene: Scene) -> None:
        pictures = [p.png(panel) for p, panel in zip(self._painters, scene.panels, strict=True)]
        for image, picture in zip(self._images, pictures, strict=True):
            image.value = picture
        self.say(scene.sentence, WRONG if scene.impossible else REPEAT, plotted=True)

    def say(self, text: str, colour: str, plotted: bool = False) -> None:
        """Answer the controls as they stand. Plots of earlier settings are hidden."""
        self._plots.layout.visibility = "visible" if plotted else "hidden"
        settings = escape(json.dumps(list(_values(self._controls))))
        style = f"border-left: 4px solid {colour}; padding-left: 10px; margin: 0"
        self._sentence.value = f'<p style="{style}" data-settings="{settings}">{escape(text)}</p>'


def widget(title: str, note: str, controls: dict[str, Control], scene: Callable[..., Scene]) -> Any:
    inputs = {name: _input(control) for name, control in controls.items()}
    opening = scene()
    display = Display(title, note, list(inputs.values()), len(opening.panels))

    def update(_change: object) -> None:
        try:
            display.show(scene(**{name: item.value for name, item in inputs.items()}))
        # Jupyter hides what a callback raises, so say it in place.
        except (Exception, KeyboardInterrupt) as error:
            cause = getattr(error, "reason", f"Stopped by {error!r}.")  # with no word of .partial
            display.say(f"{cause} Move a control to go on.", WRONG)

    for item in inputs.values():
        item.observe(update, "value")
    display.show(opening)
    return display.box


def _input(control: Control) -> Any:
    kind = widgets.SelectionSlider if control.is_slider else widgets.Dropdown
    return kind(
        options=list(control.values),
        value=control.default,
        description=control.label,
        style={"description_width": "110px"},
        layout={"width": f"{drawing.WIDTH - 4}px", "max_width": "98%"},
    )


def _values(item: Any) -> Iterator[Any]:
    """What each control within this widget is set to, in the order of the screen."""
    if isinstance(item, widgets.SelectionSlider | widgets.Dropdown | widgets.FloatText):
        yield item.value
    for child in getattr(item, "children", ()):
        yield from _values(child)


def _wrapping(children: Sequence[Any]) -> Any:
    return widgets.Box(children, layout={"flex_flow": "row wrap", "align_items": "flex-start"})
