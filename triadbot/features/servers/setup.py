"""Changes and shows a server's settings, with a warning wherever the bot lacks what a setting needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

import discord

from triadbot.chat import permissions
from triadbot.chat.feature import Parts
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import bot_lacks, lacking
from triadbot.chat.post import MOST_CHARACTERS, Post, role_mention
from triadbot.chat.words import fitted, format_name, lines, plain, stamp
from triadbot.errors import PlayerError
from triadbot.features.daily.setup import champion_problem, daily_lines
from triadbot.features.daily.tables import DailySettings, ResultsShown, settings_of
from triadbot.features.matches import invitations
from triadbot.features.matches.plan_pages import no_role_button, role_line
from triadbot.features.matches.queries import MatchSettings, match_settings, set_match_settings
from triadbot.features.rooms import locks
from triadbot.features.rooms.locks import RoomLocks, channels_of
from triadbot.features.rooms.queries import set_room, unheld
from triadbot.features.schedules import queries
from triadbot.features.schedules.queries import Schedule
from triadbot.game.days import write_time
from triadbot.language import own_name, tr, tr_later
from triadbot.play.display import why_gone
from triadbot.store import people

_NO_INTENT = tr_later(
    "I can't read typed calls: Discord has withdrawn my Message Content Intent, which whoever runs me can switch "
    "on again. The keypad and slash commands still work."
)
_CHOSEN_CHANNELS = tr_later(
    "-# To keep my commands to chosen channels or roles, open Server Settings, then Integrations, and choose me."
)


class ServerSetup:
    """Each public method does one `/setup` command and returns its reply."""

    def __init__(self, parts: Parts, rooms: RoomLocks) -> None:
        self._db, self._calendars, self._languages = parts.db, parts.calendars, parts.languages
        self._destinations, self._rooms, self._bars = parts.destinations, rooms, parts.games.bars

    async def place_matches(
        self,
        interaction: Interaction,
        forum: discord.ForumChannel | None,
        role: discord.Role | None,
        *,
        threads: bool | None,
        private: bool | None,
    ) -> Post:
        raw, guild_id = interaction.raw, interaction.place.guild_id
        if (forum and private) or (threads is False and (forum or private)):
            raise PlayerError(tr("Choose one: a forum (whose posts can't be private), private threads, or no threads."))
        if forum and (problem := _why_no_matches_in(forum)):
            raise PlayerError(problem)
        settings = await self._db.read(match_settings, guild_id)
        if forum or private or threads is not None:
            settings = MatchSettings(forum.id if forum else None, threads is not False, bool(private))
        elif private is False:
            settings = replace(settings, private=False)
        if (threads or private) and raw.guild and (problem := _why_no_threads(raw.guild, settings)):
            raise PlayerError(problem)
        await self._db.write(set_match_settings, guild_id, settings)
        if role:
            await self._db.write(invitations.set_role, guild_id, role.id)
        role_id = await self._db.read(invitations.role_of, guild_id)
        problems = [*_channel_problems(raw.app_permissions, settings), _role_problem(raw.guild, role_id)]
        text = lines(_where_matches_go(settings), role_line(guild_id, role_id), _warnings(problems, 1500))
        return Post(text, buttons=[[no_role_button()]] if role_id else [])

    async def mark_room(self, channel: discord.abc.GuildChannel, *, locked: bool) -> str:
        changed, room = await self._db.write(set_room, channel.guild.id, channel.id, locked), channel.mention
        if locked:
            warnings = _warnings(_room_problems(channel.guild, [channel.id]), 1500)
            return lines(tr("{room} is a member room, locked for a Death Match's players.", room=room), warnings)
        if changed:
            return tr("{room} is no longer a member room.", room=room)
        return tr("{room} was not listed as a member room.", room=room)

    async def choose_language(self, guild_id: int, language: str | None) -> str:
        await self._languages.choose_for_server(guild_id, language)
        return lines(self._language_line(guild_id), tr("-# A game in play keeps the language that it began in."))

    async def bar(self, guild_id: int, person: discord.abc.User, *, barred: bool) -> str:
        was_barred, name = self._bars.is_barred(guild_id, person.id), plain(person.display_name)
        await self._bars.set(guild_id, person.id, barred=barred)
        if barred:
            return lines(
                tr("**{name}** can no longer start, join or call in any game in this server.", name=name),
                tr("-# Their results stay. `/setup exclude` takes those out of the rankings."),
            )
        if was_barred:
            return tr("**{name}** may play in this server again.", name=name)
        return tr("**{name}** was not barred.", name=name)

    async def show(self, guild: discord.Guild, held_here: discord.Permissions, *, intent_withdrawn: bool) -> Post:
        """Lists all settings and problems. `held_here` is the bot's permissions in the channel of the command."""
        matches, daily = await self._db.read(match_settings, guild.id), await self._db.read(settings_of, guild.id)
        schedules, room_ids = await self._db.read(queries.of_server, guild.id), await self._rooms.listed(guild)
        still_locked = {lock.channel_id for lock in await self._db.read(unheld, guild.id)}
        locked = tr_later("{room} is still locked for a player: give me Manage Roles there.")
        problems = [
            tr(_NO_INTENT) if intent_withdrawn else None,
            *await self._post_problems(guild, schedules, daily),
            champion_problem(guild, daily),
            *_channel_problems(held_here, matches),
            _forum_problem(guild, matches),
            _role_problem(guild, await self._db.read(invitations.role_of, guild.id)),
            *(tr(locked, room=f"<#{room}>") for room in still_locked),
            *_room_problems(guild, room_ids),
        ]
        text = await self._settings_text(guild, matches, daily, schedules, room_ids)
        warnings = _warnings(problems, MOST_CHARACTERS - len(text) - 40)
        return Post(lines(text, warnings or tr("✅ I have every permission that I need.")))

    async def _settings_text(
        self,
        guild: discord.Guild,
        matches: MatchSettings,
        daily: DailySettings,
        schedules: list[Schedule],
        room_ids: list[int],
    ) -> str:
        zone = await self._calendars.server_zone(guild.id)
        excluded = await self._db.read(people.excluded_from, guild.id)
        more = tr("and {count} more", count="{}")
        rooms = fitted([f"<#{room}>" for room in room_ids], 200, more).replace("\n", " ")
        names = fitted([plain(name) for name in excluded.values()], 160, more).replace("\n", ", ")
        barred = fitted([f"<@{each}>" for each in self._bars.of_server(guild.id)], 160, more).replace("\n", " ")
        schedules = [replace(each, role_deleted=not guild.get_role(each.role_id or 0)) for each in schedules]
        settings = (
            self._language_line(guild.id),
            _where_matches_go(matches),
            role_line(guild.id, await self._db.read(invitations.role_of, guild.id)),
            tr("Member rooms: {rooms}", rooms=rooms) if rooms else tr("Member rooms: none"),
            tr("Left out of the rankings: {names}", names=names) if names else tr("Left out of the rankings: nobody"),
            tr("Barred from games: {names}", names=barred) if barred else tr("Barred from games: nobody"),
            *daily_lines(daily if guild.get_role(daily.role_id or 0) else replace(daily, role_id=None), zone),
            *(
                [schedule_line(each, zone) for each in schedules]
                or [tr("No post is scheduled. Try `/setup schedule`.")]
            ),
        )
        return lines(tr("## Settings"), *(f"- {each}" for each in settings), tr(_CHOSEN_CHANNELS))

    def _language_line(self, guild_id: int) -> str:
        name = own_name(self._languages.of_channel(guild_id))
        if self._languages.chosen_by_server(guild_id):
            return tr("This server's language: **{language}**.", language=name)
        return tr("This server's language: **{language}**, following its setting in Discord.", language=name)

    async def _post_problems(self, guild: discord.Guild, schedules: list[Schedule], daily: DailySettings) -> list[str]:
        problems = []
        for each in schedules:
            post = format_name(each.post)
            if why := await self._destinations.problem(guild.id, each.channel_id):
                problems.append(tr("The {post} post can't be made. {why}", post=post, why=why))
            elif each.problem:
                problems.append(tr("The last {post} post was not made: {why}", post=post, why=why_gone(each.problem)))
            role, channel = guild.get_role(each.role_id or 0), guild.get_channel_or_thread(each.channel_id)
            if each.role_id and not role:
                problems.append(tr("The {post} post's role has been deleted, so nobody is notified.", post=post))
            elif role and channel and (silent := why_role_is_silent(role, channel)):
                problems.append(f"{role.mention}: {silent}")
        if daily.channel_id and daily.results is not ResultsShown.OFF:
            why = await self._destinations.problem(guild.id, daily.channel_id)
            problems += [tr("Results go where they are played, not to their channel. {why}", why=why)] if why else []
        return problems


def _warnings(problems: Sequence[str | None], characters: int) -> str:
    return fitted([f"⚠️ {each}" for each in problems if each], characters, tr("⚠️ And {count} more.", count="{}"))


def _room_problems(guild: discord.Guild, room_ids: list[int]) -> list[str | None]:
    return [locks.why_not_lockable(each) for each in channels_of(guild, room_ids)]


def schedule_line(schedule: Schedule, server_zone: tzinfo) -> str:
    line = tr(
        "**{post}** in {channel} every day at {time} {zone}. Next post: {when} ({countdown}).",
        post=format_name(schedule.post),
        channel=f"<#{schedule.channel_id}>",
        time=write_time(schedule.minute),
        zone=plain(schedule.zone or str(server_zone)),
        when=stamp(schedule.due_at, "f"),
        countdown=stamp(schedule.due_at),
    )
    if not (role_id := schedule.role_to_notify):
        return line
    return f"{line} {tr('It notifies {role}.', role=role_mention(schedule.guild_id, role_id))}"


def why_role_is_silent(role: discord.Role, channel: discord.abc.GuildChannel | discord.Thread) -> str | None:
    if role.mentionable or not bot_lacks(channel, discord.Permissions(mention_everyone=True)):
        return None
    return tr(
        "That role won't be notified in {channel} until you allow anyone to mention it, or give me Mention Everyone.",
        channel=channel.mention,
    )


def _role_problem(guild: discord.Guild | None, role_id: int | None) -> str | None:
    """Returns a warning if the role that open challenges mention has been deleted, or if mentioning it would fail.

    A mention fails if it would notify nobody in some text channel where the bot can run games.
    """
    if not (guild and role_id):
        return None
    if not (role := guild.get_role(role_id)):
        return tr("The role for open challenges has been deleted, so nobody is notified.")
    playable = (each for each in guild.text_channels if not bot_lacks(each, permissions.TO_PLAY))
    return next(filter(None, (why_role_is_silent(role, each) for each in playable)), None)


def _where_matches_go(settings: MatchSettings) -> str:
    if not settings.threads:
        return tr("Matches are played in the channel where they are asked for.")
    if settings.private:
        return tr("Matches are played in private threads.")
    if settings.forum_id:
        return tr("Matches are played in posts in {forum}.", forum=f"<#{settings.forum_id}>")
    return tr("Matches are played in public threads.")


def _for_threads(settings: MatchSettings) -> discord.Permissions | None:
    if settings.private:
        return permissions.TO_OPEN_PRIVATE_THREADS
    return permissions.TO_OPEN_THREADS if settings.threads and not settings.forum_id else None


def _why_no_threads(guild: discord.Guild, settings: MatchSettings) -> str | None:
    """Returns a warning that names the missing permissions, if the bot can't open match threads in any text channel.

    Returns None if it can in some channel, or if the settings ask for no threads.
    """
    needed = _for_threads(settings)
    lacks = [bot_lacks(channel, needed) for channel in guild.text_channels] if needed else []
    if not lacks or not all(lacks):
        return None
    return tr("No channel lets me open those threads: I need {permissions}.", permissions=min(lacks, key=len))


def _why_no_matches_in(forum: discord.abc.GuildChannel) -> str | None:
    if names := bot_lacks(forum, permissions.TO_OPEN_POSTS):
        return tr(
            "I can't open matches in {forum}: I need {permissions} there.", forum=forum.mention, permissions=names
        )
    return None


def _forum_problem(guild: discord.Guild, settings: MatchSettings) -> str | None:
    if not settings.forum_id:
        return None
    forum = guild.get_channel(settings.forum_id)
    return _why_no_matches_in(forum) if forum else tr("The match forum has been deleted, so matches get threads.")


def _channel_problems(held: discord.Permissions, settings: MatchSettings) -> list[str]:
    needs = {
        tr_later("To run games here, I need {permissions}."): permissions.TO_PLAY,
        tr_later(
            "To remove typed Daily calls and spectators' answers here, I need {permissions}."
        ): permissions.TO_REMOVE_POSTS,
    }
    if threads := _for_threads(settings):
        needs[tr_later("To open match threads here, I need {permissions}.")] = threads
    return [tr(text, permissions=names) for text, needed in needs.items() if (names := lacking(held, needed))]
