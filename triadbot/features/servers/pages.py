"""What `/setup` shows: a server's settings, and whatever keeps the bot from following them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

import discord

from triadbot.chat import permissions
from triadbot.chat.destinations import Destinations
from triadbot.chat.permissions import bot_lacks, lacking
from triadbot.chat.post import MOST_CHARACTERS, Button, Post, route
from triadbot.chat.words import fitted, format_name, lines, plain, stamp
from triadbot.features.daily.champions import why_not_givable
from triadbot.features.daily.settings import DailySettings, ResultsShown
from triadbot.features.matches.queries import MatchSettings
from triadbot.features.rooms.locks import channels_of
from triadbot.features.schedules.queries import Schedule
from triadbot.features.servers.settings import Overview
from triadbot.game.daily import begins, day_at
from triadbot.game.days import write_time
from triadbot.language import own_name, tr, tr_later
from triadbot.play.display import why_gone
from triadbot.play.settings import Languages

_RESULTS = {
    (ResultsShown.SCOREBOARD, False): tr_later(
        "Results are on one scoreboard a day: the scheduled post, or else a message where the first player finishes "
        "in a channel that everyone can see."
    ),
    (ResultsShown.SCOREBOARD, True): tr_later(
        "Results are on one scoreboard a day: the scheduled post, or else a message in {channel}."
    ),
    (ResultsShown.EACH, False): tr_later("Each result is posted where it was played."),
    (ResultsShown.EACH, True): tr_later("Each result is posted in {channel}."),
}


def where_matches_go(settings: MatchSettings) -> str:
    if not settings.threads:
        return tr("Matches are played in the channel where they are asked for.")
    if settings.private:
        return tr("Matches are played in private threads.")
    if settings.forum_id:
        return tr("Matches are played in posts in {forum}.", forum=f"<#{settings.forum_id}>")
    return tr("Matches are played in public threads.")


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
    return f"{line} {tr('It notifies {role}.', role='@everyone' if role_id == schedule.guild_id else f'<@&{role_id}>')}"


def day_line(zone: tzinfo) -> str:
    return tr("The Daily turns at midnight in {zone}.", zone=plain(str(zone)))


def _daily_lines(settings: DailySettings, zone: tzinfo) -> list[str]:
    results = _RESULTS.get((settings.results, bool(settings.channel_id)), tr_later("Results are not posted."))
    champion = [tr("Each week's champion gets {role}.", role=f"<@&{settings.role_id}>")] if settings.role_id else []
    return [day_line(zone), tr(results, channel=f"<#{settings.channel_id}>"), *champion]


def daily_page(settings: DailySettings, zone: tzinfo, now: int, problem: str | None) -> Post:
    today = day_at(now, zone)
    text = lines(
        *_daily_lines(settings, zone),
        problem and f"⚠️ {problem}",
        tr("-# Today's is #{number}, and the next comes {when}.", number=today, when=stamp(begins(today + 1, zone))),
    )
    unset = [
        *([Button(tr("Drop the channel"), route("dailyunset", "channel"))] if settings.channel_id else []),
        *([Button(tr("Drop the role"), route("dailyunset", "role"))] if settings.role_id else []),
    ]
    return Post(text, buttons=[unset] if unset else [])


def settings_page(
    guild: discord.Guild,
    overview: Overview,
    zone: tzinfo,
    room_ids: Sequence[int],
    problems: Sequence[str],
    languages: Languages,
) -> Post:
    more = tr("and {count} more", count="{}")
    rooms = fitted([f"<#{room}>" for room in room_ids], 200, more).replace("\n", " ")
    names = fitted([plain(name) for name in overview.excluded], 160, more).replace("\n", ", ")
    daily = overview.daily if guild.get_role(overview.daily.role_id or 0) else replace(overview.daily, role_id=None)
    schedules = [replace(each, role_deleted=not guild.get_role(each.role_id or 0)) for each in overview.schedules]
    settings = (
        server_language_line(languages, guild.id),
        where_matches_go(overview.matches),
        tr("Member rooms: {rooms}", rooms=rooms) if rooms else tr("Member rooms: none"),
        tr("Left out of the rankings: {names}", names=names) if names else tr("Left out of the rankings: nobody"),
        *_daily_lines(daily, zone),
        *([schedule_line(each, zone) for each in schedules] or [tr("No post is scheduled. Try `/setup schedule`.")]),
    )
    text = lines(tr("## Settings"), *(f"- {each}" for each in settings))
    room = MOST_CHARACTERS - len(text) - 40
    warnings = fitted([f"⚠️ {each}" for each in problems], room, tr("⚠️ And {count} more.", count="{}"))
    return Post(lines(text, warnings or tr("✅ I have every permission that I need.")))


def no_intent() -> str:
    return tr(
        "I can't read typed calls: Discord has withdrawn my Message Content Intent, which whoever runs me can switch "
        "on again. The keypad and slash commands still work."
    )


async def of_posts(guild: discord.Guild, overview: Overview, destinations: Destinations) -> list[str]:
    problems, daily = [], overview.daily
    for each in overview.schedules:
        post = format_name(each.post)
        if why := await destinations.problem(guild.id, each.channel_id):
            problems.append(tr("The {post} post can't be made. {why}", post=post, why=why))
        elif each.problem:
            problems.append(tr("The last {post} post was not made: {why}", post=post, why=why_gone(each.problem)))
        role, channel = guild.get_role(each.role_id or 0), guild.get_channel_or_thread(each.channel_id)
        if each.role_id and not role:
            problems.append(tr("The {post} post's role has been deleted, so nobody is notified.", post=post))
        elif role and channel and (silent := why_role_is_silent(role, channel)):
            problems.append(f"{role.mention}: {silent}")
    if daily.channel_id and daily.results is not ResultsShown.OFF:
        why = await destinations.problem(guild.id, daily.channel_id)
        problems += [tr("Results go where they are played, not to their channel. {why}", why=why)] if why else []
    return [*problems, *filter(None, [of_champion(guild, daily)])]


def of_champion(guild: discord.Guild, settings: DailySettings) -> str | None:
    if not settings.role_id:
        return None
    role = guild.get_role(settings.role_id)
    return why_not_givable(role) if role else tr("The champion's role has been deleted. `/setup daily` takes another.")


def of_games(
    guild: discord.Guild, held_here: discord.Permissions, overview: Overview, room_ids: list[int]
) -> list[str]:
    locked = tr_later("{room} is still locked for a player: give me Manage Roles there.")
    return [
        *of_this_channel(held_here, overview.matches),
        *filter(None, [_of_the_forum(guild, overview.matches)]),
        *(tr(locked, room=f"<#{room}>") for room in overview.still_locked),
        *filter(None, map(permissions.why_not_lockable, channels_of(guild, room_ids))),
    ]


def why_no_matches_in(forum: discord.abc.GuildChannel) -> str | None:
    if names := bot_lacks(forum, permissions.TO_OPEN_POSTS):
        return tr(
            "I can't open matches in {forum}: I need {permissions} there.", forum=forum.mention, permissions=names
        )
    return None


def why_no_threads(guild: discord.Guild, settings: MatchSettings) -> str | None:
    """Says what the bot lacks, if no text channel of the server lets it open the threads that the settings ask for."""
    needed = _for_threads(settings)
    lacks = [bot_lacks(channel, needed) for channel in guild.text_channels] if needed else []
    if not lacks or not all(lacks):
        return None
    return tr("No channel lets me open those threads: I need {permissions}.", permissions=min(lacks, key=len))


def why_role_is_silent(role: discord.Role, channel: discord.abc.GuildChannel | discord.Thread) -> str | None:
    if role.mentionable or not bot_lacks(channel, discord.Permissions(mention_everyone=True)):
        return None
    return tr(
        "That role won't be notified in {channel} until you allow anyone to mention it, or give me Mention Everyone.",
        channel=channel.mention,
    )


def _for_threads(settings: MatchSettings) -> discord.Permissions | None:
    if settings.private:
        return permissions.TO_OPEN_PRIVATE_THREADS
    return permissions.TO_OPEN_THREADS if settings.threads and not settings.forum_id else None


def of_this_channel(held: discord.Permissions, settings: MatchSettings) -> list[str]:
    needs = {
        tr_later("To run games here, I need {permissions}."): permissions.TO_PLAY,
        tr_later(
            "To remove typed Daily calls and spectators' answers here, I need {permissions}."
        ): permissions.TO_REMOVE_POSTS,
    }
    if threads := _for_threads(settings):
        needs[tr_later("To open match threads here, I need {permissions}.")] = threads
    return [tr(text, permissions=names) for text, needed in needs.items() if (names := lacking(held, needed))]


def _of_the_forum(guild: discord.Guild, settings: MatchSettings) -> str | None:
    if not settings.forum_id:
        return None
    forum = guild.get_channel(settings.forum_id)
    return why_no_matches_in(forum) if forum else tr("The match forum has been deleted, so matches get threads.")


def server_language_line(languages: Languages, guild_id: int) -> str:
    name = own_name(languages.of_channel(guild_id))
    if languages.chosen_by_server(guild_id):
        return tr("This server's language: **{language}**.", language=name)
    return tr("This server's language: **{language}**, following its setting in Discord.", language=name)
