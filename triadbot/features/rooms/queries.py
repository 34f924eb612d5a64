"""Stores each server's member rooms, and the permissions that a player had in a room before it was locked.

A lock lasts until every match that needs it has ended.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import BigInteger, Column, Connection, Table, delete, exists, select

from triadbot.store.tables import KEPT, game_id_column, games, insert_new, key_column, metadata

rooms = Table("rooms", metadata, key_column("guild_id"), key_column("channel_id"))

# A player's own overwrite in a room as it was before the lock. Empty `allow` and `deny` mean that there was none.
room_locks = Table(
    "room_locks",
    metadata,
    key_column("channel_id"),
    key_column("user_id"),
    Column("guild_id", BigInteger, nullable=False),
    Column("allow", BigInteger),
    Column("deny", BigInteger),
    # What the lock denies. The default is for earlier releases' locks, which also denied posting and making threads.
    Column("denied", BigInteger, nullable=False, server_default="377957125120"),
    info=KEPT,
)

room_holds = Table(
    "room_holds", metadata, game_id_column(primary_key=True), key_column("channel_id"), key_column("user_id"), info=KEPT
)


@dataclass(frozen=True, slots=True)
class Lock:
    guild_id: int
    channel_id: int
    user_id: int
    allow: int | None
    deny: int | None
    """`allow` and `deny` are the player's own permission bits in the room before the lock, or None if they had none."""
    denied: int
    """The permission bits that the lock takes away from the player."""

    @property
    def changes_nothing(self) -> bool:
        return not self.denied & ~(self.deny or 0)


def rooms_of(db: Connection, guild_id: int) -> list[int]:
    return list(db.scalars(select(rooms.c.channel_id).filter_by(guild_id=guild_id).order_by(rooms.c.channel_id)))


def set_room(db: Connection, guild_id: int, channel_id: int, locked: bool) -> bool:
    """Makes a channel a member room if `locked`, or else stops it being one. Returns whether anything changed."""
    room = {"guild_id": guild_id, "channel_id": channel_id}
    return insert_new(db, rooms, room) if locked else db.execute(delete(rooms).filter_by(**room)).rowcount > 0


def hold(db: Connection, game_id: int, locks: Sequence[Lock]) -> None:
    """Stores that these rooms must stay hidden until this match ends, with the permissions to put back afterwards.

    If a room is already locked for a player, the permissions that were stored before that first lock are kept.
    """
    for lock in locks:
        if not lock.changes_nothing:
            db.execute(delete(room_locks).filter_by(channel_id=lock.channel_id, user_id=lock.user_id))
        insert_new(db, room_locks, asdict(lock))
        insert_new(db, room_holds, {"game_id": game_id, "channel_id": lock.channel_id, "user_id": lock.user_id})


def unheld(db: Connection, guild_id: int | None = None) -> list[Lock]:
    """Returns the locks that are due to be lifted, since their matches have all ended: in one server, or in all."""
    held = exists().where(
        room_holds.c.channel_id == room_locks.c.channel_id,
        room_holds.c.user_id == room_locks.c.user_id,
        room_holds.c.game_id == games.c.id,
        games.c.ended_at.is_(None),
    )
    locks = select(room_locks).where(~held)
    rows = db.execute(locks if guild_id is None else locks.filter_by(guild_id=guild_id))
    return [Lock(**row) for row in rows.mappings()]


def forget(db: Connection, lock: Lock) -> None:
    """Deletes the records of a lock that has been lifted."""
    for table in (room_holds, room_locks):
        db.execute(delete(table).filter_by(channel_id=lock.channel_id, user_id=lock.user_id))
