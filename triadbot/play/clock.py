"""The clock gives Discord's time, as near as the bot can know it, since Discord's timestamps decide every call."""

from __future__ import annotations

from collections.abc import Callable
from datetime import tzinfo


class Clock:
    def __init__(self, host_time: Callable[[], int], zone: tzinfo) -> None:
        self.zone = zone
        self.host_time = host_time
        self._skew = 0

    def now(self) -> int:
        return self.host_time() + self._skew

    def observe(self, stamp: int) -> None:
        """Sets the clock by the timestamp of a message that Discord has only just taken.

        The stamp is a little old by now, so the clock runs slightly behind: time-outs come late, never early.
        """
        self._skew = stamp - self.host_time()
