"""Draws the bot's icon on Discord, which shows three figures that make a Hap."""

from __future__ import annotations

from io import BytesIO

from PIL import Image

from triadbot.art.figures import FIGURES
from triadbot.art.palette import BLUE, BOARD, RED, YELLOW
from triadbot.art.pen import Pen

_SIDE, _FIGURE_SIDE = 512, 200
# Discord crops an icon to a circle, so the figures keep away from the corners.
_FIGURES = (("triangle", YELLOW, (156, 48)), ("circle", RED, (60, 226)), ("square", BLUE, (250, 226)))


def icon_png() -> bytes:
    icon, png = Image.new("RGB", (_SIDE, _SIDE), BOARD), BytesIO()
    for name, ink, corner in _FIGURES:
        pen = Pen((_FIGURE_SIDE, _FIGURE_SIDE), scale=2, centred=True)
        FIGURES[name](pen, ink)
        figure = pen.image()
        icon.paste(figure, corner, figure)
    icon.save(png, "PNG")
    return png.getvalue()
