"""Draws up to four rounds of a knockout's bracket, narrow enough to read on a phone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from triadbot.art.layout import MARGIN, lay_panel
from triadbot.art.palette import GOLD, MINT, MUTED, PANEL, WHITE, Ink, blank, fill, to_indexes
from triadbot.art.pen import Pen
from triadbot.art.picture import Picture, finish
from triadbot.art.text import Style, write

BRACKET_NAME_STYLE = Style(28, WHITE, PANEL, bold=True)
BRACKET_NAME_WIDTH = 184

_WIDTH, _HEIGHT, _GAP, _ROW = 272, 84, 12, 38
# From the third round on, a match fits between the two that lead to it, so the columns can overlap.
_LEFTS = (0, 296, 392, 488)
_LINE = 3
_SEED = Style(22, MUTED, PANEL)


@dataclass(frozen=True, slots=True)
class Contender:
    seed: int
    name: str
    goes_on: bool | None = None
    """Whether this player advances to the next round, or None while the match has no result."""
    champion: bool = False


MatchBox = tuple[Contender | None, Contender | None]
"""The two players of a match. None stands for a bye, or for a player who is not known yet."""


def bracket_picture(rounds: Sequence[Sequence[MatchBox]], alt: str) -> Picture:
    """Draws the rounds from left to right.

    Each round must have half as many matches as the round before, and the last round must have a single match.
    """
    size = (_LEFTS[len(rounds) - 1] + _WIDTH + 2 * MARGIN, len(rounds[0]) * (_HEIGHT + _GAP) - _GAP + 2 * MARGIN)
    canvas = blank(size)
    for depth, boxes in enumerate(rounds):
        for number, box in enumerate(boxes):
            if depth + 1 < len(rounds):
                _connect(canvas, depth, number)
            _lay_box(canvas, box, *_corner(depth, number))
    return finish(canvas, alt, "bracket.png")


def _corner(depth: int, number: int) -> tuple[int, int]:
    return MARGIN + _LEFTS[depth], MARGIN + round(((number + 0.5) * 2**depth - 0.5) * (_HEIGHT + _GAP))


def _connect(canvas: Image.Image, depth: int, number: int) -> None:
    """Draws the line from match `number` of round `depth` to the match that its winner plays next.

    The line's end is hidden later, when the next match's box is drawn over it.
    """
    (left, top), (next_left, next_top) = _corner(depth, number), _corner(depth + 1, number // 2)
    start, end = top + _HEIGHT // 2, next_top + _HEIGHT // 2
    turn = (left + _WIDTH + next_left + (_WIDTH if depth else 0)) // 2
    fill(canvas, MUTED, left + _WIDTH, start, turn + _LINE, start + _LINE)
    fill(canvas, MUTED, turn, min(start, end), turn + _LINE, max(start, end) + _LINE)
    fill(canvas, MUTED, turn, end, max(turn, next_left), end + _LINE)


def _lay_box(canvas: Image.Image, box: MatchBox, left: int, top: int) -> None:
    lay_panel(canvas, left, top, _WIDTH, _HEIGHT)
    for row, contender in enumerate(box):
        if contender:
            y = top + 6 + row * _ROW
            ink = GOLD if contender.champion else MUTED if contender.goes_on is False else WHITE
            write(canvas, str(contender.seed), _SEED, left + 4, y + 5, 46, align=1)
            style = Style(BRACKET_NAME_STYLE.size, ink, PANEL, bold=bool(contender.goes_on))
            write(canvas, contender.name, style, left + 54, y, BRACKET_NAME_WIDTH)
            if contender.goes_on:
                canvas.paste(_tick(GOLD if contender.champion else MINT), (left + _WIDTH - 32, y + 7))


def _tick(ink: Ink) -> Image.Image:
    pen = Pen((24, 22), PANEL, fineness=4)
    pen.line([(3, 12), (9, 18), (21, 4)], ink, 4)
    return to_indexes(pen.image())
