"""A page of a tournament's table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from triadbot.art.layout import MARGIN, lay_panel
from triadbot.art.palette import GOLD, MINT, MUTED, PANEL, WHITE, blank
from triadbot.art.picture import Picture, finish
from triadbot.art.text import Style, write

NAME_STYLE = Style(30, WHITE, PANEL, bold=True)
NAME_WIDTH = 350

_WIDTH, _HEIGHT, _GAP = 684, 46, 5
_SMALL = Style(26, MUTED, PANEL)


@dataclass(frozen=True, slots=True)
class TableRow:
    rank: int
    name: str
    record: str
    """Wins, draws and losses."""
    points: str
    left: bool = False
    champion: bool = False


def standings_picture(rows: Sequence[TableRow], alt: str) -> Picture:
    canvas = blank((_WIDTH + 2 * MARGIN, len(rows) * (_HEIGHT + _GAP) - _GAP + 2 * MARGIN))
    for place, row in enumerate(rows):
        top = MARGIN + place * (_HEIGHT + _GAP)
        name = Style(NAME_STYLE.size, GOLD if row.champion else MUTED if row.left else WHITE, PANEL, row.champion)
        points = Style(NAME_STYLE.size, GOLD if row.champion else MINT, PANEL, bold=True)
        lay_panel(canvas, MARGIN, top, _WIDTH, _HEIGHT)
        write(canvas, str(row.rank), _SMALL, MARGIN + 8, top + 8, 56, align=1)
        write(canvas, row.name, name, MARGIN + 78, top + 4, NAME_WIDTH)
        write(canvas, row.record, _SMALL, MARGIN + 440, top + 8, 130, align=0.5)
        write(canvas, row.points, points, MARGIN + 580, top + 4, 88, align=1)
    return finish(canvas, alt, "standings.png")
