"""What a run and a hunt share: one grid, dealt at the start, whose Haps are found one by one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from triadbot.game.actions import Action, Find, is_lone_gyul, missed_haps
from triadbot.game.cards import Deck
from triadbot.game.formats.state import Rules, State
from triadbot.game.grid import Grid, Trio


@dataclass(frozen=True, slots=True, kw_only=True)
class OneGrid(State):
    grid: Grid
    shown_at: int
    last_at: int
    found: tuple[Find, ...] = ()

    @classmethod
    def begin(cls, rules: Rules, start: Action) -> Self:
        return cls(rules=rules, grid=start.grids[0], shown_at=start.at, last_at=start.at)

    @property
    def deck(self) -> Deck:
        return self.grid.deck

    @property
    def grids_in_play(self) -> tuple[Grid, ...]:
        return () if self.ending else (self.grid,)

    @property
    def missed(self) -> tuple[Trio, ...]:
        return missed_haps(self.grid, self.found)

    def may_have_overtaken(self, actions: Sequence[Action], seat: int | None) -> bool:
        return is_lone_gyul(actions) and bool(self.missed)
