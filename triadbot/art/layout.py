"""Works out where cards go in a picture, and draws the labels and rounded panels around them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from math import ceil, sqrt

from PIL import Image

from triadbot.art.faces import Cut
from triadbot.art.palette import BOARD, PANEL, WHITE, blank, fill, to_indexes
from triadbot.art.pen import Pen
from triadbot.art.text import Style, write
from triadbot.art.tiles import Position, large_cut, lay_card
from triadbot.game.cards import Card, Deck, Look

MARGIN = 14
PADDING = 10

_LABEL_HEIGHT = 54
_LABEL = Style(38, WHITE, BOARD, bold=True)
_CORNER = 14


@dataclass(frozen=True, slots=True)
class Spread:
    """An arrangement of cards of one size in rows, from left to right."""

    cut: Cut
    count: int
    columns: int
    gap: int

    @property
    def width(self) -> int:
        return self.columns * (self.cut.width + self.gap) - self.gap

    @property
    def height(self) -> int:
        return ceil(self.count / self.columns) * (self.cut.height + self.gap) - self.gap

    def positions(self, left: int, top: int) -> list[Position]:
        across, down = self.cut.width + self.gap, self.cut.height + self.gap
        positions = []
        for place in range(self.count):
            row, column = divmod(place, self.columns)
            # A short last row is centred.
            missing = max(0, (row + 1) * self.columns - self.count)
            positions.append((left + column * across + missing * across // 2, top + row * down))
        return positions

    def lay(self, canvas: Image.Image, left: int, top: int, cards: tuple[Card, ...], look: Look) -> None:
        for number, (card, at) in enumerate(zip(cards, self.positions(left, top), strict=True), 1):
            lay_card(canvas, at, card, number, self.cut, look)


def columns_for(deck: Deck, count: int) -> int:
    """Returns how many columns to draw `count` cards in.

    This is the deck's usual number, as on the keypad, or more if that is needed to keep the picture roughly square.
    """
    return max(deck.columns, round(sqrt(count)))


def large_spread(deck: Deck, count: int) -> Spread:
    return Spread(large_cut(deck), count, columns_for(deck, count), gap=12 if deck is Deck.DEATHMATCH else 16)


def top_under(label: str) -> int:
    """Returns the pixels to leave above a picture's content: the margin, and room for the label if there is one."""
    return MARGIN + (_LABEL_HEIGHT if label else 0)


def write_label(canvas: Image.Image, label: str) -> None:
    if label:
        write(canvas, label, _LABEL, MARGIN, MARGIN - 3, canvas.width - 2 * MARGIN, align=0.5)


def lay_panel(canvas: Image.Image, left: int, top: int, width: int, height: int) -> None:
    fill(canvas, PANEL, left, top, left + width, top + height)
    for (across, down), corner in _corners().items():
        canvas.paste(corner, (left + across * (width - _CORNER), top + down * (height - _CORNER)))


def new_panel(inner_width: int, inner_height: int) -> Image.Image:
    panel = blank((inner_width + 2 * PADDING, inner_height + 2 * PADDING))
    lay_panel(panel, 0, 0, *panel.size)
    return panel


@cache
def _corners() -> dict[Position, Image.Image]:
    pen = Pen((2 * _CORNER, 2 * _CORNER), BOARD)
    pen.dot(_CORNER, _CORNER, _CORNER, PANEL)
    disc = to_indexes(pen.image())
    return {
        (x, y): disc.crop((x * _CORNER, y * _CORNER, (x + 1) * _CORNER, (y + 1) * _CORNER))
        for x in (0, 1)
        for y in (0, 1)
    }
