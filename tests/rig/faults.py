"""Failures of the REST API on demand.

A pattern is a method and a path below /api/v10 with shell wildcards, such as `POST /channels/*/messages`. A fault
strikes `times` requests, or with None all of them until it is lifted. With `after`, the request takes effect first
and only its response is spoilt: the case in which a retry makes a duplicate.
"""

import asyncio
import socket
import struct
from collections.abc import Awaitable, Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from http import HTTPStatus
from typing import Self

from aiohttp import web

from triadbot.standin.rest import error_reply, rate_limited_reply
from triadbot.standin.waiting import PATIENCE, Signal

Effect = Callable[["Fault", web.Request], Awaitable[web.Response | None]]

USUAL_CODES = {403: 50013, 404: 10003}
NO_RESPONSE = 499
"""A request that is reset or left hanging is recorded with this status."""


class Fault:
    """A failure that strikes matching requests until it is lifted. Leaving its `with` block lifts it."""

    def __init__(self, pattern: str, effect: Effect, times: int | None, after: bool) -> None:
        self.pattern = pattern
        self.after = after
        self.hits = 0
        self.lifted = asyncio.Event()
        self._effect = effect
        self._times = times
        self._hit = Signal()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.lift()

    def lift(self) -> None:
        self.lifted.set()

    async def struck(self, times: int = 1, *, within: float = PATIENCE) -> None:
        await self._hit.until(lambda: self.hits >= times, f"{times} of {self.pattern}", within)

    def matches(self, line: str) -> bool:
        spent = self.lifted.is_set() or self.hits == self._times
        return not spent and fnmatchcase(line, self.pattern)

    async def strike(self, request: web.Request) -> web.Response | None:
        """Applies the fault to a request. Returns the response to send, or None to send the normal response."""
        self.hits += 1
        self._hit.notify()
        return await self._effect(self, request)


class Faults:
    def __init__(self) -> None:
        self._armed: list[Fault] = []

    def delay(self, pattern: str, seconds: float, *, times: int | None = 1, after: bool = False) -> Fault:
        """Slows a request down. Lifting the fault lets the request go on at once."""

        async def effect(fault: Fault, _: web.Request) -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(fault.lifted.wait(), seconds)

        return self._arm(Fault(pattern, effect, times, after))

    def fail(
        self, pattern: str, status: int, *, code: int | None = None, times: int | None = 1, after: bool = False
    ) -> Fault:
        """Answers with an error. Without a `code`, 403 is Missing Permissions and 404 is Unknown Channel."""
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return self.throttle(pattern, times=times, after=after)

        async def effect(*_: object) -> web.Response:
            return error_reply(status, USUAL_CODES.get(status, 0) if code is None else code, "Fault on demand")

        return self._arm(Fault(pattern, effect, times, after))

    def throttle(
        self,
        pattern: str,
        retry_after: float = 0.1,
        *,
        everywhere: bool = False,
        shared: bool = False,
        times: int | None = 1,
        after: bool = False,
    ) -> Fault:
        """Answers with 429 for the route's limit, the global limit (`everywhere`), or a limit `shared` with others."""

        async def effect(*_: object) -> web.Response:
            return rate_limited_reply(retry_after, "global" if everywhere else "shared" if shared else "user")

        return self._arm(Fault(pattern, effect, times, after))

    def cloudflare(self, pattern: str, status: int = 403, *, retry_after: int = 1, times: int | None = 1) -> Fault:
        """Answers as Cloudflare does in front of Discord: a page of HTML, with `Retry-After` if it is a 429."""

        async def effect(*_: object) -> web.Response:
            headers = {"Retry-After": str(retry_after)} if status == HTTPStatus.TOO_MANY_REQUESTS else {}
            page = "<!DOCTYPE html><html><title>Access denied | Cloudflare</title></html>"
            return web.Response(status=status, text=page, content_type="text/html", headers=headers)

        return self._arm(Fault(pattern, effect, times, after=False))

    def reset(self, pattern: str, *, times: int | None = 1, after: bool = False) -> Fault:
        async def effect(_: Fault, request: web.Request) -> web.Response:
            return _reset(request)

        return self._arm(Fault(pattern, effect, times, after))

    def hang(self, pattern: str, *, times: int | None = 1, after: bool = False) -> Fault:
        """Leaves a request unanswered. Lifting the fault resets the connections that are waiting."""

        async def effect(fault: Fault, request: web.Request) -> web.Response:
            await fault.lifted.wait()
            return _reset(request)

        return self._arm(Fault(pattern, effect, times, after))

    def lift_all(self) -> None:
        while self._armed:
            self._armed.pop().lift()

    def find(self, line: str) -> Fault | None:
        """Returns the oldest active fault that matches a request's method and path."""
        return next((fault for fault in self._armed if fault.matches(line)), None)

    def _arm(self, fault: Fault) -> Fault:
        self._armed.append(fault)
        return fault


def _reset(request: web.Request) -> web.Response:
    if (transport := request.transport) and not transport.is_closing():
        # Closing with a linger time of zero sends RST instead of FIN.
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        transport.abort()
    return web.Response(status=NO_RESPONSE)
