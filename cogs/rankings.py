"""`/leaderboard`."""

from __future__ import annotations

from dataclasses import replace

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.cards import Deck
from triadbot.game.formats import Format
from triadbot.store import boards
from triadbot.store.records import NO_SERVER
from triadbot.ui.answer import Answer
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, choices, on_route
from triadbot.ui.post import Post
from triadbot.ui.scenes.boards import BOARDS, PERIODS, STREAK, Viewing, board_scene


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
        self, interaction: discord.Interaction, board: str = "daily", period: str = "today", deck: str = "classic"
    ) -> None:
        answer = Answer.to(interaction)
        viewing = Viewing(board, deck if board == Format.PRACTICE else period, 1, answer.user_id)
        await answer.say(await self._scene(answer, viewing), public=True)

    @on_route("board")
    async def turn(self, answer: Answer, board: str, variant: str, page: str, user_id: str, _label: str) -> None:
        viewing = Viewing(board, variant, int(page), int(user_id))
        if viewing.user_id == answer.user_id:
            await answer.update(await self._scene(answer, viewing))
        else:
            await answer.say(await self._scene(answer, replace(viewing, user_id=answer.user_id)))

    async def _scene(self, answer: Answer, viewing: Viewing) -> Post:
        if answer.place.guild_id == NO_SERVER:
            raise PlayerError("Rankings belong to a server. Here, try `/stats`.")
        board = self._board(answer.place.guild_id, viewing)
        return board_scene(viewing, await self.parts.db.read(boards.page, board, viewing.page, viewing.user_id))

    def _board(self, guild_id: int, viewing: Viewing) -> boards.Board:
        today, date = self.parts.clock.today(), self.parts.clock.date()
        if viewing.board == STREAK:
            return boards.streak(guild_id, today)
        match Format(viewing.board):
            case Format.DAILY:
                back = {"today": 0, "week": date.weekday(), "month": date.day - 1}.get(viewing.variant)
                return boards.daily(guild_id, None if back is None else range(today - back, today + 1))
            case Format.PRACTICE:
                return boards.practice(guild_id, Deck(viewing.variant))
            case format_:
                return (boards.points if format_.is_open else boards.rating)(guild_id, format_)


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(Rankings(bot))
