"""Flags a solo run that was so fast that the player may have cheated.

No public data says how fast an honest player can be, so a flag is only shown to admins. It never punishes anyone.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from triadbot.game.actions import SECOND
from triadbot.game.formats.solo import Run
from triadbot.game.formats.state import State

QUICK_START = 2 * SECOND
QUICK_RUN = 5 * SECOND
TIMES_THE_FIELD = 4
SMALLEST_FIELD = 3


class Unusual(Enum):
    QUICK_START = auto()
    QUICK_RUN = auto()
    FAR_AHEAD = auto()


@dataclass(frozen=True, slots=True)
class Evidence:
    to_first_hap: int
    total: int
    errors: int
    field: int
    """How many other people solved the same grid."""
    field_median: int | None

    @classmethod
    def of(cls, run: State, field: int, field_median: int | None) -> Evidence:
        """Returns a solved run's total time, time to the first Hap and mistakes, beside how others did on its grid.

        `field` is how many other people solved the same grid, and `field_median` is their median time.
        """
        if not isinstance(run, Run):
            raise TypeError(run)
        to_first_hap, total = max(0, run.found[0].at - run.shown_at), run.results()[0].millis or 0
        return cls(to_first_hap, total, run.mistakes, field, field_median)

    @property
    def unusual(self) -> list[Unusual]:
        far_ahead = self.field >= SMALLEST_FIELD and self.total * TIMES_THE_FIELD < (self.field_median or 0)
        found = {
            Unusual.QUICK_START: self.to_first_hap < QUICK_START,
            Unusual.QUICK_RUN: self.total < QUICK_RUN,
            Unusual.FAR_AHEAD: far_ahead,
        }
        return [kind for kind, is_so in found.items() if is_so]
