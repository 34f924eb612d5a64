"""Posts to the channel that a server chose: a text channel, a thread, a voice channel's chat, or a forum."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import discord

from triadbot.chat import permissions
from triadbot.chat.failures import if_possible, reaching_discord
from triadbot.chat.lookups import channel_in
from triadbot.chat.post import Post, buttons_of
from triadbot.chat.sender import Sender
from triadbot.game.actions import MINUTE, SECOND
from triadbot.language import tr
from triadbot.play.display import Gone, GoneError, UndeliveredError, why_gone
from triadbot.store.records import Place

Channel = permissions.Channel

_LOOKED_THROUGH = 300
# An archived post can't be edited or pressed, so a post must stay open for over a day even if nobody writes in it.
_ARCHIVE_AFTER_MINUTES: Literal[4320] = 4320


@dataclass(frozen=True, slots=True)
class Sent:
    channel_id: int
    message_id: int


def why_not_postable(channel: Channel) -> str | None:
    """Returns a sentence that tells an admin why the bot can't post in the channel, or None if it can."""
    needed = permissions.to_play_in(channel) | discord.Permissions(read_message_history=True)
    if isinstance(channel, discord.Thread):
        if channel.locked and permissions.bot_lacks(channel, discord.Permissions(manage_threads=True)):
            return tr("I can't post in {channel}: the thread is locked.", channel=channel.mention)
    elif isinstance(channel, discord.ForumChannel):
        needed = permissions.TO_POST_ON_SCHEDULE | permissions.TO_OPEN_POSTS
    elif isinstance(channel, discord.VoiceChannel):
        needed = permissions.TO_POST_ON_SCHEDULE | discord.Permissions(connect=True)
    if names := permissions.bot_lacks(channel, needed):
        return tr("I can't post in {channel}: I need {permissions} there.", channel=channel.mention, permissions=names)
    return None


@dataclass(frozen=True, slots=True)
class Destinations:
    """Checks and posts to a server's chosen channels. Any method may raise UndeliveredError or GoneError."""

    client: discord.Client
    sender: Sender

    def guild(self, guild_id: int) -> discord.Guild:
        if not (guild := self.client.get_guild(guild_id)):
            raise GoneError(Gone.NOT_IN_THE_SERVER)
        if guild.unavailable:
            raise UndeliveredError("the server is unavailable")
        return guild

    def has_role(self, guild_id: int, role_id: int) -> bool:
        guild = self.client.get_guild(guild_id)
        return not guild or guild.unavailable or guild.get_role(role_id) is not None

    async def postable(self, guild_id: int, channel_id: int) -> Channel:
        """Returns the channel, or raises GoneError if a post there is sure to fail."""
        channel = await self._channel(guild_id, channel_id)
        if why_not_postable(channel):
            raise GoneError(Gone.NOT_ALLOWED)
        return channel

    async def _channel(self, guild_id: int, channel_id: int) -> Channel:
        guild = self.guild(guild_id)
        try:
            return await channel_in(guild, channel_id)
        except GoneError as error:
            raise GoneError(Gone.CHANNEL) from error

    async def problem(self, guild_id: int, channel_id: int) -> str | None:
        """Returns a sentence that tells an admin why a post there would fail, or None if it would not."""
        try:
            return why_not_postable(await self._channel(guild_id, channel_id))
        except GoneError as error:
            return why_gone(str(error))

    async def first_open(self, guild_id: int, chosen: int | None, played_in: int | None) -> int | None:
        """Returns the id of the channel to post in: `chosen` if the bot can post there, or else `played_in`.

        Returns None if the bot can post in neither.
        """
        # Another process's server is not in the cache, so its channel is simply tried.
        if chosen and not (self.client.get_guild(guild_id) and await self.problem(guild_id, chosen)):
            return chosen
        channel = self.client.get_channel(played_in or 0)
        needed = permissions.to_play_in(channel)
        return None if isinstance(channel, Channel) and permissions.bot_lacks(channel, needed) else played_in

    async def send(self, place: Place, post: Post, name: str, tag: str, nonce: str) -> Sent:
        """Sends a post. In a forum it opens a thread titled `name`, with the tag `tag` if the forum has it."""
        if not (forum := self.forum_of(place)):
            return Sent(place.channel_id, await self.sender.send(place.channel_id, post, nonce))
        arguments = (await post.drawn()).arguments()
        with reaching_discord():
            thread, first = await forum.create_thread(
                name=name,
                auto_archive_duration=_ARCHIVE_AFTER_MINUTES,
                applied_tags=tags_for(forum, tag),
                **arguments,
            )
        self.sender.note_sent(first, post)
        return Sent(thread.id, first.id)

    async def find(self, place: Place, name: str, button: str, since: int) -> Sent | None:
        """Returns a post that the bot sent just before a crash, or None if there is no such post.

        The post must have the button with the route `button`, and date from about the time `since` or later. In a
        forum, its title must be `name`.
        """
        channel_id = self.find_in_forum(place, name) if self.forum_of(place) else place.channel_id
        return await self.find_by_button(channel_id, button, since) if channel_id else None

    def find_in_forum(self, place: Place, name: str) -> int | None:
        forum = self.forum_of(place)
        ours = (each for each in forum.threads if each.owner_id == forum.guild.me.id) if forum else ()
        return next((each.id for each in ours if each.name == name), None)

    async def find_by_button(self, channel_id: int, button: str, since: int) -> Sent | None:
        after = datetime.fromtimestamp((since - MINUTE) / SECOND, UTC)
        channel = self.client.get_partial_messageable(channel_id)
        with reaching_discord():
            async for message in channel.history(limit=_LOOKED_THROUGH, after=after):
                if message.author == self.client.user and any(each.custom_id == button for each in buttons_of(message)):
                    return Sent(channel_id, message.id)
        return None

    def forum_of(self, place: Place) -> discord.ForumChannel | None:
        channel = self.guild(place.guild_id).get_channel(place.channel_id)
        return channel if isinstance(channel, discord.ForumChannel) else None

    async def remove(self, sent: Sent) -> None:
        with if_possible():
            await self.client.get_partial_messageable(sent.channel_id).get_partial_message(sent.message_id).delete()


def tags_for(forum: discord.ForumChannel, *names: str) -> list[discord.ForumTag]:
    """Returns a list of at most one tag to put on a forum post.

    It is the first tag that has one of these names, or else any usable tag if the forum requires a tag.
    """
    moderates = forum.permissions_for(forum.guild.me).manage_threads
    usable = [tag for tag in forum.available_tags if moderates or not tag.moderated]
    fitting = [tag for tag in usable if _folded(tag.name) in map(_folded, names)]
    return (fitting or usable)[:1] if fitting or forum.flags.require_tag else []


def _folded(name: str) -> str:
    return name.casefold().replace(" ", "")
