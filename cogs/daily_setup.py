"""`/setup daily`: the server's day, its results and its champion."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, check_admin, from_an_admin, on_route
from triadbot.chat.destinations import Destinations
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import lacking
from triadbot.chat.post import Post
from triadbot.chat.times import read_zone, zone_choices
from triadbot.errors import PlayerError
from triadbot.features.daily.settings import DailySettings
from triadbot.features.schedules import SchedulesFeature
from triadbot.features.schedules.posting import Schedules
from triadbot.features.servers import pages
from triadbot.features.servers.settings import ResultsShown, ServerSettings
from triadbot.language import tr
from triadbot.play.clock import Clock
from triadbot.play.settings import Calendars


@dataclass(eq=False)
class DailySetupCommands(commands.Cog):
    clock: Clock
    calendars: Calendars
    destinations: Destinations
    schedules: Schedules
    server_settings: ServerSettings

    @app_commands.command(description="This server's day, how the Daily's results are shown, and the champion's role")
    @app_commands.describe(
        timezone="The Daily turns at midnight in this zone",
        results="How results are shown",
        channel="Where results go, when there is no scheduled post",
        champion="A role for the winner of each week",
    )
    @app_commands.choices(
        results=[
            app_commands.Choice(name="One scoreboard a day", value=ResultsShown.SCOREBOARD.value),
            app_commands.Choice(name="A post for each result", value=ResultsShown.EACH.value),
            app_commands.Choice(name="Not shown", value=ResultsShown.OFF.value),
        ]
    )
    @app_commands.autocomplete(timezone=zone_choices)
    async def daily(
        self,
        raw: discord.Interaction,
        timezone: str | None = None,
        results: str | None = None,
        channel: discord.TextChannel | discord.VoiceChannel | app_commands.AppCommandThread | None = None,
        champion: discord.Role | None = None,
    ) -> None:
        interaction = from_an_admin(raw)
        guild_id, zone = interaction.place.guild_id, str(read_zone(timezone)) if timezone else None
        if channel and results == ResultsShown.OFF:
            raise PlayerError(tr("With `results` off nothing is posted, so `channel` does not apply."))
        if channel and (problem := await self.destinations.problem(guild_id, channel.id)):
            raise PlayerError(problem)
        if champion:
            _check_role(champion, raw.permissions)
        given: dict[str, str | int | None] = {
            "zone": zone,
            "results": results,
            "channel_id": channel.id if channel else None,
            "role_id": champion.id if champion else None,
        }
        changes = {name: value for name, value in given.items() if value}
        settings = await self.server_settings.change_daily(guild_id, **changes)
        if zone:
            await self.schedules.follow_server_zone(guild_id)
        await interaction.say(self._page(guild_id, settings))

    @on_route("dailyunset")
    async def unset(self, interaction: Interaction, what: str) -> None:
        check_admin(interaction.raw)
        guild_id = interaction.place.guild_id
        settings = await self.server_settings.change_daily(guild_id, **{f"{what}_id": None})
        await interaction.update(self._page(guild_id, settings))

    def _page(self, guild_id: int, settings: DailySettings) -> Post:
        problem = pages.of_champion(self.destinations.guild(guild_id), settings)
        return pages.daily_page(settings, self.calendars.zone(settings.zone), self.clock.now(), problem)


def _check_role(role: discord.Role, admins: discord.Permissions) -> None:
    if role.is_default() or role.managed:
        raise PlayerError(tr("Discord lets nobody give that role. Make a plain one for the champion."))
    # Otherwise an admin could gain permissions by winning a week.
    if not admins.administrator and (names := lacking(admins, role.permissions & discord.Permissions.elevated())):
        raise PlayerError(tr("That role grants {permissions}, which you do not have yourself.", permissions=names))


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    add_to_setup(
        bot,
        DailySetupCommands(
            parts.clock,
            parts.calendars,
            parts.destinations,
            parts.feature(SchedulesFeature).schedules,
            ServerSettings(parts.db, parts.clock),
        ),
    )
