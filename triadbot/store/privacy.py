"""All that is stored about a person, its removal, and the removal of what has expired."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Table, delete, func, select, update

from triadbot.game.actions import DAY
from triadbot.game.formats.registry import FORMATS
from triadbot.store import people
from triadbot.store.games import load_many
from triadbot.store.hooks import StorageHooks
from triadbot.store.records import NO_SERVER, Player
from triadbot.store.tables.columns import OnDeletion, metadata
from triadbot.store.tables.games import LeftOut, actions, games, seats
from triadbot.store.tables.people import members
from triadbot.store.tables.servers import servers
from triadbot.store.tables.upkeep import claims

KEPT_AFTER_LEAVING = 30 * DAY
_CLAIMS_KEPT = 7 * DAY
_DELETED_AT_ONCE = 500


def _with_column(name: str) -> list[Table]:
    """A table comes before those that it refers to."""
    return [table for table in reversed(metadata.sorted_tables) if name in table.c]


def rows_about(db: Connection, user_id: int) -> dict[str, list[dict[str, Any]]]:
    """Every row that names a person, by table, apart from their games."""
    found = {table.name: select(table).filter_by(user_id=user_id) for table in _with_column("user_id")}
    del found[seats.name]
    found["rulings"] = select(actions.c.game_id, actions.c.kind, actions.c.at).filter_by(referee_id=user_id)
    return {name: [dict(row) for row in db.execute(rows).mappings()] for name, rows in found.items()}


def forget_person(db: Connection, user_id: int, now: int, hooks: Sequence[StorageHooks]) -> None:
    """Deletes a person's solo games, and unlinks their seat in all others, so that opponents keep their records."""
    for each in hooks:
        each.before_deletion(db, user_id, now)
    mine = select(seats.c.game_id).filter_by(user_id=user_id)
    solo = games.c.format.in_([key for key, each in FORMATS.items() if each.is_solo])
    db.execute(delete(games).where(games.c.id.in_(mine), solo))
    db.execute(update(actions).filter_by(referee_id=user_id).values(referee_id=None, source_id=None, source_part=None))
    penalised = _open_games_with_a_penalty(db, user_id)
    people.unseat(db, seats.c.user_id == user_id, seats.c.game_id.not_in(penalised))
    excluded_from = db.scalars(select(members.c.guild_id).filter_by(user_id=user_id, excluded=True)).all()
    for table in _with_column("user_id"):
        if table.info["on_deletion"] is OnDeletion.UNLINK and table is not seats:
            db.execute(update(table).filter_by(user_id=user_id).values(user_id=None))
        elif table.info["on_deletion"] is OnDeletion.DELETE:
            db.execute(delete(table).filter_by(user_id=user_id))
    # Deleting must not lift an exclusion or shed a penalty. The bare id stays, and in a hunt only until that ends.
    for guild_id in excluded_from:
        people.set_excluded(db, guild_id, Player(user_id), excluded=True)
    db.execute(update(seats).filter_by(user_id=user_id).values(left_out=LeftOut.DELETED.value))


def _open_games_with_a_penalty(db: Connection, user_id: int) -> list[int]:
    going = select(games.c.id).join(seats).where(seats.c.user_id == user_id, games.c.ended_at.is_(None))
    records = [record for record in load_many(db, db.scalars(going).all()) if record.format.is_open]
    return [each.id for each in records if (each.replay().results()[each.seat_of(user_id) or 0].score or 0) < 0]


def next_server_expires(db: Connection) -> int | None:
    left_at: int | None = db.scalar(select(func.min(servers.c.left_at)))
    return None if left_at is None else left_at + KEPT_AFTER_LEAVING


def drop_expired(db: Connection, now: int, hooks: Sequence[StorageHooks]) -> bool:
    """Deletes some of what has expired, in a short transaction. Says whether more is left."""
    for each in hooks:
        each.drop_expired(db, now)
    db.execute(delete(claims).where(claims.c.at < now - _CLAIMS_KEPT))
    left = select(servers.c.guild_id).where(servers.c.left_at <= now - KEPT_AFTER_LEAVING)
    guild_id = db.scalar(left.limit(1))
    if guild_id is None:
        return False
    dailies = update(games).filter_by(guild_id=guild_id).where(games.c.day.is_not(None))
    db.execute(dailies.values(guild_id=NO_SERVER, channel_id=0))
    some = select(games.c.id).filter_by(guild_id=guild_id).limit(_DELETED_AT_ONCE)
    if db.execute(delete(games).where(games.c.id.in_(some))).rowcount < _DELETED_AT_ONCE:
        for table in _with_column("guild_id"):
            db.execute(delete(table).filter_by(guild_id=guild_id))
    return True
