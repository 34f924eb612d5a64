"""A grid, face up."""

from __future__ import annotations

from triadbot.art.layout import MARGIN, TITLE_HEIGHT, Spread, columns_for, write_title
from triadbot.art.palette import blank
from triadbot.art.picture import Picture, finish, shorten
from triadbot.art.tiles import large_cut
from triadbot.game.grid import Grid


def grid_spread(grid: Grid) -> Spread:
    count = len(grid.cards)
    return Spread(large_cut(grid.deck), count, columns_for(grid.deck, count), gap=14)


def grid_picture(grid: Grid, *, marks: bool = False, caption: str | None = None) -> Picture:
    """A grid in play. A caption, which heads both the picture and its alt text, marks one that is not."""
    spread = grid_spread(grid)
    top = MARGIN + (TITLE_HEIGHT if caption else 0)
    canvas = blank((spread.width + 2 * MARGIN, top + spread.height + MARGIN))
    spread.lay(canvas, MARGIN, top, grid.cards, marks)
    alt = "; ".join(grid.lines())
    if caption:
        write_title(canvas, caption)
        alt = f"{shorten(caption, 100)}: {alt}"
    return finish(canvas, alt, "grid.png")
