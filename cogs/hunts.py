"""`/hunt`, which opens one grid for a whole channel."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import on_route
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import check_can_play
from triadbot.features.decks import DecksFeature, deck_option
from triadbot.features.decks.decks import Decks
from triadbot.game.cards import USUAL_CARDS, DeckChoice
from triadbot.game.formats.hunt import HUNT
from triadbot.language import tr
from triadbot.play.games import Games
from triadbot.play.lobby import Lobby
from triadbot.play.routing import CallRouter


@dataclass(eq=False)
class HuntCommands(commands.Cog):
    decks: Decks
    games: Games
    lobby: Lobby
    router: CallRouter

    @app_commands.command(
        description="A game for the whole channel: whoever finds a matching set of three first scores"
    )
    @deck_option
    async def hunt(self, raw: discord.Interaction, deck: str | None = None) -> None:
        interaction = Interaction.of(raw)
        open_hunts = self.games.live.in_channel(interaction.place.channel_id, HUNT)
        await self._open(interaction, await self.decks.chosen(interaction.place.guild_id, deck) or USUAL_CARDS)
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
        await self._open(interaction, await self.decks.on_button(deck))

    async def _open(self, interaction: Interaction, choice: DeckChoice) -> None:
        check_can_play(interaction.raw)
        await self.lobby.open_game(HUNT, interaction.user_id, interaction.place, choice, interaction)
        for hunt in self.games.live.in_channel(interaction.place.channel_id, HUNT):
            self.router.note_asking(hunt, interaction.user_id, interaction.at, interaction.raw.id)


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    await bot.add_cogs(HuntCommands(parts.feature(DecksFeature).decks, parts.games, parts.lobby, parts.router))
