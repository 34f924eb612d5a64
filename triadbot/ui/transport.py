"""What discord.py has no setting for. Its version is pinned, and the fault tests cover all of this."""

from __future__ import annotations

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
