"""Worked examples. Their grids never change, so each is drawn once."""

from __future__ import annotations

from functools import cache, partial

from triadbot.art import Picture, Row, Tone, trios_picture
from triadbot.game.cards import Deck
from triadbot.game.examples import example_grid, near_misses
from triadbot.game.grid import Grid, Trio
from triadbot.ui.outbound.post import Drawing


def explained(grid: Grid, trio: Trio) -> Row:
    """A trio, feature by feature."""
    note, tone = ("Hap", Tone.GOOD) if trio in grid.haps else ("not a Hap", Tone.BAD)
    return Row(trio, note, tone, tuple(map(str, grid.compare(trio))))


def short_example(deck: Deck, marks: bool) -> list[Drawing]:
    grid = example_grid(deck)
    return [partial(_draw, grid, (*grid.haps[:2], near_misses(grid)[0]), "Example", marks)]


def worked_example(deck: Deck, marks: bool) -> list[Drawing]:
    """Three Haps and three near misses. In one picture they would be too small for a phone."""
    grid = example_grid(deck)
    parts = {"Example: three Haps": grid.haps, "Example: three near misses": tuple(near_misses(grid)[:3])}
    return [partial(_draw, grid, trios, title, marks) for title, trios in parts.items()]


@cache
def _draw(grid: Grid, trios: tuple[Trio, ...], title: str, marks: bool) -> Picture:
    return trios_picture(grid, [explained(grid, trio) for trio in trios], title=title, marks=marks)
