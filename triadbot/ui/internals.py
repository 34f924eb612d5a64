"""Every use of a part of discord.py or aiohttp that is private or undocumented. Both versions are pinned."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import aiohttp
import discord
import yarl
from aiohttp.http import HttpProcessingError, StreamWriter
from discord.gateway import DiscordWebSocket
from discord.http import Route, handle_message_parameters
from discord.webhook.async_ import async_context

from triadbot.errors import SetupError
from triadbot.ui.outbound.post import Post, components_of
from triadbot.ui.outbound.response import Response
from triadbot.ui.outbound.route_limits import RouteLimit

HANG_SECONDS = 10
_TIMEOUT = aiohttp.ClientTimeout(total=300, connect=60, sock_connect=HANG_SECONDS, sock_read=HANG_SECONDS)
_SILENT = discord.MessageFlags(suppress_notifications=True)
_UPDATE = discord.InteractionResponseType.message_update.value

Json = dict[str, Any]
Request = Callable[..., Awaitable[Any]]

# The bot has no use for voice, so its libraries are not missed.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

_OF_THE_LIBRARY = (
    "InteractionResponse",
    "client._loop",
    "gateway.DiscordWebSocket.DEFAULT_GATEWAY",
    "http.Ratelimit",
    "http.Route.BASE",
    "ui.View.to_components",
    "webhook.async_.AsyncWebhookAdapter.request",
)
_OF_A_CLIENT = (
    "_connection.parsers",
    "http._HTTPClient__session",
    "http.get_bot_gateway",
    "http.request",
    "http.send_message",
)
_OF_AIOHTTP = (
    "client_proto.ResponseHandler.read",
    "client_proto.ResponseHandler.set_response_params",
    "connector.Connection.protocol",
)
_session_of = attrgetter("http._HTTPClient__session")


def check(client: discord.Client) -> None:
    """Raises SetupError if an upgrade has taken away a part that is used here."""
    missing = [path for path in _OF_THE_LIBRARY if not _has(discord, path)]
    missing += [f"Client.{path}" for path in _OF_A_CLIENT if not _has(client, path)]
    missing += [f"aiohttp.{path}" for path in _OF_AIOHTTP if not _has(aiohttp, path)]
    missing += [] if "_timeout" in aiohttp.ClientSession.ATTRS else ["aiohttp.ClientSession._timeout"]
    if missing:
        raise SetupError(
            f"discord.py {discord.__version__} with aiohttp {aiohttp.__version__} lacks {', '.join(missing)}, "
            "so install the versions in requirements.txt."
        )


def prepare(client: discord.Client, api_url: str | None) -> None:
    """Before logging in. It holds for the whole process, as discord.py keeps these in its classes."""
    check(client)
    discord.http.Ratelimit = RouteLimit  # type: ignore[misc, assignment]
    if api_url:
        Route.BASE = api_url


def wrap_requests(
    client: discord.Client,
    around: Callable[[Request], Request],
    wrap_session: Callable[[aiohttp.ClientSession, str], object],
) -> None:
    """Before logging in, which makes the HTTP session and at once sends the first request.

    `around` wraps each request with the bot's token. `wrap_session` gets the session and the API's URL.
    """
    wrapped = around(client.http.request)

    async def first_request(*arguments: object, **options: object) -> object:
        client.http.request = wrapped  # type: ignore[method-assign, assignment]
        # SimCord has no session.
        if session := _session_of(client):
            # A send must never be cancelled, so it is the socket that gives up, and sooner than aiohttp's five minutes.
            session._timeout = _TIMEOUT
            client.http._HTTPClient__session = wrap_session(session, Route.BASE)  # type: ignore[attr-defined]
        return await wrapped(*arguments, **options)

    client.http.request = first_request  # type: ignore[method-assign]


async def exchange(
    session: aiohttp.ClientSession, host: aiohttp.ClientRequest, line: str, headers: Mapping[str, str], body: bytes
) -> Response:
    """One write and its response, on a connection from the session's pool. `host` also gives the default headers."""
    all_headers = host.headers.copy()
    all_headers.update(headers)
    all_headers["Content-Length"] = str(len(body))
    connection = await session.connector.connect(host, [], _TIMEOUT)  # type: ignore[union-attr]
    try:
        protocol: Any = connection.protocol
        protocol.set_response_params(read_until_eof=True)
        writer = StreamWriter(protocol, asyncio.get_running_loop())
        await writer.write_headers(line, all_headers)
        await writer.write(body, drain=False)
        async with asyncio.timeout(HANG_SECONDS):
            head, content = await protocol.read()
            while head.code < HTTPStatus.OK:
                head, content = await protocol.read()
            response = Response(head.code, head.reason, head.headers, await content.read())
    except BaseException as error:
        # Its response may yet arrive, and must not be taken for the next request's.
        connection.close()
        if isinstance(error, HttpProcessingError):
            raise aiohttp.ClientPayloadError("The response is not HTTP") from error
        raise
    connection.release()
    return response


async def use_the_apis_gateway(client: discord.Client) -> None:
    """Otherwise discord.py goes to Discord's own whenever it is given a shard count, or identifies again."""
    _, url, _ = await client.http.get_bot_gateway()
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


def filter_events(client: discord.Client, filters: Mapping[str, Callable[[Json], bool]]) -> None:
    """Each filter sees its kind of event as raw JSON, and says whether discord.py should go on to parse it."""
    parsers = client._connection.parsers

    def filtered(wanted: Callable[[Json], bool], parse: Callable[[Json], None]) -> Callable[[Json], None]:
        return lambda data: parse(data) if wanted(data) else None

    parsers.update({event: filtered(wanted, parsers[event]) for event, wanted in filters.items()})


def has_started(client: discord.Client) -> bool:
    """Before it has logged in, discord.py has nothing to close, and fails at trying."""
    return client.loop is not discord.client._loop


async def request(client: discord.Client, method: str, path: str, ids: Mapping[str, Any], **options: Any) -> Any:  # noqa: ANN401 - raw JSON
    """For where discord.py's types would drop what they don't know: a permission's bits, or a command's type."""
    return await client.http.request(Route(method, path, **ids), **options)


async def send_message(client: discord.Client, channel_id: int, post: Post, nonce: str) -> int:
    """As a channel's `send`, but it makes no View, and reads only the id from Discord's receipt."""
    view: Any = SimpleNamespace(to_components=lambda: components_of(post.buttons), has_components_v2=lambda: False)
    with handle_message_parameters(
        post.content,
        files=post.files() or discord.utils.MISSING,
        view=view,
        flags=_SILENT if post.silent else discord.utils.MISSING,
        allowed_mentions=post.notify,
        previous_allowed_mentions=client.allowed_mentions,
        nonce=nonce,
    ) as parameters:
        return int((await client.http.send_message(channel_id, params=parameters))["id"])


def response_to(raw: discord.Interaction) -> discord.InteractionResponse:
    """`raw.response` and `raw` would refer to each other, and so stay in memory until a full garbage collection."""
    return discord.InteractionResponse(raw)


async def update_pressed(raw: discord.Interaction, changes: Json, *, with_receipt: bool) -> Json:
    """Responds to a press with an edit. Returns the raw message in Discord's receipt, which is empty without one."""
    path = "/interactions/{webhook_id}/{webhook_token}/callback" + ("?with_response=1" if with_receipt else "")
    receipt = await async_context.get().request(
        Route("POST", path, webhook_id=raw.id, webhook_token=raw.token),
        _session_of(raw.client),
        payload={"type": _UPDATE, "data": changes},
    )
    message: Json = receipt.get("resource", {}).get("message", {}) if receipt else {}
    return message


def _has(root: object, path: str) -> bool:
    try:
        attrgetter(path)(root)
    except AttributeError:
        return False
    return True
