"""Waiting for something to happen, with a time limit and without polling."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

PATIENCE = 30.0
"""A wait lasts this many seconds by default, which is long enough for a busy CI machine."""


async def sleep_if_positive(seconds: float) -> None:
    """Sleeps for this long. Unlike `asyncio.sleep`, it lets no other task run if `seconds` is zero or less."""
    if seconds > 0:
        await asyncio.sleep(seconds)


class Signal:
    """Lets tasks wait for a condition. Each call of `notify` makes them check the condition again."""

    def __init__(self) -> None:
        self._waiters: set[asyncio.Event] = set()

    def notify(self) -> None:
        for waiter in self._waiters:
            waiter.set()

    async def until(self, condition: Callable[[], T | None], what: str, within: float) -> T:
        """Waits up to `within` seconds for the condition to give a true value, and returns that value.

        Otherwise it raises TimeoutError, whose message says that it waited for `what`.
        """
        changed = asyncio.Event()
        self._waiters.add(changed)
        try:
            async with asyncio.timeout(within):
                while not (found := condition()):
                    await changed.wait()
                    changed.clear()
                return found
        except TimeoutError:
            raise TimeoutError(f"waited {within:g} s for {what}") from None
        finally:
            self._waiters.remove(changed)


class Inbox(Generic[T]):
    """Keeps items until they are read, so that a task still gets an item that arrived before it began to wait."""

    def __init__(self, what: str, capacity: int | None = None) -> None:
        self.unread: deque[T] = deque(maxlen=capacity)
        self._what = what
        self._arrived = Signal()

    def put(self, item: T) -> None:
        self.unread.append(item)
        self._arrived.notify()

    def discard(self, item: T) -> None:
        if item in self.unread:
            self.unread.remove(item)

    async def take(self, where: Callable[[T], object] | None, within: float) -> T:
        """Waits for the oldest unread item that `where` accepts, and takes it. The others stay unread."""
        item = await self._arrived.until(lambda: next(filter(where, self.unread), None), self._what, within)
        self.unread.remove(item)
        return item
