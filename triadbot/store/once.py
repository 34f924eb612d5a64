"""Stores small facts about the bot itself, such as what it has done once and must not do again."""

from __future__ import annotations

import secrets

from sqlalchemy import Connection, delete, select

from triadbot.store.tables import claims, insert_new, notes, upsert

_KEY = "database id"
BACKUP_FAILURE = "backup failure"
"""The key of the note that says why the last daily backup failed. The note is empty if it did not."""


def claim(db: Connection, key: str, now: int) -> bool:
    """Marks once-only work, such as greeting a server, as begun. Returns False if `key` was marked already."""
    return insert_new(db, claims, {"key": key, "at": now})


def is_claimed(db: Connection, key: str) -> bool:
    return db.scalar(select(claims.c.at).filter_by(key=key)) is not None


def give_back(db: Connection, key: str) -> None:
    db.execute(delete(claims).filter_by(key=key))


def note(db: Connection, key: str) -> str | None:
    value: str | None = db.scalar(select(notes.c.value).filter_by(key=key))
    return value


def set_note(db: Connection, key: str, value: str) -> None:
    upsert(db, notes, {"key": key, "value": value})


def database_id(db: Connection) -> str:
    """Returns the database's own random id, and creates the id if it is missing."""
    insert_new(db, notes, {"key": _KEY, "value": secrets.token_hex(16)})
    return stored_id(db)


def stored_id(db: Connection) -> str:
    """Returns the database's id, or "" if it has none yet."""
    return note(db, _KEY) or ""
