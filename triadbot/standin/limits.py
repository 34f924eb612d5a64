"""Rate limits, counted in fixed windows that open with their first request."""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple

SEND = "POST /channels/{channel}/messages"


class Rate(NamedTuple):
    requests: int
    seconds: float


# Given no headers, discord.py sends a route's requests one at a time, which Discord does not make it do.
AMPLE = Rate(10_000, 1.0)


@dataclass(slots=True)
class Window:
    closes: float = 0.0
    used: int = 0

    def take(self, rate: Rate, now: float) -> bool:
        if now >= self.closes:
            self.closes, self.used = now + rate.seconds, 0
        self.used += 1
        return self.used <= rate.requests

    def seconds_left(self, now: float) -> float:
        return math.ceil((self.closes - now) * 1000) / 1000


class Verdict(NamedTuple):
    headers: dict[str, str]
    retry_after: float | None = None
    everywhere: bool = False


class RateLimits:
    def __init__(self, *, enabled: bool) -> None:
        self.enabled = enabled
        self.overall = Rate(50, 1.0)
        self.sends = Rate(5, 5.0)
        self._overall = Window()
        self._channels: dict[str, Window] = {}

    def admit(self, route: str, channel: str) -> Verdict:
        """Count a request made with the bot's token."""
        now = time.monotonic()
        if self.enabled and not self._overall.take(self.overall, now):
            return Verdict({"X-RateLimit-Global": "true"}, self._overall.seconds_left(now), everywhere=True)
        if self.enabled and route == SEND:
            rate, window = self.sends, self._channels.setdefault(channel, Window())
        else:
            rate, window = AMPLE, Window()
        admitted = window.take(rate, now)
        left = window.seconds_left(now)
        headers = {
            "X-RateLimit-Bucket": route,
            "X-RateLimit-Limit": str(rate.requests),
            "X-RateLimit-Remaining": str(max(0, rate.requests - window.used)),
            "X-RateLimit-Reset": f"{time.time() + left:.3f}",
            "X-RateLimit-Reset-After": f"{left:.3f}",
        }
        return Verdict(headers, None if admitted else left)
