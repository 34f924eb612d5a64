"""What discord.py has no setting for. Its version is pinned, and the fault tests cover all of this."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from typing import Any

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket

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
    session = getattr(client.http, "_HTTPClient__session", None)
    if isinstance(session, aiohttp.ClientSession):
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


async def send(client: discord.Client, channel_id: int, arguments: dict[str, Any], nonce: str | None) -> int:
    """As `channel.send`, but it needs no cache, and reads only the id out of Discord's copy of the message."""
    with discord.http.handle_message_parameters(
        **arguments, nonce=nonce or secrets.randbits(64), previous_allowed_mentions=client.allowed_mentions
    ) as params:
        return int((await client.http.send_message(channel_id, params=params))["id"])
