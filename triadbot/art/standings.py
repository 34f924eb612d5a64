"""Draws a page of a tournament's standings, a tournament's champion, and the podium of the week's best players."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from PIL import Image

from triadbot.art.layout import MARGIN, lay_panel
from triadbot.art.palette import BOARD, CORAL, GOLD, MINT, MUTED, PANEL, WHITE, blank, fill, to_indexes
from triadbot.art.pen import Pen, turned
from triadbot.art.picture import Picture, finish
from triadbot.art.text import Style, drawn_names, text_width, write

NAME_STYLE = Style(30, WHITE, PANEL, bold=True)
NAME_WIDTH = 350
CHAMPION_STYLE = Style(48, GOLD, PANEL, bold=True)
CHAMPION_WIDTH = 640

_ROW_WIDTH, _ROW_HEIGHT, _ROW_GAP = 684, 46, 5
_SMALL = Style(26, MUTED, PANEL)

_BANNER_HEIGHT = 526
# Each piece has its distance from the middle, its height on the sheet, and its size.
_CONFETTI = ((165, 40, 17), (215, 105, 22), (160, 165, 15), (275, 45, 14), (290, 135, 16), (235, 185, 12))

_STEP_WIDTH, _STEP_GAP, _PODIUM_HEIGHT = 236, 10, 420
_COLUMNS = (1, 0, 2)
_STEPS = {1: (270, GOLD), 2: (220, WHITE), 3: (180, CORAL)}
_NAME = Style(30, WHITE, BOARD, bold=True)
_LARGE_NAME = Style(40, WHITE, BOARD, bold=True)
_CROWN = (84, 62)


@dataclass(frozen=True, slots=True)
class TableRow:
    rank: int
    name: str
    record: str
    """The player's wins, draws and losses, as they are to be written."""
    points: str
    left: bool = False
    champion: bool = False


def standings_picture(rows: Sequence[TableRow], alt: str) -> Picture:
    canvas = blank((_ROW_WIDTH + 2 * MARGIN, len(rows) * (_ROW_HEIGHT + _ROW_GAP) - _ROW_GAP + 2 * MARGIN))
    _lay_rows(canvas, rows, MARGIN)
    return finish(canvas, alt, "standings.png")


def champion_picture(title: str, champion: TableRow, runners_up: Sequence[TableRow], alt: str) -> Picture:
    rows_top = MARGIN + _BANNER_HEIGHT + 2 * _ROW_GAP
    canvas = blank((_ROW_WIDTH + 2 * MARGIN, rows_top + len(runners_up) * (_ROW_HEIGHT + _ROW_GAP) - _ROW_GAP + MARGIN))
    lay_panel(canvas, MARGIN, MARGIN, _ROW_WIDTH, _BANNER_HEIGHT)
    left = (canvas.width - CHAMPION_WIDTH) // 2

    def centre(text: str, style: Style, middle: int) -> None:
        """Writes a centred line, and shrinks it to as little as half the style's size to make it fit."""
        styles = [replace(style, size=size) for size in range(style.size, style.size // 2 - 1, -2)]
        fitting = next((each for each in styles if text_width(text, each) <= CHAMPION_WIDTH), styles[-1])
        write(canvas, text, fitting, left, middle - fitting.height // 2, CHAMPION_WIDTH, align=0.5)

    centre(title, Style(48, WHITE, PANEL, bold=True), 70)
    canvas.paste(_crown_in_confetti(), (left, 112))
    centre(champion.name, replace(CHAMPION_STYLE, size=2 * CHAMPION_STYLE.size), 396)
    centre(champion.record, Style(40, MINT, PANEL, bold=True), 486)
    _lay_rows(canvas, runners_up, rows_top)
    return finish(canvas, alt, "champion.png")


def _lay_rows(canvas: Image.Image, rows: Sequence[TableRow], first_top: int) -> None:
    for place, row in enumerate(rows):
        top = first_top + place * (_ROW_HEIGHT + _ROW_GAP)
        name = Style(NAME_STYLE.size, GOLD if row.champion else MUTED if row.left else WHITE, PANEL, row.champion)
        points = Style(NAME_STYLE.size, GOLD if row.champion else MINT, PANEL, bold=True)
        lay_panel(canvas, MARGIN, top, _ROW_WIDTH, _ROW_HEIGHT)
        write(canvas, str(row.rank), _SMALL, MARGIN + 8, top + 8, 56, align=1)
        write(canvas, row.name, name, MARGIN + 78, top + 4, NAME_WIDTH)
        write(canvas, row.record, _SMALL, MARGIN + 440, top + 8, 130, align=0.5)
        write(canvas, row.points, points, MARGIN + 580, top + 4, 88, align=1)


@dataclass(frozen=True, slots=True)
class Finisher:
    rank: int
    name: str
    username: str | None
    solved: str
    time: str


def podium_picture(finishers: Sequence[Finisher], alt: str) -> Picture:
    """Draws up to three finishers, who are given best first. Finishers who tie stand equally high."""
    canvas = blank((3 * _STEP_WIDTH + 2 * _STEP_GAP + 2 * MARGIN, _PODIUM_HEIGHT + 2 * MARGIN))
    names = drawn_names([(finisher.name, finisher.username) for finisher in finishers], width=_STEP_WIDTH, style=_NAME)
    fits_large = all(text_width(name, _LARGE_NAME) <= _STEP_WIDTH for name in names)
    style = _LARGE_NAME if fits_large else _NAME
    for finisher, name, column in zip(finishers, names, _COLUMNS, strict=False):
        height, ink = _STEPS[finisher.rank]
        left, top = MARGIN + column * (_STEP_WIDTH + _STEP_GAP), MARGIN + _PODIUM_HEIGHT - height
        # With only two on it, the podium is still in the middle.
        left += (_STEP_WIDTH + _STEP_GAP) // 2 if len(finishers) == 2 else 0
        lay_panel(canvas, left, top, _STEP_WIDTH, height)
        fill(canvas, ink, left, top, left + _STEP_WIDTH, top + 14)
        write(canvas, name, style, left, top - style.height - 8, _STEP_WIDTH, align=0.5)
        rank_style = Style(height // 3, ink, PANEL, bold=True)
        write(canvas, str(finisher.rank), rank_style, left, top + 18, _STEP_WIDTH, align=0.5)
        bottom = top + height
        write(canvas, finisher.solved, Style(32, WHITE, PANEL, bold=True), left, bottom - 86, _STEP_WIDTH, align=0.5)
        write(canvas, finisher.time, Style(30, MUTED, PANEL), left, bottom - 46, _STEP_WIDTH, align=0.5)
        if finisher.rank == 1:
            canvas.paste(_crown(), (left + (_STEP_WIDTH - _CROWN[0]) // 2, top - style.height - 18 - _CROWN[1]))
    return finish(canvas, alt, "podium.png")


@cache
def _crown() -> Image.Image:
    pen = Pen(_CROWN, BOARD)
    _draw_crown(pen)
    return to_indexes(pen.image())


@cache
def _crown_in_confetti() -> Image.Image:
    """Draws a large crown among the game's circles, squares and triangles."""
    size, middle = (CHAMPION_WIDTH, 210), CHAMPION_WIDTH // 2
    confetti, crown = Pen(size, PANEL, fineness=3), Pen((3 * _CROWN[0], 3 * _CROWN[1]), PANEL, scale=3, fineness=3)
    for number, (side, (across, y, radius)) in enumerate(product((-1, 1), _CONFETTI)):
        corners, turn = (40, 4, 3)[number % 3], 25 * number
        outline = [turned([(radius, 0)], turn + 360 * step / corners)[0] for step in range(corners)]
        ink = (MINT, CORAL, GOLD, WHITE)[number % 4]
        confetti.fill([(middle + side * across + x, y + down) for x, down in outline], ink)
    _draw_crown(crown)
    sheet = confetti.image()
    sheet.paste(crown.image(), (middle - 3 * _CROWN[0] // 2, 12))
    return to_indexes(sheet)


def _draw_crown(pen: Pen) -> None:
    pen.fill([(14, 50), (7, 17), (27, 32), (42, 8), (57, 32), (77, 17), (70, 50)], GOLD)
    pen.rectangle(14, 54, 70, 61, GOLD, 2)
    for x, y in ((7, 16), (42, 7), (77, 16)):
        pen.dot(x, y, 6, GOLD)
