"""People's own settings, and their names and standing in each server."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from triadbot.store.records import Player
from triadbot.store.sql import upsert
from triadbot.store.tables.people import members, people


def is_colourblind(db: Connection, user_id: int) -> bool:
    return bool(db.scalar(select(people.c.colourblind).filter_by(user_id=user_id)))


def set_colourblind(db: Connection, user_id: int, colourblind: bool) -> None:
    upsert(db, people, {"user_id": user_id, "colourblind": colourblind}, {"colourblind": colourblind})


def with_settings(db: Connection, players: Sequence[Player]) -> list[Player]:
    return [replace(each, colourblind=is_colourblind(db, each.user_id)) if each.user_id else each for each in players]


def remember_name(db: Connection, guild_id: int, player: Player) -> None:
    if player.user_id is not None and player.name:
        names = {"name": player.name, "username": player.username or None}
        upsert(db, members, {"guild_id": guild_id, "user_id": player.user_id, "excluded": False, **names}, names)


def set_excluded(db: Connection, guild_id: int, player: Player, excluded: bool) -> None:
    changes = {"name": player.name, "excluded": excluded}
    upsert(db, members, {"guild_id": guild_id, "user_id": player.user_id, **changes}, changes)


def excluded_from(db: Connection, guild_id: int) -> dict[int, str]:
    """Names by user id."""
    rows = db.execute(select(members).filter_by(guild_id=guild_id, excluded=True).order_by(members.c.name))
    return {row.user_id: row.name for row in rows}
