"""Stores how many more threads Discord lets the bot open in each channel, so that a restarted bot isn't refused.

That limit lasts for minutes, while the others are over within seconds. A thread is counted before it is asked for,
since the bot may be killed before Discord answers. Within one process, `RouteLimit` keeps the limit.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import aiohttp
from discord.http import Route

from triadbot.chat.ids import host_time
from triadbot.chat.limiter import LONGEST_LIMIT_SECONDS, Request, check_wait
from triadbot.game.actions import SECOND
from triadbot.store import thread_limits
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.thread_limits import ThreadLimit

_NEW_THREAD = "POST", "/channels/{channel_id}/threads"
# A limit that resets this soon is over before the bot can restart.
_BRIEF_SECONDS = 1.0


class ThreadLimits:
    def __init__(self, db: Callable[[], Database]) -> None:
        """`db` returns the database, which is built after the bot's requests are set up."""
        self._db = db
        self._limits: dict[int, ThreadLimit] = {}
        self._used_up_until: dict[int, int] = {}
        """This maps each channel whose limit the last process used up to the time when the limit resets."""

    async def load(self) -> None:
        self._limits = {each.channel_id: each for each in await self._db().read(thread_limits.load)}
        self._used_up_until = {each.channel_id: each.resets_at for each in self._limits.values() if not each.remaining}

    def around(self, request: Request) -> Request:
        """Returns `request` wrapped so that opening a thread first takes one from the channel's stored limit.

        If that limit was used up before the restart, the request waits for it to reset.
        """

        async def counted(route: Route, **options: object) -> object:
            if (route.method, route.path) == _NEW_THREAD:
                await self._count(int(route.channel_id or 0))
            return await request(route, **options)

        return counted

    async def note_response(self, _session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
        """Stores the limit that Discord names in its response to a request for a new thread."""
        match end.method, end.url.parts[-3:], end.response.headers:
            case "POST", ("channels", channel, "threads"), headers if "X-RateLimit-Remaining" in headers:
                seconds, remaining = float(headers.get("X-RateLimit-Reset-After", 0)), headers["X-RateLimit-Remaining"]
                if _BRIEF_SECONDS < seconds <= LONGEST_LIMIT_SECONDS:
                    await self._note(ThreadLimit(int(channel), int(remaining), host_time() + round(seconds * SECOND)))

    async def _note(self, named: ThreadLimit) -> None:
        known = self._limits.get(named.channel_id)
        # Discord's count leaves out the requests that are still on their way, so within a period the lower one stands.
        if known and named.resets_at - known.resets_at < SECOND:
            named = replace(named, remaining=min(named.remaining, known.remaining))
        await self._save(named)

    async def _count(self, channel_id: int) -> None:
        if (seconds := (self._used_up_until.get(channel_id, 0) - host_time()) / SECOND) > 0:
            check_wait(seconds)
            await asyncio.sleep(seconds)
        if (limit := self._limits.get(channel_id)) and limit.remaining and limit.resets_at > host_time():
            await self._save(replace(limit, remaining=limit.remaining - 1))

    async def _save(self, limit: ThreadLimit) -> None:
        now = host_time()
        self._limits = {key: each for key, each in self._limits.items() if each.resets_at > now}
        self._limits[limit.channel_id] = limit
        with suppress(StoreError):
            await self._db().write(thread_limits.save, limit)
