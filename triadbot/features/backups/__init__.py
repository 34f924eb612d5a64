"""Backs up a SQLite database once a day (in UTC) and deletes expired backups. A failure never stops the bot."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import partial
from threading import Event

from triadbot.chat.feature import BotFeature, Parts
from triadbot.game.actions import DAY, HOUR, SECOND
from triadbot.play.agenda import Handler
from triadbot.store import agenda, once
from triadbot.store.agenda import OVERDUE, Item
from triadbot.store.backups import BackupError, Backups
from triadbot.store.engines import StoreError

log = logging.getLogger(__name__)

BACKUP = "backup"
TRY_AGAIN_AFTER = HOUR


class BackupsFeature(BotFeature):
    def __init__(self, parts: Parts) -> None:
        self._db, self._clock = parts.db, parts.clock

    def agenda_handlers(self) -> Mapping[str, Handler]:
        return {BACKUP: partial(self._back_up, self._db.backups)} if self._db.backups else {}

    async def start(self) -> None:
        if self._db.backups:
            await self._db.write(agenda.put, Item(BACKUP, "the database", OVERDUE))

    async def _back_up(self, backups: Backups, _item: Item) -> int:
        """Makes today's backup, and returns the time for the next try."""
        now, stopping = self._clock.now(), Event()
        today = datetime.fromtimestamp(now / SECOND, UTC).date()
        failure = ""
        try:
            await asyncio.to_thread(_copy_and_prune, backups, today, stopping)
        except BackupError as error:
            failure = str(error)
            backups.failures += 1
            log.error("The daily backup to %s failed (%s). It is tried again in an hour.", backups.folder, failure)
        finally:
            # At shutdown this stops the copy, since the process can't exit until the thread ends.
            stopping.set()
        with suppress(StoreError):
            await self._db.write(once.set_note, once.BACKUP_FAILURE, failure)
        return now + TRY_AGAIN_AFTER if failure else now - now % DAY + DAY


def _copy_and_prune(backups: Backups, today: date, stopping: Event) -> None:
    # Pruning first makes room. It spares the newest backup even if expired, so it is repeated after the copy.
    with suppress(BackupError):
        backups.prune(today)
    backups.make_daily(today, stopping.is_set)
    backups.prune(today)
