"""What tells one database from another, whose games have the same numbers."""

from __future__ import annotations

import secrets

from sqlalchemy import Connection, select

from triadbot.store.sql import insert_new
from triadbot.store.tables.upkeep import notes

_KEY = "database id"


def database_id(db: Connection) -> str:
    """Made when it is first asked for, and the same ever after."""
    insert_new(db, notes, {"key": _KEY, "value": secrets.token_hex(16)})
    return stored_id(db)


def stored_id(db: Connection) -> str:
    """Empty if none has been made yet."""
    return db.scalar(select(notes.c.value).filter_by(key=_KEY)) or ""
