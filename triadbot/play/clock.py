"""Discord's time, as near as the bot can know it, and the Daily's calendar."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, timedelta, tzinfo

from triadbot.game import days


class Clock:
    def __init__(self, host_time: Callable[[], int], zone: tzinfo) -> None:
        self.zone = zone
        self._host_time = host_time
        self._skew = 0

    def now(self) -> int:
        return self._host_time() + self._skew

    def observe(self, stamp: int) -> None:
        """Sets the clock by the timestamp of a message that Discord has only just taken.

        The stamp is a little old by now, so the clock runs slightly behind: time-outs come late, never early.
        """
        self._skew = stamp - self._host_time()

    def date(self) -> date:
        return days.day_of(self.now(), self.zone)

    def today(self) -> int:
        """The number of today's Daily."""
        return days.daily_number(self.date())

    def daily_closes(self, day: int) -> int:
        today = self.date()
        return days.day_ends(today + timedelta(days=day - days.daily_number(today)), self.zone)
