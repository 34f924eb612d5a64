"""The Daily: playing it, sharing a result, and stopping its reminder."""

from __future__ import annotations

import discord
from discord import app_commands

from triadbot.errors import PlayerError
from triadbot.game.daily.calendar import day_at
from triadbot.language import tr
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import BaseCog, any_chat, on_route
from triadbot.ui.formats.daily import another_days_post, closing
from triadbot.ui.inbound.interaction import Interaction


class DailyCommands(BaseCog):
    @any_chat
    @app_commands.command(description="Today's grid, the same for everyone. One attempt, and only you see it")
    async def daily(self, raw: discord.Interaction) -> None:
        interaction = Interaction.of(raw)
        await self._play(interaction, await self.parts.calendars.today(raw.user.id, interaction.place.guild_id))

    @on_route("daily")
    async def press_play(self, interaction: Interaction, day: str, _post_date: str) -> None:
        zone = await self.parts.calendars.daily_zone(interaction.user_id, interaction.place.guild_id)
        now = self.parts.clock.now()
        today = day_at(now, zone)
        if int(day) == today or await self.parts.lobby.daily_in_play(interaction.user_id):
            await self._play(interaction, today)
        else:
            await interaction.say(another_days_post(int(day), today, closing(today, zone, now)))

    @on_route("share")
    async def share(self, interaction: Interaction, game_id: str) -> None:
        game = await self.parts.games.fetch(int(game_id))
        if not game or game.record.day is None or game.record.seat_of(interaction.user_id) is None:
            raise PlayerError(tr("That result is no longer stored."))
        await self.parts.daily_results.share(game, interaction)

    @on_route("noremind")
    async def stop_reminding(self, interaction: Interaction) -> None:
        await self.parts.reminders.stop(interaction.user_id)
        await interaction.say(tr("I won't remind you again. `/settings remind` starts the reminders anew."))

    async def _play(self, interaction: Interaction, today: int) -> None:
        parts, user_id = self.parts, interaction.user_id
        if finished := await parts.lobby.daily(user_id, interaction.player, interaction.place, interaction, today):
            await parts.daily_results.show_again(finished, interaction)
        for run in parts.games.live.of_person(user_id):
            if run.format.private:
                parts.router.note_asking(run, user_id, interaction.at, interaction.raw.id)


async def setup(bot: TriadBot) -> None:
    await bot.add_cog(DailyCommands(bot))
