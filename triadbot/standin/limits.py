"""Simulates Discord's rate limits. Each allows some requests in a fixed period, which starts with the first request."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from triadbot.standin.wire import seconds_since

SEND = "POST /channels/{channel}/messages"
EDIT = "PATCH /channels/{channel}/messages/{message}"
DELETE = "DELETE /channels/{channel}/messages/{message}"
TOO_MANY_OLD_EDITS = 30046


class Rate(NamedTuple):
    requests: int
    seconds: float


# A route with no known limit reports this rate. Without such headers, discord.py sends one request at a time.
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


class Admission(NamedTuple):
    """The rate limits' decision on one request: the headers for its response, and `retry_after` if it is refused."""

    headers: dict[str, str]
    retry_after: float | None = None
    scope: str = "user"
    code: int = 0


class RateLimits:
    """Counts the bot's requests against Discord's rate limits.

    Discord publishes only `overall`, and that `old_edits` exists. Bots' authors report the sizes of `sends` and
    `threads`. All else here is a guess.
    """

    def __init__(self, *, enabled: bool) -> None:
        self.enabled = enabled
        self.overall = Rate(50, 1.0)
        # The next five limits apply to each channel separately.
        self.sends = Rate(5, 5.0)
        self.edits = Rate(5, 5.0)
        self.deletes = Rate(5, 1.0)
        self.threads = Rate(50, 300.0)
        self.old_edits = Rate(3, 10.0)
        self.old_after = 3600.0
        """Once a message is this many seconds old, an edit of it also counts toward `old_edits`."""
        self.webhooks = Rate(5, 2.0)
        """This limits the follow-ups and edits through one interaction's token."""
        self._overall = Window()
        self._windows: dict[tuple[str, str], Window] = {}
        self._next_clearing = 0.0

    def admit(self, route: str, path: Mapping[str, str]) -> Admission:
        """Counts a request made with the bot's token, and returns its rate limit headers and any wait."""
        now, channel = time.monotonic(), path.get("channel", "")
        if self.enabled and not self._overall.take(self.overall, now):
            return Admission({"X-RateLimit-Global": "true"}, self._overall.seconds_left(now), "global")
        if route.endswith("/threads"):
            return self._count("threads", channel, self.threads, now)
        rate = {SEND: self.sends, EDIT: self.edits, DELETE: self.deletes}.get(route, AMPLE)
        admission = self._count(route, channel, rate, now)
        if route == EDIT and admission.retry_after is None and seconds_since(int(path["message"])) >= self.old_after:
            # No header warns of this cap.
            wait = self._count("old edits", channel, self.old_edits, now).retry_after
            return Admission(admission.headers, wait, code=TOO_MANY_OLD_EDITS)
        return admission

    def admit_webhook(self, token: str) -> Admission:
        return self._count("webhooks", token, self.webhooks, time.monotonic())

    def _count(self, bucket: str, owner: str, rate: Rate, now: float) -> Admission:
        if now >= self._next_clearing:
            self._windows = {key: window for key, window in self._windows.items() if window.closes > now}
            self._next_clearing = now + 60
        if self.enabled and rate is not AMPLE:
            window = self._windows.setdefault((bucket, owner), Window())
        else:
            rate, window = AMPLE, Window()
        admitted = window.take(rate, now)
        left = window.seconds_left(now)
        headers = {
            "X-RateLimit-Bucket": bucket,
            "X-RateLimit-Limit": str(rate.requests),
            "X-RateLimit-Remaining": str(max(0, rate.requests - window.used)),
            "X-RateLimit-Reset": f"{time.time() + left:.3f}",
            "X-RateLimit-Reset-After": f"{left:.3f}",
        }
        return Admission(headers, None if admitted else left)
