"""The notebook's front end: real ipywidgets, computing live.

A widget sends its next value only when the kernel has finished with the last one, and
then sends the newest. So drawing inside the callback, with no thread or timer, is what
keeps a dragged slider from queueing stale frames.
"""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from itertools import pairwise
from typing import Any

import ipywidgets as widgets

from ...display.colours import REPEAT, WRONG
from ..controls import REPEATS, Control
from ..scene import Scene
from . import drawing

# ipywidgets has no way to set ARIA attributes, so this invisible element sets them on loading.
# It also locks a SelectionSlider's number, which takes typing but then ignores it.
ACCESSIBILITY = """<style onload="
const box = this.closest('.rcv-explorer');
box?.querySelector('.rcv-sentence')?.setAttribute('role', 'status');
box?.querySelectorAll('img').forEach(image => image.alt = 'A plot, described below');
box?.querySelectorAll('.widget-slider').forEach(slider => {
  const handle = slider.querySelector('.noUi-handle');
  handle?.setAttribute('aria-label', slider.querySelector('label').textContent);
  handle?.setAttribute('aria-valuetext', slider.querySelector('.widget-readout').textContent);
});
box?.querySelectorAll('.rcv-no-typing .widget-readout').forEach(number => {
  number.contentEditable = false;
});"></style>"""

# The signs of being busy wait a moment, so that quick work does not flicker.
STYLE = """<style>
.rcv-explorer .widget-html-content { line-height: 1.5; min-width: 0 }
.rcv-waiting { visibility: hidden; margin-left: 1em; font-weight: bold }
.rcv-busy .rcv-waiting { visibility: visible; transition: visibility 0s 0.15s }
.rcv-busy :is(img, .rcv-sentence) { opacity: 0.35; transition: opacity 0.1s 0.15s }
</style>"""


class Display:
    """The frame that every explorer shares: title, controls, panels, sentence and note."""

    def __init__(self, title: str, note: str, controls: Sequence[Any], n_panels: int) -> None:
        self._painters = [drawing.Painter() for _ in range(n_panels)]
        size = {"width": f"{drawing.WIDTH}px", "max_width": "100%", "margin": "0"}
        self._images = [widgets.Image(format="png", layout=size) for _ in range(n_panels)]
        self._sentence = widgets.HTML(layout={"min_height": "7em"}).add_class("rcv-sentence")
        parts = [
            widgets.HTML(f'{STYLE}<b>{escape(title)}</b><i class="rcv-waiting">Computing…</i>'),
            _wrapping(controls),
            _wrapping(self._images),
            self._sentence,
            widgets.HTML(f"<small>{escape(note)}</small>"),
        ]
        self.box = widgets.VBox(parts, layout={"max_width": "760px"}).add_class("rcv-explorer")

    def show(self, scene: Scene) -> None:
        pictures = [p.png(panel) for p, panel in zip(self._painters, scene.panels, strict=True)]
        for image, picture in zip(self._images, pictures, strict=True):
            image.value = picture
        self.say(scene.sentence, WRONG if scene.impossible else REPEAT)

    def say(self, text: str, colour: str) -> None:
        style = f"border-left: 4px solid {colour}; padding-left: 10px; margin: 0"
        self._sentence.value = f'<p style="{style}">{escape(text)}</p>{ACCESSIBILITY}'


def widget(title: str, note: str, controls: dict[str, Control], scene: Callable[..., Scene]) -> Any:
    inputs = {name: _input(control) for name, control in controls.items()}
    opening = scene()
    display = Display(title, note, list(inputs.values()), len(opening.panels))

    def update(change: Any, control: Control) -> None:
        if change.new not in control.values:  # It was typed. Setting it calls this again.
            change.owner.value = min(control.values, key=lambda value: abs(value - change.new))
            return
        if change.owner is not inputs.get(REPEATS):
            display.box.add_class("rcv-busy")
        try:
            display.show(scene(**{name: item.value for name, item in inputs.items()}))
        # Jupyter hides what a callback raises, so say it in place.
        except (Exception, KeyboardInterrupt) as error:
            cause = getattr(error, "reason", f"Stopped by {error!r}.")  # with no word of .partial
            display.say(f"{cause} The plots show the previous settings.", WRONG)
        display.box.remove_class("rcv-busy")

    for name, item in inputs.items():
        item.observe(partial(update, control=controls[name]), "value")
    display.show(opening)
    return display.box


def _input(control: Control) -> Any:
    values = list(control.values)
    shared = {
        "value": control.default,
        "description": control.label,
        "style": {"description_width": "110px"},
        "layout": {"width": f"{drawing.WIDTH - 4}px", "max_width": "98%"},
    }
    if not control.is_slider:
        return widgets.Dropdown(options=values, **shared)
    steps = {high - low for low, high in pairwise(values)}
    if len(steps) == 1 and isinstance(values[0], int):
        return widgets.IntSlider(min=values[0], max=values[-1], step=steps.pop(), **shared)
    return widgets.SelectionSlider(options=values, **shared).add_class("rcv-no-typing")


def _wrapping(children: Sequence[Any]) -> Any:
    return widgets.Box(children, layout={"flex_flow": "row wrap", "align_items": "flex-start"})
