"""A person's own settings and data."""

from __future__ import annotations

import asyncio
import gzip

import discord
from discord import ButtonStyle, app_commands

from triadbot.play import mydata
from triadbot.store import people
from triadbot.ui.answer import Answer
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, on_route
from triadbot.ui.post import Attachment, Button, Post, route

_MARKS = (
    "They put a letter on each colour (**R**ed, **Y**ellow, **B**lue, **G**reen, and **S**ilver for grey) "
    "and a pattern on each background, in every server."
)
_WARNING = (
    "**Delete everything stored about you?** Your games, times, ratings, streaks and settings go for good, in every "
    "server. A match that you are playing is resigned. A mark that you played today's Daily stays until it closes."
)


class Personal(Feature):
    data = app_commands.Group(name="mydata", description="What is stored about you")

    @app_commands.command(description="Your own settings, the same in every server")
    @app_commands.describe(colourblind="Add a letter to each colour and a pattern to each background")
    async def settings(self, interaction: discord.Interaction, colourblind: bool | None = None) -> None:
        answer, db = Answer.to(interaction), self.parts.db
        if colourblind is None:
            colourblind = await db.read(people.is_colourblind, answer.user_id)
        else:
            await db.write(people.set_colourblind, answer.user_id, colourblind)
            await self.parts.games.refresh_all(answer.user_id)
        await answer.say(f"Colour-blind marks are **{'on' if colourblind else 'off'}**. {_MARKS}")

    @data.command(description="All that is stored about you, as a private JSON file")
    async def export(self, interaction: discord.Interaction) -> None:
        answer = Answer.to(interaction)
        file = Attachment("triad-hunt-data.json", await mydata.export(self.parts.db, answer.user_id))
        if len(file.data) > interaction.filesize_limit:
            file = Attachment(f"{file.name}.gz", await asyncio.to_thread(gzip.compress, file.data))
        await answer.say(Post("This is all that I store about you.", attachments=[file]))

    @data.command(description="Remove all that is stored about you")
    async def delete(self, interaction: discord.Interaction) -> None:
        buttons = [Button("Delete", route("forget"), ButtonStyle.danger), Button("Keep", route("keep"))]
        await Answer.to(interaction).say(Post(_WARNING, buttons=[buttons]))

    @on_route("forget")
    async def confirm_delete(self, answer: Answer) -> None:
        await mydata.delete(self.parts.db, self.parts.games, self.parts.clock, answer.user_id)
        await answer.update(Post("Your data has been deleted."))

    @on_route("keep")
    async def keep(self, answer: Answer) -> None:
        await answer.update(Post("Nothing was deleted."))


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Personal(bot))
