"""`/hunt`, which opens one grid for a whole channel."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import choices, on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import check_can_play
from triadbot.game.cards import Deck
from triadbot.game.formats.hunt import HUNT
from triadbot.language import tr
from triadbot.play.games import Games
from triadbot.play.lobby import Lobby
from triadbot.play.routing import CallRouter


@dataclass(eq=False)
class HuntCommands(commands.Cog):
    games: Games
    lobby: Lobby
    router: CallRouter

    @app_commands.command(
        description="A game for the whole channel: whoever finds a matching set of three first scores"
    )
    @app_commands.describe(deck="Which set of cards: classic unless you choose")
    @app_commands.choices(deck=choices(Deck))
    async def hunt(self, raw: discord.Interaction, deck: str | None = None) -> None:
        interaction = Interaction.of(raw)
        open_hunts = self.games.live.in_channel(interaction.place.channel_id, HUNT)
        await self.new_hunt(interaction, deck or Deck.CLASSIC)
        if deck and open_hunts and not open_hunts[0].state.ending:
            await open_hunts[0].told()
            await interaction.say(
                tr(
                    "A channel has one hunt at a time, and this one is still open, so `deck` does not apply. "
                    "Finish it first, or use `/hunt` in another channel."
                )
            )

    @on_route("hunt")
    async def new_hunt(self, interaction: Interaction, deck: str) -> None:
        check_can_play(interaction.raw)
        await self.lobby.open_game(HUNT, interaction.user_id, interaction.place, Deck(deck), interaction)
        for hunt in self.games.live.in_channel(interaction.place.channel_id, HUNT):
            self.router.note_asking(hunt, interaction.user_id, interaction.at, interaction.raw.id)


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    await bot.add_cogs(HuntCommands(parts.games, parts.lobby, parts.router))
