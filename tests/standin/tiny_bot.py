"""A minimal bot for the stand-in's own tests. It also runs as a script."""

import asyncio
import os
import signal

import aiohttp
import discord
import yarl
from discord.ext import commands
from discord.gateway import DiscordWebSocket

PATIENCE = 30
USER_AGENT = {"User-Agent": "DiscordBot (https://example.invalid, 1)"}


async def add_user_agent(_session, _context, request):
    """Adds the header that discord.py leaves out of an interaction's requests."""
    request.headers.update(USER_AGENT)


class TinyBot(commands.AutoShardedBot):
    def __init__(self, *, message_content=True, **options):
        intents = discord.Intents(guilds=True, messages=True, message_content=message_content)
        trace = aiohttp.TraceConfig()
        trace.on_request_start.append(add_user_agent)
        super().__init__(
            commands.when_mentioned, intents=intents, guild_ready_timeout=0.02, http_trace=trace, **options
        )
        self.heard = asyncio.Queue()
        self.interactions = asyncio.Queue()

    async def setup_hook(self):
        # discord.py uses this default when given a shard count, and whenever it identifies again.
        _, url, _ = await self.http.get_bot_gateway()
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)

    async def before_identify_hook(self, shard_id, *, initial=False):
        """Skips discord.py's five seconds between identifies."""

    async def on_message(self, message):
        self.heard.put_nowait(message)
        if message.content == "ping":
            await message.channel.send("pong")

    async def on_interaction(self, interaction):
        self.interactions.put_nowait(interaction)

    async def hear(self):
        return await asyncio.wait_for(self.heard.get(), PATIENCE)

    def next_event(self, name):
        """Begins at once to listen for an event, and returns something to await it with."""
        return self.wait_for(name, timeout=PATIENCE)

    async def next_interaction(self):
        return await asyncio.wait_for(self.interactions.get(), PATIENCE)


async def main():
    discord.http.Route.BASE = os.environ["TRIADBOT_API_URL"]
    shards = {}
    if ids := os.environ.get("TRIADBOT_SHARD_IDS"):
        shards = {"shard_ids": list(map(int, ids.split(","))), "shard_count": int(os.environ["TRIADBOT_SHARD_COUNT"])}
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, os._exit, number)
    print("starting", flush=True)
    async with TinyBot(**shards) as bot:
        await bot.start(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    asyncio.run(main())
