"""Draws a grid with its cards face up or face down, and a preview of all the cards in a host's deck."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from PIL import Image

from triadbot.art.faces import Cut
from triadbot.art.layout import MARGIN, PADDING, Spread, large_spread, lay_panel, top_under, write_label
from triadbot.art.palette import GOLD, PANEL, STOCK, blank, blend, to_indexes
from triadbot.art.pen import Pen, box, circle, turned
from triadbot.art.picture import Picture, finish, shorten
from triadbot.art.tiles import card_tile, trio_cut
from triadbot.card_words import card_lines, design_words
from triadbot.game.cards import PLAIN, Deck, Look
from triadbot.game.designs import Design
from triadbot.game.grid import Grid
from triadbot.language import tr


def grid_picture(grid: Grid, *, look: Look = PLAIN, caption: str | None = None, label: str = "") -> Picture:
    """Draws a grid with numbered cards. A `label`, such as `#359`, is written above the grid.

    With a `caption`, the alt text is the caption and then the cards, in the current language. A grid in play has no
    caption, and its alt text lists only the cards, always in English.
    """
    spread, top = large_spread(grid.deck, len(grid.cards)), top_under(label)
    canvas = blank((spread.width + 2 * MARGIN, top + spread.height + MARGIN))
    write_label(canvas, label)
    spread.lay(canvas, MARGIN, top, grid.cards, look)
    cards = "; ".join(card_lines(grid, look.design) if caption else grid.lines(look.design))
    return finish(canvas, f"{shorten(caption, 100)}: {cards}" if caption else cards, "grid.png", look.design)


def design_picture(design: Design) -> Picture:
    """Draws a design's 27 cards, and below them the same cards with colour-blind marks. Each shape has a row."""
    spread = Spread(replace(trio_cut(Deck.CLASSIC), numbered=False), 27, 9, gap=6)
    width, height = spread.width + 2 * PADDING, spread.height + 2 * PADDING
    canvas = blank((width + 2 * MARGIN, 2 * height + 3 * MARGIN))
    in_colour = Look(design=replace(design, needs_marks=False))
    for top, look in ((MARGIN, in_colour), (height + 2 * MARGIN, Look(marks=True, design=design))):
        lay_panel(canvas, MARGIN, top, width, height)
        for card, at in zip(Deck.CLASSIC.cards, spread.positions(MARGIN + PADDING, top + PADDING), strict=True):
            canvas.paste(card_tile(card, spread.cut, look), at)
    shapes, colours, backgrounds = map(", ".join, design_words(design))
    alt = tr(
        "All 27 cards, in colour and with marks. Shapes: {shapes}. Colours: {colours}. Backgrounds: {backgrounds}.",
        shapes=shapes,
        colours=colours,
        backgrounds=backgrounds,
    )
    return finish(canvas, alt, "deck.png", design)


def face_down_picture(deck: Deck, title: str, *, label: str = "") -> Picture:
    faces = large_spread(deck, deck.grid_size)
    spread = replace(faces, cut=replace(faces.cut, height=faces.cut.height - faces.cut.tab, tab=0))
    canvas = blank((spread.width + 2 * MARGIN, top_under(label) + spread.height + MARGIN))
    write_label(canvas, label)
    for at in spread.positions(MARGIN, top_under(label)):
        canvas.paste(_back(spread.cut), at)
    alt = tr("Face-down grid of {size} cards: {title}", size=deck.grid_size, title=shorten(title, 100))
    return finish(canvas, alt, "face-down.png")


@cache
def _back(cut: Cut) -> Image.Image:
    """Draws the back of a card: rays around a medal that holds a circle, a square and a triangle."""
    pen = Pen((cut.width, cut.height), cut.ground, centred=True)
    x, y = cut.width / 2, cut.height / 2
    pen.rectangle(-x, -y, x, y, STOCK, cut.radius)
    pen.rectangle(cut.rim - x, cut.rim - y, x - cut.rim, y - cut.rim, PANEL, cut.radius - cut.rim)
    x, y = x - 13, y - 13
    for degrees in range(0, 360, 10):
        ((across, down),) = turned([(1, 0)], degrees + 5)
        reach = min((x - 8) / abs(across), (y - 8) / abs(down))
        pen.line([(0, 0), (across * reach, down * reach)], blend(PANEL, GOLD, 3 / 8), 2)
    pen.outline(box(-x, -y, x, y, 5), GOLD, 2)
    pen.dot(0, 0, 54, PANEL)
    pen.outline(circle(0, 0, 47), GOLD, 3)
    pen.fill([(0, -35), (17, -6), (-17, -6)], GOLD)
    pen.dot(-17, 13, 13.5, GOLD)
    pen.rectangle(5, 1, 29, 25, GOLD, 1)
    return to_indexes(pen.image())
