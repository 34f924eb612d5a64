"""Which requests to Discord go first when there are more than it allows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum


class Urgency(IntEnum):
    TURN = 0
    """A board that a player's clock depends on."""
    REPLY = 1
    AGENDA = 2
    """Work that nobody is waiting for just now, such as a scheduled post."""


_urgency = ContextVar("urgency", default=Urgency.REPLY)


def urgency() -> Urgency:
    return _urgency.get()


@contextmanager
def with_urgency(level: Urgency) -> Iterator[None]:
    """For every request that is made inside, and by the tasks that are started there."""
    token = _urgency.set(level)
    try:
        yield
    finally:
        _urgency.reset(token)
