"""The Daily: playing it, sharing a result, and stopping its reminder."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import any_chat, on_route
from triadbot.chat.interaction import Interaction
from triadbot.errors import PlayerError
from triadbot.features.daily import DailyFeature
from triadbot.features.daily.presenter import another_days_post, closing
from triadbot.features.daily.reminders import Reminders
from triadbot.features.daily.results import DailyResults
from triadbot.features.daily.runs import DailyRuns
from triadbot.game.daily import day_at
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.games import Games
from triadbot.play.routing import CallRouter
from triadbot.play.settings import Calendars


@dataclass(eq=False)
class DailyCommands(commands.Cog):
    clock: Clock
    calendars: Calendars
    games: Games
    router: CallRouter
    runs: DailyRuns
    daily_results: DailyResults
    reminders: Reminders

    @any_chat
    @app_commands.command(description="Today's grid, the same for everyone. One attempt, and only you see it")
    async def daily(self, raw: discord.Interaction) -> None:
        interaction = Interaction.of(raw)
        await self._play(interaction, await self.calendars.today(raw.user.id, interaction.place.guild_id))

    @on_route("daily")
    async def press_play(self, interaction: Interaction, day: str, _post_date: str) -> None:
        zone = await self.calendars.daily_zone(interaction.user_id, interaction.place.guild_id)
        now = self.clock.now()
        today = day_at(now, zone)
        if int(day) == today or await self.games.private_game_of(interaction.user_id):
            await self._play(interaction, today)
        else:
            await interaction.say(another_days_post(int(day), today, closing(today, zone, now)))

    @on_route("share")
    async def share(self, interaction: Interaction, game_id: str) -> None:
        game = await self.games.fetch(int(game_id))
        if not game or game.record.day is None or game.record.seat_of(interaction.user_id) is None:
            raise PlayerError(tr("That result is no longer stored."))
        await self.daily_results.share(game, interaction)

    @on_route("noremind")
    async def stop_reminding(self, interaction: Interaction) -> None:
        await self.reminders.stop(interaction.user_id)
        await interaction.say(tr("I won't remind you again. `/settings remind` starts the reminders anew."))

    async def _play(self, interaction: Interaction, today: int) -> None:
        user_id = interaction.user_id
        if finished := await self.runs.play(interaction.player, interaction.place, interaction, today):
            await self.daily_results.show_again(finished, interaction)
        for run in self.games.live.of_person(user_id):
            if run.format.private:
                self.router.note_asking(run, user_id, interaction.at, interaction.raw.id)


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    await bot.add_cogs(
        DailyCommands(
            parts.clock,
            parts.calendars,
            parts.games,
            parts.router,
            parts.feature(DailyFeature).runs,
            parts.feature(DailyFeature).results,
            parts.feature(DailyFeature).reminders,
        )
    )
