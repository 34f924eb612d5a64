"""Worked examples. Their grids never change, so each is drawn once."""

from __future__ import annotations

from functools import cache, partial

from triadbot.art import Picture, Row, Tone, trios_picture
from triadbot.game.cards import Deck
from triadbot.game.examples import example_grid, near_misses
from triadbot.game.grid import Grid, Trio
from triadbot.ui.post import Drawing


def explained(grid: Grid, trio: Trio) -> Row:
    """A trio, feature by feature."""
    note, tone = ("Hap", Tone.GOOD) if trio in grid.haps else ("not a Hap", Tone.BAD)
    return Row(trio, note, tone, tuple(map(str, grid.compare(trio))))


def worked_example(deck: Deck, marks: bool, each: int = 3) -> Drawing:
    """So many Haps, and as many near misses."""
    return partial(_draw, deck, marks, each)


@cache
def _draw(deck: Deck, marks: bool, each: int) -> Picture:
    grid = example_grid(deck)
    rows = [explained(grid, trio) for trio in (*grid.haps[:each], *near_misses(grid)[:each])]
    return trios_picture(grid, rows, title="Example", marks=marks)
