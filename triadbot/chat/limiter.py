"""Keeps the bot's requests within Discord's limits, and sends the most urgent first.

`Limiter` keeps the limit on all requests in a second, with one slot for each. A request holds its slot for a second
from when Discord received it, so Discord never counts too many, as long as none takes over a second to get there.

`RouteLimit` keeps the limit on one route in one channel or server, such as 50 new threads in five minutes.

`Pacing` puts every request of discord.py's through the limiter, retries included. An interaction's request needs no
slot, but Discord counts its refusal toward a ban all the same. It also stores the limit on new threads, and hands that
to `RouteLimit` after a restart.
"""

from __future__ import annotations

import asyncio
import heapq
import math
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from http import HTTPStatus
from types import SimpleNamespace
from typing import Any

import aiohttp
import discord
import yarl

from triadbot.chat.ids import host_time
from triadbot.errors import PlayerError
from triadbot.game.actions import SECOND
from triadbot.language import tr
from triadbot.play.tasks import Urgency, urgency
from triadbot.store.thread_limits import ThreadLimit, ThreadLimits

Request = Callable[..., Awaitable[Any]]

BUSY_SECONDS = 10
# Discord bans an address at 10,000 refusals in ten minutes, which is 17 a second.
MOST_REFUSALS_A_SECOND = 12

_LATEST_ARRIVAL_SECONDS = 1.0
# A slot is held this much longer, since the time of arrival is an estimate and a timer may fire a moment early.
_SPARE_SECONDS = 0.01
# Turns go first, but a queue of them that never empties must not stop all else.
_FIRST_CHOICE = (*[Urgency.TURN] * 8, Urgency.REPLY, *[Urgency.TURN] * 9, Urgency.REPLY, Urgency.AGENDA)

# A wait that Discord demands on a route is remembered only up to this length, since a longer one may be a mistake.
_LONGEST_LIMIT_SECONDS = 600
# A limit that resets this soon is not stored, since it is over before the bot can restart.
_BRIEF_SECONDS = 1.0

# A request that would wait longer than this for its route raises, so that a game can pause and in the end give up.
_longest_wait = ContextVar("longest wait", default=30.0)

_COUNT_TOWARD_A_BAN = (401, 403, 429)
_SLOT_KEEPS_SECONDS = 0.5
# Cloudflare may ask for an hour. The bot tries again sooner, in case it was a passing fault.
_LONGEST_BLOCK_SECONDS = 60
# discord.py sends this with the bot's token, and leaves it off an interaction's requests.
_USER_AGENT = f"DiscordBot (https://github.com/Rapptz/discord.py, {discord.__version__})"


@dataclass(slots=True, eq=False)
class Slot:
    taken_at: float
    frees_at: float = math.inf
    refused: bool = False


@dataclass(order=True, slots=True)
class _Release:
    at: float
    slot: Slot = field(compare=False)


@dataclass(slots=True, eq=False)
class _Waiter:
    since: float
    slot: asyncio.Future[Slot]


class Limiter:
    def __init__(self, requests_a_second: int, share: float = 1.0) -> None:
        """`share` is the fraction of the shards that this process serves. It gets that fraction of the requests."""
        self._rate = requests_a_second * share
        self._size = max(1, int(self._rate))
        self._hold = max(1.0, 1 / self._rate)
        self._hold_refused = self._hold * max(1.0, requests_a_second / MOST_REFUSALS_A_SECOND)
        self._held: set[Slot] = set()
        self._releases: list[_Release] = []
        self._queues: dict[Urgency, deque[_Waiter]] = {level: deque() for level in Urgency}
        self._timer: asyncio.TimerHandle | None = None
        self._quickest_response = math.inf
        self._agenda_waits_until = -math.inf
        self.requests = self.refusals = 0

    @property
    def wait(self) -> float:
        """Estimates how many seconds it will take to send the waiting requests, not counting the agenda's."""
        turns = self._queues[Urgency.TURN]
        waited = _now() - turns[0].since if turns else 0.0
        return max(waited, (len(turns) + len(self._queues[Urgency.REPLY])) / self._rate)

    @property
    def is_near_a_ban(self) -> bool:
        """Returns whether Discord is refusing requests so often that it may ban the bot.

        Only interactions' requests can cause that, since all others wait for a slot.
        """
        self._release_due(_now())
        return len(self._held) > self._size and sum(slot.refused for slot in self._held) > self._size

    def check_not_busy(self) -> None:
        """Raises PlayerError if requests are so backed up that a new match would be slow to play."""
        if self.wait > BUSY_SECONDS:
            raise PlayerError(
                tr("So many games are on that a new match would be slow to play. Please try again in a few minutes.")
            )

    async def take(self) -> Slot:
        """Waits until one request may be sent. Its place in the queue depends on the running task's urgency."""
        level, waiter = urgency(), _Waiter(_now(), asyncio.get_running_loop().create_future())
        self._queues[level].append(waiter)
        self._admit()
        try:
            return await waiter.slot
        except asyncio.CancelledError:
            if waiter in self._queues[level]:
                self._queues[level].remove(waiter)
            raise

    def responded(self, slot: Slot) -> None:
        """Notes that a request has had its response, and brings forward the time when its slot is free if it can.

        Until then the request is assumed to have taken a full second to reach Discord.
        """
        now = _now()
        self._quickest_response = min(self._quickest_response, now - slot.taken_at)
        frees_at = now - self._quickest_response + self._hold + _SPARE_SECONDS
        if frees_at < slot.frees_at and not slot.refused:
            self._hold_until(slot, frees_at)
            self._admit()

    def refused(self, slot: Slot | None) -> None:
        """Counts a 401, 403 or 429, and keeps the request's slot taken for longer, which slows the bot to avoid a ban.

        Pass None for an interaction's request. It had no slot, so its refusal takes one now.
        """
        slot = slot or Slot(_now())
        self.refusals += 1
        slot.refused = True
        self._hold_until(slot, _now() + self._hold_refused)

    def _has_room(self, level: Urgency, now: float) -> bool:
        free = self._size - len(self._held)
        if level is not Urgency.AGENDA or free > self._size / 2:
            return free > 0
        # The agenda leaves a few slots for a turn that may come, and spreads its requests so that slots free evenly.
        spared = 0 if self._queues[Urgency.TURN] or self._queues[Urgency.REPLY] else self._size // 12
        return free > spared and now >= self._agenda_waits_until

    def _grant(self, level: Urgency, now: float) -> Slot:
        self.requests += 1
        if level is Urgency.AGENDA:
            # Timers wake late, so a little lost time may be made up.
            self._agenda_waits_until = max(self._agenda_waits_until, now - 2 / self._rate) + 1 / self._rate
        slot = Slot(now)
        self._hold_until(slot, now + _LATEST_ARRIVAL_SECONDS + self._hold)
        return slot

    def _hold_until(self, slot: Slot, at: float) -> None:
        slot.frees_at = at
        self._held.add(slot)
        heapq.heappush(self._releases, _Release(at, slot))

    def _release_due(self, now: float) -> None:
        while self._releases and self._releases[0].at <= now:
            slot = heapq.heappop(self._releases).slot
            if slot.frees_at <= now:
                self._held.discard(slot)

    def _admit(self) -> None:
        """Gives a slot to every waiting request that may go now, and sets a timer for when the next may go."""
        now = _now()
        self._release_due(now)
        while (level := self._next_level(now)) is not None:
            waiter = self._queues[level].popleft()
            if not waiter.slot.cancelled():
                waiter.slot.set_result(self._grant(level, now))
        if self._timer:
            self._timer.cancel()
        if any(self._queues.values()):
            times = (self._releases[0].at, self._agenda_waits_until)
            self._timer = asyncio.get_running_loop().call_later(min(at for at in times if at > now) - now, self._admit)

    def _next_level(self, now: float) -> Urgency | None:
        levels = (_FIRST_CHOICE[self.requests % len(_FIRST_CHOICE)], *Urgency)
        return next((level for level in levels if self._queues[level] and self._has_room(level, now)), None)


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Makes a request in this block raise `discord.RateLimited` if its route's limit would hold it for longer."""
    token = _longest_wait.set(seconds)
    try:
        yield
    finally:
        _longest_wait.reset(token)


def _check_wait(seconds: float) -> None:
    """Raises `discord.RateLimited` if the running task may not wait this long for a limit."""
    if seconds > _longest_wait.get():
        raise discord.RateLimited(seconds)


class RouteLimit:
    """Makes requests wait for Discord's rate limit on one route, in place of discord.py's own class for that.

    With `max_ratelimit_timeout`, that class refuses requests which Discord would take. Without it, the request that
    uses up a limit does not return until the limit resets.
    """

    def __init__(self, _max_ratelimit_timeout: object = None) -> None:
        # Until Discord has named the limit, requests go one at a time.
        self._limit = self.remaining = 1
        self._on_their_way = 0
        self._resets_at: float | None = None
        self._last_used = _now()
        self._responded = asyncio.Event()

    async def __aenter__(self) -> RouteLimit:
        while True:
            now = self._last_used = _now()
            if self._resets_at is not None and now >= self._resets_at:
                self.remaining, self._resets_at = self._limit, None
            if self.remaining > self._on_their_way:
                self._on_their_way += 1
                return self
            if self.remaining == 0 and self._resets_at is not None:
                _check_wait(self._resets_at - now)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._resets_at):
                    await self._responded.wait()

    async def __aexit__(self, _type: object, error: BaseException | None, _trace: object) -> None:
        self._on_their_way -= 1
        if isinstance(error, discord.RateLimited) and error.retry_after <= _LONGEST_LIMIT_SECONDS:
            self.remaining, self._resets_at = 0, _now() + error.retry_after
        self._responded.set()
        self._responded.clear()

    def update(self, response: aiohttp.ClientResponse, **_options: object) -> None:
        headers = response.headers
        # Responses can overtake each other, and the lowest count of a period is its latest.
        known = math.inf if self._resets_at is None else self.remaining
        self._limit = max(1, int(headers.get("X-RateLimit-Limit", 1)))
        self.remaining = int(min(known, int(headers["X-RateLimit-Remaining"])))
        self._resets_at = _now() + float(headers.get("X-RateLimit-Reset-After", 1))

    def is_inactive(self) -> bool:
        """Returns whether the route has been unused for so long that discord.py may forget its limit."""
        return not self._on_their_way and _now() > max(self._last_used + 300, self._resets_at or 0)


class HeldBackError(aiohttp.ClientError):
    """The request was not sent, since Discord might refuse it, and more refusals could get the bot banned."""


@dataclass(slots=True)
class _Attempt:
    slot: Slot
    sent: bool = False


class Pacing:
    thread_limits: ThreadLimits
    """This is set once the database is open."""

    def __init__(self, limiter: Limiter) -> None:
        self._limiter = limiter
        self._blocked_until = -math.inf
        self.trace = aiohttp.TraceConfig()
        """discord.py is given this as `http_trace`, so that every try of a request is seen here."""
        self.trace.on_request_start.append(self._before_each_try)
        self.trace.on_request_end.append(self._after_each_try)

    def around(self, request: Request) -> Request:
        """Returns `request` wrapped so that it waits for a slot first.

        It waits before it enters its route's limit, so that more urgent requests on the same route can pass it.
        """

        async def paced(*arguments: object, **options: object) -> object:
            attempt = _Attempt(await self._limiter.take())
            # discord.py passes unknown options on to aiohttp, which hands this one to the trace's callbacks.
            response = await request(*arguments, **options, trace_request_ctx=attempt)
            self._limiter.responded(attempt.slot)
            return response

        return paced

    async def _before_each_try(
        self, _session: object, context: SimpleNamespace, request: aiohttp.TraceRequestStartParams
    ) -> None:
        request.headers.setdefault("User-Agent", _USER_AGENT)
        if (channel_id := _channel_of_new_thread(request)) and not context.trace_request_ctx.sent:
            await self._before_a_new_thread(channel_id)
        now = _now()
        if attempt := context.trace_request_ctx:
            if now < self._blocked_until:
                raise HeldBackError
            # A retry needs a slot of its own, and so does a first try that discord.py has held up.
            if attempt.sent or now - attempt.slot.taken_at > _SLOT_KEEPS_SECONDS:
                attempt.slot = await self._limiter.take()
            attempt.sent = True
        elif _is_an_interactions(request.url) and (now < self._blocked_until or self._limiter.is_near_a_ban):
            raise HeldBackError

    async def _after_each_try(
        self, _session: object, context: SimpleNamespace, request: aiohttp.TraceRequestEndParams
    ) -> None:
        attempt, response = context.trace_request_ctx, request.response
        if (channel_id := _channel_of_new_thread(request)) and "X-RateLimit-Remaining" in response.headers:
            await self._store_thread_limit(channel_id, response)
        if response.status not in _COUNT_TOWARD_A_BAN or not (attempt or _is_an_interactions(request.url)):
            return
        self._limiter.refused(attempt.slot if attempt else None)
        if response.status != HTTPStatus.TOO_MANY_REQUESTS:
            return
        if response.content_type == "application/json":
            # discord.py would sleep through a wait of any length, for an interaction too.
            _check_wait(float((await response.json()).get("retry_after", 0)))
        elif (seconds := response.headers.get("Retry-After", "")).isdecimal():
            # This one is Cloudflare's, which refuses everything from the bot's address.
            self._blocked_until = _now() + min(int(seconds), _LONGEST_BLOCK_SECONDS)

    async def _before_a_new_thread(self, channel_id: int) -> None:
        # A limit that the last process used up is treated like the 429 that Discord would send. The route's
        # `RouteLimit` holds the other requests meanwhile, and learns of a long wait from the error.
        if (seconds := (self.thread_limits.used_up_until.get(channel_id, 0) - host_time()) / SECOND) > 0:
            _check_wait(seconds)
            await asyncio.sleep(seconds)
        await self.thread_limits.count(channel_id, host_time())

    async def _store_thread_limit(self, channel_id: int, response: aiohttp.ClientResponse) -> None:
        now, remaining = host_time(), int(response.headers["X-RateLimit-Remaining"])
        seconds = float(response.headers.get("X-RateLimit-Reset-After", 0))
        if _BRIEF_SECONDS < seconds <= _LONGEST_LIMIT_SECONDS:
            await self.thread_limits.note(ThreadLimit(channel_id, remaining, now + round(seconds * SECOND)), now)


def _channel_of_new_thread(request: aiohttp.TraceRequestStartParams | aiohttp.TraceRequestEndParams) -> int | None:
    """Returns the id of the channel in which a request opens a thread, or None for any other request."""
    match request.method, request.url.parts[-3:]:
        case "POST", ("channels", channel_id, "threads"):
            return int(channel_id)
    return None


def _is_an_interactions(url: yarl.URL) -> bool:
    return "interactions" in url.parts or "webhooks" in url.parts


def _now() -> float:
    return asyncio.get_running_loop().time()
