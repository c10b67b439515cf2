"""An explorer joins controls to scenes, and hands itself to the right front end."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from matplotlib.figure import Figure

from .controls import REPEATS, Control
from .frontends import drawing, notebook, page
from .scene import Axis, Scene


class Explorer:
    """An interactive figure. Leave it as the last line of a cell to show it.

    In a notebook it is a set of live widgets. In the built book it is a fragment of
    HTML that carries its scenes with it.

    ``note`` says which data and model are behind it. ``compute`` takes each control except
    ``n_repeats`` by name, and returns a scene that covers every number of repeats. A
    ``ValueError`` marks an impossible combination, and its message is shown in place.
    """

    def __init__(
        self,
        name: str,
        title: str,
        note: str,
        controls: Sequence[Control],
        compute: Callable[..., Scene],
    ) -> None:
        self.name, self.title, self.note = name, title, note
        self.controls = {control.name: control for control in controls}
        self._compute = compute
        self._scenes: dict[tuple[Any, ...], Scene] = {}
        self._widened: dict[Axis, Axis] = {}
        # Outside any "try": if the opening scene fails, the caller's input is at fault.
        opening = self._settings({})
        self._opening = self._remember(opening, compute(**opening))

    def scene(self, **values: Any) -> Scene:
        """What is shown for these values of the controls. The others keep their defaults."""
        return self.whole_scene(**values).at(self._values(values).get(REPEATS, 1))

    def whole_scene(self, **values: Any) -> Scene:
        """Like `scene`, but covering every number of repeats at once."""
        settings = self._settings(values)
        key = tuple(settings.values())
        scene = self._scenes.get(key) or self._remember(settings, self._attempt(settings))
        steady = self._widened.get
        panels = [replace(p, x=steady(p.x, p.x), y=steady(p.y, p.y)) for p in scene.panels]
        return replace(scene, panels=panels)

    def figure(self, **values: Any) -> Figure:
        """A matplotlib figure for these values of the controls, for slides and handouts.

        The sentence that goes with it is ``explorer.scene(**values).sentence``.
        """
        scene = self.scene(**values)
        if scene.impossible:
            raise ValueError(scene.sentence)
        return drawing.figure(scene.panels)

    def html(self) -> str:
        """The fragment for a page, which the book's explorer.js and explorer.css bring to life."""
        scenes = page.all_scenes(self.controls, self.whole_scene)
        return page.fragment(self.name, self.title, self.note, self.controls, scenes, self.scene())

    def widget(self) -> Any:
        """A new set of live ipywidgets."""
        return notebook.widget(self.title, self.note, self.controls, self.scene)

    def _values(self, values: dict[str, Any]) -> dict[str, Any]:
        if unknown := sorted(values.keys() - self.controls.keys()):
            raise ValueError(
                f"This explorer has no control {unknown[0]!r}. It has {', '.join(self.controls)}."
            )
        return {
            name: control.check(values.get(name, control.default))
            for name, control in self.controls.items()
        }

    def _settings(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in self._values(values).items() if name != REPEATS}

    def _attempt(self, settings: dict[str, Any]) -> Scene:
        try:
            return self._compute(**settings)
        except ValueError as error:
            empty = [replace(panel, title="", marks=()) for panel in self._opening.panels]
            cause = getattr(error, "reason", error)  # Here there is no .partial to offer.
            return Scene(empty, [f"This combination cannot be run. {cause}"], impossible=True)

    def _remember(self, settings: dict[str, Any], scene: Scene) -> Scene:
        """Keep the scene. An axis that would hide one of its values is widened in all scenes."""
        self._scenes[tuple(settings.values())] = scene
        for panel in scene.panels:
            for mark in panel.marks:
                for axis, values in ((panel.x, mark.rows[:, 0::2]), (panel.y, mark.rows[:, 1::2])):
                    if not axis.names:
                        self._widened[axis] = self._widened.get(axis, axis).holding(values)
        return scene

    def __repr__(self) -> str:
        return f"<Explorer {self.title!r} with controls {', '.join(self.controls)}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return {**self.widget()._repr_mimebundle_(**kwargs), "text/plain": repr(self)}
