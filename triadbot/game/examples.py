"""A fixed example grid for each deck, used to explain what is a Hap and what is not."""

from __future__ import annotations

from functools import cache
from itertools import combinations

from triadbot.game.cards import Deck
from triadbot.game.grid import Grid, Trio

# Each grid has three Haps of different kinds. The Hap whose cards are most alike comes first.
_EXAMPLES = {
    Deck.CLASSIC: (0, 9, 18, 5, 4, 24, 10, 6, 8),
    Deck.FINALE: (15, 16, 17, 24, 9, 4, 26, 1, 22),
    Deck.DEATHMATCH: (22, 19, 25, 30, 23, 45, 75, 68, 73, 9, 61, 36),
}


@cache
def example_grid(deck: Deck) -> Grid:
    return Grid.from_indexes(deck, _EXAMPLES[deck])


def near_misses(grid: Grid) -> list[Trio]:
    """Returns, for each feature, a trio that fails to be a Hap on that feature alone, if the grid has one."""
    by_feature: dict[str, Trio] = {}
    for trio in combinations(range(1, len(grid.cards) + 1), 3):
        if len(spoilers := grid.spoilers(trio)) == 1:
            by_feature.setdefault(spoilers[0].feature, trio)
    return list(by_feature.values())
