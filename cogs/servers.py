"""A server's settings: `/setup matches`, `/setup room`, `/setup language` and `/setup show`."""

from __future__ import annotations

from dataclasses import dataclass, replace

import discord
from discord import app_commands
from discord.ext import commands

from triadbot.chat import permissions
from triadbot.chat.bot import TriadBot
from triadbot.chat.cog import add_to_setup, from_an_admin
from triadbot.chat.commands import AUTO, language_choices
from triadbot.chat.destinations import Destinations
from triadbot.chat.words import fitted, lines
from triadbot.errors import PlayerError
from triadbot.features.matches.queries import MatchSettings
from triadbot.features.rooms import RoomsFeature
from triadbot.features.rooms.locks import RoomLocks, channels_of
from triadbot.features.servers import pages
from triadbot.features.servers.pages import server_language_line
from triadbot.features.servers.settings import ServerSettings
from triadbot.language import tr
from triadbot.play.settings import Calendars, Languages


@dataclass(eq=False)
class AdminCommands(commands.Cog):
    bot: TriadBot
    languages: Languages
    calendars: Calendars
    destinations: Destinations
    server_settings: ServerSettings
    rooms: RoomLocks

    @app_commands.command(description="Choose where matches are played")
    @app_commands.describe(
        forum="Each match gets a post in this forum",
        threads="True gives each match a thread, and false plays it in place",
        private="Private threads, which only the players and hosts can read",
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
            raise PlayerError(tr("Choose one: a forum (whose posts can't be private), private threads, or no threads."))
        if forum and (problem := pages.why_no_matches_in(forum)):
            raise PlayerError(problem)
        settings = await self.server_settings.matches(interaction.place.guild_id)
        if forum or private or threads is not None:
            settings = MatchSettings(forum.id if forum else None, threads is not False, bool(private))
        elif private is False:
            settings = replace(settings, private=False)
        if (threads or private) and raw.guild and (problem := pages.why_no_threads(raw.guild, settings)):
            raise PlayerError(problem)
        await self.server_settings.set_matches(interaction.place.guild_id, settings)
        problems = pages.of_this_channel(raw.app_permissions, settings)
        await interaction.say(lines(pages.where_matches_go(settings), *(f"⚠️ {each}" for each in problems)))

    @app_commands.command(description="Mark a member room, which a Death Match locks for its two players")
    @app_commands.describe(channel="A text channel, a forum or a whole category", locked="False drops it from the list")
    async def room(
        self,
        raw: discord.Interaction,
        channel: discord.TextChannel | discord.ForumChannel | discord.CategoryChannel,
        locked: bool = True,
    ) -> None:
        interaction, room = from_an_admin(raw), channel.mention
        changed = await self.server_settings.set_room(channel.guild.id, channel.id, locked=locked)
        if locked:
            problems = map(permissions.why_not_lockable, channels_of(channel.guild, [channel.id]))
            warning = fitted([f"⚠️ {each}" for each in problems if each], 1500, tr("⚠️ And {count} more.", count="{}"))
            text = lines(tr("{room} is a member room, locked for a Death Match's players.", room=room), warning)
        elif changed:
            text = tr("{room} is no longer a member room.", room=room)
        else:
            text = tr("{room} was not listed as a member room.", room=room)
        await interaction.say(text)

    @app_commands.command(description="This server's settings, and any permission that I lack")
    async def show(self, raw: discord.Interaction) -> None:
        interaction = from_an_admin(raw)
        if not (guild := self.bot.get_guild(interaction.place.guild_id)):
            raise PlayerError(tr("I am still connecting to this server. Try again in a moment."))
        overview, room_ids = await self.server_settings.overview(guild.id), await self.rooms.listed(guild)
        problems = [
            *([pages.no_intent()] if self.bot.message_intent.withdrawn else []),
            *await pages.of_posts(guild, overview, self.destinations),
            *pages.of_games(guild, raw.app_permissions, overview, room_ids),
        ]
        zone = self.calendars.zone(overview.daily.zone)
        await interaction.say(pages.settings_page(guild, overview, zone, room_ids, problems, self.languages))


@dataclass(eq=False)
class LanguageCommands(commands.Cog):
    languages: Languages

    @app_commands.command(description="Choose the language of what a whole channel sees")
    @app_commands.describe(language="Private replies stay in each person's own language")
    @app_commands.choices(language=language_choices())
    async def language(self, raw: discord.Interaction, language: str) -> None:
        interaction, languages = from_an_admin(raw), self.languages
        guild_id = interaction.place.guild_id
        await languages.choose_for_server(guild_id, None if language == AUTO else language)
        await interaction.say(
            lines(
                server_language_line(languages, guild_id), tr("-# A game in play keeps the language that it began in.")
            )
        )


async def setup(bot: TriadBot) -> None:
    parts = bot.parts
    add_to_setup(
        bot,
        AdminCommands(
            bot,
            parts.languages,
            parts.calendars,
            parts.destinations,
            ServerSettings(parts.db, parts.clock),
            parts.feature(RoomsFeature).locks,
        ),
    )
    add_to_setup(bot, LanguageCommands(parts.languages))
