"""The HTTP session that discord.py sends through. A short message or edit is written straight to a connection.

aiohttp's request and response objects cost more than judging a call does, and they serve cookies, redirects and
streaming, which Discord's API does not use. Forms, connections, TLS and reading the response are still aiohttp's work,
and retries are still discord.py's.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any
from urllib.parse import urlencode

import aiohttp
import yarl

from triadbot.ui import internals
from triadbot.ui.outbound.pacing import Pacing
from triadbot.ui.outbound.response import Response

# aiohttp sends the other methods again by itself when it finds that a connection has gone stale.
_SENT_ONCE = ("POST", "PATCH")
# The wait for a response starts at the write, so an upload that may be slow is left to aiohttp.
LARGEST_SHORT_BODY = 100_000


@dataclass(slots=True)
class _Request:
    """For discord.py's `async with`. A response is read whole, so there is nothing to close."""

    response: Awaitable[Response]

    def __aenter__(self) -> Awaitable[Response]:
        return self.response

    async def __aexit__(self, *_error: object) -> None:
        pass


class HttpSession:
    def __init__(self, session: aiohttp.ClientSession, api_url: str, pacing: Pacing) -> None:
        self._session, self._api_url, self._pacing = session, api_url, pacing
        # Never sent. It names the host to connect to, and has aiohttp's usual headers.
        self._api = aiohttp.ClientRequest("GET", yarl.URL(api_url), loop=asyncio.get_running_loop())
        self._api_path = self._api.url.raw_path.rstrip("/")

    def __getattr__(self, name: str) -> Callable[..., object]:
        """The gateway, downloads and closing are the real session's."""
        return getattr(self._session, name)  # type: ignore[no-any-return]

    def request(self, method: str, url: str, **options: Any) -> _Request:  # noqa: ANN401 - aiohttp's options
        return _Request(self._pacing.each_try(partial(self._send, method, url, **options)))

    async def _send(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str],
        data: str | aiohttp.FormData | None = None,
        params: Mapping[str, str | int] | None = None,
        **others: Any,  # noqa: ANN401 - aiohttp's options
    ) -> Response:
        if isinstance(data, aiohttp.FormData):
            form = data()
            body, headers = await form.as_bytes(), {**headers, "Content-Type": form.content_type}
        else:
            body = (data or "").encode()
        is_short = method in _SENT_ONCE and 0 < len(body) <= LARGEST_SHORT_BODY
        # Among the other options is a proxy. A closed session is left to say that it is.
        if is_short and url.startswith(self._api_url) and not any(others.values()) and not self._session.closed:
            path = self._api_path + url.removeprefix(self._api_url) + (f"?{urlencode(params)}" if params else "")
            return await internals.exchange(self._session, self._api, f"{method} {path} HTTP/1.1", headers, body)
        upload = BytesIO(body) if body else None
        async with self._session.request(method, url, headers=headers, data=upload, params=params, **others) as sent:
            return Response(sent.status, sent.reason, sent.headers, await sent.read())
