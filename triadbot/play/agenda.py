"""Whatever happens at a time is a row with a due time. One sweep does what is due, and is safe to repeat."""

from __future__ import annotations

import asyncio
import logging
from collections import Counter, defaultdict, deque
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from contextvars import Context
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from triadbot.game.actions import MINUTE, SECOND
from triadbot.play.clock import Clock
from triadbot.play.display import UndeliveredError
from triadbot.play.tasks import Tasks, Urgency, with_urgency
from triadbot.store import agenda as rows
from triadbot.store.agenda import Item
from triadbot.store.database import Database
from triadbot.store.errors import StoreError
from triadbot.store.records import Shards

log = logging.getLogger(__name__)

TICK = MINUTE
TRY_AGAIN_AFTER = 30 * SECOND
AT_ONCE = 50
"""Of each kind, so that one server's failure delays no other, and a flood of reminders delays no appointment."""
_READ_AT_ONCE = 500

Handler = Callable[[Item], Awaitable[int | None]]
"""Does an item, and returns when it is next due, if ever. It is run again after an error or a crash."""


class Agenda:
    def __init__(self, db: Database, clock: Clock, tasks: Tasks) -> None:
        self._db, self._clock, self._tasks = db, clock, tasks
        self._handlers: dict[str, Handler] = {}
        self._ready = Shards(ids=frozenset())
        self._queues: defaultdict[str, deque[Item]] = defaultdict(deque)
        self._workers: Counter[str] = Counter()
        self._in_hand: set[tuple[str, str]] = set()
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
        """Once these shards know their servers. It catches up with whatever fell due while they were down."""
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
        """Sets the timer for a sweep at that time, unless one comes sooner."""
        if self._stopped or (self._timer and self._timer[0] <= due_at):
            return
        if self._timer:
            self._timer[1].cancel()
        seconds = max(0, due_at - self._clock.now()) / SECOND
        # In a context of its own, or the work would inherit the language of whoever came last.
        self._timer = due_at, asyncio.get_running_loop().call_later(seconds, self._wake, context=Context())

    async def sweep(self) -> None:
        kinds = [kind for kind in self._handlers if not self._queues[kind]]
        try:
            items, next_due = await self._db.read(
                rows.due, self._clock.now(), kinds, self._ready, _READ_AT_ONCE, self.unavailable()
            )
        except StoreError as error:
            log.warning("The agenda waits for the database: %s", error)
            return
        new = [item for item in items if (item.kind, item.key) not in self._in_hand]
        for item in new:
            self._in_hand.add((item.kind, item.key))
            self._queues[item.kind].append(item)
            if self._workers[item.kind] < AT_ONCE:
                self._workers[item.kind] += 1
                self._tasks.start(self._work(item.kind), f"The agenda's {item.kind} items")
        if new and len(items) == _READ_AT_ONCE:
            self.wake_at(self._clock.now())
        elif next_due:
            self.wake_at(next_due)

    def _wake(self) -> None:
        self._timer = None
        self._tasks.start(self.sweep(), "The agenda")

    async def _work(self, kind: str) -> None:
        queue, stored = self._queues[kind], True
        try:
            while queue and not self._stopped:
                item, stored = queue.popleft(), False
                with suppress(StoreError), with_urgency(Urgency.AGENDA):
                    await self._do(item)
                    stored = True
                self._in_hand.discard((item.kind, item.key))
        finally:
            self._workers[kind] -= 1
        # Sweeps have passed over this kind while it was queued.
        self.wake_at(self._clock.now() + (0 if stored else TRY_AGAIN_AFTER))

    async def _do(self, item: Item) -> None:
        if not await self._db.read(rows.holds, item):
            return
        try:
            due_at = await self._handlers[item.kind](item)
        except Exception as error:
            level = logging.WARNING if isinstance(error, UndeliveredError | StoreError) else logging.ERROR
            log.log(level, "The %s of %s is put off: %r", item.kind, item.key, error, exc_info=level == logging.ERROR)
            due_at = self._clock.now() + TRY_AGAIN_AFTER
        await self._db.write(rows.move_on, item, due_at)
