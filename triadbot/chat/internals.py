"""Holds every use of a private or undocumented part of discord.py or aiohttp. Both versions are pinned.

There are six, and `check` makes sure at start-up that each is still there: the wrap of `HTTPClient.request`, the
replaced `Ratelimit`, the addresses of the API and its gateway, the gateway's parsers, the session's time-out, and
requests in raw JSON.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from triadbot.chat.limiter import Request, RouteLimit
from triadbot.errors import SetupError

HANG_SECONDS = 10
_TIMEOUT = aiohttp.ClientTimeout(total=300, connect=60, sock_connect=HANG_SECONDS, sock_read=HANG_SECONDS)

Json = dict[str, Any]

# The bot has no use for voice, so its libraries are not missed.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

_OF_THE_LIBRARY = ("gateway.DiscordWebSocket.DEFAULT_GATEWAY", "http.Ratelimit", "http.Route.BASE")
_OF_A_CLIENT = ("_connection.parsers", "http._HTTPClient__session", "http.get_bot_gateway", "http.request")
_session_of = attrgetter("http._HTTPClient__session")


def check(client: discord.Client) -> None:
    """Raises SetupError if an upgrade has taken away a part that is used here."""
    missing = [path for path in _OF_THE_LIBRARY if not _has(discord, path)]
    missing += [f"Client.{path}" for path in _OF_A_CLIENT if not _has(client, path)]
    missing += [] if "_timeout" in aiohttp.ClientSession.ATTRS else ["aiohttp.ClientSession._timeout"]
    if missing:
        raise SetupError(
            f"discord.py {discord.__version__} with aiohttp {aiohttp.__version__} lacks {', '.join(missing)}, "
            "so install the versions in requirements.txt."
        )


def prepare(client: discord.Client, api_url: str | None) -> None:
    """Makes discord.py use our `RouteLimit` class, and `api_url` if it is given. Call it before logging in.

    Both hold for the whole process, as discord.py keeps them in its classes.
    """
    check(client)
    discord.http.Ratelimit = RouteLimit  # type: ignore[misc, assignment]
    if api_url:
        Route.BASE = api_url


def wrap_requests(client: discord.Client, around: Callable[[Request], Request]) -> None:
    """Replaces the function that makes each request with the bot's token by `around(function)`.

    Call it before logging in, since logging in creates the HTTP session and makes the first request.
    """
    wrapped = around(client.http.request)

    async def first_request(*arguments: object, **options: object) -> object:
        client.http.request = wrapped  # type: ignore[method-assign, assignment]
        # SimCord has no session.
        if session := _session_of(client):
            # A send must never be cancelled, so it is the socket that gives up, and sooner than aiohttp's five minutes.
            session._timeout = _TIMEOUT
        return await wrapped(*arguments, **options)

    client.http.request = first_request  # type: ignore[method-assign]


async def use_the_apis_gateway(client: discord.Client) -> None:
    """Asks the API for its gateway's address, and makes discord.py always connect there.

    Otherwise discord.py goes to Discord's real gateway whenever it is given a shard count, or identifies again.
    """
    _, url, _ = await client.http.get_bot_gateway()
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


def filter_events(client: discord.Client, filters: Mapping[str, Callable[[Json], bool]]) -> None:
    """Installs filters, which see each event of their kind as raw JSON and decide whether discord.py parses it."""
    parsers = client._connection.parsers

    def filtered(wanted: Callable[[Json], bool], parse: Callable[[Json], None]) -> Callable[[Json], None]:
        return lambda data: parse(data) if wanted(data) else None

    parsers.update({event: filtered(wanted, parsers[event]) for event, wanted in filters.items()})


async def request(client: discord.Client, method: str, path: str, ids: Mapping[str, Any], **options: Any) -> Any:  # noqa: ANN401 - raw JSON
    """Makes a request in raw JSON, since discord.py's types drop permission bits and command types they don't know."""
    return await client.http.request(Route(method, path, **ids), **options)


def _has(root: object, path: str) -> bool:
    try:
        attrgetter(path)(root)
    except AttributeError:
        return False
    return True
