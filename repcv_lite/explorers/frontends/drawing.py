"""Panels drawn with matplotlib: for notebooks, for print and for slides."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...display.colours import INK, MUTED
from ...display.plots import add_legend
from ..scene import Mark, Panel

# One panel in screen pixels. Its margins are fixed, so nothing shifts between scenes.
WIDTH, HEIGHT = 370, 368
LEFT, RIGHT, TOP, BOTTOM = 60, 12, 28, 110
PIXELS_PER_INCH = 96
POINTS = 72 / PIXELS_PER_INCH
TEXT: dict[str, Any] = {"fontsize": 9, "color": INK, "parse_math": False}


class Picture(Figure):
    """A figure that a notebook can show, although pyplot knows nothing of it."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        out = io.BytesIO()
        self.savefig(out, format="png", dpi=self.dpi)
        return out.getvalue(), {"width": round(self.get_figwidth() * PIXELS_PER_INCH)}


def figure(panels: Sequence[Panel]) -> Figure:
    """The panels side by side."""
    canvas = _blank(len(panels))
    for position, panel in enumerate(panels):
        ax = _frame(canvas, panel, position, len(panels))
        for mark in panel.marks:
            _draw(ax, mark)
    return canvas


def svg(panel: Panel) -> bytes:
    out = io.BytesIO()
    # Text stays text, which is smaller. The salt makes every build give the same bytes.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "savefig.bbox": "standard"}):
        figure([panel]).savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    return out.getvalue()


class Painter:
    """Paints one panel again and again. Text is slow to draw, so its frame is kept."""

    _canvas: Any = None
    _frame_key: object = None

    def png(self, panel: Panel) -> bytes:
        key = (panel.title, panel.x, panel.y, [(m.label, m.colour) for m in panel.legend()])
        if key != self._frame_key:
            self._canvas = _blank(1).canvas
            self._ax = _frame(self._canvas.figure, panel, 0, 1)
            self._canvas.draw()
            self._background = self._canvas.copy_from_bbox(self._canvas.figure.bbox)
            self._frame_key = key
        self._canvas.restore_region(self._background)
        for mark in panel.marks:
            artist = _draw(self._ax, mark)
            self._ax.draw_artist(artist)
            artist.remove()
        out = io.BytesIO()
        imsave(out, self._canvas.buffer_rgba(), format="png", pil_kwargs={"compress_level": 1})
        return out.getvalue()


def _blank(n_panels: int) -> Figure:
    size = (n_panels * WIDTH / PIXELS_PER_INCH, HEIGHT / PIXELS_PER_INCH)
    blank = Picture(figsize=size, dpi=2 * PIXELS_PER_INCH, facecolor="white")
    blank.set_layout_engine("none")
    FigureCanvasAgg(blank)
    return blank


def _frame(canvas: Figure, panel: Panel, position: int, n_panels: int) -> Axes:
    """Everything but the marks: title, axes and legend."""
    width, height, total = WIDTH - LEFT - RIGHT, HEIGHT - TOP - BOTTOM, n_panels * WIDTH
    box = ((position * WIDTH + LEFT) / total, BOTTOM / HEIGHT, width / total, height / HEIGHT)
    ax = canvas.add_axes(box, facecolor="white")
    ax.set_title(panel.title, loc="left", x=-(LEFT - 6) / width, y=1.01, weight="bold", **TEXT)
    for side, axis in ((ax.xaxis, panel.x), (ax.yaxis, panel.y)):
        ticks = axis.ticks()
        side.set_ticks([at for at, _ in ticks], [text for _, text in ticks], **TEXT)
        side.set_label_text(axis.label, **TEXT)
    ax.set(xlim=(panel.x.low, panel.x.high), ylim=(panel.y.low, panel.y.high), axisbelow=True)
    ax.tick_params(length=0)
    ax.grid(False)
    ax.grid(axis="y", color=MUTED, alpha=0.2, linewidth=POINTS)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    if handles := [_swatch(mark) for mark in panel.legend()]:
        corner = (-(LEFT - 6) / width, -46 / height)
        below = {"loc": "upper left", "bbox_to_anchor": corner, "ncols": 2, "handlelength": 1.5}
        add_legend(ax, handles=handles, fontsize=TEXT["fontsize"], labelcolor=INK, **below)
    return ax


def _style(mark: Mark) -> dict[str, Any]:
    style: dict[str, Any] = {"color": mark.colour, "alpha": mark.opacity, "zorder": 2}
    if mark.kind == "boxes":
        return style | {"linewidth": 0}
    if mark.kind in ("dots", "diamonds"):
        marker = "o" if mark.kind == "dots" else "D"
        size = mark.size * POINTS
        return style | {"marker": marker, "markersize": size, "markeredgewidth": 0, "ls": ""}
    return style | {"linewidth": mark.size * POINTS, "linestyle": "--" if mark.dashed else "-"}


def _swatch(mark: Mark) -> Artist:
    if mark.kind == "boxes":
        return Patch(label=mark.label, **_style(mark))
    return Line2D([], [], label=mark.label, **_style(mark))


def _draw(ax: Axes, mark: Mark) -> Artist:
    if mark.kind == "boxes":
        corners = mark.rows[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
        return ax.add_collection(PolyCollection(list(corners), **_style(mark)), autolim=False)
    if mark.kind == "segments":
        ends = mark.rows.reshape(-1, 2, 2)
        return ax.add_collection(LineCollection(list(ends), **_style(mark)), autolim=False)
    return ax.add_line(Line2D(mark.rows[:, 0], mark.rows[:, 1], clip_on=False, **_style(mark)))
