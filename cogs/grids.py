"""Showing a game again, and private copies of a grid with the colour-blind marks."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import any_chat, on_route
from triadbot.chat.examples import cards_in_words, own_copy, visible_grids
from triadbot.chat.interaction import Interaction
from triadbot.features.daily import DailyFeature
from triadbot.features.daily.runs import DailyRuns
from triadbot.features.matches import MatchesFeature
from triadbot.features.matches.planning import Appointments, point_to_matches
from triadbot.game.cards import MARKED
from triadbot.game.formats.solo import DAILY
from triadbot.play.games import Games
from triadbot.play.routing import CallRouter, no_game
from triadbot.play.settings import Looks


@dataclass(eq=False)
class GridCommands(commands.Cog):
    looks: Looks
    games: Games
    router: CallRouter
    runs: DailyRuns
    appointments: Appointments

    @app_commands.command(description="Show your game again")
    @any_chat
    @app_commands.describe(marks="A private copy with the colour-blind marks")
    async def grid(self, raw: discord.Interaction, marks: bool = False) -> None:
        interaction = Interaction.of(raw)
        game = self.router.game_here(interaction.place, interaction.user_id) or await self.games.private_game_of(
            interaction.user_id
        )
        if game:
            self.router.note_asking(game, interaction.user_id, interaction.at, interaction.raw.id)
        if game and game.format is DAILY and not marks:
            await self.runs.show(game, interaction.player, interaction.place, interaction)
        elif game and not marks:
            self.games.show(game, interaction)
        else:
            watched = (
                each for each in self.games.live.in_channel(interaction.place.channel_id) if each.record.day is None
            )
            game = game or next(watched, None)
            if not game or (game.format.is_solo and game.record.seat_of(interaction.user_id) is None):
                await point_to_matches(self.games.live, self.appointments, interaction)
            if not game:
                raise no_game()
            await interaction.say(own_copy(game, MARKED if marks else await self.looks.wanted_by(interaction.user_id)))
            return
        if cards := cards_in_words(visible_grids(game)):
            # The board is this command's response, so it goes first.
            await interaction.responded()
            await interaction.say(cards)

    @on_route("marks")
    async def marked_copy(self, interaction: Interaction, game_id: str) -> None:
        await interaction.say(
            own_copy(await self.router.watched(interaction.place, interaction.user_id, int(game_id)), look=MARKED)
        )


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    await bot.add_cogs(
        GridCommands(
            parts.looks,
            parts.games,
            parts.router,
            parts.feature(DailyFeature).runs,
            parts.feature(MatchesFeature).appointments,
        )
    )
