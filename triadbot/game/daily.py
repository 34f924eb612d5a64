"""Works out which Daily is open when, a player's streak, and the row of coloured squares that shares a result.

A `day` is the number of a Daily, and a Daily is open until its date has ended in every time zone.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta, timezone, tzinfo
from enum import Enum, StrEnum, auto

from triadbot.game import days
from triadbot.game.actions import SECOND, Entry, Kind, Verdict
from triadbot.game.formats.solo import Run

LAST_ZONE = timezone(timedelta(hours=-12))
"""The time zone furthest behind UTC. A Daily closes at midnight there."""

DAYS_FOR_A_FREEZE = 7
MOST_FREEZES = 2


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"


def date_of(day: int) -> date:
    return days.FIRST_DAILY + timedelta(days=day - 1)


def day_at(at: int, zone: tzinfo) -> int:
    """Returns the number of the Daily that people in `zone` play at the time `at`."""
    return max(days.daily_number(days.day_of(at, zone)), oldest_open(at))


def oldest_open(at: int) -> int:
    """Returns the number of the oldest Daily that can still be started somewhere on Earth."""
    return days.daily_number(days.day_of(at, LAST_ZONE))


def begins(day: int, zone: tzinfo) -> int:
    return days.moment(date_of(day), 0, zone)


def closes(day: int) -> int:
    return begins(day + 1, LAST_ZONE)


def week_of(day: int, back: int = 0) -> range:
    """Returns the numbers of the Dailies, Monday to Sunday, in the week of `day` or `back` weeks before it."""
    monday = day - date_of(day).weekday() - 7 * back
    return range(monday, monday + 7)


def month_of(day: int, back: int = 0) -> range:
    today = date_of(day)
    month = today.year * 12 + today.month - 1 - back
    return range(*(days.daily_number(date(each // 12, each % 12 + 1, 1)) for each in (month, month + 1)))


def days_of(period: Period, today: int, back: int = 0) -> range | None:
    """Returns the numbers of the Dailies in this day, week or month, or in the one `back` periods earlier.

    Returns None for `Period.ALL`.
    """
    match period:
        case Period.TODAY:
            return range(today - back, today - back + 1)
        case Period.WEEK:
            return week_of(today, back)
        case Period.MONTH:
            return month_of(today, back)
    return None


@dataclass(frozen=True, slots=True)
class Streak:
    last_day: int = 0
    """The number of the latest Daily, solved or missed, that has been counted so far."""
    length: int = 0
    best: int = 0
    freezes: int = 0
    """How many missed days the streak can survive. Every seventh day of a streak adds one, up to `MOST_FREEZES`."""

    def on(self, today: int) -> Streak:
        """Returns the streak as it stands on the day `today`.

        Each earlier day that was missed uses a freeze or breaks the streak. Today is not missed, as it can still be
        played.
        """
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
    """Works out a person's streak. `solved` maps the number of each Daily that they finished to whether they solved it.

    The order in which they played does not matter. A freeze can cover a missed day only after the day `freezes_after`,
    so a streak that broke before freezes existed stays broken. An `excused` day that was not solved neither lengthens
    nor breaks the streak.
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


SQUARES = 8
# For each stretch of a run, these are the longest time that counts as quick and the longest that counts as steady.
_PACES = ((10 * SECOND, 25 * SECOND), (30 * SECOND, 75 * SECOND), (10 * SECOND, 25 * SECOND))


class Square(Enum):
    QUICK = auto()
    STEADY = auto()
    SLOW = auto()
    MISS = auto()
    UNSOLVED = auto()


def squares(run: Run, log: Sequence[Entry]) -> list[Square]:
    """Returns the row of squares that a player shares, which shows how quick they were and when they called wrong Haps.

    Time runs from left to right, in three parts: up to the first Hap, up to the last Hap, and up to the Gyul. The Haps
    in between are ignored, so the row does not give away how many Haps the grid has.
    """
    whole = max(1, run.last_at - run.shown_at)
    # An unsolved run shows no pace, since that would give away that the grid has more Haps than were found.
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
    for took, width, (quick, steady) in zip((first, last - first, whole - last), widths, _PACES, strict=True):
        line += [Square.QUICK if took <= quick else Square.STEADY if took <= steady else Square.SLOW] * width
    return line
