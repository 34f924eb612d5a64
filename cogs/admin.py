"""`/setup`: a server's schedules, match venues, member rooms and rankings."""

from __future__ import annotations

from dataclasses import replace

import discord
from discord import ButtonStyle, app_commands

from triadbot.errors import PlayerError
from triadbot.game import days
from triadbot.game.formats.hunt import HUNT
from triadbot.game.formats.puzzle import PUZZLE
from triadbot.game.formats.registry import FORMATS
from triadbot.game.formats.solo import DAILY
from triadbot.store import people, rooms, schedules, servers
from triadbot.store.schedules import Schedule
from triadbot.ui import permissions
from triadbot.ui.bot import TriadBot
from triadbot.ui.cog import Feature, choices, on_route
from triadbot.ui.formats.names import format_name
from triadbot.ui.ids import player_of
from triadbot.ui.inbound.interaction import Interaction
from triadbot.ui.outbound.post import Button, Post, route
from triadbot.ui.outbound.rooms import channels_of
from triadbot.ui.pages.server import schedule_line, settings_scene, where_matches_go
from triadbot.ui.permissions import bot_lacks
from triadbot.ui.setup_group import add_to_setup, from_an_admin
from triadbot.ui.words import lines, plain, stamp

_POSTS = choices([DAILY, HUNT, PUZZLE])


class Admin(Feature):
    @app_commands.command(description="Post the Daily, a hunt or a puzzle every day")
    @app_commands.describe(
        channel="Where to post",
        time="Like 9, 9:30pm or 21:30",
        timezone="A zone or its city, like Europe/Berlin",
        post="The Daily unless you choose",
        role="A role to notify",
    )
    @app_commands.choices(post=_POSTS)
    async def schedule(
        self,
        raw: discord.Interaction,
        channel: discord.TextChannel,
        time: str,
        timezone: str | None = None,
        post: str = "daily",
        role: discord.Role | None = None,
    ) -> None:
        interaction = from_an_admin(raw)
        try:
            minute = days.read_time(time)
        except ValueError as error:
            raise PlayerError(str(error)) from error
        if not (zone := days.find_zone(timezone) if timezone else self.parts.clock.zone):
            raise PlayerError("I don't know that time zone. Start typing a big city near you, and pick from the list.")
        if names := bot_lacks(channel, permissions.TO_POST_DAILY):
            raise PlayerError(f"I can't post in {channel.mention}: I need {names} there.")
        wanted = Schedule(channel.guild.id, FORMATS[post], channel.id, minute, zone.key, role.id if role else None, 0)
        silent = role and not role.mentionable and not channel.permissions_for(channel.guild.me).mention_everyone
        text = lines(
            f"✅ {schedule_line(await self.parts.sweep.schedule(wanted))}",
            "⚠️ That role won't be notified until you allow anyone to mention it." if silent else None,
        )
        await interaction.say(Post(text, buttons=[[Button("Post now", route("postnow", post), ButtonStyle.primary)]]))

    @schedule.autocomplete("timezone")
    async def _zones(self, _raw: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return [app_commands.Choice(name=name, value=name) for name in days.suggest_zones(typed)]

    @on_route("postnow")
    async def post_now(self, interaction: Interaction, post: str) -> None:
        saved = await self.parts.db.read(schedules.of_server, from_an_admin(interaction.raw).place.guild_id)
        if not (schedule := next((each for each in saved if each.post.key == post), None)):
            raise PlayerError("That post is no longer scheduled.")
        made, due_at = await self.parts.sweep.post_now(schedule)
        done = f"Posted in <#{schedule.channel_id}>." if made else "Today's post has already been made."
        await interaction.say(f"{done} Next post: {stamp(due_at, 'f')}.")

    @app_commands.command(description="Stop a daily post")
    @app_commands.describe(post="All of them unless you choose")
    @app_commands.choices(post=_POSTS)
    async def unschedule(self, raw: discord.Interaction, post: str | None = None) -> None:
        interaction = from_an_admin(raw)
        saved = await self.parts.db.read(schedules.of_server, interaction.place.guild_id)
        stopped = [format_name(each.post) for each in saved if post in (None, each.post.key)]
        await self.parts.sweep.unschedule(interaction.place.guild_id, FORMATS[post] if post else None)
        await interaction.say(f"No longer scheduled: {', '.join(stopped)}." if stopped else "That was not scheduled.")

    @app_commands.command(description="Take someone out of this server's rankings, or put them back")
    @app_commands.describe(player="Who", excluded="False puts them back")
    async def exclude(self, raw: discord.Interaction, player: discord.User, excluded: bool = True) -> None:
        interaction = from_an_admin(raw)
        await self.parts.db.write(people.set_excluded, interaction.place.guild_id, player_of(player), excluded)
        await self.parts.games.refresh_all(player.id)
        await interaction.say(
            f"**{plain(player.display_name)}** is {'out of' if excluded else 'in'} this server's rankings."
        )

    @app_commands.command(description="Choose where matches are played")
    @app_commands.describe(
        forum="Each match gets a post in this forum",
        threads="True gives each match a thread, and false plays it in place",
        private="Private threads, which only the players and referees can read",
    )
    async def matches(
        self,
        raw: discord.Interaction,
        forum: discord.ForumChannel | None = None,
        threads: bool | None = None,
        private: bool | None = None,
    ) -> None:
        interaction = from_an_admin(raw)
        if (forum and private) or (threads is False and (forum or private)):
            raise PlayerError("Choose one: a forum (whose posts can't be private), private threads, or no threads.")
        if forum and (names := bot_lacks(forum, permissions.TO_OPEN_POSTS)):
            raise PlayerError(f"I can't open matches in {forum.mention}: I need {names} there.")
        settings = await self.parts.db.read(servers.match_settings, interaction.place.guild_id)
        if forum or private or threads is not None:
            settings = servers.MatchSettings(forum.id if forum else None, threads is not False, bool(private))
        elif private is False:
            settings = replace(settings, private=False)
        await self.parts.db.write(servers.set_match_settings, interaction.place.guild_id, settings)
        await interaction.say(f"Matches are played {where_matches_go(settings)}.")

    @app_commands.command(description="Mark a member room, which a Death Match locks for its two players")
    @app_commands.describe(channel="A text channel, a forum or a whole category", locked="False drops it from the list")
    async def room(
        self,
        raw: discord.Interaction,
        channel: discord.TextChannel | discord.ForumChannel | discord.CategoryChannel,
        locked: bool = True,
    ) -> None:
        interaction = from_an_admin(raw)
        changed = await self.parts.db.write(rooms.set_room, channel.guild.id, channel.id, locked)
        if not locked:
            await interaction.say(
                f"{channel.mention} {'is no longer' if changed else 'was not listed as'} a member room."
            )
            return
        problems = map(permissions.why_not_lockable, channels_of(channel.guild, [channel.id]))
        warning = next((f"⚠️ {each}" for each in problems if each), None)
        await interaction.say(
            lines(f"{channel.mention} is a member room, locked for a Death Match's players.", warning)
        )

    @app_commands.command(description="This server's settings, and any permission that I lack")
    async def show(self, raw: discord.Interaction) -> None:
        interaction, db = from_an_admin(raw), self.parts.db
        guild_id = interaction.place.guild_id
        if not (guild := self.bot.get_guild(guild_id)):
            raise PlayerError("I am still connecting to this server. Try again in a moment.")
        post = settings_scene(
            guild,
            raw.app_permissions,
            await db.read(servers.match_settings, guild_id),
            await db.read(schedules.of_server, guild_id),
            await self.parts.rooms.listed(guild),
            {lock.channel_id for lock in await db.read(rooms.unheld, guild_id)},
            (await db.read(people.excluded_from, guild_id)).values(),
            intent_withdrawn=self.bot.message_intent.withdrawn,
        )
        await interaction.say(post)


async def setup(bot: TriadBot) -> None:
    add_to_setup(Admin(bot))
