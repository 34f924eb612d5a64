"""All that is stored about a person, its removal, and the removal of what has expired."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, Table, case, delete, exists, select, update

from triadbot.game.actions import DAY, Kind
from triadbot.game.formats.registry import FORMATS
from triadbot.store.records import NO_SERVER
from triadbot.store.tables import metadata
from triadbot.store.tables.columns import OnDeletion
from triadbot.store.tables.dailies import daily_runs, posts
from triadbot.store.tables.games import actions, games, seats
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


def forget_person(db: Connection, user_id: int, today: int) -> None:
    """Deletes a person's solo games, and unlinks their seat in all others, so that opponents keep their records."""
    mine = select(seats.c.game_id).filter_by(user_id=user_id)
    solo = games.c.format.in_([key for key, each in FORMATS.items() if each.is_solo])
    db.execute(delete(games).where(games.c.id.in_(mine), solo))
    # The id of a message leads back to its author.
    seated = exists().where(
        seats.c.game_id == actions.c.game_id, seats.c.seat == actions.c.seat, seats.c.user_id == user_id
    )
    grid_answered = case((actions.c.kind == Kind.ANSWER.value, actions.c.number))
    unlinked = {"source_id": None, "source_part": None}
    db.execute(update(actions).where(actions.c.game_id.in_(mine), seated).values(number=grid_answered, **unlinked))
    db.execute(update(actions).filter_by(referee_id=user_id).values(referee_id=None, **unlinked))
    for table in _with_column("user_id"):
        if table.info["on_deletion"] is OnDeletion.UNLINK:
            db.execute(update(table).filter_by(user_id=user_id).values(user_id=None))
        elif table.info["on_deletion"] is OnDeletion.DELETE:
            db.execute(delete(table).filter_by(user_id=user_id))
    # Today's attempt stays as a bare mark, or deleting would buy a second try.
    db.execute(delete(daily_runs).filter_by(user_id=user_id).where(daily_runs.c.day < today))
    db.execute(update(daily_runs).filter_by(user_id=user_id).values(game_id=None, millis=None, over=True))


def drop_expired(db: Connection, now: int, today: int) -> bool:
    """Deletes some of what has expired, in a short transaction. Says whether more is left."""
    db.execute(delete(daily_runs).where(daily_runs.c.game_id.is_(None), daily_runs.c.day < today))
    db.execute(delete(claims).where(claims.c.at < now - _CLAIMS_KEPT))
    db.execute(delete(posts).where(posts.c.claimed_at < now - _CLAIMS_KEPT))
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
