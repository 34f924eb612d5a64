"""Removes what has expired: at start-up, whenever a Daily closes, and when a server that was left has had its time."""

from __future__ import annotations

from collections.abc import Sequence

from triadbot.game.daily import closes, oldest_open
from triadbot.play.clock import Clock
from triadbot.store import agenda as rows
from triadbot.store import privacy
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.hooks import StorageHooks

TIDY = "tidy"


class Tidying:
    def __init__(self, db: Database, clock: Clock, hooks: Sequence[StorageHooks]) -> None:
        self._db, self._clock, self._hooks = db, clock, hooks

    async def start(self) -> None:
        await self._db.write(rows.put, Item(TIDY, "", self._clock.now()))

    async def tidy(self, _item: Item) -> int:
        now = self._clock.now()
        while await self._db.write(privacy.drop_expired, now, self._hooks):
            pass
        await self._db.clear_log()
        next_close = closes(oldest_open(now))
        server_expires = await self._db.read(privacy.next_server_expires)
        return min(next_close, server_expires or next_close)
