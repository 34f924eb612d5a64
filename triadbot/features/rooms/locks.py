"""Hides member rooms from a Death Match's players, and shows them again afterwards.

A lock is a permission overwrite for one player in one room. Lifting it undoes only the bot's own change.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress

import discord
from discord import Permissions

from triadbot.chat import internals
from triadbot.chat.failures import TWO_FACTOR_REQUIRED, code_of, reaching_discord
from triadbot.chat.lookups import channel_in
from triadbot.chat.permissions import TO_LOCK_ROOMS, bot_lacks
from triadbot.chat.words import plain
from triadbot.features.rooms import queries
from triadbot.features.rooms.queries import Lock
from triadbot.language import tr, tr_as
from triadbot.play.display import GoneError, UndeliveredError
from triadbot.play.live import Index, LiveGame
from triadbot.play.settings import Languages
from triadbot.play.tasks import Locks
from triadbot.retries import Tries
from triadbot.store.database import Database
from triadbot.store.engines import StoreError

log = logging.getLogger(__name__)

# Denying View Channel is enough to shut a room and its threads. If the lock denied posting too, lifting it could
# undo a mute that a moderator had added meanwhile.
_DENIED = discord.Permissions(view_channel=True).value
_LONGEST_PAUSE_SECONDS = 60

Overwrite = tuple[int, int] | tuple[None, None]
"""A member's own permissions in a channel: the bits that are allowed, and the bits that are denied."""

NO_OVERWRITE = (None, None)
_OF_A_MEMBER = 1


def channels_of(guild: discord.Guild, room_ids: list[int]) -> Iterator[discord.abc.GuildChannel]:
    """Yields each listed channel once. A listed category stands for all the channels in it."""
    for channel in guild.channels:
        if not isinstance(channel, discord.CategoryChannel) and {channel.id, channel.category_id} & set(room_ids):
            yield channel


class RoomLocks:
    def __init__(self, client: discord.Client, db: Database, live: Index, languages: Languages) -> None:
        self._client, self._db, self._live, self._languages = client, db, live, languages
        self._servers = Locks()
        self.owed: set[int] = set()
        """These servers have a lock that could not be lifted yet."""
        self._retrying: set[int] = set()

    async def lock(self, game: LiveGame) -> list[str]:
        """Hides the server's member rooms from a match's players. It is safe to repeat.

        Returns the lines to show on the board: that the rooms are locked, and why any room stays open.
        """
        guild = self._client.get_guild(game.record.place.guild_id)
        if not guild:
            return []
        if guild.unavailable:
            raise UndeliveredError("the server is unavailable")
        async with self._servers[guild.id]:
            channels = list(channels_of(guild, await self.listed(guild)))
            if not channels or game.state.ending:
                return []
            members, notes = await self._lockable_players(guild, game)
            arenas = await self._arenas(guild, members)
            problems = [await self._lock_room(game, each, members, arenas) for each in channels] if members else []
            locked = [tr("🔒 The member rooms are locked until the match ends.")] if None in problems else []
            return [*locked, *(f"⚠️ {each}" for each in (*notes, *problems) if each)]

    async def restore(self, guild_id: int) -> None:
        """Lets players see the rooms again once their matches have ended. It retries while the bot is in the server."""
        await self._try_to_restore(guild_id)
        if guild_id in self._retrying:
            return
        self._retrying.add(guild_id)
        try:
            async for tried in Tries(first_pause=1, longest_pause=_LONGEST_PAUSE_SECONDS):
                if tried:
                    await self._try_to_restore(guild_id)
                if guild_id not in self.owed or not self._client.get_guild(guild_id):
                    return
        finally:
            self._retrying.discard(guild_id)

    async def left_locked(self, serves: Callable[[int], bool]) -> set[int]:
        """Returns the ids of the servers where a room is still hidden although its match has ended, as after a crash.

        `serves` says whether this process is responsible for the server with a given id.
        """
        return {lock.guild_id for lock in await self._db.read(queries.unheld) if serves(lock.guild_id)}

    async def listed(self, guild: discord.Guild) -> list[int]:
        """Returns the ids of a server's member rooms, and forgets any room that has been deleted."""
        room_ids = await self._db.read(queries.rooms_of, guild.id)
        deleted = [] if guild.unavailable else [each for each in room_ids if not guild.get_channel(each)]
        for room_id in deleted:
            await self._db.write(queries.set_room, guild.id, room_id, False)
        return [each for each in room_ids if each not in deleted]

    async def _try_to_restore(self, guild_id: int) -> None:
        try:
            async with self._servers[guild_id]:
                # The server is marked first, so that if the bot regains a permission during this try, it tries again.
                self.owed.add(guild_id)
                if all([await self._lift(lock) for lock in await self._db.read(queries.unheld, guild_id)]):
                    self.owed.discard(guild_id)
        except (UndeliveredError, StoreError) as error:
            log.warning("The rooms of server %s are still locked: %s", guild_id, error)

    async def _lockable_players(self, guild: discord.Guild, game: LiveGame) -> tuple[list[int], list[str]]:
        members, notes = [], []
        for player in game.record.players:
            try:
                with reaching_discord():
                    member = await guild.fetch_member(player.user_id or 0)
            except GoneError:
                continue
            if member.guild_permissions.administrator:
                name = plain(player.name)
                notes.append(tr("**{name}** is an administrator, so no room can be locked for them.", name=name))
            else:
                members.append(member.id)
        return members, notes

    async def _lock_room(
        self, game: LiveGame, room: discord.abc.GuildChannel, user_ids: list[int], arenas: set[int]
    ) -> str | None:
        """Hides one room from these players. Returns None if that worked, or else a sentence that says why not.

        `arenas` holds the ids of the channels that must stay visible, because these players have a match there.
        """
        if room.id in arenas:
            return tr("{room} stays open: locking it would hide a match from its players.", room=room.mention)
        if problem := why_not_lockable(room):
            return problem
        reason = tr_as("audit log", "A Death Match has begun")
        try:
            with reaching_discord():
                before = await read_overwrites(self._client, room.id)
                own = {each: before.get(each, NO_OVERWRITE) for each in user_ids}
                locks = [
                    Lock(room.guild.id, room.id, each, allow, deny, _DENIED) for each, (allow, deny) in own.items()
                ]
                await self._db.write(queries.hold, game.id, locks)
                for lock in locks:
                    if not lock.changes_nothing:
                        allow, deny = (lock.allow or 0) & ~_DENIED, (lock.deny or 0) | _DENIED
                        await write_overwrite(self._client, room.id, lock.user_id, allow, deny, reason)
        except GoneError as error:
            if code_of(error) == TWO_FACTOR_REQUIRED:
                return tr(
                    "I can't lock {room}: this server demands 2FA of moderators, and my owner's account has none.",
                    room=room.mention,
                )
            log.warning("Can't lock room %s of server %s: %s", room.id, room.guild.id, error)
            return tr("I can't lock {room}: Discord refused the change.", room=room.mention)
        return None

    async def _arenas(self, guild: discord.Guild, user_ids: list[int]) -> set[int]:
        """Returns the ids of the channels where these people have a match. A thread counts as its parent channel."""
        matches = (game for user_id in user_ids for game in self._live.matches_of(user_id))
        arenas = set()
        for channel_id in {game.record.place.channel_id for game in matches if game.record.place.guild_id == guild.id}:
            with suppress(GoneError):
                channel = await channel_in(guild, channel_id)
                arenas.add(channel.parent_id if isinstance(channel, discord.Thread) else channel.id)
        return arenas

    async def _lift(self, lock: Lock) -> bool:
        """Tries to give a player back their earlier permissions in one room. Returns whether the lock is gone."""
        guild = self._client.get_guild(lock.guild_id)
        room = guild and guild.get_channel(lock.channel_id)
        if not guild or guild.unavailable or (room and bot_lacks(room, TO_LOCK_ROOMS)):
            return False
        try:
            with reaching_discord():
                await self._put_back(lock)
        except GoneError as error:
            # Where the room or the member is gone, so is the lock.
            if not isinstance(error.__cause__, discord.NotFound):
                log.warning("Can't unlock room %s of server %s: %s", lock.channel_id, lock.guild_id, error)
                return False
        await self._db.write(queries.forget, lock)
        return True

    async def _put_back(self, lock: Lock) -> None:
        with self._languages.in_channel(lock.guild_id):
            reason = tr_as("audit log", "The Death Match is over")
        now = (await read_overwrites(self._client, lock.channel_id)).get(lock.user_id, NO_OVERWRITE)
        if (lifted := _without(lock, now)) != now:
            allow, deny = lifted
            await write_overwrite(self._client, lock.channel_id, lock.user_id, allow, deny, reason)


def _without(lock: Lock, now: Overwrite) -> Overwrite:
    """Returns what a player's permissions in a room should be once it is unlocked, given what they are `now`.

    Only the lock's own change is undone. Whatever a moderator has changed meanwhile stays.
    """
    allow, deny = now
    if allow is None or deny is None:
        return now
    ours = lock.denied & ~(lock.deny or 0) & deny
    lifted = allow | ours & (lock.allow or 0), deny & ~ours
    return NO_OVERWRITE if lock.allow is None and not any(lifted) else lifted


async def read_overwrites(client: discord.Client, channel_id: int) -> dict[int, Overwrite]:
    """Fetches the permissions that a channel allows and denies to each member or role, by id.

    The cache is not used, since it may still show a lock that was just lifted.
    """
    channel = await internals.request(client, "GET", "/channels/{channel_id}", {"channel_id": channel_id})
    return {int(each["id"]): (int(each["allow"]), int(each["deny"])) for each in channel["permission_overwrites"]}


async def write_overwrite(
    client: discord.Client, channel_id: int, user_id: int, allow: int | None, deny: int | None, reason: str
) -> None:
    """Sets what a member is allowed and denied in a channel, or removes their overwrite if given None.

    `reason` goes in the server's audit log.
    """
    path, ids = "/channels/{channel_id}/permissions/{target}", {"channel_id": channel_id, "target": user_id}
    if allow is None or deny is None:
        await internals.request(client, "DELETE", path, ids, reason=reason)
    else:
        payload = {"id": user_id, "allow": str(allow), "deny": str(deny), "type": _OF_A_MEMBER}
        await internals.request(client, "PUT", path, ids, json=payload, reason=reason)


def settable_in(room: discord.abc.GuildChannel) -> Permissions:
    """Returns the permissions that Discord lets the bot allow or deny in a room.

    If the room's own overwrites give the bot Manage Roles, it may set any permission. Otherwise it may set those that
    it has in the room's category, or in the server if the room has no category.
    """
    me = room.guild.me
    if room.overwrites_for(me).manage_roles or any(room.overwrites_for(role).manage_roles for role in me.roles):
        return Permissions.all()
    return room.category.permissions_for(me) if room.category else me.guild_permissions


def why_not_lockable(room: discord.abc.GuildChannel) -> str | None:
    """Returns a sentence that tells an admin why the bot can't lock the room, or None if it can."""
    if names := bot_lacks(room, TO_LOCK_ROOMS):
        return tr("I can't lock {room}: I need {permissions} there.", room=room.mention, permissions=names)
    if settable_in(room).view_channel:
        return None
    if room.category:
        return tr("I can't lock {room}: I need View Channel in its category too.", room=room.mention)
    return tr("I can't lock {room}: one of my roles needs View Channel for the whole server.", room=room.mention)
