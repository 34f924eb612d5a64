"""Handles the buttons under a broadcast, which is the public message that follows a private match."""

from __future__ import annotations

from dataclasses import dataclass

from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import on_route
from triadbot.chat.interaction import Interaction
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.broadcasts import Broadcasts


@dataclass(eq=False)
class BroadcastButtons(commands.Cog):
    broadcasts: Broadcasts

    @on_route("broadcast")
    async def show_round(self, interaction: Interaction, game_id: str, number: str) -> None:
        await self.broadcasts.show_round(interaction, int(game_id), int(number))


async def setup(bot: TriadBot) -> None:
    await bot.add_cogs(BroadcastButtons(bot.parts.feature(MatchesFeature).broadcasts))
