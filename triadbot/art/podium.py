"""The week's first three, on a podium."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from PIL import Image

from triadbot.art.layout import MARGIN, lay_panel
from triadbot.art.names import drawn_names
from triadbot.art.palette import BOARD, COLOURS, CORAL, GOLD, MUTED, PANEL, WHITE, blank, to_indexes
from triadbot.art.pen import Pen
from triadbot.art.picture import Picture, finish
from triadbot.art.text import Style, text_width, write

_WIDTH, _GAP, _HEIGHT = 236, 10, 420
_COLUMNS = (1, 0, 2)
_STEPS = {1: (270, GOLD), 2: (220, WHITE), 3: (180, CORAL)}
_NAME = Style(30, WHITE, BOARD, bold=True)
_LARGE_NAME = Style(40, WHITE, BOARD, bold=True)
_CROWN = (84, 62)


@dataclass(frozen=True, slots=True)
class Finisher:
    rank: int
    name: str
    username: str | None
    solved: str
    time: str


def podium_picture(finishers: Sequence[Finisher], alt: str) -> Picture:
    """Best first, three at most. Those who tie stand equally high."""
    canvas = blank((3 * _WIDTH + 2 * _GAP + 2 * MARGIN, _HEIGHT + 2 * MARGIN))
    names = drawn_names([(finisher.name, finisher.username) for finisher in finishers], width=_WIDTH, style=_NAME)
    fits_large = all(text_width(name, _LARGE_NAME) <= _WIDTH for name in names)
    style = _LARGE_NAME if fits_large else _NAME
    for finisher, name, column in zip(finishers, names, _COLUMNS, strict=False):
        height, ink = _STEPS[finisher.rank]
        left, top = MARGIN + column * (_WIDTH + _GAP), MARGIN + _HEIGHT - height
        # With only two on it, the podium is still in the middle.
        left += (_WIDTH + _GAP) // 2 if len(finishers) == 2 else 0
        lay_panel(canvas, left, top, _WIDTH, height)
        canvas.paste(COLOURS.index(ink), (left, top, left + _WIDTH, top + 14))
        write(canvas, name, style, left, top - style.height - 8, _WIDTH, align=0.5)
        write(canvas, str(finisher.rank), Style(height // 3, ink, PANEL, bold=True), left, top + 18, _WIDTH, align=0.5)
        bottom = top + height
        write(canvas, finisher.solved, Style(32, WHITE, PANEL, bold=True), left, bottom - 86, _WIDTH, align=0.5)
        write(canvas, finisher.time, Style(30, MUTED, PANEL), left, bottom - 46, _WIDTH, align=0.5)
        if finisher.rank == 1:
            canvas.paste(_crown(), (left + (_WIDTH - _CROWN[0]) // 2, top - style.height - 18 - _CROWN[1]))
    return finish(canvas, alt, "podium.png")


@cache
def _crown() -> Image.Image:
    pen = Pen(_CROWN, BOARD)
    pen.fill([(14, 50), (7, 17), (27, 32), (42, 8), (57, 32), (77, 17), (70, 50)], GOLD)
    pen.rectangle(14, 54, 70, 61, GOLD, 2)
    for x, y in ((7, 16), (42, 7), (77, 16)):
        pen.dot(x, y, 6, GOLD)
    return to_indexes(pen.image())
