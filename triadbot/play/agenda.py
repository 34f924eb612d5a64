"""Does the agenda's work on time. A sweep starts the handlers of the items that are due, and is safe to repeat."""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from contextvars import Context
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from triadbot.game.actions import MINUTE, SECOND
from triadbot.play.display import UndeliveredError
from triadbot.play.tasks import Clock, Tasks, Urgency, with_urgency
from triadbot.store import agenda as rows
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.engines import StoreError
from triadbot.store.records import Shards

log = logging.getLogger(__name__)

TICK = MINUTE
TRY_AGAIN_AFTER = 30 * SECOND
AT_ONCE = 50
"""At most this many items of each kind run at once, so a slow item or a busy kind does not delay the others."""
_READ_AT_ONCE = 500

Handler = Callable[[Item], Awaitable[int | None]]
"""A handler does an item's work, and returns when the item is next due, or None if it is finished.

It is run again after an error or a crash.
"""


class Agenda:
    def __init__(self, db: Database, clock: Clock, tasks: Tasks) -> None:
        self._db, self._clock, self._tasks = db, clock, tasks
        self._handlers: dict[str, Handler] = {}
        self._ready = Shards(ids=frozenset())
        self._slots: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(AT_ONCE))
        self._in_hand: defaultdict[str, set[str]] = defaultdict(set)
        self._timer: tuple[int, asyncio.TimerHandle] | None = None
        # The tick finds what another process has added, and what waited for the database.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._stopped = False
        db.wake_agenda = self.wake_at
        self.unavailable: Callable[[], Collection[int]] = tuple
        """Returns the servers that Discord has not sent yet, or that are in an outage. Their items wait."""

    def handle(self, kind: str, handler: Handler) -> None:
        self._handlers[kind] = handler

    def start(self, shards: Shards) -> None:
        """Starts running the agenda's items for these shards' servers, overdue ones first.

        Call it once Discord has sent the shards their servers.
        """
        self._ready = Shards(shards.count, (self._ready.ids or frozenset()) | (shards.ids or frozenset()))
        if not self._scheduler.running:
            self._scheduler.add_job(self.sweep, "interval", seconds=TICK // SECOND)
            self._scheduler.start()
        self.wake_at(self._clock.now())

    def stop(self) -> None:
        self._stopped = True
        if self._timer:
            self._timer[1].cancel()
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    def wake_at(self, due_at: int) -> None:
        """Schedules a sweep for that time, unless an earlier sweep is already scheduled."""
        if self._stopped or (self._timer and self._timer[0] <= due_at):
            return
        if self._timer:
            self._timer[1].cancel()
        seconds = max(0, due_at - self._clock.now()) / SECOND
        # The work gets a context of its own, or it would inherit the language of whoever came last.
        self._timer = due_at, asyncio.get_running_loop().call_later(seconds, self._wake, context=Context())

    async def sweep(self) -> None:
        """Starts the handler of each item that is due, skipping any kind that has over `AT_ONCE` items under way."""
        kinds = [kind for kind in self._handlers if len(self._in_hand[kind]) <= AT_ONCE]
        try:
            items, next_due = await self._db.read(
                rows.due, self._clock.now(), kinds, self._ready, _READ_AT_ONCE, self.unavailable()
            )
        except StoreError as error:
            log.warning("The agenda waits for the database: %s", error)
            return
        new = [item for item in items if item.key not in self._in_hand[item.kind]]
        for item in new:
            self._in_hand[item.kind].add(item.key)
            self._tasks.start(self._work(item), f"The agenda's {item.kind} of {item.key}")
        if new and len(items) == _READ_AT_ONCE:
            self.wake_at(self._clock.now())
        elif next_due:
            self.wake_at(next_due)

    def _wake(self) -> None:
        self._timer = None
        self._tasks.start(self.sweep(), "The agenda")

    async def _work(self, item: Item) -> None:
        next_sweep_in = TRY_AGAIN_AFTER
        async with self._slots[item.kind]:
            with suppress(StoreError), with_urgency(Urgency.AGENDA):
                await self._do(item)
                next_sweep_in = 0
        self._in_hand[item.kind].discard(item.key)
        if len(self._in_hand[item.kind]) < AT_ONCE:
            # Sweeps may have passed over this kind, or this item, in the meantime.
            self.wake_at(self._clock.now() + next_sweep_in)

    async def _do(self, item: Item) -> None:
        if self._stopped or not await self._db.read(rows.holds, item):
            return
        try:
            due_at = await self._handlers[item.kind](item)
        except Exception as error:
            level = logging.WARNING if isinstance(error, UndeliveredError | StoreError) else logging.ERROR
            log.log(level, "The %s of %s is put off: %r", item.kind, item.key, error, exc_info=level == logging.ERROR)
            due_at = self._clock.now() + TRY_AGAIN_AFTER
        await self._db.write(rows.move_on, item, due_at)
