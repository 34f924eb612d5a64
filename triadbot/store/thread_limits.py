"""Stores how many more threads Discord lets the bot make in each channel, and when that limit resets.

The times are by this computer's clock, not Discord's.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass

from sqlalchemy import BigInteger, Column, Connection, Integer, Table, delete, select

from triadbot.store.tables import key_column, metadata, upsert

thread_limits = Table(
    "thread_limits",
    metadata,
    key_column("channel_id"),
    Column("remaining", Integer, nullable=False),
    Column("resets_at", BigInteger, nullable=False),
)


@dataclass(frozen=True, slots=True)
class ThreadLimit:
    channel_id: int
    remaining: int
    resets_at: int


def save(db: Connection, limit: ThreadLimit) -> None:
    upsert(db, thread_limits, asdict(limit), asdict(limit))


def load(db: Connection) -> list[ThreadLimit]:
    return [ThreadLimit(*row) for row in db.execute(select(thread_limits))]


def drop_expired(db: Connection, now: int) -> None:
    db.execute(delete(thread_limits).where(thread_limits.c.resets_at <= now))
