"""Makes ids, timestamps and errors in the forms that Discord's API sends."""

import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from enum import Enum
from typing import Any

Json = dict[str, Any]

EPOCH_MS = 1_420_070_400_000
MILLISECOND = 1 << 22


def snowflakes() -> Iterator[int]:
    """Yields new Discord ids, each greater than the last. As on Discord, an id encodes the time when it was made."""
    last = 0
    while True:
        last = max(last + 1, (time.time_ns() // 1_000_000 - EPOCH_MS) * MILLISECOND)
        yield last


def timestamp(snowflake: int) -> str:
    return datetime.fromtimestamp((snowflake // MILLISECOND + EPOCH_MS) / 1000, UTC).isoformat()


def seconds_since(snowflake: int) -> float:
    return time.time() - (snowflake // MILLISECOND + EPOCH_MS) / 1000


def flatten(components: Iterable[Json]) -> Iterator[Json]:
    """Yields every component, however deep in rows, containers, sections and labels."""
    for component in components:
        yield component
        yield from flatten(component.get("components", ()))
        yield from flatten(component[key] for key in ("component", "accessory") if key in component)


class Problem(Enum):
    """An error that Discord's API can answer with, as its HTTP status and Discord's own error code."""

    UNAUTHORIZED = 401, 0
    SERVICE_UNAVAILABLE = 503, 0
    UNKNOWN_CHANNEL = 404, 10003
    UNKNOWN_GUILD = 404, 10004
    UNKNOWN_MEMBER = 404, 10007
    UNKNOWN_MESSAGE = 404, 10008
    UNKNOWN_ROLE = 404, 10011
    UNKNOWN_USER = 404, 10013
    UNKNOWN_WEBHOOK = 404, 10015
    UNKNOWN_INTERACTION = 404, 10062
    BLOCKED_BY_CLOUDFLARE = 403, 40333
    FILE_TOO_LARGE = 413, 40005
    CANNOT_SEND_IN_A_FORUM = 400, 40058
    ALREADY_ACKNOWLEDGED = 400, 40060
    A_TAG_IS_REQUIRED = 400, 40067
    TOO_MANY_FOLLOW_UPS = 400, 40094
    MISSING_ACCESS = 403, 50001
    CANNOT_DO_THAT_IN_A_DM = 403, 50003
    CANNOT_EDIT_ANOTHER_USERS_MESSAGE = 403, 50005
    CANNOT_SEND_AN_EMPTY_MESSAGE = 400, 50006
    CANNOT_SEND_TO_THIS_USER = 403, 50007
    MISSING_PERMISSIONS = 403, 50013
    WRONG_CHANNEL_TYPE = 400, 50024
    INVALID_WEBHOOK_TOKEN = 401, 50027
    INVALID_FORM_BODY = 400, 50035
    THREAD_IS_ARCHIVED = 400, 50083
    CANNOT_REMOVE_THE_ENTRY_POINT_COMMAND = 400, 50240
    NO_MUTUAL_SERVERS = 403, 50278
    TWO_FACTOR_IS_REQUIRED = 403, 60003
    CANNOT_REPLY_WITHOUT_HISTORY = 400, 160002
    MESSAGE_ALREADY_HAS_A_THREAD = 400, 160004
    THREAD_IS_LOCKED = 403, 160005
    TOO_MANY_ACTIVE_THREADS = 400, 160006


class ApiError(Exception):
    """A route raises this to refuse a request."""

    def __init__(self, problem: Problem, detail: str = "") -> None:
        super().__init__(detail or problem.name.replace("_", " ").title())
        self.status, self.code = problem.value
