"""Provides the bot's clock, its background tasks, the priority of its requests to Discord, and a lock for each key."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import tzinfo
from enum import IntEnum
from typing import Any
from weakref import WeakValueDictionary

log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None], name: str) -> asyncio.Task[None]:
        task = asyncio.create_task(work, name=name)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s failed", task.get_name(), exc_info=error)

    async def finish(self, seconds: float) -> None:
        """Gives running tasks this many seconds to finish at shutdown, then cancels the rest."""
        if self._running:
            await asyncio.wait(self._running, timeout=seconds)
        for task in self._running:
            task.cancel()


class Locks:
    """Gives one lock for each key, and forgets a lock that nobody holds or waits for."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


class Urgency(IntEnum):
    TURN = 0
    """The request changes a board that a player's clock depends on."""
    REPLY = 1
    AGENDA = 2
    """Nobody is waiting for the request just now, as with a scheduled post."""


_urgency = ContextVar("urgency", default=Urgency.REPLY)


def urgency() -> Urgency:
    return _urgency.get()


@contextmanager
def with_urgency(level: Urgency) -> Iterator[None]:
    """Sets the urgency of every request made inside this block, or by a task that is started there."""
    token = _urgency.set(level)
    try:
        yield
    finally:
        _urgency.reset(token)


class Clock:
    def __init__(self, host_time: Callable[[], int], zone: tzinfo) -> None:
        self.zone = zone
        self.host_time = host_time
        self._skew = 0

    def now(self) -> int:
        return self.host_time() + self._skew

    def observe(self, stamp: int) -> None:
        """Sets the bot's clock to `stamp`, which is Discord's timestamp on a message that the bot has just sent.

        The stamp is a little old by now, so the clock runs slightly behind: time-outs come late, never early.
        """
        self._skew = stamp - self.host_time()
