"""The Daily's messages that are not its board."""

from __future__ import annotations

from triadbot.game.formats.solo import Run
from triadbot.play.clock import Clock
from triadbot.store import dailies
from triadbot.store.dailies import Standing
from triadbot.store.database import Database
from triadbot.store.records import Place, Record
from triadbot.ui.formats import daily
from triadbot.ui.formats.common import with_role as with_role
from triadbot.ui.formats.scene import Scene
from triadbot.ui.outbound.post import Post


class Scenes:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    def closing(self, day: int) -> str:
        return daily.closing(day, self._clock.daily_closes(day), self._clock.now())

    async def daily_result(self, record: Record, run: Run, place: Place) -> Post:
        return await daily.DailyPresenter().result(Scene(self._db, self._clock, record, place), run)

    async def shared_daily(self, record: Record, run: Run, place: Place, name: str) -> Post:
        day = record.day or 0
        return daily.shared_result(name, day, run, await self._standing(record, run, place), self.closing(day))

    async def _standing(self, record: Record, run: Run, place: Place) -> Standing:
        user_id, millis = record.players[0].user_id or 0, run.results()[0].millis
        return await self._db.read(dailies.standing, place.guild_id, record.day or 0, user_id, millis)
