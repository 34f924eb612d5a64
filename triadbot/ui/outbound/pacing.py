"""Puts the limiter in front of every request that discord.py makes with the bot's token, its own retries included."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass

import orjson

from triadbot.ui.internals import Request
from triadbot.ui.outbound.limiter import Limiter, Slot
from triadbot.ui.outbound.response import Response
from triadbot.ui.outbound.route_limits import check_wait

_COUNT_TOWARD_A_BAN = (401, 403, 429)
_SLOT_KEEPS_SECONDS = 0.5


@dataclass(slots=True)
class _Attempt:
    slot: Slot
    sent: bool = False


# Unset for an interaction's requests, which share the HTTP session but are outside the limit.
_attempt: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)


@dataclass(frozen=True, slots=True)
class Pacing:
    limiter: Limiter

    def around(self, request: Request) -> Request:
        """A request waits here first, so that it holds none of its route's limit while more urgent ones pass it."""

        async def paced(*arguments: object, **options: object) -> object:
            attempt = _Attempt(await self.limiter.take())
            token = _attempt.set(attempt)
            try:
                response = await request(*arguments, **options)
            finally:
                _attempt.reset(token)
            self.limiter.responded(attempt.slot)
            return response

        return paced

    async def each_try(self, send: Callable[[], Awaitable[Response]]) -> Response:
        """For everything that the HTTP session sends."""
        if attempt := _attempt.get():
            # A retry needs a slot of its own, and so does a first try that discord.py has held up.
            if attempt.sent or asyncio.get_running_loop().time() - attempt.slot.taken_at > _SLOT_KEEPS_SECONDS:
                attempt.slot = await self.limiter.take()
            attempt.sent = True
        response = await send()
        if attempt and response.status in _COUNT_TOWARD_A_BAN:
            self.limiter.refused(attempt.slot)
        if response.status == 429 and response.headers.get("Content-Type", "").startswith("application/json"):
            # discord.py would sleep through a wait of any length, for an interaction too.
            check_wait(float(orjson.loads(response.body).get("retry_after", 0)))
        return response
