"""Finds a server's channels and members, and who can see or play in a channel. Each lookup may have to ask Discord."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

import discord

from triadbot.chat.failures import UNKNOWN_CHANNEL, code_of, if_possible, reaching_discord
from triadbot.chat.interaction import Interaction
from triadbot.chat.permissions import Channel, lacking
from triadbot.chat.words import plain
from triadbot.errors import PlayerError
from triadbot.language import tr
from triadbot.play.display import GoneError
from triadbot.store.records import NO_SERVER, Place

_WORTH_A_LIST = 5
"""With more channels than this left to fetch, the bot asks for a list of archived threads to save requests."""

Person = discord.User | discord.Member


async def channel_in(guild: discord.Guild, channel_id: int) -> Channel:
    """Returns a channel or thread, fetching it if it is not cached. Raises UndeliveredError or GoneError."""
    with reaching_discord():
        return guild.get_channel_or_thread(channel_id) or await guild.fetch_channel(channel_id)


def is_bots_thread(channel: object) -> bool:
    """Says whether a channel is a thread that the bot made, as it does for matches and for scheduled forum posts."""
    return isinstance(channel, discord.Thread) and channel.owner_id == channel.guild.me.id


async def was_deleted(guild: discord.Guild, channel_id: int) -> bool:
    try:
        await channel_in(guild, channel_id)
    except GoneError as error:
        return code_of(error) == UNKNOWN_CHANNEL
    return False


async def can_see(channel: Channel, member: discord.Member) -> bool:
    if isinstance(channel, discord.Thread) and not channel.parent:
        # Another process serves this server, so the thread's parent is not in the cache.
        with reaching_discord():
            held = (await channel.guild.fetch_channel(channel.parent_id)).permissions_for(member)
    else:
        held = channel.permissions_for(member)
    if held.view_channel and isinstance(channel, discord.Thread) and channel.is_private() and not held.manage_threads:
        with suppress(GoneError), reaching_discord():
            return bool(await channel.fetch_member(member.id))
        return False
    return held.view_channel


async def seen_by(user: Person, channel_ids: Iterable[int], most_fetches: int | None = None) -> set[int]:
    """Returns the ids of the given channels and threads that a member can see. Raises UndeliveredError.

    An administrator sees them all. Nobody else sees one that was deleted or is hidden from the bot, since there is no
    telling who could. Channels that are not in the cache are fetched in the order given, and any past `most_fetches`
    count as unseen.
    """
    if not isinstance(user, discord.Member):
        return set()
    if user.guild_permissions.administrator:
        return set(channel_ids)
    seen = set()
    for channel in await _channels_among(user.guild, channel_ids, most_fetches):
        with suppress(GoneError):
            if await can_see(channel, user):
                seen.add(channel.id)
    return seen


async def _channels_among(guild: discord.Guild, channel_ids: Iterable[int], most_fetches: int | None) -> list[Channel]:
    found: dict[int, Channel | None] = {each: guild.get_channel_or_thread(each) for each in channel_ids}
    to_fetch = [each for each, channel in found.items() if not channel][:most_fetches]
    unknown = {each for each, channel in found.items() if not channel}
    listed: set[tuple[int, bool]] = set()
    for channel_id in to_fetch:
        if channel_id not in unknown:
            continue
        unknown.remove(channel_id)
        with suppress(GoneError):
            channel = found[channel_id] = await channel_in(guild, channel_id)
            if not isinstance(channel, discord.Thread) or len(unknown) <= _WORTH_A_LIST:
                continue
            if (kind := (channel.parent_id, channel.is_private())) not in listed:
                listed.add(kind)
                for thread in await _archived_beside(channel, unknown):
                    found[thread.id] = thread
                    unknown.discard(thread.id)
    return [channel for channel in found.values() if channel]


async def _archived_beside(thread: discord.Thread, wanted: set[int]) -> list[discord.Thread]:
    """Returns those of the `wanted` threads that are archived in the same channel as `thread`.

    It finds private threads if `thread` is private, and otherwise public ones.
    """
    parent, oldest, found = thread.parent, discord.utils.snowflake_time(min(wanted)), []
    if not parent or not parent.permissions_for(thread.guild.me).read_message_history:
        return []
    if thread.is_private() and isinstance(parent, discord.TextChannel):
        newest_first = parent.archived_threads(private=True, joined=True, limit=None)
    else:
        newest_first = parent.archived_threads(limit=None)
    with reaching_discord():
        async for each in newest_first:
            # Private threads are listed by when they were made, and public ones by when they were archived.
            if (discord.utils.snowflake_time(each.id) if each.is_private() else each.archive_timestamp) < oldest:
                break
            if each.id in wanted:
                found.append(each)
    return found


async def lacking_in(interaction: Interaction, channel_id: int, needed: discord.Permissions) -> str | None:
    """Returns the names of the `needed` permissions that the person lacks in the given channel.

    Returns None for the channel that they are in, which is checked elsewhere.

    A command can name a game in any channel, and someone may be a referee in only some of them.
    """
    raw = interaction.raw
    if channel_id == interaction.place.channel_id or not isinstance(raw.user, discord.Member):
        return None
    held = raw.user.guild_permissions
    with suppress(GoneError, discord.ClientException), reaching_discord():
        channel = raw.client.get_channel(channel_id) or await raw.client.fetch_channel(channel_id)
        if isinstance(channel, Channel):
            held = channel.permissions_for(raw.user)
    return lacking(held, needed)


async def check_can_join(interaction: Interaction, person: Person, channel: object = None) -> None:
    """Raises PlayerError if the person can't play in `channel`, which defaults to the command's own."""
    name, channel = plain(person.display_name), channel or interaction.raw.channel
    if person.bot:
        raise PlayerError(
            tr("**{name}** is a bot, and can't play. For a match against the AI, use `/play`.", name=name)
        )
    if interaction.place.without_bot:
        # The bot can't know who is in such a chat.
        return
    if not isinstance(person, discord.Member):
        raise PlayerError(tr("**{name}** is not in this server.", name=name))
    if isinstance(channel, Channel) and not await can_see(channel, person):
        raise PlayerError(tr("**{name}** can't see this channel. Try one that you share.", name=name))


async def may_watch(interaction: Interaction, place: Place) -> bool:
    """Returns whether the person may see a game that was played in `place`.

    They may if they are there now, or if it is a channel or public thread of this server that they can see.
    """
    if interaction.place.channel_id == place.channel_id:
        return True
    guild, member = interaction.raw.guild, interaction.raw.user
    if place.guild_id == NO_SERVER or not guild or guild.id != place.guild_id or not isinstance(member, discord.Member):
        return False
    with if_possible():
        channel = await channel_in(guild, place.channel_id)
        is_private = isinstance(channel, discord.Thread) and channel.is_private()
        return not is_private and await can_see(channel, member)
    return False
