"""Watches every request that discord.py makes, its own retries included.

A request with the bot's token waits for the limiter. An interaction's request is outside that limit, but Discord counts
its refusal toward a ban all the same.
"""

from __future__ import annotations

import asyncio
import math
from contextvars import ContextVar
from dataclasses import dataclass
from http import HTTPStatus

import aiohttp
import discord
import yarl

from triadbot.chat.internals import Request
from triadbot.chat.limiter import Limiter, Slot
from triadbot.chat.route_limits import check_wait

_COUNT_TOWARD_A_BAN = (401, 403, 429)
_SLOT_KEEPS_SECONDS = 0.5
# Cloudflare may ask for an hour. The bot tries again sooner, in case it was a passing fault.
_LONGEST_BLOCK_SECONDS = 60
# discord.py sends this with the bot's token, and leaves it off an interaction's requests.
_USER_AGENT = f"DiscordBot (https://github.com/Rapptz/discord.py, {discord.__version__})"


class HeldBackError(aiohttp.ClientError):
    """The request was not sent, since its refusal would bring a ban nearer."""


@dataclass(slots=True)
class _Attempt:
    slot: Slot
    sent: bool = False


# It is set only during a request with the bot's token.
_attempt: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)


class Pacing:
    def __init__(self, limiter: Limiter) -> None:
        self._limiter = limiter
        self._blocked_until = -math.inf
        self.trace = aiohttp.TraceConfig()
        """Pass this to discord.py as `http_trace`."""
        self.trace.on_request_start.append(self._before_each_try)
        self.trace.on_request_end.append(self._after_each_try)

    def around(self, request: Request) -> Request:
        """A request waits here first, so that it holds none of its route's limit while more urgent ones pass it."""

        async def paced(*arguments: object, **options: object) -> object:
            attempt = _Attempt(await self._limiter.take())
            token = _attempt.set(attempt)
            try:
                response = await request(*arguments, **options)
            finally:
                _attempt.reset(token)
            self._limiter.responded(attempt.slot)
            return response

        return paced

    async def _before_each_try(
        self, _session: object, _context: object, request: aiohttp.TraceRequestStartParams
    ) -> None:
        request.headers.setdefault("User-Agent", _USER_AGENT)
        now = asyncio.get_running_loop().time()
        if attempt := _attempt.get():
            if now < self._blocked_until:
                raise HeldBackError
            # A retry needs a slot of its own, and so does a first try that discord.py has held up.
            if attempt.sent or now - attempt.slot.taken_at > _SLOT_KEEPS_SECONDS:
                attempt.slot = await self._limiter.take()
            attempt.sent = True
        elif _is_an_interactions(request.url) and (now < self._blocked_until or self._limiter.is_near_a_ban):
            raise HeldBackError

    async def _after_each_try(self, _session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
        attempt, response = _attempt.get(), request.response
        if response.status not in _COUNT_TOWARD_A_BAN or not (attempt or _is_an_interactions(request.url)):
            return
        self._limiter.refused(attempt.slot if attempt else None)
        if response.status != HTTPStatus.TOO_MANY_REQUESTS:
            return
        if response.content_type == "application/json":
            # discord.py would sleep through a wait of any length, for an interaction too.
            check_wait(float((await response.json()).get("retry_after", 0)))
        elif (seconds := response.headers.get("Retry-After", "")).isdecimal():
            # This one is Cloudflare's, which refuses everything from the bot's address.
            self._blocked_until = asyncio.get_running_loop().time() + min(int(seconds), _LONGEST_BLOCK_SECONDS)


def _is_an_interactions(url: yarl.URL) -> bool:
    return "interactions" in url.parts or "webhooks" in url.parts
