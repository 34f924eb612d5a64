"""A race as a picture: one lane for each racer, which fills as they clear grids."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from triadbot.art.layout import MARGIN, lay_panel
from triadbot.art.palette import BLACK, BOARD, GOLD, MINT, MUTED, PANEL, WHITE, Ink, blank, fill
from triadbot.art.picture import Picture, finish
from triadbot.art.text import Style, drawn_names, write

_WIDTH, _GAP = 684, 5
_LOW, _HIGH = 46, 68
_MOST_HIGH_LANES = 8
_NAME = Style(30, WHITE, PANEL, bold=True)
_NAME_LEFT, _NAME_WIDTH = 54, 210
_TRACK_LEFT, _TRACK_WIDTH, _STEP_GAP = 272, 250, 4
_SQUARE = 8
_TIME_LEFT, _TIME_WIDTH = 540, 134
_EMPTY_LANES = 2


@dataclass(frozen=True, slots=True)
class Lane:
    name: str
    username: str
    cleared: int
    running: bool = False
    time: str = ""
    rank: int | None = None


def lanes_picture(lanes: Sequence[Lane], grids: int, alt: str) -> Picture:
    """Draws a lane for each racer, with a block for each of the race's `grids`.

    If nobody has started the race, two empty lanes are drawn.
    """
    count = len(lanes) or _EMPTY_LANES
    height = _HIGH if count <= _MOST_HIGH_LANES else _LOW
    canvas = blank((_WIDTH + 2 * MARGIN, count * (height + _GAP) - _GAP + 2 * MARGIN))
    names = drawn_names([(lane.name, lane.username) for lane in lanes], width=_NAME_WIDTH, style=_NAME)
    for place in range(count):
        top = MARGIN + place * (height + _GAP)
        lane = lanes[place] if lanes else Lane("", "", 0)
        lay_panel(canvas, MARGIN, top, _WIDTH, height)
        _lay_track(canvas, lane, grids, top + height // 2, height // 2 // _SQUARE * _SQUARE + _SQUARE)
        if lanes:
            _write_facts(canvas, lane, names[place], grids, top + (height - _NAME.height) // 2)
    return finish(canvas, alt, "lanes.png")


def _ink(lane: Lane, grids: int) -> Ink:
    if lane.cleared == grids:
        return GOLD if lane.rank == 1 else MINT
    return MINT if lane.running else MUTED


def _lay_track(canvas: Image.Image, lane: Lane, grids: int, middle: int, height: int) -> None:
    """Draws a block for each grid and then a chequered finish line. The grid being played has a white edge."""
    left, top, bottom = MARGIN + _TRACK_LEFT, middle - height // 2, middle + height // 2
    for step in range(grids):
        start, end = left + step * _TRACK_WIDTH // grids, left + (step + 1) * _TRACK_WIDTH // grids - _STEP_GAP
        fill(canvas, _ink(lane, grids) if step < lane.cleared else BOARD, start, top, end, bottom)
        if lane.running and step == lane.cleared:
            fill(canvas, WHITE, start, top, end, bottom)
            fill(canvas, BOARD, start + 3, top + 3, end - 3, bottom - 3)
    for row in range(height // _SQUARE):
        for column in range(2):
            x, y = left + _TRACK_WIDTH + column * _SQUARE, top + row * _SQUARE
            fill(canvas, BLACK if (row + column) % 2 else WHITE, x, y, x + _SQUARE, y + _SQUARE)


def _write_facts(canvas: Image.Image, lane: Lane, name: str, grids: int, top: int) -> None:
    if lane.rank:
        write(canvas, str(lane.rank), Style(26, MUTED, PANEL), MARGIN + 4, top + 4, _NAME_LEFT - 14, align=1)
    write(canvas, name, _NAME, MARGIN + (_NAME_LEFT if lane.rank else 18), top, _NAME_WIDTH)
    style = Style(_NAME.size, _ink(lane, grids) if lane.time else MUTED, PANEL, bold=bool(lane.time))
    write(canvas, lane.time or f"{lane.cleared}/{grids}", style, MARGIN + _TIME_LEFT, top, _TIME_WIDTH, align=1)
