"""Paces scheduled posts, so that live turns go first within Discord's 50 requests a second."""

from __future__ import annotations

import asyncio
from collections import deque

# Below the limit by enough that a burst of calls, which never waits here, still fits.
REQUESTS_A_SECOND = 46
LEAST_POSTS_A_SECOND = 2


class Budget:
    def __init__(self, share: float) -> None:
        """`share` is this process's part of all the shards, and so of the budget that they have between them."""
        self._share = share
        self._requests: deque[float] = deque(maxlen=4 * REQUESTS_A_SECOND)
        self._posts: deque[float] = deque(maxlen=4 * REQUESTS_A_SECOND)
        self._last_in_line: asyncio.Task[None] | None = None

    def note_request(self) -> None:
        """For every request that counts toward the limit."""
        self._requests.append(asyncio.get_running_loop().time())

    async def wait_for_room(self) -> None:
        """Before each request that can wait."""
        self._last_in_line = asyncio.create_task(self._wait_behind(self._last_in_line))
        await self._last_in_line

    async def _wait_behind(self, ahead: asyncio.Task[None] | None) -> None:
        # A line of tasks, where a lock would do, because SimCord can tell that these wait only for the clock.
        if ahead:
            await asyncio.wait([ahead])
        now = asyncio.get_running_loop().time()
        live = max(0, sum(now - at < 1 for at in self._requests) - sum(now - at < 1 for at in self._posts))
        rate = max(REQUESTS_A_SECOND * self._share - live, LEAST_POSTS_A_SECOND * self._share)
        # The time that was meant is kept, not the time of waking, or every late wake would slow the rest.
        self._posts.append(max(now, self._posts[-1] + 1 / rate) if self._posts else now)
        await asyncio.sleep(self._posts[-1] - now)
