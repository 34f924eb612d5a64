"""Discord's ids, timestamps and errors, as they appear on the wire."""

import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from enum import Enum
from typing import Any

Json = dict[str, Any]

EPOCH_MS = 1_420_070_400_000
MILLISECOND = 1 << 22


def snowflakes() -> Iterator[int]:
    """Ids on the real clock, each greater than the last."""
    last = 0
    while True:
        last = max(last + 1, (time.time_ns() // 1_000_000 - EPOCH_MS) * MILLISECOND)
        yield last


def timestamp(snowflake: int) -> str:
    return datetime.fromtimestamp((snowflake // MILLISECOND + EPOCH_MS) / 1000, UTC).isoformat()


def flatten(components: Iterable[Json]) -> Iterator[Json]:
    """Every component, however deep in rows, containers, sections and labels."""
    for component in components:
        yield component
        yield from flatten(component.get("components", ()))
        yield from flatten(component[key] for key in ("component", "accessory") if key in component)


class Problem(Enum):
    """An HTTP status with Discord's own code for it."""

    UNAUTHORIZED = 401, 0
    UNKNOWN_CHANNEL = 404, 10003
    UNKNOWN_GUILD = 404, 10004
    UNKNOWN_MEMBER = 404, 10007
    UNKNOWN_MESSAGE = 404, 10008
    UNKNOWN_USER = 404, 10013
    UNKNOWN_WEBHOOK = 404, 10015
    UNKNOWN_INTERACTION = 404, 10062
    CANNOT_SEND_IN_A_FORUM = 400, 40058
    ALREADY_ACKNOWLEDGED = 400, 40060
    MISSING_ACCESS = 403, 50001
    CANNOT_EDIT_ANOTHER_USERS_MESSAGE = 403, 50005
    CANNOT_SEND_AN_EMPTY_MESSAGE = 400, 50006
    MISSING_PERMISSIONS = 403, 50013
    WRONG_CHANNEL_TYPE = 400, 50024
    INVALID_WEBHOOK_TOKEN = 401, 50027
    INVALID_FORM_BODY = 400, 50035
    THREAD_IS_ARCHIVED = 400, 50083
    THREAD_IS_LOCKED = 403, 160005


class ApiError(Exception):
    """Raised by a route to refuse a request."""

    def __init__(self, problem: Problem, detail: str = "") -> None:
        super().__init__(detail or problem.name.replace("_", " ").title())
        self.status, self.code = problem.value
