"""`/leaderboard`."""

from __future__ import annotations

from dataclasses import replace

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.cards import Deck
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.solo import DAILY, PRACTICE
from triadbot.store import rankings
from triadbot.store.records import NO_SERVER
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, choices, on_route
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Post
from triadbot.ui.pages.rankings import BOARDS, PERIODS, STREAK, Viewing, board_scene


class Rankings(Feature):
    @app_commands.command(description="This server's rankings")
    @app_commands.guild_only()
    @app_commands.describe(board="The Daily unless you choose", period="For the Daily", deck="For practice")
    @app_commands.choices(
        board=[app_commands.Choice(name=label, value=value) for value, label in BOARDS.items()],
        period=[app_commands.Choice(name=label, value=value) for value, label in PERIODS.items()],
        deck=choices(Deck),
    )
    async def leaderboard(
        self, raw: discord.Interaction, board: str = "daily", period: str = "today", deck: str = "classic"
    ) -> None:
        interaction = Interaction.of(raw)
        viewing = Viewing(board, deck if board == PRACTICE.key else period, 1, interaction.user_id)
        await interaction.say(await self._scene(interaction, viewing), public=True)

    @on_route("board")
    async def turn(
        self, interaction: Interaction, board: str, variant: str, page: str, user_id: str, _label: str
    ) -> None:
        viewing = Viewing(board, variant, int(page), int(user_id))
        if viewing.user_id == interaction.user_id:
            await interaction.update(await self._scene(interaction, viewing))
        else:
            await interaction.say(await self._scene(interaction, replace(viewing, user_id=interaction.user_id)))

    async def _scene(self, interaction: Interaction, viewing: Viewing) -> Post:
        if interaction.place.guild_id == NO_SERVER:
            raise PlayerError("Rankings belong to a server. Here, try `/stats`.")
        board = self._board(interaction.place.guild_id, viewing)
        return board_scene(viewing, await self.parts.db.read(rankings.page, board, viewing.page, viewing.user_id))

    def _board(self, guild_id: int, viewing: Viewing) -> rankings.Ranking:
        today, date = self.parts.clock.today(), self.parts.clock.date()
        if viewing.board == STREAK:
            return rankings.streak(guild_id, today)
        format_ = FORMATS[viewing.board]
        if format_ is DAILY:
            back = {"today": 0, "week": date.weekday(), "month": date.day - 1}.get(viewing.variant)
            return rankings.daily(guild_id, None if back is None else range(today - back, today + 1))
        if format_.is_solo:
            return rankings.times(guild_id, format_, Deck(viewing.variant))
        return (rankings.points if format_.is_open else rankings.rating)(guild_id, format_)


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Rankings(bot))
