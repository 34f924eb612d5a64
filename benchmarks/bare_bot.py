"""The baseline: a discord.py bot that answers every press with a ready-made edit, and does nothing else."""

import json
import os

import aiohttp
import discord
import uvloop

BOARD = json.loads(os.environ["BOARD"])


class BareBot(discord.AutoShardedClient):
    async def setup_hook(self) -> None:
        self.keypad = discord.ui.View(timeout=None)
        for row, keys in enumerate(BOARD["rows"]):
            for key in keys["components"]:
                self.keypad.add_item(discord.ui.Button(label=key["label"], custom_id=key["custom_id"], row=row))
        self.keypad.stop()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await interaction.response.edit_message(content=BOARD["content"], view=self.keypad)


async def add_user_agent(_session: object, _context: object, request: aiohttp.TraceRequestStartParams) -> None:
    """The stand-in refuses a request without a User-Agent, and discord.py sends none with an interaction's."""
    request.headers.setdefault("User-Agent", "DiscordBot (https://example.invalid, 1)")


if __name__ == "__main__":
    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(add_user_agent)
    discord.http.Route.BASE = os.environ["TRIADBOT_API_URL"]
    # It has the real bot's intents, caches, event loop and JSON library, so that none of them favours the real bot.
    bot = BareBot(
        intents=discord.Intents(guilds=True, messages=True, message_content=True),
        member_cache_flags=discord.MemberCacheFlags.none(),
        max_messages=None,
        guild_ready_timeout=0.5,
        http_trace=trace,
    )
    uvloop.run(bot.start(os.environ["DISCORD_TOKEN"]))
