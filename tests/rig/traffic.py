"""A record of the bot's REST requests."""

import re
from collections import Counter, deque
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import NamedTuple

from triadbot.standin.limits import Rate
from triadbot.standin.waiting import PATIENCE, Inbox

BAN = Rate(167, 10.0)
"""Discord bans an address for 10,000 invalid requests in 10 minutes. This is that rate, over a test's span."""


class Request(NamedTuple):
    line: str
    """The method and path, such as `POST /channels/123/messages`."""
    status: int
    size: int
    at: float
    scope: str | None = None
    """For a 429, this says which limit was hit: `user`, `global` or `shared`."""

    @property
    def invalid(self) -> bool:
        return self.status in (401, 403, 429) and self.scope != "shared"


class Traffic:
    """Records each request when it is answered. The log keeps `capacity` requests, but the counts cover all."""

    def __init__(self, capacity: int | None) -> None:
        self.log: deque[Request] = deque(maxlen=capacity)
        self.statuses: Counter[int] = Counter()
        self.bytes = 0
        self.invalid = 0
        self.ban = BAN
        self.banned_for: Counter[str] = Counter()
        """This counts the invalid requests that first reached the ban's rate. `clear` does not reset it."""
        self._recent: deque[tuple[float, str]] = deque()
        self._routes: Counter[str] = Counter()
        self._watches: list[tuple[Callable[[Request], object], Inbox[Request]]] = []

    def record(self, route: str, request: Request) -> None:
        self.log.append(request)
        self.statuses[request.status] += 1
        self.bytes += request.size
        self._routes[route] += 1
        for where, inbox in self._watches:
            if where(request):
                inbox.put(request)
        if request.invalid:
            self.invalid += 1
            self._recent.append((request.at, f"{request.status} {route}"))
            while self._recent[0][0] < request.at - self.ban.seconds:
                self._recent.popleft()
            if len(self._recent) >= self.ban.requests and not self.banned_for:
                self.banned_for.update(line for _, line in self._recent)

    async def next_request(self, where: Callable[[Request], object], *, within: float = PATIENCE) -> Request:
        """Waits until a request that `where` accepts is answered. Earlier requests don't count."""
        inbox = Inbox[Request]("such a request")
        self._watches.append((where, inbox))
        try:
            return await inbox.take(None, within)
        finally:
            self._watches.remove((where, inbox))

    def count(self, pattern: str = "*") -> int:
        """Counts the requests to routes such as `POST /channels/*/messages`. For a single channel, use `matching`."""
        if re.search(r"\d", pattern):
            raise ValueError(f"no route holds an id, so use `matching` for {pattern}")
        return sum(count for route, count in self._routes.items() if fnmatchcase(route, pattern))

    def matching(self, pattern: str) -> list[Request]:
        return [request for request in self.log if fnmatchcase(request.line, pattern)]

    @property
    def rate_limited(self) -> int:
        return self.statuses[429]

    def clear(self) -> None:
        self.log.clear()
        self.statuses.clear()
        self.bytes = self.invalid = 0
        self._routes.clear()
