"""Cards as ready-made tiles. Each is drawn once and shared, so nothing may draw on one."""

from __future__ import annotations

from functools import cache

from PIL import Image

from triadbot.art.faces import Cut, draw_face
from triadbot.art.palette import BOARD, PANEL, STOCK, to_indexes
from triadbot.art.text import Style, lettering
from triadbot.game.cards import Card, Deck

Position = tuple[int, int]


def large_cut(deck: Deck) -> Cut:
    return Cut(148, 222, 36, 4, BOARD) if deck is Deck.DEATHMATCH else Cut(188, 204, 36, 4, BOARD)


def small_cut(deck: Deck) -> Cut:
    return Cut(78, 124, 24, 2, PANEL) if deck is Deck.DEATHMATCH else Cut(106, 116, 24, 2, PANEL)


@cache
def card_tile(card: Card, cut: Cut, marks: bool) -> Image.Image:
    return to_indexes(draw_face(card, cut, marks))


def number_style(cut: Cut) -> Style:
    return Style(cut.tab - cut.rim // 2, PANEL, STOCK, bold=True)


@cache
def number_tile(number: int, cut: Cut) -> tuple[Image.Image, Position]:
    """A number trimmed to its ink, and where on a card it goes."""
    line = lettering(str(number), number_style(cut))
    paper = line.tobytes()[0]
    tile = line.crop(line.point(lambda index: index != paper).getbbox())
    return tile, ((cut.tab_width - tile.width) // 2, (cut.tab + cut.rim - tile.height) // 2)


def lay_card(canvas: Image.Image, at: Position, card: Card, number: int, cut: Cut, marks: bool) -> None:
    canvas.paste(card_tile(card, cut, marks), at)
    tile, (left, top) = number_tile(number, cut)
    canvas.paste(tile, (at[0] + left, at[1] + top))


def warm_up() -> None:
    """Draw the cards ahead of time, so that no player waits for one."""
    for deck in Deck:
        for cut in (large_cut(deck), small_cut(deck)):
            for number in range(1, deck.grid_size + 1):
                number_tile(number, cut)
            for card in deck.cards:
                card_tile(card, cut, False)
                card_tile(card, cut, True)
