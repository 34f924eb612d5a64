"""Games whose rows this release cannot read. One of them must not stop the bot, nor hold its players."""

from __future__ import annotations

import logging
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, func, select, update

from triadbot.game.actions import Outcome
from triadbot.store import people
from triadbot.store.games import try_to_load, unclosed_ids
from triadbot.store.hooks import StorageHooks
from triadbot.store.records import Shards
from triadbot.store.tables.games import LeftOut, actions, games, seats

log = logging.getLogger(__name__)

Rows = tuple[dict[str, Any], list[dict[str, Any]]]


def unclosed(db: Connection, shards: Shards, known: Collection[int] = ()) -> dict[int, str]:
    """What is wrong with each, by id. The `known` games have been read already."""
    return try_to_load(db, [game_id for game_id in unclosed_ids(db, shards) if game_id not in known])[1]


def set_aside(db: Connection, shards: Shards, known: Collection[int], now: int, hooks: Sequence[StorageHooks]) -> None:
    """Ends each with no result, which frees its rooms. Its log stays as it is."""
    for game_id, why in unclosed(db, shards, known).items():
        log.warning("Game %d can't be read, and is set aside: %s", game_id, why)
        ended = {"ended_at": func.coalesce(games.c.ended_at, now), "closed_at": now, "set_aside": why}
        db.execute(update(games).filter_by(id=game_id).values(ended))
        undecided = update(seats).filter_by(game_id=game_id, outcome=None)
        db.execute(undecided.values(outcome=Outcome.ABANDONED.value, ranked=False))
        people.unseat(db, seats.c.game_id == game_id, seats.c.left_out == LeftOut.DELETED.value)
        for each in hooks:
            each.set_aside(db, game_id, now)


def already_aside(db: Connection) -> dict[int, str]:
    rows = db.execute(select(games.c.id, games.c.set_aside).where(games.c.set_aside.is_not(None)).order_by(games.c.id))
    return {row.id: row.set_aside for row in rows}


def rows_of(db: Connection, game_id: int, user_id: int) -> Rows:
    """A person's part in such a game, as it is stored: the game with their seat, and their actions."""
    seated = select(games, seats).join_from(games, seats).where(games.c.id == game_id, seats.c.user_id == user_id)
    game = dict(db.execute(seated).mappings().first() or {})
    columns = select(
        actions.c.kind, actions.c.at, actions.c.trios, actions.c.verdict, actions.c.source_id, actions.c.way
    )
    own = columns.filter_by(game_id=game_id, seat=game.get("seat"), referee_id=None).order_by(actions.c.seq)
    return game, [dict(row) for row in db.execute(own).mappings()]
