"""A grid, face up."""

from __future__ import annotations

from triadbot.art.layout import MARGIN, TITLE_HEIGHT, large_spread, write_title
from triadbot.art.palette import blank
from triadbot.art.picture import Picture, finish, shorten
from triadbot.game.cards import Deck
from triadbot.game.grid import Grid


def grid_picture(grid: Grid, *, marks: bool = False, caption: str | None = None) -> Picture:
    """A grid in play. A caption, which heads both the picture and its alt text, marks one that is not."""
    spread = large_spread(grid.deck, len(grid.cards))
    top = MARGIN + (TITLE_HEIGHT if caption else 0)
    canvas = blank((spread.width + 2 * MARGIN, top + spread.height + MARGIN))
    spread.lay(canvas, MARGIN, top, grid.cards, marks)
    alt = "; ".join(grid.lines())
    if caption:
        write_title(canvas, caption)
        alt = f"{shorten(caption, 100)}: {alt}"
    return finish(canvas, alt, "grid.png", repeats=grid.deck is Deck.DEATHMATCH)
