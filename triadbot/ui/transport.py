"""What discord.py has no setting for. Its version is pinned, and the fault tests cover all of this."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Sequence
from typing import Any

import aiohttp
import discord
import orjson
import yarl
from discord.gateway import DiscordWebSocket

from triadbot.ui.outbound.post import Attachment, Post, components_of

HANG_SECONDS = 10

# The bot has no use for voice, so its libraries are not missed.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def use_api(url: str) -> None:
    """For the whole process, as discord.py keeps the address in a class."""
    discord.http.Route.BASE = url


async def use_the_apis_gateway(client: discord.Client) -> None:
    """Otherwise discord.py goes to Discord's own whenever it is given a shard count, or identifies again."""
    _, url, _ = await client.http.get_bot_gateway()
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


def limit_hangs(client: discord.Client) -> None:
    """A send must never be cancelled, so it is the socket that gives up, and sooner than aiohttp's five minutes."""
    if session := _session_of(client):
        session._timeout = aiohttp.ClientTimeout(total=300, sock_connect=HANG_SECONDS, sock_read=HANG_SECONDS)


def divert_echoes(client: discord.Client, heard: Callable[[int, int], None]) -> None:
    """`heard` gets each message's server and id. The bot's own go no further, as that is all that they are for."""
    parsers = client._connection.parsers
    parse = parsers["MESSAGE_CREATE"]

    def parse_unless_own(data: Any) -> None:  # noqa: ANN401 - raw JSON
        heard(int(data.get("guild_id") or 0), int(data["id"]))
        if int(data["author"]["id"]) != client._connection.self_id:
            parse(data)

    parsers["MESSAGE_CREATE"] = parse_unless_own


async def send(client: discord.Client, channel_id: int, post: Post, nonce: str | None) -> int:
    """As `channel.send` for a post that is drawn, but it needs no cache, and it reads only the new message's id."""
    mentions = (post.notify or discord.AllowedMentions.none()).to_dict()
    payload = {
        "content": post.content,
        "components": components_of(post.buttons),
        "attachments": [
            {"id": n, "filename": each.name, "description": each.alt} for n, each in enumerate(post.attachments)
        ],
        "allowed_mentions": mentions,
        "nonce": nonce or secrets.token_hex(8),
        "enforce_nonce": True,
    }
    route = discord.http.Route("POST", "/channels/{channel_id}/messages", channel_id=channel_id)
    if _session_of(client):
        sent = await client.http.request(route, data=_form(payload, post.attachments))
    else:
        # SimCord has no socket, and takes the files as they are.
        sent = await client.http.request(route, json=payload, files=post.files())
    return int(sent["id"])


def _form(payload: object, attachments: Sequence[Attachment]) -> aiohttp.BytesPayload:
    """The whole request in one piece. aiohttp's writer of forms took a sixth of the event loop's time for a move."""
    boundary = secrets.token_hex(16)
    parts = [('name="payload_json"', "application/json", orjson.dumps(payload))]
    parts += [
        (f'name="files[{number}]"; filename="{each.name}"', "application/octet-stream", each.data)
        for number, each in enumerate(attachments)
    ]
    body = b"".join(
        f"--{boundary}\r\nContent-Disposition: form-data; {names}\r\nContent-Type: {kind}\r\n\r\n".encode()
        + data
        + b"\r\n"
        for names, kind, data in parts
    )
    return aiohttp.BytesPayload(
        body + f"--{boundary}--\r\n".encode(), content_type=f"multipart/form-data; boundary={boundary}"
    )


def _session_of(client: discord.Client) -> aiohttp.ClientSession | None:
    session = getattr(client.http, "_HTTPClient__session", None)
    return session if isinstance(session, aiohttp.ClientSession) else None
