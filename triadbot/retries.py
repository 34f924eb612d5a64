"""Provides the loop that tries work again, with a pause that doubles after each failure."""

from __future__ import annotations

import asyncio
from typing import Self


class Tries:
    """Counts tries from 0 in an `async for` loop, and pauses before each one but the first.

    The loop's body returns or breaks when its work succeeds. The loop itself ends only after `most` tries, if that is
    given. Pauses are in seconds.
    """

    def __init__(self, *, first_pause: float = 1, longest_pause: float = 60, most: int | None = None) -> None:
        self._pause, self._longest_pause, self._most = first_pause, longest_pause, most
        self._made = 0

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> int:
        if self._made == self._most:
            raise StopAsyncIteration
        if self._made:
            self._pause = min(self._pause, self._longest_pause)
            await asyncio.sleep(self._pause)
            self._pause *= 2
        self._made += 1
        return self._made - 1
