"""Locks member rooms for a Death Match's players, and puts every permission back exactly as it was."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import discord

from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.live import Index, LiveGame
from triadbot.play.tasks import Locks
from triadbot.store import rooms
from triadbot.store.database import Database, StoreError
from triadbot.store.rooms import Lock
from triadbot.ui.outbound.failures import reaching_discord
from triadbot.ui.permissions import TO_LOCK_ROOMS, bot_lacks
from triadbot.ui.words import plain

log = logging.getLogger(__name__)

_DENIED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    create_private_threads=True,
)
_OF_A_MEMBER: Any = 1
_LONGEST_PAUSE_SECONDS = 60


def channels_of(guild: discord.Guild, room_ids: list[int]) -> Iterator[discord.abc.GuildChannel]:
    """Each channel once, with a category standing for all that are in it."""
    for channel in guild.channels:
        if not isinstance(channel, discord.CategoryChannel) and {channel.id, channel.category_id} & set(room_ids):
            yield channel


class RoomLocks:
    def __init__(self, client: discord.Client, db: Database, live: Index) -> None:
        self._client, self._db, self._live = client, db, live
        self._servers = Locks()
        self.owed: set[int] = set()
        """Servers with a lock that the bot is no longer allowed to lift."""

    async def lock(self, game: LiveGame) -> list[str]:
        """Returns what the players should be told. It is safe to repeat after an error or a crash."""
        guild = self._client.get_guild(game.record.place.guild_id)
        if not guild:
            return []
        async with self._servers[guild.id]:
            channels = list(channels_of(guild, await self._db.read(rooms.rooms_of, guild.id)))
            if not channels or game.state.ending:
                return []
            members, notes = await self._lockable_players(guild, game)
            arenas = await self._arenas(guild, members)
            problems = [await self._lock_room(game, each, members, arenas) for each in channels] if members else []
            locked = ["🔒 The member rooms are locked until the match ends."] if None in problems else []
            return [*locked, *notes, *filter(None, problems)]

    async def restore(self, guild_id: int) -> None:
        """Lifts each lock that no match holds any longer, however long Discord or the database is down."""
        pause = 1
        while True:
            try:
                async with self._servers[guild_id]:
                    self.owed.discard(guild_id)
                    for lock in await self._db.read(rooms.unheld, guild_id):
                        await self._lift(lock)
            except (UndeliveredError, StoreError) as error:
                log.warning("The rooms of server %s are still locked: %s", guild_id, error)
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            else:
                return

    async def _lockable_players(self, guild: discord.Guild, game: LiveGame) -> tuple[list[int], list[str]]:
        members, notes = [], []
        for player in game.record.players:
            try:
                with reaching_discord():
                    member = await guild.fetch_member(player.user_id or 0)
            except GoneError:
                continue
            if member.guild_permissions.administrator:
                notes.append(f"⚠️ **{plain(player.name)}** is an administrator, so no room can be locked for them.")
            else:
                members.append(member.id)
        return members, notes

    async def _lock_room(
        self, game: LiveGame, room: discord.abc.GuildChannel, user_ids: list[int], arenas: set[int]
    ) -> str | None:
        """Returns why the room stays open, if it does."""
        if room.id in arenas:
            return f"⚠️ {room.mention} stays open: locking it would hide a match from its players."
        if names := bot_lacks(room, TO_LOCK_ROOMS):
            return f"⚠️ I can't lock {room.mention}: I need {names} there."
        # Discord lets a bot deny only what it holds itself, and View Channel alone shuts a room.
        denied = _DENIED.value & room.permissions_for(room.guild.me).value
        try:
            with reaching_discord():
                locks = await self._overwrites_now(room, user_ids)
                await self._db.write(rooms.hold, game.id, locks)
                for lock in locks:
                    allow, deny = (lock.allow or 0) & ~denied, (lock.deny or 0) | denied
                    if (allow, deny) != (lock.allow, lock.deny):
                        await self._overwrite(lock, allow, deny, "A Death Match has begun")
        except GoneError as error:
            return f"⚠️ I can't lock {room.mention}: {error}."
        return None

    async def _arenas(self, guild: discord.Guild, user_ids: list[int]) -> set[int]:
        """The channels that hold any match of these people."""
        matches = (game for user_id in user_ids for game in self._live.of_person(user_id) if game.format.is_match)
        arenas = set()
        for channel_id in {game.record.place.channel_id for game in matches if game.record.place.guild_id == guild.id}:
            # A thread that has archived itself is in no cache.
            with suppress(GoneError), reaching_discord():
                channel = guild.get_channel_or_thread(channel_id) or await guild.fetch_channel(channel_id)
                arenas.add(channel.parent_id if isinstance(channel, discord.Thread) else channel.id)
        return arenas

    async def _overwrites_now(self, room: discord.abc.GuildChannel, user_ids: list[int]) -> list[Lock]:
        # The cache may still show a lock that was just lifted, and discord.py's types drop bits that they don't know.
        channel: Any = await self._client.http.get_channel(room.id)
        found = {int(each["id"]): (int(each["allow"]), int(each["deny"])) for each in channel["permission_overwrites"]}
        return [Lock(room.guild.id, room.id, user_id, *found.get(user_id, (None, None))) for user_id in user_ids]

    async def _overwrite(self, lock: Lock, allow: int, deny: int, reason: str) -> None:
        await self._client.http.edit_channel_permissions(
            lock.channel_id, lock.user_id, str(allow), str(deny), _OF_A_MEMBER, reason=reason
        )

    async def _lift(self, lock: Lock) -> None:
        guild = self._client.get_guild(lock.guild_id)
        room = guild and guild.get_channel(lock.channel_id)
        if not guild or guild.unavailable or (room and bot_lacks(room, TO_LOCK_ROOMS)):
            self.owed.add(lock.guild_id)
            return
        reason = "The Death Match is over"
        try:
            with reaching_discord():
                if lock.allow is None or lock.deny is None:
                    await self._client.http.delete_channel_permissions(lock.channel_id, lock.user_id, reason=reason)
                else:
                    await self._overwrite(lock, lock.allow, lock.deny, reason)
        except GoneError as error:
            # Where the room or the member is gone, so is the lock.
            if not isinstance(error.__cause__, discord.NotFound):
                log.warning("Can't unlock room %s of server %s: %s", lock.channel_id, lock.guild_id, error)
                self.owed.add(lock.guild_id)
                return
        await self._db.write(rooms.forget, lock)
