"""A person's own settings and data."""

from __future__ import annotations

import asyncio
import gzip

import discord
from discord import ButtonStyle, app_commands

from triadbot.play import mydata
from triadbot.store import people
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Attachment, Button, Post, route

_MARKS = (
    "They put a letter on each colour (**R**ed, **Y**ellow, **B**lue, **G**reen, and **S**ilver for grey) "
    "and a pattern on each background, in every server."
)
_WARNING = (
    "**Delete everything stored about you?** Your games, times, ratings, streaks and settings go for good, in every "
    "server. A match that you are playing is resigned. A mark that you played today's Daily stays until it closes. "
    "So does a penalty in an open hunt, and a server that has excluded you from its rankings keeps your bare id."
)


class Personal(Feature):
    data = app_commands.Group(name="mydata", description="What is stored about you")

    @app_commands.command(description="Your own settings, the same in every server")
    @app_commands.describe(colourblind="Add a letter to each colour and a pattern to each background")
    async def settings(self, raw: discord.Interaction, colourblind: bool | None = None) -> None:
        interaction, db = Interaction.of(raw), self.parts.db
        if colourblind is None:
            colourblind = await db.read(people.is_colourblind, interaction.user_id)
        else:
            await db.write(people.set_colourblind, interaction.user_id, colourblind)
            await self.parts.games.refresh_all(interaction.user_id)
        await interaction.say(f"Colour-blind marks are **{'on' if colourblind else 'off'}**. {_MARKS}")

    @data.command(description="All that is stored about you, as a private JSON file")
    async def export(self, raw: discord.Interaction) -> None:
        interaction = Interaction.of(raw)
        data = await mydata.export(self.parts.db, interaction.user_id, self.parts.exports)
        file = Attachment("triad-hunt-data.json", data)
        if len(file.data) > raw.filesize_limit:
            file = Attachment(f"{file.name}.gz", await asyncio.to_thread(gzip.compress, file.data))
        await interaction.say(Post("This is all that I store about you.", attachments=[file]))

    @data.command(description="Remove all that is stored about you")
    async def delete(self, raw: discord.Interaction) -> None:
        buttons = [Button("Delete", route("forget"), ButtonStyle.danger), Button("Keep", route("keep"))]
        await Interaction.of(raw).say(Post(_WARNING, buttons=[buttons]))

    @on_route("forget")
    async def confirm_delete(self, interaction: Interaction) -> None:
        await mydata.delete(self.parts.db, self.parts.games, self.parts.clock, interaction.user_id)
        await interaction.update(Post("Your data has been deleted."))

    @on_route("keep")
    async def keep(self, interaction: Interaction) -> None:
        await interaction.update(Post("Nothing was deleted."))


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Personal(bot))
