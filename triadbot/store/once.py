"""Small facts that keep something from being done twice."""

from __future__ import annotations

from sqlalchemy import Connection, delete, select

from triadbot.store.sql import insert_new, upsert
from triadbot.store.tables.upkeep import claims, notes


def claim(db: Connection, key: str, now: int) -> bool:
    """True for the first to ask, and false for everyone after."""
    return insert_new(db, claims, {"key": key, "at": now})


def is_claimed(db: Connection, key: str) -> bool:
    return db.scalar(select(claims.c.at).filter_by(key=key)) is not None


def give_back(db: Connection, key: str) -> None:
    db.execute(delete(claims).filter_by(key=key))


def note(db: Connection, key: str) -> str | None:
    value: str | None = db.scalar(select(notes.c.value).filter_by(key=key))
    return value


def set_note(db: Connection, key: str, value: str) -> None:
    upsert(db, notes, {"key": key, "value": value}, {"value": value})
