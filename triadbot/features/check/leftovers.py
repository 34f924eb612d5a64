"""Finds and deletes the messages, threads and channel that `/setup check` has made.

Each of them carries the check's name, and an agenda item is stored before any is made. So they can be found even if the
bot never heard Discord's answer, or was killed.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Self

import discord
from sqlalchemy import Connection

from triadbot.chat.failures import UNKNOWN_CHANNEL, code_of, reaching_discord
from triadbot.chat.lookups import channel_in
from triadbot.chat.permissions import Channel, bot_lacks
from triadbot.chat.words import listed
from triadbot.language import tr
from triadbot.play.display import Gone, GoneError
from triadbot.store import agenda
from triadbot.store.agenda import Item

AGENDA_KIND = "check's leftovers"
TO_FIND_AGAIN = discord.Permissions(view_channel=True, read_message_history=True)

Thing = discord.Message | Channel


class Made(StrEnum):
    # Threads are removed first, since the public thread is attached to the check's message.
    THREADS = auto()
    MESSAGES = auto()
    ROOM = auto()


def name_of_check(command_id: int) -> str:
    return f"check-{hashlib.blake2s(str(command_id).encode(), digest_size=4).hexdigest()}"


@dataclass(frozen=True, slots=True)
class Leftovers:
    """The messages, threads and channel that one check may have made."""

    guild: discord.Guild
    channel_id: int
    command_id: int
    kinds: Sequence[Made]

    @classmethod
    def from_key(cls, guild: discord.Guild, key: str) -> Self:
        channel_id, command_id, *kinds = key.split()
        return cls(guild, int(channel_id), int(command_id), [Made(each) for each in kinds])

    @property
    def key(self) -> str:
        return " ".join([str(self.channel_id), str(self.command_id), *self.kinds])

    @property
    def name(self) -> str:
        return name_of_check(self.command_id)

    def remember(self, db: Connection) -> None:
        agenda.put(db, Item(AGENDA_KIND, self.key, agenda.OVERDUE, self.guild.id))

    def forget(self, db: Connection) -> None:
        agenda.remove(db, AGENDA_KIND, self.key)

    async def remove(self) -> str | None:
        """Deletes what the check made. Returns a warning that lists what Discord refused to delete, or else None.

        Raises UndeliveredError if Discord does not answer.
        """
        left: list[str] = []
        for kind in (each for each in Made if each in self.kinds):
            try:
                with reaching_discord():
                    things = await self._find(kind)
            except GoneError as error:
                # A deleted channel has taken its messages and threads with it.
                if code_of(error) != UNKNOWN_CHANNEL:
                    where = f"<#{self.channel_id}>"
                    left.append(tr("anything marked `{name}` in {channel}", name=self.name, channel=where))
            else:
                left += [
                    each.jump_url if isinstance(each, discord.Message) else each.mention
                    for each in await _delete(things)
                ]
        if not left:
            return None
        return tr(
            "⚠️ Discord won't let me remove what `/setup check` made. Please delete it: {things}",
            things=listed(list(dict.fromkeys(left))),
        )

    async def _find(self, kind: Made) -> Sequence[Thing]:
        me = self.guild.me
        if kind is Made.ROOM:
            rooms = await self.guild.fetch_channels()
            return [each for each in rooms if each.name == self.name and each.overwrites_for(me).view_channel]
        channel = await channel_in(self.guild, self.channel_id)
        # Without the permission, Discord would answer with an empty history.
        if bot_lacks(channel, TO_FIND_AGAIN):
            raise GoneError(Gone.REFUSED)
        if kind is Made.THREADS and isinstance(channel, discord.TextChannel):
            return [each for each in await _threads(channel) if each.name == self.name and each.owner_id == me.id]
        if not isinstance(channel, discord.abc.Messageable):
            return []
        since = channel.history(after=discord.Object(self.command_id))
        return [each async for each in since if each.author.id == me.id and each.content.endswith(self.name)]


async def _threads(channel: discord.TextChannel) -> list[discord.Thread]:
    """Returns the server's active threads, and this channel's most recently archived threads.

    Discord may have archived a check's thread while the bot was down.
    """
    threads = await channel.guild.active_threads()
    threads += [each async for each in channel.archived_threads()]
    if not channel.is_news():
        threads += [each async for each in channel.archived_threads(private=True, joined=True)]
    return threads


async def _delete(things: Sequence[Thing]) -> list[Thing]:
    """Deletes the messages or channels, and returns those that Discord refused to delete."""
    left = []
    for thing in things:
        try:
            with reaching_discord(), suppress(discord.NotFound):
                await thing.delete()
        except GoneError:
            left.append(thing)
    return left
