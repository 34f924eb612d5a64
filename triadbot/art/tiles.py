"""Tiles: finished images of single cards. They are cached and shared, so never draw on a tile."""

from __future__ import annotations

from functools import cache, lru_cache

from PIL import Image

from triadbot.art.faces import Cut, draw_face, ink_of
from triadbot.art.palette import BOARD, PANEL, STOCK, to_design_indexes, to_indexes
from triadbot.art.text import Style, coverage
from triadbot.game.cards import Card, Deck, Look

Position = tuple[int, int]

# The largest tile is 33 kB, so the tiles take at most 34 MB, however many decks are in use.
TILES_KEPT = 1024


def large_cut(deck: Deck) -> Cut:
    # Both sizes make a picture 600 pixels wide. At that width, each shape in a Death Match stack is close enough to
    # the one above it (32 kB of pixels) for the PNG to store it as a repeat.
    return Cut(134, 210, 34, 4, BOARD) if deck is Deck.DEATHMATCH else Cut(180, 186, 34, 4, BOARD)


def trio_cut(deck: Deck) -> Cut:
    return Cut(106, 130 if deck is Deck.DEATHMATCH else 116, 24, 2, PANEL)


def small_cut(deck: Deck) -> Cut:
    """Returns the size of each card in the small grid that is drawn beside a list of trios.

    A row of that grid is as wide as a trio.
    """
    return Cut(78, 124, 24, 2, PANEL) if deck is Deck.DEATHMATCH else trio_cut(deck)


@lru_cache(maxsize=TILES_KEPT)
def card_tile(card: Card, cut: Cut, look: Look) -> Image.Image:
    face = draw_face(card, cut, look)
    return to_design_indexes(face, look.design) if look.design else to_indexes(face, ink_of(card), STOCK, cut.ground)


def draw_number(number: int, cut: Cut) -> tuple[Image.Image, Position]:
    """Draws a card's number with no margin, and returns it with its position on the card."""
    mask = coverage(str(number), Style(cut.tab - cut.rim // 2, PANEL, STOCK, bold=True))
    mask = mask.crop(mask.getbbox())
    drawn = Image.new("RGB", mask.size, STOCK)
    drawn.paste(PANEL, mask=mask)
    return drawn, ((cut.tab_width - drawn.width) // 2, (cut.tab + cut.rim - drawn.height) // 2)


@cache
def number_tile(number: int, cut: Cut) -> tuple[Image.Image, Position]:
    drawn, at = draw_number(number, cut)
    return to_indexes(drawn, PANEL, STOCK), at


def lay_card(canvas: Image.Image, at: Position, card: Card, number: int, cut: Cut, look: Look) -> None:
    canvas.paste(card_tile(card, cut, look), at)
    tile, (left, top) = number_tile(number, cut)
    canvas.paste(tile, (at[0] + left, at[1] + top))
