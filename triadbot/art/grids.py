"""A grid, face up."""

from __future__ import annotations

from triadbot.art.layout import MARGIN, large_spread, top_under, write_label
from triadbot.art.palette import blank
from triadbot.art.picture import Picture, finish, shorten
from triadbot.card_words import card_lines
from triadbot.game.cards import PLAIN, Look
from triadbot.game.grid import Grid


def grid_picture(grid: Grid, *, look: Look = PLAIN, caption: str | None = None, label: str = "") -> Picture:
    """A grid in play, whose alt text is its cards in English. A caption heads the alt text of one that is not."""
    spread, top = large_spread(grid.deck, len(grid.cards)), top_under(label)
    canvas = blank((spread.width + 2 * MARGIN, top + spread.height + MARGIN))
    write_label(canvas, label)
    spread.lay(canvas, MARGIN, top, grid.cards, look)
    alt = f"{shorten(caption, 100)}: {'; '.join(card_lines(grid))}" if caption else "; ".join(grid.lines())
    return finish(canvas, alt, "grid.png")
