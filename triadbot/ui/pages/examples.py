"""Worked examples. Their grids never change, so each is drawn once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial

from triadbot.art import Picture, Row, Tone, trios_picture
from triadbot.card_words import describe_comparison
from triadbot.game.cards import Deck, Look
from triadbot.game.examples import example_grid, near_misses
from triadbot.game.grid import Grid, Trio, write_trio
from triadbot.language import speaking, spoken, tr
from triadbot.ui.outbound.post import Drawing
from triadbot.ui.words import lines


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    """Each trio, feature by feature, for the message."""
    drawings: list[Drawing]


def example_of(grid: Grid, groups: Mapping[str, tuple[Trio, ...]], look: Look) -> Example:
    """One picture for each title's trios."""
    text = lines(*(_in_words(grid, trio) for trios in groups.values() for trio in trios))
    return Example(text, [partial(_draw, grid, trios, title, look, spoken()) for title, trios in groups.items()])


def short_example(deck: Deck, look: Look) -> Example:
    grid = example_grid(deck)
    return example_of(grid, {tr("Example"): (*grid.haps[:2], near_misses(grid)[0])}, look)


def full_example(deck: Deck, look: Look) -> Example:
    """Three Haps and three near misses, each three beside a copy of the grid."""
    grid = example_grid(deck)
    groups = {tr("Example: three Haps"): grid.haps, tr("Example: three near misses"): tuple(near_misses(grid)[:3])}
    return example_of(grid, groups, look)


def _in_words(grid: Grid, trio: Trio) -> str:
    words = (
        f"**{describe_comparison(each)}**" if each.spoils else describe_comparison(each) for each in grid.compare(trio)
    )
    return f"-# {'✅' if trio in grid.haps else '❌'} **{write_trio(trio)}** · {' · '.join(words)}"


@cache
def _draw(grid: Grid, trios: tuple[Trio, ...], title: str, look: Look, language: str) -> Picture:
    with speaking(language):
        rows = [Row(trio, tone=Tone.GOOD if trio in grid.haps else Tone.BAD, explained=True) for trio in trios]
        return trios_picture(grid, rows, title=title, look=look)
