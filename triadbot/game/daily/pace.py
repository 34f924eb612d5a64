"""A run as a line of squares, to share. It is the same line however many Haps the grid has.

The line is the run from left to right, in three stretches: to the first Hap, to the last Hap, and to the Gyul. Nothing
between the first Hap and the last is looked at.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto

from triadbot.game.actions import SECOND, Entry, Kind, Verdict
from triadbot.game.formats.solo import Run

SQUARES = 8
# For each stretch, the longest that is quick and the longest that is steady.
_LIMITS = ((10 * SECOND, 25 * SECOND), (30 * SECOND, 75 * SECOND), (10 * SECOND, 25 * SECOND))


class Square(Enum):
    QUICK = auto()
    STEADY = auto()
    SLOW = auto()
    MISS = auto()
    UNSOLVED = auto()


def squares(run: Run, log: Sequence[Entry]) -> list[Square]:
    whole = max(1, run.last_at - run.shown_at)
    # The stretches of an unsolved run would show that the grid has more Haps than it found.
    line = _stretches(run, whole) if run.solved else [Square.UNSOLVED] * SQUARES
    misses = [entry.action.at for entry in log if entry.action.kind is Kind.HAP and entry.verdict is not Verdict.RIGHT]
    free = list(range(SQUARES))
    for at in misses[:SQUARES]:
        wanted = (at - run.shown_at) * SQUARES // whole
        _, place = min((abs(each - wanted), each) for each in free)
        free.remove(place)
        line[place] = Square.MISS
    return line


def _stretches(run: Run, whole: int) -> list[Square]:
    first, last = run.found[0].at - run.shown_at, run.found[-1].at - run.shown_at
    # Each stretch has one square at least.
    first_ends = min(max(round(first * SQUARES / whole), 1), SQUARES - 2)
    last_ends = min(max(round(last * SQUARES / whole), first_ends + 1), SQUARES - 1)
    widths = first_ends, last_ends - first_ends, SQUARES - last_ends
    line: list[Square] = []
    for took, width, (quick, steady) in zip((first, last - first, whole - last), widths, _LIMITS, strict=True):
        line += [Square.QUICK if took <= quick else Square.STEADY if took <= steady else Square.SLOW] * width
    return line
