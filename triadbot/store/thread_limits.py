"""Stores how many more threads Discord lets the bot make in each channel, and when that limit resets.

That limit lasts for minutes, so a restarted bot must know it. The others are over within seconds.
The times are by this computer's clock, not Discord's.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from sqlalchemy import BigInteger, Column, Connection, Integer, Table, delete, select

from triadbot.game.actions import SECOND
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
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
    upsert(db, thread_limits, asdict(limit))


def load(db: Connection) -> list[ThreadLimit]:
    return [ThreadLimit(*row) for row in db.execute(select(thread_limits))]


def drop_expired(db: Connection, now: int) -> None:
    db.execute(delete(thread_limits).where(thread_limits.c.resets_at <= now))


class ThreadLimits:
    """Keeps the stored limits up to date for the next process, and remembers those that the last one used up."""

    def __init__(self, db: Database, stored: list[ThreadLimit]) -> None:
        self._db = db
        self._limits = {each.channel_id: each for each in stored}
        self.used_up_until = {each.channel_id: each.resets_at for each in stored if not each.remaining}

    async def count(self, channel_id: int, now: int) -> None:
        """Counts a thread before it is asked for, since the bot may be killed before Discord answers."""
        if (limit := self._limits.get(channel_id)) and limit.remaining and limit.resets_at > now:
            await self.note(replace(limit, remaining=limit.remaining - 1), now)

    async def note(self, limit: ThreadLimit, now: int) -> None:
        known = self._limits.get(limit.channel_id)
        # Discord's count leaves out the requests that are still on their way, so within a period the lower one stands.
        if known and limit.resets_at - known.resets_at < SECOND:
            limit = replace(limit, remaining=min(limit.remaining, known.remaining))
        self._limits = {key: each for key, each in self._limits.items() if each.resets_at > now}
        self._limits[limit.channel_id] = limit
        with suppress(StoreError):
            await self._db.write(save, limit)
