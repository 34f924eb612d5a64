"""A streak is the number of Dailies in a row that were solved. A freeze covers one that was missed or failed."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

DAYS_FOR_A_FREEZE = 7
MOST_FREEZES = 2


@dataclass(frozen=True, slots=True)
class Streak:
    last_day: int = 0
    """The last Daily that is accounted for."""
    length: int = 0
    best: int = 0
    freezes: int = 0

    def on(self, today: int) -> Streak:
        """Today's Daily may still be played, so it breaks nothing."""
        return self._unsolved_until(today - 1)

    def after(self, day: int, *, solved: bool) -> Streak:
        if not solved:
            return self._unsolved_until(day)
        before = self.on(day)
        length = before.length + 1
        freezes = min(MOST_FREEZES, before.freezes + (length % DAYS_FOR_A_FREEZE == 0))
        return Streak(day, length, max(length, before.best), freezes)

    def _unsolved_until(self, day: int) -> Streak:
        missed = day - self.last_day
        if missed <= 0:
            return self
        if missed > self.freezes:
            return Streak(day, 0, self.best)
        return replace(self, last_day=day, freezes=self.freezes - missed)


def streak_from(solved: Mapping[int, bool], freezes_after: int | None = None, excused: Collection[int] = ()) -> Streak:
    """From all of a person's finished attempts, by day, so the order in which they were played does not matter.

    No freeze covers a day up to `freezes_after`, as a streak that broke before there were freezes stays broken.
    An `excused` day that was not solved adds nothing and breaks nothing.
    """
    streak = Streak()
    for day in sorted({*solved, *excused}):
        if day in excused and not solved.get(day):
            streak = replace(streak.on(day), last_day=day)
            continue
        unbroken = solved[day] and streak.last_day == day - 1
        if freezes_after is not None and day <= freezes_after and not unbroken:
            streak = Streak(best=streak.best)
        streak = streak.after(day, solved=solved[day])
    return streak
