"""The floor: a bare discord.py bot that answers every message with one ready-made picture and keypad."""

import base64
import json
import os
from io import BytesIO

import discord
import uvloop

REPLY = json.loads(os.environ["REPLY"])
PNG = base64.b64decode(REPLY["png"])


class Floor(discord.AutoShardedClient):
    async def setup_hook(self) -> None:
        self.keypad = discord.ui.View(timeout=None)
        for row, keys in enumerate(REPLY["rows"]):
            for key in keys["components"]:
                self.keypad.add_item(discord.ui.Button(label=key["label"], custom_id=key["custom_id"], row=row))
        self.keypad.stop()

    async def on_message(self, message: discord.Message) -> None:
        if not message.author.bot:
            picture = discord.File(BytesIO(PNG), "grid.png", description=REPLY["alt"])
            await message.channel.send(REPLY["content"], file=picture, view=self.keypad)


if __name__ == "__main__":
    discord.http.Route.BASE = os.environ["TRIADBOT_API_URL"]
    intents = discord.Intents(guilds=True, messages=True, message_content=True)
    # The same event loop and JSON library as the real bot, so that neither counts in its favour.
    uvloop.run(Floor(intents=intents, max_messages=None, guild_ready_timeout=0.2).start(os.environ["DISCORD_TOKEN"]))
