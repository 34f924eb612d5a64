"""Removes what has expired: at start-up, whenever a Daily closes, and when a server that was left has had its time."""

from __future__ import annotations

from triadbot.game.daily.calendar import closes, oldest_open
from triadbot.play.agenda import Agenda
from triadbot.play.clock import Clock
from triadbot.store import privacy, scoreboards
from triadbot.store.agenda import Item
from triadbot.store.database import Database

_TIDY = "tidy"


class Tidying:
    def __init__(self, db: Database, clock: Clock, agenda: Agenda) -> None:
        self._db, self._clock, self._agenda = db, clock, agenda
        agenda.handle(_TIDY, self._tidy)

    async def start(self) -> None:
        await self._agenda.add(Item(_TIDY, "", self._clock.now()))

    async def _tidy(self, _item: Item) -> int:
        now = self._clock.now()
        await self._db.write(scoreboards.drop_old, oldest_open(now))
        while await self._db.write(privacy.drop_expired, now, oldest_open(now)):
            pass
        await self._db.clear_log()
        next_close = closes(oldest_open(now))
        server_expires = await self._db.read(privacy.next_server_expires)
        return min(next_close, server_expires or next_close)
