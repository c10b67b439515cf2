"""A small plot of repeat estimates, drawn afresh for each student.

A matplotlib figure for each would slow down grading and swell every export. These take about
a millisecond, and are PNGs in one ink on white, which every platform and theme can show.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from .markup import picture

if TYPE_CHECKING:
    from PIL.Image import Image as Layer

WIDTH, HEIGHT = 440, 240
LEFT, RIGHT, TOP, BOTTOM = 52, 432, 34, 196  # the edges of the plotting area
DOT = 11
SHADES = 4  # enough for smooth edges, in two bits a pixel
FAINT, FULL = 1, SHADES - 1
PALETTE = [255, 255, 255, 196, 208, 218, 98, 133, 160, 0, 58, 102]  # from white to dark blue


def repeat_plot(label: str, series: Mapping[str, Sequence[float]], unit: str = "Repeat") -> str:
    """Plot one or two models' estimates against the number of each `unit`, as Markdown.

    The alt text lists the values, so it holds what the picture holds and no reading of it.
    """
    from PIL import Image, ImageDraw  # Checking an answer needs no picture.

    values = np.array(list(series.values()))
    ticks, n_repeats = _ticks(values.min(), values.max()), values.shape[1]
    image = Image.new("P", (WIDTH, HEIGHT))
    image.putpalette(PALETTE)
    line = ImageDraw.Draw(image).line

    def put(mark: tuple["Layer", "Layer"], x: float, y: float, anchor: float = 0.5) -> None:
        ink, mask = mark
        image.paste(ink, (round(x - anchor * ink.width), round(y - ink.height / 2)), mask)

    across = np.linspace(LEFT + DOT, RIGHT - DOT, n_repeats).round().tolist()
    for tick, y in zip(ticks, np.linspace(BOTTOM, TOP, len(ticks)).round().tolist(), strict=True):
        line([LEFT, y, RIGHT, y], FAINT)
        put(_text(f"{tick:.2f}"), LEFT - 6, y, anchor=1)
    for repeat, x in enumerate(across, 1):
        line([x, TOP, x, BOTTOM], FAINT)
        if repeat % (1 if n_repeats <= 12 else 2 if n_repeats <= 20 else 5) == 0:
            put(_text(str(repeat)), x, BOTTOM + 14)
    put(_text(label), 8, 13, anchor=0)
    put(_text(unit), (LEFT + RIGHT) / 2, HEIGHT - 12)
    for i, (name, estimates) in enumerate(zip(series, values, strict=True)):
        for x, y in zip(across, np.interp(estimates, ticks[[0, -1]], [BOTTOM, TOP]), strict=True):
            put(_dot(hollow=i > 0), x, y)
        if len(series) > 1:
            put(_dot(hollow=i > 0), RIGHT - 150 + 80 * i, 13)
            put(_text(name), RIGHT - 140 + 80 * i, 13, anchor=0)

    png = BytesIO()
    image.save(png, "PNG", bits=2, compress_level=3)
    listed = (f"{name}: {', '.join(f'{v:.3f}' for v in each)}." for name, each in series.items())
    alt = f"A dot plot of {label} in {unit.lower()}s 1 to {n_repeats}. {' '.join(listed)}"
    return picture(png.getvalue(), alt)


def _ticks(low: float, high: float) -> np.ndarray:
    """Round values that enclose the estimates."""
    step = next(s * 10**k for k in range(-2, 9) for s in (1, 2, 5) if high - low < 5 * s * 10**k)
    return np.asarray(np.arange(np.ceil(low / step - 1.1), high / step + 1.1) * step)


def _mark(coverage: "Layer") -> tuple["Layer", "Layer"]:
    """A grey drawing as shades of the ink, and the pixels that it covers."""
    shades = coverage.point(lambda grey: round(grey * FULL / 255))
    return shades.convert("P"), shades.point(lambda shade: 255 * bool(shade))


@cache
def _text(text: str) -> tuple["Layer", "Layer"]:
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.load_default(15)
    image = Image.new("L", (round(font.getlength(text)) + 2, 20))
    ImageDraw.Draw(image).text((1, 10), text, 255, font, anchor="lm")
    return _mark(image)


@cache
def _dot(hollow: bool) -> tuple["Layer", "Layer"]:
    from PIL import Image, ImageDraw

    image = Image.new("L", (8 * DOT, 8 * DOT))  # drawn large and then shrunk, for a smooth edge
    box = (0, 0, 8 * DOT - 1, 8 * DOT - 1)
    ImageDraw.Draw(image).ellipse(box, fill=0 if hollow else 255, outline=255, width=14)
    return _mark(image.reduce(8))
