"""What keeps the bot from following a server's settings, in sentences for its admins."""

from __future__ import annotations

import discord

from triadbot.features.daily.champions import why_not_givable
from triadbot.features.daily.settings import DailySettings, ResultsShown
from triadbot.features.rooms.locks import channels_of
from triadbot.language import tr, tr_later
from triadbot.play.gone import why_gone
from triadbot.play.server_settings import Overview
from triadbot.store.servers import MatchSettings
from triadbot.ui import permissions
from triadbot.ui.formats.names import format_name
from triadbot.ui.outbound.destinations import Destinations
from triadbot.ui.permissions import bot_lacks, lacking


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
