"""A table that forgets, for nonces and interaction tokens."""

import time
from collections import OrderedDict
from typing import Generic, TypeVar

T = TypeVar("T")


class Expiring(Generic[T]):
    def __init__(self, lifetime: float, capacity: int | None = None) -> None:
        self.lifetime = lifetime
        self._capacity = capacity
        self._entries: OrderedDict[str, tuple[float, T]] = OrderedDict()

    def put(self, key: str, value: T) -> None:
        self._entries[key] = time.monotonic(), value
        self._entries.move_to_end(key)
        if self._capacity is not None and len(self._entries) > self._capacity:
            self._entries.popitem(last=False)
        while self._entries and next(iter(self._entries)) not in self:
            self._entries.popitem(last=False)

    def clear(self) -> None:
        self._entries.clear()

    def __contains__(self, key: str) -> bool:
        return key in self._entries and time.monotonic() - self._entries[key][0] < self.lifetime

    def __getitem__(self, key: str) -> T:
        return self._entries[key][1]
