"""Discord's limit on one route in one channel or server, such as 50 new threads in five minutes.

This stands in for discord.py's own class. With `max_ratelimit_timeout`, that one refuses requests which Discord would
take. Without it, the request that uses up a limit does not return until the limit resets.
"""

from __future__ import annotations

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

import aiohttp
import discord

LONGEST_LIMIT_SECONDS = 600
"""A route that Discord closes for longer is tried again when next asked for, in case it was a passing fault."""

# A longer wait raises instead, so that a game can pause, and give up in the end.
_patience = ContextVar("patience", default=30.0)


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Inside, a request that a route's limit would hold up for longer raises `discord.RateLimited`."""
    token = _patience.set(seconds)
    try:
        yield
    finally:
        _patience.reset(token)


def check_wait(seconds: float) -> None:
    if seconds > _patience.get():
        raise discord.RateLimited(seconds)


class RouteLimit:
    def __init__(self, _max_ratelimit_timeout: object = None) -> None:
        self._loop = asyncio.get_running_loop()
        # Until Discord has named the limit, requests go one at a time.
        self._limit = self.remaining = 1
        self._on_their_way = 0
        self._resets_at: float | None = None
        self._last_used = self._loop.time()
        self._responded = asyncio.Event()

    async def __aenter__(self) -> RouteLimit:
        while True:
            now = self._last_used = self._loop.time()
            if self._resets_at is not None and now >= self._resets_at:
                self.remaining, self._resets_at = self._limit, None
            if self.remaining > self._on_their_way:
                self._on_their_way += 1
                return self
            if self.remaining == 0 and self._resets_at is not None:
                check_wait(self._resets_at - now)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._resets_at):
                    await self._responded.wait()

    async def __aexit__(self, _type: object, error: BaseException | None, _trace: object) -> None:
        self._on_their_way -= 1
        if isinstance(error, discord.RateLimited) and error.retry_after <= LONGEST_LIMIT_SECONDS:
            self.remaining, self._resets_at = 0, self._loop.time() + error.retry_after
        self._responded.set()
        self._responded.clear()

    def update(self, response: aiohttp.ClientResponse, **_options: object) -> None:
        headers = response.headers
        # Responses can overtake each other, and the lowest count of a period is its latest.
        known = math.inf if self._resets_at is None else self.remaining
        self._limit = max(1, int(headers.get("X-RateLimit-Limit", 1)))
        self.remaining = int(min(known, int(headers["X-RateLimit-Remaining"])))
        self._resets_at = self._loop.time() + float(headers.get("X-RateLimit-Reset-After", 1))

    def is_inactive(self) -> bool:
        """Whether discord.py may forget it."""
        return not self._on_their_way and self._loop.time() > max(self._last_used + 300, self._resets_at or 0)
