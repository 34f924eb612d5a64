"""The floor: a bare discord.py bot. A press gets a ready-made edit, and a typed call a ready-made message."""

import base64
import json
import os
from io import BytesIO

import aiohttp
import discord
import uvloop

BOARD = json.loads(os.environ["BOARD"])
PNG = base64.b64decode(BOARD.get("png", ""))


class Floor(discord.AutoShardedClient):
    async def setup_hook(self) -> None:
        self.keypad = discord.ui.View(timeout=None)
        for row, keys in enumerate(BOARD.get("rows", ())):
            for key in keys["components"]:
                self.keypad.add_item(discord.ui.Button(label=key["label"], custom_id=key["custom_id"], row=row))
        self.keypad.stop()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await interaction.response.edit_message(content=BOARD["content"], view=self.keypad)

    async def on_message(self, message: discord.Message) -> None:
        if not message.author.bot and message.content.startswith(("hap ", "gyul")):
            picture = discord.File(BytesIO(PNG), "grid.png", description=BOARD["alt"])
            await message.channel.send(BOARD["content"], file=picture, view=self.keypad)


async def name_itself(_session: object, _context: object, request: aiohttp.TraceRequestStartParams) -> None:
    """The stand-in refuses an interaction's request without this, and discord.py leaves it off."""
    request.headers.setdefault("User-Agent", "DiscordBot (https://example.invalid, 1)")


if __name__ == "__main__":
    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(name_itself)
    discord.http.Route.BASE = os.environ["TRIADBOT_API_URL"]
    # The real bot's intents, caches, event loop and JSON library, so that none of them counts in its favour.
    floor = Floor(
        intents=discord.Intents(guilds=True, messages=True, message_content=True),
        member_cache_flags=discord.MemberCacheFlags.none(),
        max_messages=None,
        guild_ready_timeout=0.5,
        http_trace=trace,
    )
    uvloop.run(floor.start(os.environ["DISCORD_TOKEN"]))
