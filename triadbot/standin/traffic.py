"""A record of the bot's REST requests."""

from collections import Counter, deque
from fnmatch import fnmatchcase
from typing import NamedTuple


class Request(NamedTuple):
    line: str
    """The method and path, such as `POST /channels/123/messages`."""
    status: int
    size: int
    at: float


class Traffic:
    """A request is recorded when it is answered. Counts are exact even where the log is kept short."""

    def __init__(self, capacity: int | None) -> None:
        self.log: deque[Request] = deque(maxlen=capacity)
        self.statuses: Counter[int] = Counter()
        self.bytes = 0
        self._routes: Counter[str] = Counter()

    def record(self, route: str, request: Request) -> None:
        self.log.append(request)
        self.statuses[request.status] += 1
        self.bytes += request.size
        self._routes[route] += 1

    def count(self, pattern: str = "*") -> int:
        """Requests by route, as in `POST /channels/*/messages`. For one channel's, use `matching`."""
        return sum(count for route, count in self._routes.items() if fnmatchcase(route, pattern))

    def matching(self, pattern: str) -> list[Request]:
        return [request for request in self.log if fnmatchcase(request.line, pattern)]

    @property
    def rate_limited(self) -> int:
        return self.statuses[429]

    def clear(self) -> None:
        self.log.clear()
        self.statuses.clear()
        self.bytes = 0
        self._routes.clear()
