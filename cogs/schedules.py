"""Handles `/setup schedule` and `/setup unschedule`, which start and stop a daily post of a game in a channel."""

from __future__ import annotations

from dataclasses import dataclass

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, check_admin, choices, from_an_admin, on_route
from triadbot.chat.destinations import Destinations
from triadbot.chat.interaction import Interaction
from triadbot.chat.post import Button, Post, route
from triadbot.chat.times import read_time_of_day, zone_choices, zone_named
from triadbot.chat.words import format_name, lines, listed, stamp
from triadbot.errors import PlayerError
from triadbot.features.daily import DailyFeature
from triadbot.features.daily.setup import DailySetup, day_line
from triadbot.features.schedules import SchedulesFeature
from triadbot.features.schedules.posting import Schedules
from triadbot.features.schedules.queries import Schedule
from triadbot.features.servers.setup import schedule_line, why_role_is_silent
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.solo import DAILY
from triadbot.language import tr
from triadbot.play.display import GoneError, why_gone
from triadbot.play.settings import Calendars

_POSTS = choices([DAILY, HUNT, PUZZLE])


@dataclass(eq=False)
class ScheduleCommands(commands.Cog):
    calendars: Calendars
    destinations: Destinations
    schedules: Schedules
    daily_setup: DailySetup

    @app_commands.command(description="Post the Daily, a hunt or a puzzle every day")
    @app_commands.describe(
        channel="A text channel, a thread, a voice channel's chat, or a forum",
        time="The time of day, like 9, 9:30pm or 21:30",
        timezone="A zone, a city or a country. Without one, it follows this server's",
        post="What to post: the Daily unless you choose",
        role="A role to notify",
    )
    @app_commands.choices(post=_POSTS)
    @app_commands.autocomplete(timezone=zone_choices)
    async def schedule(
        self,
        raw: discord.Interaction,
        channel: discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | app_commands.AppCommandThread,
        time: str,
        timezone: str | None = None,
        post: str = "daily",
        role: discord.Role | None = None,
    ) -> None:
        interaction = from_an_admin(raw)
        guild_id = interaction.place.guild_id
        when = read_time_of_day(time, timezone, await self.calendars.server_zone(guild_id))
        if problem := await self.destinations.problem(guild_id, channel.id):
            raise PlayerError(problem)
        there = await self.destinations.postable(guild_id, channel.id)
        if post == DAILY.key and zone_named(time, timezone):
            await self.daily_setup.set_zone_if_none(guild_id, when.zone)
        own_zone, server_zone = "" if when.is_local else str(when.zone), await self.calendars.server_zone(guild_id)
        wanted = Schedule(guild_id, FORMATS[post], channel.id, when.minute, own_zone, role.id if role else None, 0)
        silent = role and why_role_is_silent(role, there)
        text = lines(
            f"✅ {schedule_line(await self.schedules.schedule(wanted), server_zone)}",
            day_line(server_zone) if post == DAILY.key else None,
            f"⚠️ {silent}" if silent else None,
        )
        await interaction.say(
            Post(text, buttons=[[Button(tr("Post now"), route("postnow", post), ButtonStyle.primary)]])
        )

    @on_route("postnow")
    async def post_now(self, interaction: Interaction, post: str) -> None:
        check_admin(interaction.raw)
        guild_id = interaction.place.guild_id
        if not (schedule := await self.schedules.find(guild_id, post)):
            raise PlayerError(tr("That post is no longer scheduled."))
        try:
            made, due_at = await self.schedules.post_now(schedule)
        except GoneError as error:
            why = await self.destinations.problem(guild_id, schedule.channel_id) or why_gone(str(error))
            raise PlayerError(tr("The post was not made: {why}", why=why)) from error
        values = {"channel": f"<#{schedule.channel_id}>", "when": stamp(due_at, "f")}
        if made:
            await interaction.say(tr("Posted in {channel}. Next post: {when}.", **values))
        else:
            await interaction.say(tr("Today's post has already been made. Next post: {when}.", **values))

    @app_commands.command(description="Stop a scheduled post")
    @app_commands.describe(post="Which post to stop: all of them unless you choose")
    @app_commands.choices(post=_POSTS)
    async def unschedule(self, raw: discord.Interaction, post: str | None = None) -> None:
        interaction = from_an_admin(raw)
        stopped = await self.schedules.unschedule(interaction.place.guild_id, FORMATS[post] if post else None)
        if not stopped:
            raise PlayerError(tr("That was not scheduled."))
        await interaction.say(tr("No longer scheduled: {posts}.", posts=listed([format_name(s.post) for s in stopped])))


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    schedules, daily_setup = parts.feature(SchedulesFeature).schedules, parts.feature(DailyFeature).setup
    add_to_setup(bot, ScheduleCommands(parts.calendars, parts.destinations, schedules, daily_setup))
