"""Deletes all that is stored about a person, and deletes data that has expired."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, time

from sqlalchemy import Connection, delete, func, select, update

from triadbot.game.actions import DAY, SECOND
from triadbot.game.formats.policies import ONE_PLAYER, ONE_PLAYER_IN_PRIVATE, ONE_PLAYER_ON_OWN_GRIDS, WHOLE_CHANNEL
from triadbot.game.formats.registry import keys_for
from triadbot.play.tasks import Clock
from triadbot.store import deletions, people, thread_limits
from triadbot.store.backups import DAYS_KEPT, BackupError
from triadbot.store.database import Database
from triadbot.store.deletions import Deletion
from triadbot.store.engines import StoreError
from triadbot.store.games import load_many
from triadbot.store.records import NO_SERVER, Player
from triadbot.store.results import StorageHooks
from triadbot.store.tables import (
    LeftOut,
    OnDeletion,
    actions,
    claims,
    games,
    members,
    seats,
    servers,
    tables_with_column,
)

log = logging.getLogger(__name__)

KEPT_AFTER_LEAVING = 30 * DAY
_CLAIMS_KEPT = 7 * DAY
_DELETED_AT_ONCE = 500


def forget_person(db: Connection, user_id: int, now: int, hooks: Sequence[StorageHooks]) -> None:
    """Deletes a person's data. Games with other players stay for those players, with this person's seat unlinked."""
    for each in hooks:
        each.before_deletion(db, user_id, now)
    mine = select(seats.c.game_id).filter_by(user_id=user_id)
    solo = games.c.format.in_(keys_for(ONE_PLAYER, ONE_PLAYER_IN_PRIVATE, ONE_PLAYER_ON_OWN_GRIDS))
    db.execute(delete(games).where(games.c.id.in_(mine), solo))
    unsigned = dict.fromkeys(("referee_id", "source_id", "source_part", "reason"))
    db.execute(update(actions).filter_by(referee_id=user_id).values(unsigned))
    penalised = _open_games_with_a_penalty(db, user_id)
    people.unseat(db, seats.c.user_id == user_id, seats.c.game_id.not_in(penalised))
    excluded_from = db.scalars(select(members.c.guild_id).filter_by(user_id=user_id, excluded=True)).all()
    for table in tables_with_column("user_id"):
        if table.info["on_deletion"] is OnDeletion.UNLINK and table is not seats:
            db.execute(update(table).filter_by(user_id=user_id).values(user_id=None))
        elif table.info["on_deletion"] is OnDeletion.DELETE:
            db.execute(delete(table).filter_by(user_id=user_id))
    # Deleting must not undo an exclusion from the rankings or a negative score in a hunt. So the user id stays for
    # those, and in a hunt only until the hunt ends.
    for guild_id in excluded_from:
        people.set_excluded(db, guild_id, Player(user_id), excluded=True)
    db.execute(update(seats).filter_by(user_id=user_id).values(left_out=LeftOut.DELETED.value))


def _open_games_with_a_penalty(db: Connection, user_id: int) -> list[int]:
    going = select(games.c.id).join(seats).where(seats.c.user_id == user_id, games.c.ended_at.is_(None))
    records = load_many(db, db.scalars(going.where(games.c.format.in_(keys_for(WHOLE_CHANNEL)))).all())
    return [each.id for each in records if (each.replay().results()[each.seat_of(user_id) or 0].score or 0) < 0]


def next_server_expires(db: Connection) -> int | None:
    left_at: int | None = db.scalar(select(func.min(servers.c.left_at)))
    return None if left_at is None else left_at + KEPT_AFTER_LEAVING


def drop_expired(db: Connection, now: int, hooks: Sequence[StorageHooks]) -> bool:
    """Deletes some of what has expired, in a short transaction. Returns True if there may be more to delete."""
    for each in hooks:
        each.drop_expired(db, now)
    db.execute(delete(claims).where(claims.c.at < now - _CLAIMS_KEPT))
    thread_limits.drop_expired(db, now)
    left = select(servers.c.guild_id).where(servers.c.left_at <= now - KEPT_AFTER_LEAVING)
    guild_id = db.scalar(left.limit(1))
    if guild_id is None:
        return False
    dailies = update(games).filter_by(guild_id=guild_id).where(games.c.day.is_not(None))
    db.execute(dailies.values(guild_id=NO_SERVER, channel_id=0))
    some = select(games.c.id).filter_by(guild_id=guild_id).limit(_DELETED_AT_ONCE)
    if db.execute(delete(games).where(games.c.id.in_(some))).rowcount < _DELETED_AT_ONCE:
        for table in tables_with_column("guild_id"):
            db.execute(delete(table).filter_by(guild_id=guild_id))
    return True


class Deletions:
    """Deletes people's data, and deletes it again if a restored backup has brought it back.

    For that it keeps a list of recent deletions, in a SQLite database and in a file beside it.
    """

    def __init__(self, db: Database, clock: Clock, hooks: Sequence[StorageHooks]) -> None:
        self._db, self._clock, self._hooks = db, clock, hooks
        self._file = deletions.file_beside(db.file) if db.file else None
        self._writing = asyncio.Lock()
        self._kept_since = 0

    async def delete(self, user_id: int) -> None:
        now = self._clock.now()
        listed = [Deletion(deletions.fingerprint_of(user_id), now)] if self._file else []
        await self._db.write(self._forget, [user_id], listed, now)
        await self._update_file()

    async def repeat_undone(self) -> None:
        """Deletes again the data of people whom a restored backup has brought back.

        Call it at start-up, before anything is loaded.
        """
        listed = await asyncio.to_thread(deletions.read_file, self._file) if self._file else []
        if listed and (undone := set(listed) - set(await self._db.read(deletions.since, 0))):
            user_ids = await self._db.read_long(deletions.people_with, {each.fingerprint for each in undone})
            await self._db.write(self._forget, user_ids, undone, self._clock.now())
            await self._db.clear_log()
            log.info("A backup was restored. People whose data was deleted again: %d", len(user_ids))

    async def drop_expired(self) -> None:
        """Removes an entry from the list of deletions once it is 14 days old and no backup is older than it."""
        with suppress(BackupError):
            self._kept_since = min(self._clock.now() - DAYS_KEPT * DAY, await self._oldest_backup_at())
        # The file goes first, since a deletion that is only in the file would be made again.
        if await self._update_file():
            await self._db.write(deletions.drop_before, self._kept_since)

    async def _oldest_backup_at(self) -> int:
        day = await asyncio.to_thread(self._db.backups.oldest_day) if self._db.backups else None
        return round(datetime.combine(day, time(), UTC).timestamp() * SECOND) if day else self._clock.now()

    def _forget(self, db: Connection, user_ids: Collection[int], listed: Collection[Deletion], now: int) -> None:
        for user_id in user_ids:
            forget_person(db, user_id, now, self._hooks)
        for each in listed:
            deletions.add(db, each)

    async def _update_file(self) -> bool:
        """Copies the list of deletions from the database to the file beside it, and returns False if that fails."""
        if self._file:
            async with self._writing:
                try:
                    listed = await self._db.read(deletions.since, self._kept_since)
                    await asyncio.to_thread(deletions.write_file, self._file, listed)
                except (OSError, StoreError) as error:
                    log.error("%s can't be written (%s). It is tried again within a day.", self._file, error)
                    return False
        return True
